package dev.hatchery.benchmarks.steps;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.json.JsonInput;
import dev.hatchery.engine.json.OpJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Many small writes to one thing, in one batch or document, at two sizes. Quadratic work shows as a
 * ratio near {@link #FACTOR}. An argument keeps only the rows whose names match it.
 */
public final class BulkWrites {
  private static final int FACTOR = 8;

  private record Work(World world, Command writes) {}

  /** {@code prepare} gives the work to time, for that many writes. */
  private record Row(String name, int large, IntFunction<Work> prepare) {}

  private static final List<Row> ROWS =
      List.of(
          batch("keys of an object", 40_000, "'op': 'update', 'id': 1, 'data': {'o': {'k#': 1}}"),
          batch(
              "keys of a nested object",
              40_000,
              "'op': 'update', 'id': 1, 'data': {'o': {'n': 1, 'in': {'k#': [1]}, 'no': null}}"),
          batch("fields", 4000, "'op': 'update', 'id': 1, 'data': {'k#': 1}"),
          batch("resources", 100_000, "'op': 'setResource', 'name': 'k#', 'value': [1]"),
          batch("tags of an entity", 4000, "'op': 'tag', 'id': 1, 'tags': 't#'"),
          batch("groups of an entity", 8000, "'op': 'group', 'id': 1, 'groups': ['g#']"),
          batch("entities with their own tag", 40_000, "'op': 'spawn', 'tags': 't#'"),
          batch("entities with their own field", 40_000, "'op': 'spawn', 'data': {'k#': 1}"),
          batch("events", 40_000, "'op': 'emit', 'name': 'e'"),
          document("templates", 8000, "'d#': {'tags': 'a', 'data': {'x': 1}}"),
          document("components", 8000, "'d#': {'type': 'int'}"),
          document("views", 8000, "'d#': {'query': 'a'}"),
          document("modules", 2000, "'d#': {'script': 'return 1'}"),
          document(
              "systems",
              2000,
              "{'name': 'd#', 'query': 't#', 'script': 'function(e) e.x += 1 end'}"));

  private BulkWrites() {}

  /** Copies of some JSON, in which {@code #} counts up, with commas between them. */
  private static String repeated(int count, String members) {
    String json = members.replace('\'', '"');
    return IntStream.range(0, count)
        .mapToObj(i -> json.replace("#", Integer.toString(i)))
        .collect(joining(","));
  }

  private static Row batch(String name, int large, String op) {
    return new Row(
        name,
        large,
        count -> {
          World world = StepTimes.world("\"entities\": [{\"tags\": \"a\"}]");
          Command batch = parseBatch("[" + repeated(count, "{" + op + "}") + "]");
          return new Work(world, batch);
        });
  }

  private static Command parseBatch(String ops) {
    try {
      return new Command.Batch(
          JsonInput.read(
              new JsonFactory().createParser(ops), in -> OpJson.readAll(in, Long.MAX_VALUE, "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Applies a document with that many definitions to a world with as many entities. */
  private static Row document(String kind, int large, String definition) {
    return new Row(
        kind,
        large,
        count -> {
          World world =
              StepTimes.world("\"entities\": [{\"tags\": \"a\", \"count\": " + count + "}]");
          World source =
              StepTimes.world(
                  (definition.startsWith("{") ? "\"%s\": [%s]" : "\"%s\": {%s}")
                      .formatted(kind, repeated(count, definition)));
          Command apply =
              new Command.Apply(
                  source.settings(), source.definitions(), source.snapshot().resources());
          return new Work(world, apply);
        });
  }

  private static double microsEach(Row row, int count) {
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 3; round++) {
      Work work = row.prepare().apply(count);
      long before = work.world().bytes();
      least = Math.min(least, Stopwatch.nanos(() -> work.world().apply(work.writes())));
      if (work.world().bytes() - before < count) {
        throw new IllegalStateException(row.name() + ": the world did not grow with each write");
      }
    }
    return least / 1000.0 / count;
  }

  public static void main(String[] arguments) {
    Pattern wanted = Pattern.compile(arguments.length == 0 ? "" : arguments[0]);
    System.out.println(
        "\n| adding | count | microseconds each | for an eighth as many | ratio |\n"
            + "|---|---|---|---|---|");
    for (Row row : ROWS) {
      if (wanted.matcher(row.name()).find()) {
        double large = microsEach(row, row.large());
        double small = microsEach(row, row.large() / FACTOR);
        System.out.printf(
            Locale.ROOT,
            "| %s | %,d | %.1f | %.1f | %.1f |%n",
            row.name(),
            row.large(),
            large,
            small,
            large / small);
      }
    }
  }
}
