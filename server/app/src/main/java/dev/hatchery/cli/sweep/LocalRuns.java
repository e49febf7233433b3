package dev.hatchery.cli.sweep;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.Variation;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.LuaThreads;
import dev.hatchery.server.worldfile.Fault;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs in this process. They are forks of one world, and so share its data and compiled scripts.
 */
public final class LocalRuns extends Runs {
  private static final Command.Tick TICK = new Command.Tick(null);

  private final WorldDocument document;
  private final EngineOptions engine;
  private volatile @Nullable Snapshot start;

  public LocalRuns(WorldDocument document, EngineOptions engine) {
    this.document = document;
    this.engine = engine.withPacer(this::checkWanted);
  }

  @Override
  void prepare() {
    start = attempt(() -> LuaThreads.call(() -> World.create(document, engine).snapshot()));
  }

  @Override
  Run start(int index, Trials.Trial trial) {
    Variation variation = new Variation(trial.seed(), JsonObject.EMPTY, trial.set());
    return new LocalRun(attempt(() -> World.fork(requireNonNull(start), variation, engine)));
  }

  private static <T> T attempt(Supplier<T> step) {
    try {
      return step.get();
    } catch (HatcheryException e) {
      throw new Run.Failure(Fault.of(e.problem()));
    }
  }

  private final class LocalRun implements Run {
    private final World world;

    LocalRun(World world) {
      this.world = world;
    }

    @Override
    public long tick() {
      return world.tick();
    }

    @Override
    public boolean advance(long most, List<String> collect, Listener listener) {
      Outcome outcome = attempt(() -> world.apply(TICK));
      if (!outcome.logs().isEmpty()
          || !outcome.errors().isEmpty()
          || !outcome.warnings().isEmpty()) {
        List<Fault> skipped = outcome.errors().stream().map(Fault::of).toList();
        listener.reported(
            new Notes(outcome.logs(), skipped, outcome.warnings(), outcome.truncated()));
      }
      listener.ticked(world.tick(), world.resources());
      return !outcome.stop();
    }

    @Override
    public JsonObject resources() {
      return world.resources();
    }

    @Override
    public void entities(String query, Consumer<Entity> reader) {
      Snapshot now = world.snapshot();
      for (long id : now.ids(new Filter(Query.parse(query), null), 0, Integer.MAX_VALUE)) {
        reader.accept(requireNonNull(now.entity(id)));
      }
    }

    @Override
    public WorldDocument export() {
      return world.snapshot().toDocument(document.name());
    }

    @Override
    public void close() {
      world.retire();
    }
  }
}
