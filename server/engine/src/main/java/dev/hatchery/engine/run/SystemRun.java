package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.advice.ScriptAdvice;
import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.columns.BlockPlan;
import dev.hatchery.engine.columns.CellPass;
import dev.hatchery.engine.columns.NativeLoop;
import dev.hatchery.engine.columns.PairPass;
import dev.hatchery.engine.columns.Pass;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.Grids;
import dev.hatchery.engine.kernel.Kernel;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.script.grids.GridAccess;
import dev.hatchery.engine.script.grids.RunGrids;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.WrongGuess;
import dev.hatchery.engine.space.Geometry;
import dev.hatchery.engine.space.Pairs;
import dev.hatchery.engine.specializer.SpecializedSystem;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Selection;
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
 * One run of one system. A kernel's pass, or else specialized code, is used when the outcome is
 * sure to be the general tier's; on any doubt it is undone and the general tier does the whole run,
 * so errors and steps are always its own.
 */
final class SystemRun implements RunContext.Host {

  private final Runner runner;
  private final WorldState state;
  private final LoadedSystem system;
  private final Budget budget;
  private final long key;
  private final double dt;

  /** The run context of the script that asked for this run, if one did. */
  private final @Nullable RunContext outer;

  private long stepsUsed;
  private int nestedRuns;

  /** Set while specialized code runs, until its run is sure to be kept. */
  private boolean doubtful;

  private @Nullable WrongGuess wrongGuess;
  private @Nullable ObserverLoop observer;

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

  /** Whether each call that fails is undone by itself. A nested run's errors are its caller's. */
  private boolean skipsCalls() {
    return outer == null
        && (system.definition.onError() == SystemDef.OnError.SKIP_ENTITY
            || !system.definition.on().isEmpty());
  }

  /** Plans the pass of a kernel or a native system; null if there is none to try. */
  @Nullable Pass plan() {
    if (system.loop() == null || system.pairKernel() != null || system.cellKernel() != null) {
      return null;
    }
    if (!(system.loop() instanceof Kernel kernel)) {
      return new Pass(
          system.plan(state.store()), new double[] {dt}, Grids.NONE, key, Long.MAX_VALUE);
    }
    if (!mayUseKernel() || (outer == null && !system.isKernelDue())) {
      return null;
    }
    BlockPlan plan = system.plan(state.store());
    long spare = budget.steps() - (long) kernel.weight() * plan.matches();
    return spare < 0 ? null : new Pass(plan, uniforms(kernel), state.grids().all(), key, spare);
  }

  private boolean mayUseKernel() {
    return !runner.gaveWay.contains(system)
        && !capsCalls()
        && (outer == null
            || (!outer.hasEntityViews()
                && budget.startDepth() <= Budget.MAX_DEPTH - Kernel.MIN_CALL_DEPTH));
  }

  /**
   * Whether a runaway of this tick has left each call fewer steps than the run, which no kernel
   * checks.
   */
  private boolean capsCalls() {
    return skipsCalls() && runner.steps().cap() < budget.steps();
  }

