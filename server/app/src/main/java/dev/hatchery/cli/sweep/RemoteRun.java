package dev.hatchery.cli.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.client.Page;
import dev.hatchery.client.Problem;
import dev.hatchery.client.ProblemException;
import dev.hatchery.client.Query;
import dev.hatchery.client.TickResult;
import dev.hatchery.client.Ticks;
import dev.hatchery.client.World;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonInput;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.server.worldfile.Fault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One fork on a server. Its ticks go in requests that are short, so that it can be ended soon. */
final class RemoteRun implements Run {
  private static final long QUICK_NANOS = Duration.ofMillis(250).toNanos();
  private static final int FIRST_REQUEST_TICKS = 16;
  private static final int MAX_REQUEST_TICKS = 4096;
  private static final int PAGE_ENTITIES = 10_000;
  private static final String TOO_LARGE = "too_large";

  /** A request sees only some of the ticks, so the table gives this warning in its place. */
  private static final String NOTHING_TO_COLLECT = "'collect' names ";

  private final World world;
  private final String fileName;
  private final Runnable deletion;
  private long tick;
  private int requestTicks = FIRST_REQUEST_TICKS;
  private int maxRequestTicks = MAX_REQUEST_TICKS;
  private int pageEntities = PAGE_ENTITIES;

  /** {@code fileName} is the name that the world has in its file. */
  RemoteRun(World world, long tick, String fileName, Runnable deletion) {
    this.world = world;
    this.tick = tick;
    this.fileName = fileName;
    this.deletion = deletion;
  }

  @Override
  public long tick() {
    return tick;
  }

  @Override
  public boolean advance(long most, List<String> collect, Listener listener) {
    int count = (int) Math.min(most, requestTicks);
    long started = System.nanoTime();
    try {
      TickResult result = world.tick(Ticks.count(count).collect(collect.toArray(String[]::new)));
      listener.reported(
          notes(result.logs(), result.errors(), result.warnings(), result.truncated()));
      report(result.tick(), collect.isEmpty() ? null : result.rows(), listener);
      boolean quick = System.nanoTime() - started < QUICK_NANOS;
      requestTicks = quick ? Math.min(4 * requestTicks, maxRequestTicks) : Math.max(1, count / 2);
      return !result.stopped();
    } catch (ProblemException e) {
      RuntimeException failure = RemoteRuns.translated(e);
      if (failure instanceof Failure) {
        listener.reported(notes(e.logs(), e.errors(), e.warnings(), e.truncated()));
        report(world.summary().tick(), collect.isEmpty() ? null : e.rows(), listener);
      }
      if (!e.code().equals(TOO_LARGE) || count == 1) {
        throw failure;
      }
      // It may be the request, and not the world, that is past a limit.
      maxRequestTicks = count / 2;
      requestTicks = maxRequestTicks;
      return true;
    }
  }

  private static Notes notes(
      List<String> logs, List<Problem> errors, List<String> warnings, List<String> truncated) {
    return new Notes(
        logs,
        errors.stream().map(RemoteRuns::faultOf).toList(),
        warnings.stream().filter(text -> !text.startsWith(NOTHING_TO_COLLECT)).toList(),
        truncated);
  }

  /** {@code rows} is null if none were asked for. */
  private void report(long newTick, @Nullable List<JsonNode> rows, Listener listener) {
    for (int i = 0; tick < newTick; i++) {
      if (rows != null && rows.size() - i != newTick - tick) {
        throw new Failure(
            new Fault("the server could not give every row", null, null, null, null, tick + 1));
      }
      listener.ticked(++tick, rows == null ? JsonObject.EMPTY : (JsonObject) value(rows.get(i)));
    }
  }

  @Override
  public JsonObject resources() {
    Map<String, Object> values = new HashMap<>();
    world.resources().forEach((name, json) -> values.put(name, value(json)));
    return JsonObject.of(values);
  }

  @Override
  public void entities(String query, Consumer<Entity> reader) {
    for (Long after = 0L; after != null; ) {
      Page page = page(Query.of(query), after);
      page.entities()
          .forEach(
              each ->
                  reader.accept(
                      new Entity(
                          each.id(),
                          Tags.of(each.tags()),
                          (JsonObject) value(each.data()),
                          Groups.NONE)));
      after = page.next();
    }
  }

  private Page page(Query query, long after) {
    try {
      return world.page(query, after, pageEntities);
    } catch (ProblemException e) {
      if (!e.code().equals(TOO_LARGE) || pageEntities == 1) {
        throw e;
      }
      pageEntities /= 2;
      return page(query, after);
    }
  }

  @Override
  public WorldDocument export() {
    return RemoteRuns.named(fileName, DocumentJson.read(world.export()::traverse));
  }

  @Override
  public void close() {
    deletion.run();
  }

  private static Object value(JsonNode json) {
    return Objects.requireNonNull(JsonInput.read(json.traverse(), JsonInput::value));
  }
}
