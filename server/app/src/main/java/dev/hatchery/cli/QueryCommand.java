package dev.hatchery.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.hatchery.client.Entity;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Page;
import dev.hatchery.client.World;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "query", description = "List or count the entities that match.")
final class QueryCommand extends ClientCommand {
  private static final long PAST_EVERY_ID = 1L << 53;

  @Mixin private SelectionOptions selection = new SelectionOptions();

  @Option(names = "--at", paramLabel = "TICK", description = "Read the world as this tick ended.")
  private @Nullable Long at;

  @Option(names = "--limit", paramLabel = "N", description = "List at most this many.")
  private long limit = Long.MAX_VALUE;

  @Option(names = "--count", description = "Print only how many match.")
  private boolean count;

  @Override
  void run(Hatchery hatchery) throws IOException {
    if (limit < 1) {
      throw misuse("--limit must be at least 1");
    }
    World present = selection.world(hatchery);
    World world = at == null ? present : present.at(at);
    if (count) {
      long matches = world.count(selection.query());
      // A page past every id costs no search, and has the warnings that a count leaves out.
      warn(world.page(selection.query(), PAST_EVERY_ID, 1).warnings());
      print(Map.of("count", matches), Long.toString(matches));
      return;
    }
    Page first = world.page(selection.query(), 0);
    warn(first.warnings());
    // The later pages are of the first one's instant, however the world moves on.
    World instant = present.atSeq(first.seq());
    Stream<Entity> entities =
        Stream.iterate(first, page -> page != null, page -> following(instant, page))
            .flatMap(page -> page.entities().stream())
            .limit(limit);
    if (json) {
      printJson(entities, first);
    } else {
      printTable(entities);
    }
  }

  private @Nullable Page following(World world, Page page) {
    Long next = page.next();
    return next == null ? null : world.page(selection.query(), next);
  }

  private void printJson(Stream<Entity> entities, Page first) throws IOException {
    JsonGenerator generator = JSON.createGenerator(out());
    generator.writeStartObject();
    generator.writeNumberField("tick", first.tick());
    generator.writeNumberField("seq", first.seq());
    generator.writePOJOField("entities", entities.iterator());
    generator.writeEndObject();
    generator.flush();
    Terminal.line(out(), "");
  }

  private void printTable(Stream<Entity> entities) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("ID", "TAGS", "DATA"));
    entities.forEach(
        entity ->
            rows.add(
                List.of(
                    Long.toString(entity.id()),
                    String.join(",", entity.tags()),
                    entity.data().toString())));
    Terminal.table(out(), rows);
  }
}