  private double[] uniforms(Kernel kernel) {
    return kernel.uniforms(dt, state.properties().tick(), state.properties().resources());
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
    if (pass != null) {
      int[] leftOver = pass.leftOver();
      if (system.loop() instanceof NativeLoop loop) {
        pass.install();
        Arrays.stream(leftOver).forEach(row -> runNativeAlone(loop, row));
        return leftOver.length == 0;
      }
      if (finishKernel(pass, leftOver)) {
        return leftOver.length == 0;
      }
      runner.gaveWay.add(system);
      system.kernelLeft(pass.matches(), pass.matches());
    }
    if (system.loop() instanceof Kernel kernel
        && (kernel.takesPairs() || system.cellKernel() != null)
        && mayUseKernel()) {
      if (kernel.takesPairs() ? runPairs(kernel) : runCells(kernel)) {
        return false;
      }
      runner.gaveWay.add(system);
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
    SpecializedSystem specialized = system.specialized;
    boolean tried =
        specialized != null
            && outer == null
            && !capsCalls()
            && budget.startDepth() < Budget.MAX_DEPTH - SpecializedSystem.HIDDEN_DEPTH
            && specialized.prepare(state.store(), events);
    boolean onlyLive = system.searchesOnlyLive();
    boolean kept = tried && runSpecialized(requireNonNull(specialized), events, removed);
    if (onlyLive && !system.searchesOnlyLive()) {
      // That run lacked the positions of its start, which says nothing against its code.
      wrongGuess = null;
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
      if (tried) {
        requireNonNull(specialized).undone(wrongGuess, failed);
      }
    }
  }

  /** Says whether the run was kept. No call has a savepoint, since any failure undoes them all. */
  private boolean runSpecialized(
      SpecializedSystem specialized, List<Event> events, List<Entity> removed) {
    Script script = requireNonNull(system.script);
    RunContext context = newContext(script);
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
    Runnable undo = beginTrial();
    doubtful = true;
    boolean skipsStart = system.searchesOnlyLive();
    if (skipsStart) {
      context.skipStart();
    }
    boolean notesStart = system.needsSpace && !skipsStart;
    try (RunContext.Entry unused = context.enter(script, this, deeper, false, notesStart);
        SpecializedRun run = specialized.begin(context, key, dt)) {
      try {
        SpecializedCalls code = new SpecializedCalls(specialized.code(), run);
        SystemCalls calls = new SystemCalls(runner, system, context, code.function, false, key, dt);
        if (specialized.takesRows()) {
          Selection matches = state.store().select(requireNonNull(system.query).condition());
          if (observer != null) {
            code.onSome(calls, observer.rows(), matches, specialized.matchesPerCall());
          } else if (isInRandomOrder()) {
            code.onShuffled(calls, key, matches, specialized.matchesPerCall());
          } else {
            code.onMatches(calls, matches, specialized.matchesPerCall());
          }
          calls.finish();
        } else {
          calls.takeEventsThrough(run::argumentFor, answers::add);
          callAll(calls, events, removed);
        }
        run.flush();
        doubtful = script.lua().stepsLeft() < 0 || !run.stayedClearOfSizeLimit();
      } catch (WrongGuess wrong) {
        wrongGuess = wrong;
      } catch (HatcheryException | LuaException | SenderSteps.TooManyEvents failure) {
        // The general tier will meet this or an earlier failure, and word it.
      }
      doubtful |= !specialized.assumptionsHeld() || (skipsStart && context.searchedStart());
      system.searched(context.searchedStart(), context.searchedLive());
    }
    boolean kept = !doubtful;
    doubtful = false;
    if (kept) {
      state.release();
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

  /**
   * Opens a savepoint for a fast tier's try at a run that is not nested. Returns what undoes the
   * try, so that the next tier starts as if there had been none.
   */
  private Runnable beginTrial() {
    int depth = state.depth();
    Report.Mark mark = runner.report().mark();
    long cap = runner.steps().cap();
    runner.nestedRecords.clear();
    state.begin();
    return () -> {
      state.rollBackTo(depth);
      runner.report().resetTo(mark);
      runner.steps().restoreCap(cap);
      runner.nestedRecords.values().forEach(Runnable::run);
      // Under rules 1 a kernel's undone calls of world.run used up their random keys.
      if (state.properties().rules() > RulesVersion.FIRST) {
        nestedRuns = 0;
      }
    };
  }

  private boolean isInRandomOrder() {
    return system.definition.order() == SystemDef.Order.RANDOM;
  }

  private RunContext newContext(Script script) {
    return new RunContext(state, runner.entities, runner.positions, script);
  }

  private boolean runPairs(Kernel kernel) {
    SystemDef definition = system.definition;
    EntityStore store = state.store();
    Query against = definition.against();
    RowSet firsts = store.select(requireNonNull(system.query).condition()).members();
    RowSet seconds = against == null ? firsts : store.select(against.condition()).members();
    int rules = state.properties().rules();
    Double radius = MatchLoops.radius(definition, state.properties());
    long setUp = Pairs.setUpSteps(firsts.count(), seconds.count(), radius, rules);
    if (setUp > budget.steps()) {
      return false;
    }
    PairPass pass = new PairPass(store, kernel, firsts, seconds, runner.program().tools().pacer());
    Pairs pairs =
        new Pairs(
            store,
            pass.side(firsts),
            against == null ? null : pass.side(seconds),
            radius,
            new Geometry(state.properties().settings()),
            rules);
    if (!pass.compute(pairs, uniforms(kernel), key, kernel.weight(), budget.steps() - setUp)) {
      system.kernelGaveWay("one of its pairs lacks a number in a field that it uses, or fails");
      return false;
    }
    system.kernelGaveWay(null);
    pass.install();
    stepsUsed = setUp + pass.steps();
    return true;
  }

  private boolean runCells(Kernel kernel) {
    RunGrids grids = outer != null ? outer.grids() : new RunGrids(state.grids());
    GridAccess grid = grids.get(requireNonNull(system.definition.grid()));
    long calls = (long) (kernel.weight() + GridCosts.SYSTEM_PER_CELL) * grid.shape().size();
    if (calls > budget.steps() || grid.isInCellSystem()) {
      return false;
    }
    CellPass pass =
        new CellPass(
            kernel,
            kernel.cellInputs(),
            state.grids().all(),
            uniforms(kernel),
            key,
            budget.steps() - calls);
    GridCells next = pass.compute(runner.workers);
    system.kernelGaveWay(
        next == null ? "it fails for one of its cells, or meets a value that is no number" : null);
    if (next != null) {
      grid.replace(next);
      stepsUsed = calls + pass.steps();
    }
    return next != null;
  }

  private void runNativeAlone(NativeLoop loop, int row) {
    try {
      runner.entities.patch(row, loop.runAlone(state.store(), row, dt));
    } catch (HatcheryException e) {
      if (!skipsCalls()) {
        throw e;
      }
      runner.skipped(system, e.problem());
    }
  }

  private boolean finishKernel(Pass pass, int[] leftOver) {
    Kernel kernel = (Kernel) requireNonNull(system.loop());
    long steps = pass.steps() + (long) kernel.weight() * (pass.matches() - leftOver.length);
    if (pass.aborted()
        || steps > budget.steps()
        || capsCalls()
        || (outer != null && leftOver.length > 0)) {
      return false;
    }
    system.kernelLeft(leftOver.length, pass.matches());
    boolean staysSpecialized = system.staysSpecialized();
    system.kernelGaveWay(
        2 * leftOver.length > pass.matches()
            ? "most of its entities reach an effect, or lack a number in a field that it uses"
            : null);
    if (staysSpecialized) {
      return false;
    }
    if (leftOver.length > 0) {
      int[] rows = MatchLoops.inRunOrder(leftOver, system.definition, state.store(), key);
      return finishLeftOver(pass, rows, kernel, budget.steps() - steps);
    }
    pass.install();
    stepsUsed = steps;
    return true;
  }

  private boolean finishLeftOver(Pass pass, int[] leftOver, Kernel kernel, long steps) {
    Runnable undo = beginTrial();
    pass.install();
    try {
      Budget rest = new Budget(steps, budget.callBytes(), budget.keptBytes(), budget.startDepth());
      if (withCalls(rest, false, calls -> callConfined(calls, leftOver, kernel))) {
        state.release();
        return true;
      }
      system.kernelGaveWay(
          "what it does for some entities touches others, a variable, or a resource that it reads");
    } catch (HatcheryException failure) {
      // The general tier will meet this or an earlier failure, at the right step.
    }
    undo.run();
    return false;
  }

  private boolean callConfined(SystemCalls calls, int[] rows, Kernel kernel) {
    RunContext context = calls.context;
    context.confine(kernel.resourceNames());
    for (int row : rows) {
      context.confineTo(row);
      calls.onEntity(state.store().id(row), context.argument(row, requireNonNull(system.query)));
      if (context.strayed() || calls.lua.dirty() || calls.overran() || calls.outOfSteps()) {
        return false;
      }
    }
    calls.finish();
    return !context.strayed();
  }

  private boolean callAll(SystemCalls calls, List<Event> events, List<Entity> removed) {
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

  private boolean withCalls(Budget allowed, boolean needsSpace, Predicate<SystemCalls> body) {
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
