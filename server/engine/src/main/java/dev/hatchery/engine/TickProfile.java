package dev.hatchery.engine;

import dev.hatchery.engine.code.CompiledScripts;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.lua.profile.LineProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Internal, and no part of the API: where one tick's steps and time go.
 *
 * @param systems those that ran, in run order
 * @param error why the tick fails, if it does. The profile then covers what ran until then
 */
public record TickProfile(long tick, List<SystemCost> systems, @Nullable Problem error) {
  /**
   * One system's runs in the tick.
   *
   * @param steps the sum of its lines', with those of calls that were undone
   * @param lines its own script's and then each module's, in ascending order
   */
  public record SystemCost(String name, long steps, long nanos, List<LineCost> lines) {}

  /** One line's steps. The module is null for the system's own script. */
  public record LineCost(@Nullable String module, int line, long steps) {}

  private static final int MAX_TIMED_RUNS = 5;

  /** No further timed run starts after this long. */
  private static final long TIMING_NANOS = 500_000_000;

  private static final Comparator<LineCost> SOURCE_ORDER =
      Comparator.comparing(LineCost::module, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparingInt(LineCost::line);

  /** Runs a tick on two copies in turn: in its usual tiers for the times, and then to count. */
  public static TickProfile of(Snapshot before, Command.Tick tick, EngineOptions options) {
    Map<String, Long> times = times(World.from(before, options), tick);
    LineProfile profile = new LineProfile();
    World counted = World.profiled(before, profile, options);
    counted.observe(
        new WorldObserver() {
          @Override
          public void tickRestarted() {
            profile.clear();
          }
        });
    Problem error = attempt(() -> counted.apply(tick));
    List<SystemCost> systems = new ArrayList<>();
    for (SystemStatus status : counted.systems()) {
      String name = status.definition().name();
      List<LineCost> lines = lines(profile.steps(name));
      if (status.runs() > 0 || !lines.isEmpty()) {
        long steps = lines.stream().mapToLong(LineCost::steps).sum();
        systems.add(new SystemCost(name, steps, times.getOrDefault(name, 0L), lines));
      }
    }
    return new TickProfile(before.tick() + 1, List.copyOf(systems), error);
  }

  /** Each system's best time, since a fresh copy spends most of its first run compiling. */
  private static Map<String, Long> times(World world, Command.Tick tick) {
    Map<String, Long> times = new HashMap<>();
    Map<String, Long> totals = new HashMap<>();
    long start = System.nanoTime();
    for (int run = 0; run < MAX_TIMED_RUNS && System.nanoTime() - start < TIMING_NANOS; run++) {
      attempt(() -> world.rehearse(tick));
      for (SystemStatus status : world.systems()) {
        String name = status.definition().name();
        long nanos = status.totalNanos() - totals.getOrDefault(name, 0L);
        totals.put(name, status.totalNanos());
        // A run that failed shows only as the slowest.
        times.merge(name, nanos > 0 ? nanos : status.maxNanos(), Math::min);
      }
    }
    return times;
  }

  private static @Nullable Problem attempt(Runnable tick) {
    try {
      tick.run();
      return null;
    } catch (HatcheryException failure) {
      if (failure.problem().system() == null) {
        // No script is the cause; the server may be short of memory.
        throw failure;
      }
      return failure.problem();
    }
  }

  private static List<LineCost> lines(Map<LineProfile.Line, Long> steps) {
    return steps.entrySet().stream()
        .map(
            entry ->
                new LineCost(
                    CompiledScripts.moduleOf(entry.getKey().chunkName()),
                    entry.getKey().number(),
                    entry.getValue()))
        .sorted(SOURCE_ORDER)
        .toList();
  }
}
