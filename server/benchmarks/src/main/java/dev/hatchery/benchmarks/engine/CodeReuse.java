package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * What a small world takes to start and run its first ticks, while another has the same scripts:
 * the classes that the JVM loads, and the median time.
 */
public final class CodeReuse {
  private static final int ENTITIES = 100;
  private static final int TICKS = 10;
  private static final int WORLDS = 301;
  private static final Command TICK = new Command.Tick(ScriptedWorld.DT);

  private CodeReuse() {}

  public static void main(String[] arguments) {
    System.out.println(
        "\n| scripts | new world: classes | microseconds | fork: classes | microseconds |\n"
            + "|---|---|---|---|---|");
    Workload move =
        Workload.onEach("MOVE", "x = i, y = 0, vx = 1, vy = 2", Motion.MEASURE, Motion.MOVE);
    for (Workload work :
        List.of(
            move,
            EverydaySystems.stateMachine(),
            EverydaySystems.inventory(),
            EverydaySystems.vectors(),
            EverydaySystems.handler())) {
      try (ScriptedWorld first = work.hatchery(ENTITIES)) {
        Snapshot start = first.world.snapshot();
        WorldDocument document = start.toDocument("copy");
        String hash = run(first.world).snapshot().hash();
        EngineOptions options = first.options;
        System.out.printf(
            "| %s | %s | %s |%n",
            work.name(),
            measure(() -> World.create(document, options), hash),
            measure(() -> World.fork(start, null, JsonObject.EMPTY, options), hash));
      }
    }
  }

  private static World run(World world) {
    for (int tick = 0; tick < TICKS; tick++) {
      world.apply(TICK);
    }
    return world;
  }

  private static String measure(Supplier<World> maker, String hash) {
    // These also load and warm the engine's own classes.
    for (int i = 0; i < WORLDS; i++) {
      if (!run(maker.get()).snapshot().hash().equals(hash)) {
        throw new IllegalStateException("a new world disagrees with the first");
      }
    }
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    long loadedBefore = classes.getTotalLoadedClassCount();
    long[] nanos = new long[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
      long started = System.nanoTime();
      run(maker.get());
      nanos[i] = System.nanoTime() - started;
    }
    double loaded = (double) (classes.getTotalLoadedClassCount() - loadedBefore) / WORLDS;
    Arrays.sort(nanos);
    return String.format(Locale.ROOT, "%.1f | %,d", loaded, nanos[WORLDS / 2] / 1000);
  }
}
