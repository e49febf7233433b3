package dev.hatchery.client;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.PATCH;
import static io.netty.handler.codec.http.HttpMethod.POST;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link World} as futures. They complete off the network thread, so a callback may
 * block. Calls that overlap may reach the server in any order; a {@link WorldStream} keeps order.
 */
public final class AsyncWorld {
  private final Transport transport;
  private final Scope scope;
  private final List<String> creationWarnings;

  AsyncWorld(Transport transport, Scope scope) {
    this(transport, scope, List.of());
  }

  AsyncWorld(Transport transport, Scope scope, List<String> creationWarnings) {
    this.transport = transport;
    this.scope = scope;
    this.creationWarnings = creationWarnings;
  }

  /** The world's name. */
  public String name() {
    return scope.world();
  }

  /** See {@link World#creationWarnings}. */
  public List<String> creationWarnings() {
    return creationWarnings;
  }

  /** The same calls, blocking. */
  public World blocking() {
    return new World(this);
  }

  /** See {@link World#at}. */
  public AsyncWorld at(long tick) {
    return with(new Scope(name(), Members.of("at", tick), scope.dryRun(), scope.key()));
  }

  /** See {@link World#atSeq}. */
  public AsyncWorld atSeq(long seq) {
    return with(new Scope(name(), Members.of("atSeq", seq), scope.dryRun(), scope.key()));
  }

  /** See {@link World#dryRun}. */
  public AsyncWorld dryRun() {
    return with(new Scope(name(), scope.moment(), true, scope.key()));
  }

  /** See {@link World#withKey}. */
  public AsyncWorld withKey(String idempotencyKey) {
    return with(new Scope(name(), scope.moment(), scope.dryRun(), idempotencyKey));
  }

  /** See {@link World#summary()}. */
  public CompletableFuture<WorldSummary> summary() {
    return transport.call(scope.readNow(), WorldSummary.class);
  }

  /** See {@link World#deleteWorld()}. */
  public CompletableFuture<Void> deleteWorld() {
    return transport.run(scope.write(DELETE));
  }

  /** See {@link World#spawn(String, Object)}. */
  public CompletableFuture<Long> spawn(String tags, Object data) {
    return spawn(Spawn.tagged(tags).data(data)).thenApply(Entity::id);
  }

  /** See {@link World#spawn(Spawn)}. */
  public CompletableFuture<Entity> spawn(Spawn spawn) {
    return transport.call(scope.write(POST, "entities").json(spawn.members), Entity.class);
  }

  /** See {@link World#get(long)}. */
  public CompletableFuture<Entity> get(long id) {
    return transport.call(scope.read("entities", id), Entity.class);
  }

  /** See {@link World#update(long, Object)}. */
  public CompletableFuture<Entity> update(long id, Object patch) {
    return transport.call(
        scope.write(PATCH, "entities", id).json(Members.of("data", patch)), Entity.class);
  }

  /** See {@link World#tag(long, String)}. */
  public CompletableFuture<Entity> tag(long id, String tags) {
    return retag(id, tags, "");
  }

  /** See {@link World#untag(long, String)}. */
  public CompletableFuture<Entity> untag(long id, String tags) {
    return retag(id, "", tags);
  }

  /** See {@link World#retag(long, String, String)}. */
  public CompletableFuture<Entity> retag(long id, String add, String remove) {
    Members body = Members.of("add", add).with("remove", remove);
    return transport.call(scope.write(POST, "entities", id, "tags").json(body), Entity.class);
  }

  /** See {@link World#delete(long)}. */
  public CompletableFuture<Void> delete(long id) {
    return transport.run(scope.write(DELETE, "entities", id));
  }

  /** See {@link World#batch(Batch)}. */
  public CompletableFuture<BatchResult> batch(Batch batch) {
    return transport.call(scope.trial(POST, "batch").json(batch.members()), BatchResult.class);
  }

  /** See {@link World#page(Query, long)}. */
  public CompletableFuture<Page> page(Query query, long after) {
    return page(query, Members.of("after", after));
  }

  /** See {@link World#page(Query, long, int)}. */
  public CompletableFuture<Page> page(Query query, long after, int limit) {
    return page(query, Members.of("after", after).with("limit", limit));
  }

  private CompletableFuture<Page> page(Query query, Members window) {
    return transport.call(
        scope.read("entities").parameters(query.members.with(window)), Page.class);
  }

