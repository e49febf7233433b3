package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Tables of cases: one a line, with a script, then {@code -->}, then what is expected of it. */
final class Cases {
  private Cases() {}

  /** A {@code ¶} in a script is a line break. */
  static Stream<DynamicTest> of(String table, BiConsumer<String, String> check) {
    return table
        .lines()
        .map(line -> line.split(" --> ", -1))
        .map(
            parts ->
                dynamicTest(parts[0], () -> check.accept(parts[0].replace('¶', '\n'), parts[1])));
  }

  static Stream<DynamicTest> results(String table) {
    return of(
        table,
        (script, expected) -> assertThat(Scripts.eval(script)).as(script).isEqualTo(expected));
  }

  static Stream<DynamicTest> errors(String table) {
    return of(
        table,
        (script, expected) -> assertThat(Scripts.errorOf(script)).as(script).hasMessage(expected));
  }
}
