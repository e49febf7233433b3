package dev.hatchery.engine;

import dev.hatchery.engine.columns.Workers;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Op;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.run.Program;
import dev.hatchery.engine.run.Runner;
import dev.hatchery.engine.state.Entities;
import dev.hatchery.engine.state.RecentTicks;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.storage.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each kind of command does to a {@link World}. Owned by the world's thread. */
final class CommandExecutor implements Runner.Listener {
  final Runner runner;
  WorldObserver observer = WorldObserver.NONE;

  private final WorldState state;
  private final Runnable pacer;

  CommandExecutor(WorldState state, Program program, EngineOptions options) {
    this.state = state;
    pacer = options.pacer();
    runner =
        new Runner(state, program, new Workers(options.helpers(), options.threads(), pacer), this);
  }

  @Override
  public void ran(String system, long nanos) {
    observer.ran(system, nanos, this::entityNow);
  }

  @Override
  public void tickRestarted() {
    observer.tickRestarted();
  }

  /** Does a command inside a savepoint that the caller has opened. */
  Result execute(Command command) {
    if (command instanceof Command.Tick tick) {
      Result results = runner.tick(dt(tick.dt()), () -> applyOps(tick.ops()));
      RecentTicks.endTick(state, pacer);
      return results;
    } else if (command instanceof Command.Batch batch) {
      return new BatchWriter(state, runner, pacer).apply(batch.ops());
    } else if (command instanceof Command.Run run) {
      runner.run(run.system(), dt(run.dt()));
    } else if (command instanceof Command.Eval eval) {
      return new Result.OfValue(runner.eval(eval.script(), eval.args(), dt(null)));
    } else if (command instanceof Command.Define define) {
      return new DefinitionWriter(state, runner).define(define.definition());
    } else if (command instanceof Command.Undefine undefine) {
      new DefinitionWriter(state, runner).undefine(undefine.kind(), undefine.name());
    } else if (command instanceof Command.Apply document) {
      new DefinitionWriter(state, runner).apply(document);
    } else if (command instanceof Command.UpgradeRules upgrade) {
      upgradeRules(upgrade.rules());
    } else {
      return write(command, runner.entities());
    }
    return Result.NONE;
  }

  private Result applyOps(List<Op> ops) {
    if (ops.isEmpty()) {
      return Result.NONE;
    }
    Result results = new BatchWriter(state, runner, pacer).apply(ops);
    observer.opsApplied(this::entityNow);
    runner.renewBudget();
    return results;
  }

  private void upgradeRules(int rules) {
    if (rules > state.properties().rules()) {
      state.setRules(rules);
      Program program = runner.program().rebuild(state.properties(), /* restoring= */ true);
      state.setLoadedBytes(program.loadedBytes());
      runner.use(program);
    }
  }

  private Result write(Command command, Entities entities) {
    if (command instanceof Command.Create create) {
      return entityAt(entities.spawn(entities.plan(create.spawn()), 1));
    } else if (command instanceof Command.Patch patch) {
      int row = entities.rowOf(patch.id());
      entities.patch(row, patch.data());
      return entityAt(row);
    } else if (command instanceof Command.Retag retag) {
      int row = entities.rowOf(retag.id());
      entities.setTags(row, retag.remove().minus(retag.add()), false);
      entities.setTags(row, retag.add(), true);
      return entityAt(row);
    } else if (command instanceof Command.SetResource resource) {
      boolean created = state.properties().resources().get(resource.name()) == null;
      state.setResource(resource.name(), resource.value());
      return new Result.Stored(created);
    } else if (command instanceof Command.Delete delete) {
      int row = state.store().rowOf(delete.id());
      if (row != Rows.NONE) {
        entities.delete(row);
      }
    } else if (command instanceof Command.PostEvent event) {
      return new Result.Posted(
          state.receive(event.name(), event.data(), event.sender(), event.call()));
    } else if (command instanceof Command.Receive event) {
      state.receiveFrom(event.world(), event.name(), event.data());
    } else if (command instanceof Command.Presence presence) {
      state.setPresent(presence.subject(), presence.present());
    } else if (command instanceof Command.SetHz rate) {
      state.setSettings(state.properties().settings().withHz(rate.hz()));
    } else if (command instanceof Command.ClearEvents) {
      state.clearEvents();
    }
    return Result.NONE;
  }

  /**
   * A tick streams all that happened in it; a script between ticks, what it raised without delay.
   */
  List<Event> streamed(Command command, long firstEvent) {
    long tick = state.properties().tick();
    if (command instanceof Command.Tick) {
      List<Event> due = state.properties().events().upTo(tick);
      // Those of earlier ticks are senders' events that had to wait.
      return due.isEmpty() || due.get(0).tick() == tick
          ? due
          : due.stream().filter(event -> event.tick() == tick).toList();
    }
    boolean raised =
        (command instanceof Command.Eval || command instanceof Command.Run)
            && state.properties().nextEventId() > firstEvent;
    return raised
        ? state.properties().events().upTo(tick).stream()
            .filter(event -> event.id() >= firstEvent)
            .toList()
        : List.of();
  }

  private double dt(@Nullable Double given) {
    return given != null ? given : 1 / state.properties().settings().hz();
  }

  private Result entityAt(int row) {
    return new Result.OfEntity(state.store().entity(row));
  }

  private @Nullable Entity entityNow(long id) {
    int row = state.store().rowOf(id);
    return row == Rows.NONE ? null : state.store().entity(row);
  }
}