  /** See {@link World#count(String)}. */
  public CompletableFuture<Long> count(String terms) {
    return count(Query.of(terms));
  }

  /** See {@link World#count(Query)}. */
  public CompletableFuture<Long> count(Query query) {
    return transport.call(
        scope.read("count").parameters(query.filter()), reply -> reply.path("count").asLong());
  }

  /** See {@link World#archetypes()}. */
  public CompletableFuture<List<Archetype>> archetypes() {
    return transport.call(
        scope.read("archetypes"), reply -> Json.list(reply.path("archetypes"), Archetype.class));
  }

  /** See {@link World#system(String, String, String)}. */
  public CompletableFuture<JsonNode> system(String name, String terms, String script) {
    return system(name, SystemSpec.script(script).query(terms));
  }

  /** See {@link World#system(String, SystemSpec)}. */
  public CompletableFuture<JsonNode> system(String name, SystemSpec spec) {
    return define(Kind.SYSTEM, name, spec.members);
  }

  /** See {@link World#define(Kind, String, Object)}. */
  public CompletableFuture<JsonNode> define(Kind kind, String name, Object definition) {
    Request request =
        kind == Kind.SYSTEM
            ? scope.trial(PUT, kind.plural(), name)
            : scope.write(PUT, kind.plural(), name);
    return json(request.json(definition instanceof SystemSpec spec ? spec.members : definition));
  }

  /** See {@link World#definition(Kind, String)}. */
  public CompletableFuture<JsonNode> definition(Kind kind, String name) {
    return json(scope.read(kind.plural(), name));
  }

  /** See {@link World#definitions(Kind)}. */
  public CompletableFuture<Map<String, JsonNode>> definitions(Kind kind) {
    return transport.call(scope.read(kind.plural()), reply -> byName(reply.path(kind.plural())));
  }

  /** See {@link World#undefine(Kind, String)}. */
  public CompletableFuture<Void> undefine(Kind kind, String name) {
    return transport.run(scope.write(DELETE, kind.plural(), name));
  }

  /** See {@link World#apply(Object)}. */
  public CompletableFuture<Applied> apply(Object document) {
    return transport.call(scope.trial(POST, "apply").json(document), Applied.class);
  }

  /** See {@link World#applyWithRooms(Object)}. */
  public CompletableFuture<Applied> applyWithRooms(Object document) {
    return transport.call(
        scope.trial(POST, "apply").parameters(Members.of("rooms", true)).json(document),
        Applied.class);
  }

  /** See {@link World#join()}. */
  public CompletableFuture<Joined> join() {
    return joinWith(Members.NONE);
  }

  /** See {@link World#join(String)}. */
  public CompletableFuture<Joined> join(String code) {
    return joinWith(Members.of("code", code));
  }

  /** See {@link World#joinNewRoom()}. */
  public CompletableFuture<Joined> joinNewRoom() {
    return joinWith(Members.of("new", true));
  }

  private CompletableFuture<Joined> joinWith(Members body) {
    return transport.call(scope.unkeyed(POST, "join").json(body), Joined.class);
  }

  /** See {@link World#rooms()}. */
  public CompletableFuture<List<Room>> rooms() {
    return transport.call(
        scope.readNow("rooms"), reply -> Json.list(reply.path("rooms"), Room.class));
  }

  /** See {@link World#schedule()}. */
  public CompletableFuture<JsonNode> schedule() {
    return json(scope.readNow("schedule"));
  }

  /** See {@link World#setResource(String, Object)}. */
  public CompletableFuture<Void> setResource(String name, Object value) {
    return transport.run(scope.write(PUT, "resources", name).json(value));
  }

  /** See {@link World#resource(String, Class)}. */
  public <T> CompletableFuture<T> resource(String name, Class<T> type) {
    return transport.call(scope.read("resources", name), value -> Json.data(value, type));
  }

  /** See {@link World#resources()}. */
  public CompletableFuture<Map<String, JsonNode>> resources() {
    return transport.call(scope.read("resources"), reply -> Json.map(reply.path("resources")));
  }

  /** See {@link World#deleteResource(String)}. */
  public CompletableFuture<Void> deleteResource(String name) {
    return transport.run(scope.write(DELETE, "resources", name));
  }

  /** See {@link World#cells(String)}. */
  public CompletableFuture<GridArea> cells(String grid) {
    return transport.call(scope.read("grids", grid, "cells"), GridArea.class);
  }

