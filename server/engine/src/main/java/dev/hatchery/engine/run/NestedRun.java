package dev.hatchery.engine.run;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaRandom;
import java.util.List;

/**
 * {@code world.run}: runs a manual system for a script, on what is left of that script's budget.
 */
final class NestedRun {
  private NestedRun() {}

  static void run(
      Runner runner, String name, RunContext context, LuaState caller, long callerKey, double dt) {
    LoadedSystem nested = runner.program().system(name);
    if (!nested.definition.stage().equals(SystemDef.MANUAL)) {
      throw HatcheryException.invalid(
          "world.run takes a system of stage 'manual', and '"
              + name
              + "' is in '"
              + nested.definition.stage()
              + "'");
    }
    if (nested.script != null && nested.script.lua().running()) {
      throw HatcheryException.invalid(
          "the system '" + name + "' is already running, and cannot run inside itself");
    }
    caller.charge(WorldCosts.NESTED_RUN);
    if (!nested.definition.enabled()) {
      return;
    }
    EntityStore store = runner.state.store();
    caller.charge(
        nested.query == null
            ? 0
            : store.liveCount() / WorldCosts.NESTED_RUN_ENTITIES_PER_STEP
                + (long) WorldCosts.NESTED_RUN_PER_MATCH
                    * store.select(nested.query.condition()).count());
    Budget budget =
        new Budget(
            caller.stepsLeft(),
            caller.bytesLeft(),
            Math.min(caller.bytesLeft(), runner.limits().get(Limit.BYTES_PER_RUN)),
            caller.depth() + WorldCosts.NESTED_RUN_CALL_DEPTH);
    SystemRun run =
        new SystemRun(
            runner, nested, budget, LuaRandom.key(callerKey, nested.nameKey), dt, context);
    runner.nestedRecords.computeIfAbsent(nested, LoadedSystem::saveRecord);
    long started = System.nanoTime();
    try {
      run.run(runner.compute(run.plan()), List.of(), List.of());
      if (nested.script == null) {
        context.reloadViews();
      }
      nested.ran(run.stepsUsed(), System.nanoTime() - started, runner.state.properties().tick());
    } catch (HatcheryException e) {
      nested.took(System.nanoTime() - started, runner.state.properties().tick());
      boolean underRulesOne = caller.underRulesOne();
      if (nested.script == null && !underRulesOne) {
        // The caller may catch this, and what was written before it stands.
        context.reloadViews();
      }
      if (e.code() != ErrorCode.BUDGET_EXCEEDED) {
        caller.charge(run.stepsUsed());
      } else if (!underRulesOne) {
        // The caller's next call must not get these steps again. The error stays the nested run's.
        caller.chargeLater(run.stepsUsed());
      }
      throw e.with(problem -> problem.withSystem(nested.name()));
    }
    caller.charge(run.stepsUsed());
  }
}
