package dev.hatchery.benchmarks.engine;

import java.util.List;

/** MOVE on 100 entities, alone and among a million that have the same fields. */
final class Sparse {
  private Sparse() {}

  static List<Comparison> comparisons() {
    return List.of(
        new Comparison("sparse", "100 matches", 100, null)
            .ofDifferentWork()
            .with("of 100", () -> world(100, "true"))
            .with("of a million, together", () -> world(1_000_000, "i > 500000 and i <= 500100"))
            .with("of a million, scattered", () -> world(1_000_000, "i % 10000 == 0")));
  }

  private static Contender world(int count, String matches) {
    return Motion.hatchery(
        1,
        count,
        "world.ent((" + matches + ") and 'm' or 'idle', " + Motion.SPAWN_DATA + ")",
        Motion.MOVE);
  }
}
