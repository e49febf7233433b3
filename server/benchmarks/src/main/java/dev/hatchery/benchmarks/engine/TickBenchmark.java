package dev.hatchery.benchmarks.engine;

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

/** One whole tick of one contender, in a JVM of its own. {@link Suite} supplies the names. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(time = 250, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 7, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "-Xms768m",
      "-Xmx768m",
      "-XX:+AlwaysPreTouch",
      // JMH uses Unsafe, and newer JDKs would warn of it between the rows of a table.
      "-Dsun.misc.unsafe.memory.access=allow"
    })
public class TickBenchmark {
  @Param("motion/MOVE 100000 in 1/Hatchery")
  public String name;

  private Contender contender;

  @Setup
  public void populate() {
    contender =
        Comparison.all().stream()
            .flatMap(
                row ->
                    row.contenders().keySet().stream()
                        .filter(column -> row.id(column).equals(name))
                        .map(row.contenders()::get))
            .findFirst()
            .orElseThrow()
            .get();
    // Settles the new objects in the old generation, as they are in a world that has run for a
    // while.
    System.gc();
  }

  @Benchmark
  public void tick() {
    contender.tick();
  }

  @TearDown
  public void close() {
    contender.close();
  }
}
