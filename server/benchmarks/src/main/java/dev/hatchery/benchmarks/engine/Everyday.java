package dev.hatchery.benchmarks.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Times the {@link EverydaySystems} beside LuaJIT, and prints each ratio and their geometric mean.
 * An argument keeps only the systems whose names match it.
 */
public final class Everyday {
  private static final int COUNT = 20_000;

  private Everyday() {}

  static List<Comparison> comparisons() {
    return EverydaySystems.all().stream()
        .map(
            work ->
                new Comparison("everyday", work.name(), COUNT, work.outside("luajit", COUNT))
                    .with("Hatchery", () -> work.hatchery(COUNT)))
        .toList();
  }

  public static void main(String[] arguments)
      throws IOException, InterruptedException, RunnerException {
    print("everyday", comparisons(), arguments);
  }

  /** Measures and prints those of the rows that the first argument matches. */
  static void print(String table, List<Comparison> rows, String[] arguments)
      throws IOException, InterruptedException, RunnerException {
    Pattern wanted = Pattern.compile(arguments.length == 0 ? "" : arguments[0]);
    DoubleSummaryStatistics logRatios = new DoubleSummaryStatistics();
    System.out.println(
        "\n| "
            + table
            + ", ns an entity | Hatchery | LuaJIT | time over LuaJIT's |\n|---|---|---|---|");
    for (Comparison row : rows) {
      if (wanted.matcher(row.row()).find()) {
        Map<String, Double> nanos = Suite.measure(row, column -> true);
        double ours = requireNonNull(nanos.get("Hatchery")) / row.units();
        double theirs = requireNonNull(nanos.get("luajit")) / row.units();
        logRatios.accept(Math.log(ours / theirs));
        System.out.printf(
            Locale.ROOT, "| %s | %.1f | %.1f | %.2f |%n", row.row(), ours, theirs, ours / theirs);
      }
    }
    if (logRatios.getCount() > 0) {
      System.out.printf(
          Locale.ROOT,
          "| geometric mean | | | %.2f |%n| worst | | | %.2f |%n",
          Math.exp(logRatios.getAverage()),
          Math.exp(logRatios.getMax()));
    }
  }
}
