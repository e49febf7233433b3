package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.advice.ScriptAdvice;
import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.columns.Pass;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.profile.LineProfile;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of one system. A {@link KernelTrial}, or else a {@link SpecializedTrial}, is kept when
 * the outcome is sure to be the general tier's; on any doubt it is undone and the general tier does
 * the whole run, so errors and steps are always its own.
 */
final class SystemRun implements RunContext.Host {

  final Runner runner;
  private final WorldState state;
  final LoadedSystem system;
  final Budget budget;
  final long key;
  final double dt;

  /** The run context of the script that asked for this run, if one did. */
  final @Nullable RunContext outer;

  private long stepsUsed;
  private int nestedRuns;

  /** Set while specialized code runs, until its run is sure to be kept. */
  boolean doubtful;

  @Nullable ObserverLoop observer;

  SystemRun(
      Runner runner,
      LoadedSystem system,
      Budget budget,
      long key,
      double dt,
      @Nullable RunContext outer) {
    this.runner = runner;
    this.state = runner.state;
    this.system = system;
    this.budget = budget;
    this.key = key;
    this.dt = dt;
    this.outer = outer;
  }

  long stepsUsed() {
    return stepsUsed;
  }

  /** Hears the steps of a run that made no call. */
  void used(long steps) {
    stepsUsed = steps;
  }

  /** Whether each call that fails is undone by itself. A nested run's errors are its caller's. */
  boolean skipsCalls() {
    return outer == null
        && (system.definition.onError() == SystemDef.OnError.SKIP_ENTITY
            || !system.definition.on().isEmpty());
  }

  /** Plans the pass of a kernel or a native system; null if there is none to try. */
  @Nullable Pass plan() {
    return system.loop() == null ? null : new KernelTrial(this).plan();
  }

  /**
   * Whether a runaway of this tick has left each call fewer steps than the run, which no kernel
   * checks.
   */
  boolean capsCalls() {
    return skipsCalls() && runner.steps().cap() < budget.steps();
  }

  /**
   * Runs the system.
   *
   * @param pass its computed pass, if it has one
   * @param events this tick's
   * @param removed what a {@code REMOVED} system has to see
   * @return whether it changed only its own columns, so that passes computed beside it still hold
   */
  boolean run(@Nullable Pass pass, List<Event> events, List<Entity> removed) {
    advice().warnings().forEach(runner.report()::warn);
    KernelTrial.Verdict verdict = new KernelTrial(this).run(pass);
    if (verdict != KernelTrial.Verdict.NOT_DONE) {
      return verdict == KernelTrial.Verdict.DONE_IN_COLUMNS;
    }
    SystemDef definition = system.definition;
    List<Event> handled = handledBy(definition, events);
    if (definition.when() != null) {
      observer = new ObserverLoop(runner, definition);
      observer.around(() -> runScript(handled, removed));
    } else if (definition.on().isEmpty() || !handled.isEmpty()) {
      runScript(handled, removed);
    }
    return false;
  }

  private static List<Event> handledBy(SystemDef definition, List<Event> events) {
    List<String> on = definition.on();
    if (on.isEmpty()) {
      return List.of();
    }
    List<Event> handled = new ArrayList<>();
    String name = "";
    boolean wanted = false;
    for (Event event : events) {
      if (!event.name().equals(name)) {
        name = event.name();
        wanted = on.contains(name);
      }
      if (wanted) {
        handled.add(event);
      }
    }
    return handled;
  }

  private void runScript(List<Event> events, List<Entity> removed) {
    SpecializedTrial trial = SpecializedTrial.prepare(this, events);
    boolean onlyLive = system.searchesOnlyLive();
    boolean kept = trial != null && trial.run(events, removed);
    if (onlyLive && !system.searchesOnlyLive()) {
      // That run lacked the positions of its start, which says nothing against its code.
      runScript(events, removed);
      return;
    }
    system.ranSpecialized(kept);
    if (kept) {
      return;
    }
    int errors = runner.report().mark().errors();
    boolean failed = true;
    try {
      withCalls(budget, system.needsSpace, calls -> callAll(calls, events, removed));
      failed = runner.report().mark().errors() > errors;
    } finally {
      if (trial != null) {
        trial.redone(failed);
      }
    }
  }

