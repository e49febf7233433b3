package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.WrongGuess;
import dev.hatchery.engine.specializer.bytecode.SpecializedCode;
import dev.hatchery.engine.specializer.operand.PassState;
import dev.hatchery.engine.specializer.speculation.Assumptions;
import dev.hatchery.engine.specializer.speculation.Feedback;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaHost;
import dev.hatchery.lua.runtime.LuaState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One system's specialized code, which is compiled at need and again when runs show more. None of
 * its choices can be seen in a world's state. Between runs it holds nothing of a world. Owned by
 * the writer.
 */
public final class SpecializedSystem {
  /** Calls in line are not counted against the depth limit, so a run starts this much deeper. */
  public static final int HIDDEN_DEPTH = CallCompiler.MAX_INLINE_DEPTH + 5;

  /** Bounds the work that scripts can cause, and that no budget counts. */
  private static final int MAX_COMPILATIONS = 40;

  private static final int MAX_REST = 255;

  /** Savepoints for so many runs after a rejection cost about as much as doing one run again. */
  private static final int RUNS_EXPECTING_REJECTIONS = 8;

  private static final int MATCHES_PER_CALL = 1024;

  private final Script script;
  private final SystemDef definition;
  private final Map<String, ComponentDef> components;
  private final Map<String, GridShape> grids;
  private final Assumptions assumptions = new Assumptions();
  private final Feedback feedback;

  private Specializer.@Nullable Compiled ready;
  private int compilations;

  // Runs to leave to the general tier: now, and after the last run that was undone.
  private int resting;
  private int rest;

  private boolean oneMatchPerCall;
  private int expectingRuns;

  /** Whether the latest run met a rejection that it had no savepoint for. */
  private boolean surprised;

  /** The script's function must be written in Lua. */
  public SpecializedSystem(
      Script script,
      SystemDef definition,
      Map<String, ComponentDef> components,
      Map<String, GridShape> grids) {
    this.grids = grids;
    this.script = script;
    this.definition = definition;
    this.components = components;
    feedback = Feedback.of(script.chunk());
  }

  /** Keeps its code for another world, and forgets how it fared in the last. */
  public SpecializedSystem startOver() {
    compilations = 0;
    resting = 0;
    rest = 0;
    oneMatchPerCall = false;
    expectingRuns = 0;
    return this;
  }

  /** Whether its code takes rows, many at a time, and not the arguments of one call. */
  public boolean takesRows() {
    return Specializer.takesRows(definition);
  }

  /** How many matches to give it at a time. Their bytes add up, so a small budget needs few. */
  public int matchesPerCall() {
    return oneMatchPerCall ? 1 : MATCHES_PER_CALL;
  }

  /** Whether to try it in the run that is about to start, which handles those events. */
  public boolean prepare(List<Event> events) {
    if (resting > 0) {
      resting--;
      return false;
    }
    if (ready == null && compilations < MAX_COMPILATIONS) {
      LuaState scratch = new LuaState(new LuaHost() {}, script.lua().rules());
      ready =
          Specializer.compile(
              new Compilation.Setting(
                  script.lua(),
                  scratch,
                  components,
                  grids,
                  feedback,
                  assumptions,
                  events.isEmpty() ? null : events.get(0)),
              (LuaClosure) script.function(),
              definition);
      compilations = ready == null ? MAX_COMPILATIONS : compilations + 1;
    }
    return ready != null;
  }

  public SpecializedCode code() {
    return requireNonNull(ready).code();
  }

  /** Whether one call of the system has a loop. */
  public boolean hasLoops() {
    return requireNonNull(ready).hasLoops();
  }

  /** Begins a run in a context that has entered its script. */
  public SpecializedRun begin(RunContext context, long randomKey, double dt) {
    return new SpecializedRun(
        context, requireNonNull(ready).parts(), this::assumptionsHeld, randomKey, dt);
  }

  /** Whether the run, which has not ended yet, changed nothing that the code took as constant. */
  public boolean assumptionsHeld() {
    if (assumptions.heldIn(script.lua())) {
      return true;
    }
    ready = null;
    return false;
  }

  /** Whether each call of the next run needs a savepoint. */
  public boolean expectsRejections() {
    return expectingRuns > 0;
  }

  /** Hears whether the run, kept or not, rejected an event in a call that needed undoing. */
  public void ended(boolean rejected) {
    boolean isHandler = !definition.on().isEmpty();
    surprised = rejected && isHandler && expectingRuns == 0;
    expectingRuns =
        rejected && isHandler ? RUNS_EXPECTING_REJECTIONS : Math.max(0, expectingRuns - 1);
  }

  /** Hears that a run was kept. */
  public void kept() {
    rest = 0;
    boolean better = false;
    for (var watched : requireNonNull(ready).namedKeys().entrySet()) {
      better |= watched.getKey().sawEntity() && feedback.sawEntity(watched.getValue());
    }
    if (better && compilations < MAX_COMPILATIONS) {
      ready = null;
    }
  }

  /**
   * Hears that a run was undone, and how the general tier fared with it.
   *
   * @param wrong what ended it, if that was a guess
   * @param failed whether the general tier met an error, which says nothing against the guess
   */
  public void undone(@Nullable WrongGuess wrong, boolean failed) {
    if (ready == null || surprised) {
      return;
    }
    List<PassState.Guessed> guesses = ready.guesses();
    PassState.Guessed guessed = wrong == null || failed ? null : guesses.get(wrong.guess);
    if (guessed != null && guessed.guess() != Guess.NO_ERROR) {
      feedback.wasWrong(guessed.guess(), guessed.node());
      ready = null;
    } else if (!failed && guesses.stream().anyMatch(any -> any.guess() == Guess.NOTHING_CAUGHT)) {
      // Which pcall caught an error is not known, so none stays in line.
      guesses.stream()
          .filter(any -> any.guess() == Guess.NOTHING_CAUGHT)
          .forEach(any -> feedback.wasWrong(any.guess(), any.node()));
      ready = null;
    } else {
      oneMatchPerCall |= wrong == null && !failed;
      resting = rest;
      rest = Math.min(2 * rest + 1, MAX_REST);
    }
  }
}