  /** See {@link World#cells(String, int, int, int, int)}. */
  public CompletableFuture<GridArea> cells(String grid, int x, int y, int width, int height) {
    Members area = Members.of("x", x).with("y", y).with("width", width).with("height", height);
    return transport.call(scope.read("grids", grid, "cells").parameters(area), GridArea.class);
  }

  /** See {@link World#setCells}. */
  public CompletableFuture<Void> setCells(String grid, int x, int y, Object rows) {
    return transport.run(
        scope
            .write(PUT, "grids", grid, "cells")
            .json(Members.of("x", x).with("y", y).with("cells", rows)));
  }

  /** See {@link World#tick()}. */
  public CompletableFuture<TickResult> tick() {
    return tick(1);
  }

  /** See {@link World#tick(int)}. */
  public CompletableFuture<TickResult> tick(int count) {
    return tick(Ticks.count(count));
  }

  /** See {@link World#tick(Ticks)}. */
  public CompletableFuture<TickResult> tick(Ticks ticks) {
    return transport.call(scope.trial(POST, "tick").json(ticks.members), TickResult.class);
  }

  /** See {@link World#run(String)}. */
  public CompletableFuture<TickResult> run(String system) {
    return transport.call(scope.trial(POST, "systems", system, "run"), TickResult.class);
  }

  /** See {@link World#run(String, double)}. */
  public CompletableFuture<TickResult> run(String system, double dt) {
    Request request = scope.trial(POST, "systems", system, "run");
    return transport.call(request.json(Members.of("dt", dt)), TickResult.class);
  }

  /** See {@link World#eval(String, Object...)}. */
  public CompletableFuture<EvalResult> eval(String script, @Nullable Object... args) {
    Members body = Members.of("script", script).with("args", args);
    return transport.call(scope.trial(POST, "eval").json(body), EvalResult.class);
  }

  /** See {@link World#start()}. */
  public CompletableFuture<WorldSummary> start() {
    return clock(Members.of("running", true));
  }

  /** See {@link World#start(double)}. */
  public CompletableFuture<WorldSummary> start(double hz) {
    return clock(Members.of("running", true).with("hz", hz));
  }

  /** See {@link World#stop()}. */
  public CompletableFuture<WorldSummary> stop() {
    return clock(Members.of("running", false));
  }

  /** See {@link World#emit(String, Object)}. */
  public CompletableFuture<Void> emit(String name, Object data) {
    return transport.run(
        scope.write(POST, "events").json(Members.of("name", name).with("data", data)));
  }

  /** See {@link World#emitAs}. */
  public CompletableFuture<Void> emitAs(String sender, String name, Object data) {
    Members event = Members.of("name", name).with("data", data).with("sender", sender);
    return transport.run(scope.write(POST, "events").json(event));
  }

  /** See {@link World#pendingEvents()}. */
  public CompletableFuture<List<PendingEvent>> pendingEvents() {
    return transport.call(
        scope.read("events"), reply -> Json.list(reply.path("events"), PendingEvent.class));
  }

  /** See {@link World#clearEvents()}. */
  public CompletableFuture<Void> clearEvents() {
    return transport.run(scope.write(DELETE, "events"));
  }

  /** See {@link World#log(long)}. */
  public CompletableFuture<List<LogLine>> log(long after) {
    return transport.call(
        scope.readNow("log").parameters(Members.of("after", after)),
        reply -> Json.list(reply.path("lines"), LogLine.class));
  }

  /** See {@link World#export()}. */
  public CompletableFuture<JsonNode> export() {
    return json(scope.read("export"));
  }

  /** See {@link World#export(Path)}. */
  public CompletableFuture<Void> export(Path file) {
    return transport.run(scope.read("export").savedTo(file));
  }

  /** See {@link World#hash()}. */
  public CompletableFuture<String> hash() {
    return transport.call(scope.read("hash"), reply -> reply.path("hash").asText());
  }

  /** See {@link World#fork(String)}. */
  public CompletableFuture<AsyncWorld> fork(String name) {
    return fork(Fork.named(name));
  }

  /** See {@link World#fork(Fork)}. */
  public CompletableFuture<AsyncWorld> fork(Fork fork) {
    return transport.call(
        scope.write(POST, "fork").json(fork.members),
        summary -> with(new Scope(summary.path("name").asText())));
  }

  /** See {@link World#rewind(long)}. */
  public CompletableFuture<WorldSummary> rewind(long tick) {
    return rewind(Rewind.to(tick));
  }