  /**
   * Opens a savepoint for a fast tier's try at a run that is not nested. Returns what undoes the
   * try, so that the next tier starts as if there had been none.
   */
  Runnable beginTrial() {
    int depth = state.depth();
    Report.Mark mark = runner.report().mark();
    long cap = runner.steps().cap();
    long left = runner.steps().left();
    runner.nestedRecords.clear();
    state.begin();
    return () -> {
      state.rollBackTo(depth);
      runner.report().resetTo(mark);
      runner.steps().restoreCap(cap);
      runner.nestedRecords.values().forEach(Runnable::run);
      // Under rules 1 a kernel's undone calls used up the random keys of world.run, and the steps
      // of components' init functions.
      if (state.properties().rules() > RulesVersion.FIRST) {
        nestedRuns = 0;
        runner.steps().restoreLeft(left);
      }
    };
  }

  boolean isInRandomOrder() {
    return system.definition.order() == SystemDef.Order.RANDOM;
  }

  RunContext newContext(Script script) {
    return new RunContext(state, runner.entities, runner.positions, script);
  }

  boolean callAll(SystemCalls calls, List<Event> events, List<Entity> removed) {
    SystemDef definition = system.definition;
    if (!definition.on().isEmpty()) {
      String emitsAt = advice().emitsAt();
      events.forEach(emitsAt == null ? calls::onEvent : event -> follow(event, calls, emitsAt));
    } else if (definition.grid() != null) {
      new CellLoop(calls, calls.context.grids().get(definition.grid())).run();
    } else if (observer != null) {
      observer.run(calls);
    } else if (system.query == null) {
      calls.once();
    } else if (system.query.removed()) {
      int[] places = IntStream.range(0, removed.size()).toArray();
      Arrays.stream(isInRandomOrder() ? MatchLoops.shuffled(places, key) : places)
          .mapToObj(removed::get)
          .takeWhile(entity -> !calls.outOfSteps())
          .forEach(entity -> calls.onEntity(entity.id(), calls.context.argument(entity)));
    } else {
      new MatchLoops(calls, state.store(), system.query).run(definition, state.properties(), key);
    }
    calls.finish();
    if (calls.outOfSteps()) {
      runner.skipped(
          system,
          new Problem(
              ErrorCode.BUDGET_EXCEEDED,
              "the run has no steps left, so any further calls were skipped"));
    }
    return true;
  }

  private ScriptAdvice advice() {
    return runner.program().advice.of(system.definition);
  }

  /** Handles an event, and notes the events that this leads to. */
  private void follow(Event event, SystemCalls calls, String emitsAt) {
    long first = state.properties().nextEventId();
    calls.onEvent(event);
    long end = state.properties().nextEventId();
    long tick = state.properties().tick();
    if (end > first && runner.program().eventChains.add(system.name(), event, tick, first, end)) {
      runner.report().warn(system.fedItself(emitsAt, event.name()));
    }
  }

  boolean withCalls(Budget allowed, boolean needsSpace, Predicate<SystemCalls> body) {
    Script script = requireNonNull(system.script);
    RunContext context = outer != null ? outer : newContext(script);
    try (RunContext.Entry unused = context.enter(script, this, allowed, skipsCalls(), needsSpace)) {
      if (runner.profile != null) {
        runner.profile.begin(script.lua(), system.name(), firstLine(script));
      }
      return body.test(
          new SystemCalls(runner, system, context, script.function(), skipsCalls(), key, dt));
    } catch (LuaException betweenCalls) {
      throw ScriptErrors.toEngine(betweenCalls, state.properties().settings().limits());
    }
  }

  private static LineProfile.Line firstLine(Script script) {
    return script.function() instanceof LuaClosure function
        ? new LineProfile.Line(function.chunkName(), function.tree().line())
        : new LineProfile.Line(script.chunk().name(), 1);
  }

  @Override
  public void ended(long stepsLeft, List<String> changedVariables) {
    stepsUsed = budget.steps() - stepsLeft;
    if (runner.profile != null) {
      runner.profile.end();
    }
    if (!doubtful && !changedVariables.isEmpty()) {
      String warning = system.undid(changedVariables, advice().variables());
      if (warning != null) {
        runner.report().warn(warning);
      }
    }
  }

  @Override
  public void print(String line) {
    runner.report().print(system.name(), line);
  }

  @Override
  public void checkQuery(Query query) {
    runner.advise(query);
  }

  @Override
  public void runNested(String name, RunContext context, LuaState caller) {
    NestedRun.run(runner, name, context, caller, LuaRandom.key(key, ++nestedRuns), dt);
  }
}
