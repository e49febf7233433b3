package dev.hatchery.benchmarks.engine;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Checks that the contenders of each comparison agree, times them, and prints Markdown tables of
 * nanoseconds per entity. An argument keeps only the {@code table/row/contender} names that match
 * it.
 */
public final class Suite {
  private static final int CHECKED_TICKS = 3;

  /** Sums go in different orders, and one form rounds to 32 bits. */
  private static final double TOLERANCE = 1e-8;

  private Suite() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, RunnerException {
    Pattern wanted = Pattern.compile(arguments.length == 0 ? "" : arguments[0]);
    String table = "";
    Set<String> columns = Set.of();
    for (Comparison row : Comparison.ofSuite()) {
      Map<String, Double> nanos = measure(row, column -> wanted.matcher(row.id(column)).find());
      if (nanos.isEmpty()) {
        continue;
      }
      if (!row.table().equals(table) || !nanos.keySet().equals(columns)) {
        table = row.table();
        columns = nanos.keySet();
        System.out.printf(
            "%n| %s | %s |%n|%s%n",
            table, String.join(" | ", nanos.keySet()), "---|".repeat(nanos.size() + 1));
      }
      System.out.printf(
          "| %s | %s |%n",
          row.row(),
          nanos.values().stream()
              .map(time -> String.format(Locale.ROOT, "%.2f", time / row.units()))
              .collect(Collectors.joining(" | ")));
    }
  }

  /** Nanoseconds a tick for each wanted contender; NaN for a Lua that is not installed. */
  static Map<String, Double> measure(Comparison row, Predicate<String> wanted)
      throws IOException, InterruptedException, RunnerException {
    Map<String, Double> nanos = new LinkedHashMap<>();
    Map<String, Double> checksums = new LinkedHashMap<>();
    for (Map.Entry<String, Supplier<Contender>> column : row.contenders().entrySet()) {
      if (wanted.test(column.getKey())) {
        checksums.put(column.getKey(), checksum(column.getValue()));
        nanos.put(column.getKey(), time(row.id(column.getKey())));
      }
    }
    OutsideLua lua = row.lua();
    if (lua != null && wanted.test(lua.program())) {
      OutsideLua.Measured measured = lua.measure(CHECKED_TICKS);
      nanos.put(lua.program(), measured == null ? Double.NaN : measured.nanosPerTick());
      if (measured != null) {
        checksums.put(lua.program(), measured.checksum());
      }
    }
    if (checksums.size() == 1 || !row.sameChecksum()) {
      row.contenders().entrySet().stream()
          .filter(column -> wanted.test(column.getKey()))
          .forEach(column -> checkAlone(row.id(column.getKey()), column.getValue()));
    }
    double first = checksums.values().stream().findFirst().orElse(0.0);
    if (row.sameChecksum()
        && checksums.values().stream()
            .anyMatch(sum -> !(Math.abs(sum - first) <= TOLERANCE * Math.abs(first)))) {
      throw new IllegalStateException(
          "the contenders of " + row.id("") + " disagree: " + checksums);
    }
    return nanos;
  }

  /** With no other contender to compare with, a world is held to the general tier. */
  private static void checkAlone(String name, Supplier<Contender> supplier) {
    try (Contender contender = supplier.get()) {
      if (contender instanceof ScriptedWorld world && !world.agreesWithGeneralTier(CHECKED_TICKS)) {
        throw new IllegalStateException(name + " ends otherwise in the general tier");
      }
    }
  }

  private static double checksum(Supplier<Contender> supplier) {
    try (Contender contender = supplier.get()) {
      for (int tick = 0; tick < CHECKED_TICKS; tick++) {
        contender.tick();
      }
      return contender.checksum();
    }
  }

  /** The median of the iterations. */
  private static double time(String name) throws RunnerException {
    // The JIT takes about two seconds over a long system.
    int warmUpRounds = name.startsWith(Programs.TABLE) ? 16 : 5;
    return new Runner(
            new OptionsBuilder()
                .include(TickBenchmark.class.getName())
                .param("name", name)
                .warmupIterations(warmUpRounds)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle()
        .getPrimaryResult()
        .getStatistics()
        .getPercentile(50);
  }
}
