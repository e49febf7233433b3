package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.model.Applied;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.Ticked;
import dev.hatchery.server.host.model.Trial;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.HatcheryException;
import java.util.function.BooleanSupplier;

/** A throwaway copy of a world, for a dry run. For one thread, with a stack fit for scripts. */
final class Rehearsal {
  private final Snapshot before;
  private final Summary summary;
  private final Services services;
  private final BooleanSupplier wanted;
  private final World world;

  Rehearsal(Snapshot before, Summary summary, Services services, BooleanSupplier wanted) {
    this.before = before;
    this.summary = summary;
    this.services = services;
    this.wanted = wanted;
    this.world = World.from(before, services.engine());
  }

  Applied apply(Command command) {
    services.checkLimitsOf(command);
    Snapshot earlier = Applied.before(command, world);
    Outcome outcome = world.apply(command);
    services.checkSizeOf(outcome);
    Summary after = summary.at(world, summary.oldestTick());
    return new Applied(outcome, after, Applied.system(command, world), earlier);
  }

  Ticked tick(TickPlan plan) {
    TickRun run = new TickRun(plan, services.limits());
    try {
      while (!run.isOver() && wanted.getAsBoolean()) {
        run.add(world.apply(plan.tick()), world);
        services.engine().pacer().run();
      }
    } catch (HatcheryException e) {
      run.fail(e.problem());
    }
    return run.result(world);
  }

  <T> Trial<T> trial(T result) {
    return new Trial<>(result, before, world.snapshot());
  }
}
