package dev.hatchery.benchmarks.engine;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of results: the same work done in several ways.
 *
 * @param units what one tick's time is divided by, such as its number of entities
 * @param lua the same work for an outside Lua runtime, if it has a column
 * @param sameChecksum false where the contenders do different work on purpose
 */
record Comparison(
    String table,
    String row,
    int units,
    Map<String, Supplier<Contender>> contenders,
    @Nullable OutsideLua lua,
    boolean sameChecksum) {
  Comparison(String table, String row, int units, @Nullable OutsideLua lua) {
    this(table, row, units, new LinkedHashMap<>(), lua, true);
  }

  Comparison with(String name, Supplier<Contender> contender) {
    contenders.put(name, contender);
    return this;
  }

  Comparison ofDifferentWork() {
    return new Comparison(table, row, units, contenders, lua, false);
  }

  String id(String contender) {
    return table + "/" + row + "/" + contender;
  }

  static List<Comparison> all() {
    return Stream.of(
            ofSuite(), Everyday.comparisons(), Programs.comparisons(), Scaling.comparisons())
        .flatMap(List::stream)
        .toList();
  }

  /** Those that {@link Suite} prints. The others have tables of their own. */
  static List<Comparison> ofSuite() {
    return Stream.of(
            Motion.comparisons(),
            Forms.comparisons(),
            GameLogic.comparisons(),
            Boids.comparisons(),
            Churn.comparisons(),
            Sparse.comparisons())
        .flatMap(List::stream)
        .toList();
  }
}
