package dev.hatchery.cli;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Query;
import dev.hatchery.client.World;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that choose some entities of a world. */
final class SelectionOptions {
  @Parameters(index = "0", paramLabel = "WORLD", description = "The world's name.")
  private String world = "";

  @Parameters(
      index = "1..*",
      paramLabel = "TERM",
      description = "Tags to match, such as: red '!dead' 'egg|chick'. None matches all.")
  private List<String> terms = List.of();

  @Option(
      names = "--where",
      paramLabel = "LUA",
      description = "Keep the entities for which this holds, such as 'e.hp < 10'.")
  private @Nullable String where;

  @Option(
      names = "--fields",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "FIELD",
      description = "Show only these fields.")
  private List<String> fields = List.of();

  World world(Hatchery hatchery) {
    return hatchery.world(world);
  }

  Query query() {
    Query query = Query.of(String.join(" ", terms));
    query = where == null ? query : query.where(where);
    return fields.isEmpty() ? query : query.fields(fields.toArray(String[]::new));
  }
}
