package dev.hatchery.benchmarks.layout;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One pass over a million entities in each layout. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class LayoutBenchmark {
  private static final int ENTITIES = 1_000_000;
  private static final int ARCHETYPES = 128;
  private static final double DT = 0.5;

  @Param({"byId", "byArchetype"})
  public String layout;

  /** One archetype; 64 that all match; one match in 100; a tenth retagged before each pass. */
  @Param({"dense", "interleaved", "sparse", "retag"})
  public String world;

  private final SplittableRandom random = new SplittableRandom(1);
  private final int[] archetypes = new int[ENTITIES];
  private Layout entities;
  private int retags;
  private int passes;

  @Setup
  public void populate() {
    Arrays.setAll(
        archetypes,
        id ->
            switch (world) {
              case "dense" -> 0;
              case "sparse" -> random.nextInt(100) == 0 ? 0 : 1;
              default -> matchingArchetype();
            });
    entities =
        layout.equals("byId")
            ? new ColumnsById(archetypes)
            : new ColumnsByArchetype(archetypes, ARCHETYPES);
    retags = world.equals("retag") ? ENTITIES / 10 : 0;
  }

  @Benchmark
  public void inOrder() {
    retag();
    entities.moveInOrder(DT);
    passes++;
  }

  @Benchmark
  public void inAnyOrder() {
    retag();
    entities.moveInAnyOrder(DT);
    passes++;
  }

  /** A retag goes from one match to another, so each match has moved in every pass. */
  @TearDown
  public void check() {
    for (int id = 0; id < ENTITIES; id++) {
      if (entities.position(id) != (Layout.matches(archetypes[id]) ? passes * DT : 0)) {
        throw new IllegalStateException("entity " + id + " ended at " + entities.position(id));
      }
    }
  }

  private void retag() {
    for (int i = 0; i < retags; i++) {
      entities.retag(random.nextInt(ENTITIES), matchingArchetype());
    }
  }

  private int matchingArchetype() {
    return 2 * random.nextInt(ARCHETYPES / 2);
  }
}