  /** See {@link World#rewind(Rewind)}. */
  public CompletableFuture<WorldSummary> rewind(Rewind rewind) {
    return transport.call(scope.write(POST, "rewind").json(rewind.members), WorldSummary.class);
  }

  /** See {@link World#diff(long, long)}. */
  public CompletableFuture<Diff> diff(long from, long to) {
    return diff(Members.of("from", from).with("to", to));
  }

  /** See {@link World#diffSince(long)}. */
  public CompletableFuture<Diff> diffSince(long tick) {
    return diff(Members.of("from", tick));
  }

  /** See {@link World#diffAgainst(String)}. */
  public CompletableFuture<Diff> diffAgainst(String world) {
    return diff(Members.of("against", world));
  }

  /** See {@link World#history(long)}. */
  public CompletableFuture<EntityHistory> history(long id) {
    return history(id, Members.NONE);
  }

  /** See {@link World#history(long, String, long, long)}. */
  public CompletableFuture<EntityHistory> history(long id, String field, long from, long to) {
    return history(id, Members.of("field", field).with("from", from).with("to", to));
  }

  /** See {@link World#profile(long)}. */
  public CompletableFuture<Profile> profile(long tick) {
    return transport.call(
        scope.readNow("profile").parameters(Members.of("at", tick)), Profile.class);
  }

  /** See {@link World#profile()}. */
  public CompletableFuture<Profile> profile() {
    return transport.call(scope.readNow("profile"), Profile.class);
  }

  /** See {@link World#disconnect(String)}. */
  public CompletableFuture<Void> disconnect(String subject) {
    return transport.run(scope.write(POST, "subjects", subject, "disconnect"));
  }

  /** See {@link World#bar(String)}. */
  public CompletableFuture<Void> bar(String subject) {
    return transport.run(scope.write(PUT, "bars", subject));
  }

  /** See {@link World#unbar(String)}. */
  public CompletableFuture<Void> unbar(String subject) {
    return transport.run(scope.write(DELETE, "bars", subject));
  }

  /** See {@link World#barred()}. */
  public CompletableFuture<List<String>> barred() {
    return transport.call(
        scope.readNow("bars"), reply -> Json.list(reply.path("subjects"), String.class));
  }

  /** See {@link World#mirror(String)}. */
  public CompletableFuture<Mirror> mirror(String terms) {
    return mirror(Subscription.to(terms));
  }

  /** See {@link World#mirror(Subscription)}. */
  public CompletableFuture<Mirror> mirror(Subscription subscription) {
    CompletableFuture<WorldStream> opening = stream();
    CompletableFuture<Mirror> loading =
        opening.thenCompose(stream -> stream.mirrorAsync(subscription));
    Futures.then(
        loading,
        mirror -> Futures.whenDone(mirror.ended(), mirror.stream()::close),
        failure -> {
          // Also if the caller has given up: no one else could close the socket.
          opening.cancel(false);
          Futures.then(opening, WorldStream::close, closedAlready -> {});
        });
    return loading;
  }

  /** See {@link World#stream()}. */
  public CompletableFuture<WorldStream> stream() {
    return WorldStream.open(transport.network, scope.write(GET, "stream").path);
  }

  private AsyncWorld with(Scope other) {
    return new AsyncWorld(transport, other);
  }

  private CompletableFuture<JsonNode> json(Request request) {
    return transport.send(request).thenApply(Response::json);
  }

  private CompletableFuture<WorldSummary> clock(Members state) {
    return transport.call(scope.write(PUT, "clock").json(state), WorldSummary.class);
  }

  private CompletableFuture<Diff> diff(Members range) {
    return transport.call(scope.readNow("diff").parameters(range), Diff.class);
  }

  private CompletableFuture<EntityHistory> history(long id, Members range) {
    return transport.call(
        scope.readNow("entities", id, "history").parameters(range),
        reply ->
            new EntityHistory(
                Json.list(reply.path("changes"), FieldChange.class),
                !reply.path("truncated").isEmpty()));
  }

  /** Systems are listed as an array, the other kinds as a map. */
  private static Map<String, JsonNode> byName(JsonNode listing) {
    if (!listing.isArray()) {
      return Json.map(listing);
    }
    Map<String, JsonNode> named = new LinkedHashMap<>();
    listing.forEach(system -> named.put(system.path("name").asText(), system));
    return named;
  }
}
