package dev.hatchery.benchmarks.engine;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.model.SystemBuilder;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonArray;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * A Hatchery world as the server runs it: whole ticks through {@code apply}, with budgets and undo
 * on.
 */
final class ScriptedWorld implements Contender {
  static final double DT = 1.0 / 60;

  private static final Command TICK = new Command.Tick(DT);
  private static final int SPAWNS_PER_EVAL = 50_000;

  final EngineOptions options;
  final World world;

  private final ExecutorService helpers = Executors.newSingleThreadExecutor();
  private final String measure;

  /** {@code measure} is the Lua expression over {@code e} whose sum is the checksum. */
  ScriptedWorld(int threads, String measure) {
    this.measure = measure;
    EngineOptions standard = EngineOptions.standard();
    options =
        standard.withLimits(standard.maxima(), standard.maxima()).withHelpers(helpers, threads);
    world = World.create(WorldDocument.named("benchmark"), options);
  }

  /** Runs a Lua statement that spawns entity {@code i}, for each {@code i} from 1. */
  ScriptedWorld populate(int count, String spawn) {
    for (int first = 1; first <= count; first += SPAWNS_PER_EVAL) {
      eval(
          Noise.LUA
              + "for i = "
              + first
              + ", "
              + Math.min(count, first + SPAWNS_PER_EVAL - 1)
              + " do "
              + spawn
              + " end");
    }
    return this;
  }

  ScriptedWorld apply(Command command) {
    world.apply(command);
    return this;
  }

  /** Adds a system, in whichever tier it lands. */
  ScriptedWorld system(SystemBuilder system) {
    return apply(new Command.Define(system.build()));
  }

  /** Adds a system, which must land in that tier. */
  ScriptedWorld system(SystemBuilder system, SystemStatus.Tier tier) {
    SystemDef definition = system.build();
    SystemStatus status = apply(new Command.Define(definition)).world.system(definition.name());
    if (status.tier() != tier) {
      throw new IllegalStateException(
          definition.name() + " is not in the " + tier + " tier: " + status.obstacle());
    }
    return this;
  }

  /** Runs that many ticks, here and on a copy that has no fast tier, and compares the results. */
  boolean agreesWithGeneralTier(int ticks) {
    World general = World.from(world.snapshot(), options.withKernels(false));
    for (int tick = 0; tick < ticks; tick++) {
      tick();
      general.apply(TICK);
    }
    return world.snapshot().hash().equals(general.snapshot().hash());
  }

  private @Nullable Object eval(String script) {
    return ((Result.OfValue) world.apply(new Command.Eval(script, JsonArray.EMPTY)).result())
        .value();
  }

  @Override
  public void tick() {
    world.apply(TICK);
  }

  @Override
  public double checksum() {
    return (Double)
        requireNonNull(
            eval(
                "local sum = 0 for e in world.select('') do sum = sum + ("
                    + measure
                    + ") end return sum"));
  }

  @Override
  public void close() {
    helpers.shutdown();
  }
}
