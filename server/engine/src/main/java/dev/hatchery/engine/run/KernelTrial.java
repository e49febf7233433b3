package dev.hatchery.engine.run;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.columns.BlockPlan;
import dev.hatchery.engine.columns.CellPass;
import dev.hatchery.engine.columns.NativeLoop;
import dev.hatchery.engine.columns.PairPass;
import dev.hatchery.engine.columns.Pass;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.Grids;
import dev.hatchery.engine.kernel.Kernel;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.grids.GridAccess;
import dev.hatchery.engine.script.grids.RunGrids;
import dev.hatchery.engine.space.Pairs;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.lua.cost.Budget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tries to do one {@link SystemRun} by a loop over columns: a kernel's over matches, pairs or
 * cells, or a native system's. A kernel that gives way leaves the world as it was.
 */
final class KernelTrial {
  enum Verdict {
    /** Nothing changed but the loop's own columns, so passes computed beside it still hold. */
    DONE_IN_COLUMNS,
    DONE,
    NOT_DONE
  }

  private final SystemRun run;
  private final Runner runner;
  private final WorldState state;
  private final LoadedSystem system;
  private final Budget budget;
  private final @Nullable RunContext outer;

  KernelTrial(SystemRun run) {
    this.run = run;
    runner = run.runner;
    state = runner.state;
    system = run.system;
    budget = run.budget;
    outer = run.outer;
  }

  /** Null if there is no pass to try. The system must have a loop. */
  @Nullable Pass plan() {
    if (system.pairKernel() != null || system.cellKernel() != null) {
      return null;
    }
    if (!(system.loop() instanceof Kernel kernel)) {
      return new Pass(
          system.plan(state.store()), new double[] {run.dt}, Grids.NONE, run.key, Long.MAX_VALUE);
    }
    if (!mayUseKernel(kernel) || (outer == null && !system.isKernelDue())) {
      return null;
    }
    BlockPlan plan = system.plan(state.store());
    long spare = budget.steps() - (long) kernel.weight() * plan.matches();
    return spare < 0 ? null : new Pass(plan, uniforms(kernel), state.grids().all(), run.key, spare);
  }

  /** Takes the computed pass, if the system has one. */
  Verdict run(@Nullable Pass pass) {
    if (pass != null) {
      int[] leftOver = pass.leftOver();
      Verdict done = leftOver.length == 0 ? Verdict.DONE_IN_COLUMNS : Verdict.DONE;
      if (system.loop() instanceof NativeLoop loop) {
        pass.install();
        Arrays.stream(leftOver).forEach(row -> runNativeAlone(loop, row));
        return done;
      }
      if (finishKernel(pass, leftOver)) {
        return done;
      }
      runner.gaveWay.add(system);
      system.kernelLostRun(pass.matches());
    }
    if (system.loop() instanceof Kernel kernel
        && (kernel.takesPairs() || system.cellKernel() != null)
        && mayUseKernel(kernel)) {
      if (kernel.takesPairs() ? runPairs(kernel) : runCells(kernel)) {
        return Verdict.DONE;
      }
      runner.gaveWay.add(system);
    }
    return Verdict.NOT_DONE;
  }

  private boolean mayUseKernel(Kernel kernel) {
    return !runner.gaveWay.contains(system)
        && !run.capsCalls()
        && kernel.callBytes() <= budget.callBytes()
        && (outer == null
            || (!kernel.makesTables()
                && !outer.hasEntityViews()
                && budget.startDepth() <= Budget.MAX_DEPTH - Kernel.MIN_CALL_DEPTH));
  }

  private double[] uniforms(Kernel kernel) {
    return kernel.uniforms(run.dt, state.properties().tick(), state.properties().resources());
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
            runner.positions.geometry(state.properties().settings()),
            rules);
    if (!pass.compute(pairs, uniforms(kernel), run.key, kernel.weight(), budget.steps() - setUp)) {
      system.kernelGaveWay("one of its pairs lacks a number in a field that it uses, or fails");
      return false;
    }
    system.kernelGaveWay(null);
    pass.install();
    run.used(setUp + pass.steps());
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
            run.key,
            budget.steps() - calls);
    GridCells next = pass.compute(runner.workers);
    system.kernelGaveWay(
        next == null ? "it fails for one of its cells, or meets a value that is no number" : null);
    if (next != null) {
      grid.replace(next);
      run.used(calls + pass.steps());
    }
    return next != null;
  }

  private void runNativeAlone(NativeLoop loop, int row) {
    try {
      runner.entities.patch(row, loop.runAlone(state.store(), row, run.dt));
    } catch (HatcheryException e) {
      if (!run.skipsCalls()) {
        throw e;
      }
      runner.skipped(system, e.problem());
    }
  }

  private boolean finishKernel(Pass pass, int[] leftOver) {
    Kernel kernel = (Kernel) requireNonNull(system.loop());
    long steps = pass.steps() + (long) kernel.weight() * (pass.matches() - leftOver.length);
    if (pass.aborted() || steps > budget.steps() || run.capsCalls()) {
      return false;
    }
    if (leftOver.length == 0) {
      system.kernelGaveWay(null);
      pass.install();
      run.used(steps);
      return true;
    }
    if (outer != null || kernel.makesTables()) {
      system.kernelGaveWay(
          (outer != null ? "world.run calls it" : "it makes tables")
              + ", and one of its entities reaches an effect, or lacks a number in a field that it uses");
      return false;
    }
    system.kernelLeft(leftOver.length, pass.matches());
    String reason =
        2 * leftOver.length > pass.matches()
            ? "most of its entities reach an effect, or lack a number in a field that it uses"
            : null;
    if (system.staysSpecialized()) {
      system.kernelGaveWay(reason);
      return false;
    }
    int[] rows = MatchLoops.inRunOrder(leftOver, system.definition, state.store(), run.key);
    boolean done = finishLeftOver(pass, rows, kernel, budget.steps() - steps);
    system.kernelGaveWay(
        done || reason != null
            ? reason
            : "what it does for some entities fails, or touches others, a variable, or a resource that it reads");
    return done;
  }

  private boolean finishLeftOver(Pass pass, int[] leftOver, Kernel kernel, long steps) {
    Runnable undo = run.beginTrial();
    pass.install();
    try {
      Budget rest = new Budget(steps, budget.callBytes(), budget.keptBytes(), budget.startDepth());
      if (run.withCalls(rest, false, calls -> callConfined(calls, leftOver, kernel))) {
        state.release();
        return true;
      }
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
}
