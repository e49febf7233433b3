package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.WrongGuess;
import dev.hatchery.engine.specializer.SpecializedSystem;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.LuaException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries to do one {@link SystemRun} by specialized code, and undoes that on any doubt. */
final class SpecializedTrial {
  private final SystemRun whole;
  private final Runner runner;
  private final LoadedSystem system;
  private final SpecializedSystem specialized;
  private @Nullable WrongGuess wrongGuess;

  private SpecializedTrial(SystemRun whole, SpecializedSystem specialized) {
    this.whole = whole;
    this.specialized = specialized;
    runner = whole.runner;
    system = whole.system;
  }

  /** Null if the run, which handles those events, has no code to try. */
  static @Nullable SpecializedTrial prepare(SystemRun whole, List<Event> events) {
    SpecializedSystem specialized = whole.system.specialized;
    return specialized != null
            && whole.outer == null
            && !whole.capsCalls()
            && whole.budget.startDepth() < Budget.MAX_DEPTH - SpecializedSystem.HIDDEN_DEPTH
            && specialized.prepare(events)
        ? new SpecializedTrial(whole, specialized)
        : null;
  }

  /**
   * Says whether the run was kept. Any failure undoes all its calls, so they have savepoints only
   * if they are expected to change something and then reject their events.
   */
  boolean run(List<Event> events, List<Entity> removed) {
    Budget budget = whole.budget;
    Script script = requireNonNull(system.script);
    RunContext context = whole.newContext(script);
    // A call's bytes are in three parts that are checked apart: its own, a nested run's, and those
    // of the views that it finds open because some earlier call of a batch kept something.
    long third = budget.callBytes() / 3;
    Budget deeper =
        new Budget(
            budget.steps(),
            third,
            Math.min(third, budget.keptBytes()),
            budget.startDepth() + SpecializedSystem.HIDDEN_DEPTH);
    List<Runnable> answers = new ArrayList<>();
    Runnable undo = whole.beginTrial();
    whole.doubtful = true;
    boolean skipsStart = system.searchesOnlyLive();
    if (skipsStart) {
      context.searches.skipStart();
    }
    boolean undoable = specialized.expectsRejections();
    boolean notesStart = system.needsSpace && !skipsStart;
    try (RunContext.Entry unused = context.enter(script, whole, deeper, undoable, notesStart);
        SpecializedRun run = specialized.begin(context, whole.key, whole.dt)) {
      try {
        SpecializedCalls code = new SpecializedCalls(specialized, run, undoable);
        SystemCalls calls =
            new SystemCalls(runner, system, context, code.function, undoable, whole.key, whole.dt);
        if (specialized.takesRows()) {
          callOnRows(code, calls);
        } else {
          calls.takeEventsThrough(run, answers::add);
          whole.callAll(calls, events, removed);
        }
        run.flush();
        whole.doubtful =
            script.lua().stepsLeft() < 0 || calls.outOfSteps() || !run.stayedClearOfSizeLimit();
      } catch (WrongGuess wrong) {
        wrongGuess = wrong;
      } catch (HatcheryException | LuaException | SenderSteps.TooManyEvents failure) {
        // The general tier will meet this or an earlier failure, and word it.
      }
      specialized.ended(run.neededUndo());
      whole.doubtful |=
          !specialized.assumptionsHeld() || (skipsStart && context.searches.searchedStart());
      system.searched(context.searches.searchedStart(), context.searches.searchedLive());
    }
    boolean kept = !whole.doubtful;
    whole.doubtful = false;
    if (kept) {
      runner.state.release();
      answers.forEach(Runnable::run);
      specialized.kept();
    } else {
      undo.run();
      if (runner.senderSteps != null) {
        runner.senderSteps.undoRun();
      }
    }
    return kept;
  }

  private void callOnRows(SpecializedCalls code, SystemCalls calls) {
    Selection matches = runner.state.store().select(requireNonNull(system.query).condition());
    if (whole.observer != null) {
      code.onSome(calls, whole.observer.rows(), matches, specialized.matchesPerCall());
    } else if (whole.isInRandomOrder()) {
      code.onShuffled(calls, whole.key, matches, specialized.matchesPerCall());
    } else {
      code.onMatches(calls, matches, specialized.matchesPerCall());
    }
    calls.finish();
  }

  /** Hears that the general tier has done the run in its place, and whether that met an error. */
  void redone(boolean failed) {
    specialized.undone(wrongGuess, failed);
  }
}
