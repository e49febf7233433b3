package dev.hatchery.client;

import static dev.hatchery.client.Futures.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A handle on one world. It holds no state of the world's, and needs no closing. Its calls block;
 * {@link #async()} has them as futures.
 */
public final class World {
  private final AsyncWorld async;

  World(AsyncWorld async) {
    this.async = async;
  }

  /** The world's name. */
  public String name() {
    return async.name();
  }

  /**
   * On the handle that {@code createWorld} gave, what looks like a mistake in the document's
   * scripts and views. Other handles have none.
   */
  public List<String> creationWarnings() {
    return async.creationWarnings();
  }

  /** The same calls as futures. */
  public AsyncWorld async() {
    return async;
  }

  /**
   * A handle that reads the world as it was when a tick ended: its entities, resources,
   * definitions, export and hash. Its other calls throw {@link IllegalStateException}.
   */
  public World at(long tick) {
    return async.at(tick).blocking();
  }

  /** As {@link #at}, but for the state after one commit. */
  public World atSeq(long seq) {
    return async.atSeq(seq).blocking();
  }

  /**
   * A handle whose ticks, runs, evals, batches, systems and {@link #apply} commit nothing, and
   * report what would have changed. Its other writes throw {@link IllegalStateException}.
   */
  public World dryRun() {
    return async.dryRun().blocking();
  }

  /**
   * A handle for one write, which carries this idempotency key in place of a random one. Use it to
   * repeat a write after an {@link UnknownOutcomeException}, or after a restart of your own.
   */
  public World withKey(String idempotencyKey) {
    return async.withKey(idempotencyKey).blocking();
  }

  /** The entities that match these terms. See {@link #entities(Query)}. */
  public Stream<Entity> entities(String terms) {
    return entities(Query.of(terms));
  }

  /**
   * The matches of a query by ascending id, fetched a page at a time as the stream is read. Each
   * page shows the world as it is then. For one instant, read through {@link #atSeq}.
   */
  public Stream<Entity> entities(Query query) {
    return StreamSupport.stream(new Pages(after -> page(query, after)), false);
  }

  /** The world at a glance. */
  public WorldSummary summary() {
    return await(async.summary());
  }

  /** Deletes the world, with its history. */
  public void deleteWorld() {
    await(async.deleteWorld());
  }

  /** Spawns an entity and returns its id. Tags are separated by commas or spaces. */
  public long spawn(String tags, Object data) {
    return await(async.spawn(tags, data));
  }

  /** Spawns an entity and returns it. */
  public Entity spawn(Spawn spawn) {
    return await(async.spawn(spawn));
  }

  /**
   * One entity.
   *
   * @throws NotFoundException if there is none with this id
   */
  public Entity get(long id) {
    return await(async.get(id));
  }

  /** Merges a patch into an entity's data. A null member removes that field. */
  public Entity update(long id, Object patch) {
    return await(async.update(id, patch));
  }

  /** Adds tags to an entity. */
  public Entity tag(long id, String tags) {
    return await(async.tag(id, tags));
  }

  /** Takes tags off an entity. */
  public Entity untag(long id, String tags) {
    return await(async.untag(id, tags));
  }

  /** Adds some tags and takes off others, in one change. */
  public Entity retag(long id, String add, String remove) {
    return await(async.retag(id, add, remove));
  }

  /** Deletes an entity, if it still exists. */
  public void delete(long id) {
    await(async.delete(id));
  }

  /** Applies a batch: all of it, or nothing. */
  public BatchResult batch(Batch batch) {
    return await(async.batch(batch));
  }

  /** The matches whose ids are above {@code after}: 1,000, or as many as the server allows. */
  public Page page(Query query, long after) {
    return await(async.page(query, after));
  }

  /** Up to {@code limit} matches whose ids are above {@code after}. Start with 0. */
  public Page page(Query query, long after, int limit) {
    return await(async.page(query, after, limit));
  }

  /** How many entities match these terms. */
  public long count(String terms) {
    return await(async.count(terms));
  }

  /** How many entities match a query. */
  public long count(Query query) {
    return await(async.count(query));
  }

  /** The sets of tags that entities have. */
  public List<Archetype> archetypes() {
    return await(async.archetypes());
  }

  /** Registers or replaces a system that calls a Lua function for each match of {@code terms}. */
  public JsonNode system(String name, String terms, String script) {
    return await(async.system(name, terms, script));
  }

  /** Registers or replaces a system, and returns it as the server describes it. */
  public JsonNode system(String name, SystemSpec spec) {
    return await(async.system(name, spec));
  }

  /** Registers or replaces a definition, and returns it as the server describes it. */
  public JsonNode define(Kind kind, String name, Object definition) {
    return await(async.define(kind, name, definition));
  }

  /** One definition. A system's comes with its tier, warnings and last error. */
  public JsonNode definition(Kind kind, String name) {
    return await(async.definition(kind, name));
  }

  /** The definitions of one kind, by name. Systems come in the order in which they run. */
  public Map<String, JsonNode> definitions(Kind kind) {
    return await(async.definitions(kind));
  }

  /** Removes a definition. */
  public void undefine(Kind kind, String name) {
    await(async.undefine(kind, name));
  }

  /**
   * Replaces all the world's definitions with those of a world document, in one change, and keeps
   * its state. Creates the world if there is none.
   */
  public Applied apply(Object document) {
    return await(async.apply(document));
  }

  /**
   * Does {@link #apply} to a pattern, and then to each of its rooms. A room that refuses stays as
   * it was, and is listed in the result.
   */
  public Applied applyWithRooms(Object document) {
    return await(async.applyWithRooms(document));
  }

  /**
   * Joins as this client's player, or with no token as a new guest. A pattern gives the room where
   * the player has a seat, else the fullest open one, else a new one.
   */
  public Joined join() {
    return await(async.join());
  }

  /**
   * Joins the room of this pattern that has the code, and gives up any other seat.
   *
   * @throws NotFoundException if there is none
   * @throws ConflictException if it is full or locked
   */
  public Joined join(String code) {
    return await(async.join(code));
  }

  /** Joins a new room of this pattern that only its code reaches, and gives up any other seat. */
  public Joined joinNewRoom() {
    return await(async.joinNewRoom());
  }

  /** This pattern's rooms, by name. */
  public List<Room> rooms() {
    return await(async.rooms());
  }

  /** The order of the systems, which of them run together, and why the rest cannot. */
  public JsonNode schedule() {
    return await(async.schedule());
  }

  /** All of a grid's cells. */
  public GridArea cells(String grid) {
    return await(async.cells(grid));
  }

  /** A rectangle of a grid's cells, which must lie inside it. */
  public GridArea cells(String grid, int x, int y, int width, int height) {
    return await(async.cells(grid, x, y, width, height));
  }

  /**
   * Writes a rectangle of a grid, from a cell on.
   *
   * @param rows equally long arrays or lists of numbers or booleans, such as an {@code int[][]}
   */
  public void setCells(String grid, int x, int y, Object rows) {
    await(async.setCells(grid, x, y, rows));
  }

  /** Sets a resource. */
  public void setResource(String name, Object value) {
    await(async.setResource(name, value));
  }

  /**
   * One resource.
   *
   * @throws NotFoundException if there is none of this name
   */
  public <T> T resource(String name, Class<T> type) {
    return await(async.resource(name, type));
  }

  /** All resources, by name. */
  public Map<String, JsonNode> resources() {
    return await(async.resources());
  }

  /** Removes a resource. */
  public void deleteResource(String name) {
    await(async.deleteResource(name));
  }

  /** Runs one tick. */
  public TickResult tick() {
    return await(async.tick());
  }

  /** Runs ticks. If one fails, those before it stand. */
  public TickResult tick(int count) {
    return await(async.tick(count));
  }

  /** Runs ticks, with a time step or with resources to collect. */
  public TickResult tick(Ticks ticks) {
    return await(async.tick(ticks));
  }

  /** Runs one system now. The tick count stays. */
  public TickResult run(String system) {
    return await(async.run(system));
  }

  /** Runs one system now, with this time step. */
  public TickResult run(String system, double dt) {
    return await(async.run(system, dt));
  }

  /** Runs a Lua chunk once. It receives the arguments as {@code ...}. */
  public EvalResult eval(String script, @Nullable Object... args) {
    return await(async.eval(script, args));
  }

  /** Starts the clock at the rate that it has. */
  public WorldSummary start() {
    return await(async.start());
  }

  /** Starts the clock at this many ticks a second. */
  public WorldSummary start(double hz) {
    return await(async.start(hz));
  }

  /** Stops the clock. */
  public WorldSummary stop() {
    return await(async.stop());
  }

  /** Queues an event for the next tick. */
  public void emit(String name, Object data) {
    await(async.emit(name, data));
  }

  /** Queues an event as if that subject had sent it. Only an admin may. */
  public void emitAs(String sender, String name, Object data) {
    await(async.emitAs(sender, name, data));
  }

  /** The events that wait for a tick. */
  public List<PendingEvent> pendingEvents() {
    return await(async.pendingEvents());
  }

  /** Drops the events that wait for a tick. */
  public void clearEvents() {
    await(async.clearEvents());
  }

  /** The lines that scripts printed lately, from the one after this number. Start with 0. */
  public List<LogLine> log(long after) {
    return await(async.log(after));
  }

  /** The whole world as a document, from which a copy continues exactly as it would. */
  public JsonNode export() {
    return await(async.export());
  }

  /**
   * Writes the {@linkplain #export() export} to a JSON file, in little memory. It waits in the
   * JVM's temporary folder until it is whole, so a download that breaks off leaves the file as it
   * was.
   */
  public void export(Path file) {
    await(async.export(file));
  }

  /** A hash of the tick count, entities, resources and pending events. */
  public String hash() {
    return await(async.hash());
  }

  /** Copies the world as it is now. The copy is stopped. */
  public World fork(String name) {
    return await(async.fork(name)).blocking();
  }

  /** Copies the world, from its past or with changes. The copy is stopped. */
  public World fork(Fork fork) {
    return await(async.fork(fork)).blocking();
  }

  /** Takes the world back to the end of a tick, and stops it. */
  public WorldSummary rewind(long tick) {
    return await(async.rewind(tick));
  }

  /** Takes the world back with changes, as to start a new episode, and stops it. */
  public WorldSummary rewind(Rewind rewind) {
    return await(async.rewind(rewind));
  }

  /** What changed between the ends of two ticks. */
  public Diff diff(long from, long to) {
    return await(async.diff(from, to));
  }

  /** What has changed since the end of a tick. */
  public Diff diffSince(long tick) {
    return await(async.diffSince(tick));
  }

  /** How this world and another differ. */
  public Diff diffAgainst(String world) {
    return await(async.diffAgainst(world));
  }

  /** Who changed an entity's fields, and when, as far back as history goes. */
  public EntityHistory history(long id) {
    return await(async.history(id));
  }

  /** Who changed one field of an entity between the ends of two ticks. */
  public EntityHistory history(long id, String field, long from, long to) {
    return await(async.history(id, field, from, to));
  }

  /** Replays a past tick, and gives its steps by system and line. */
  public Profile profile(long tick) {
    return await(async.profile(tick));
  }

  /** The same for the next tick, which is only tried. It needs a writer. */
  public Profile profile() {
    return await(async.profile());
  }

  /** Closes a subject's sockets to this world and its rooms. */
  public void disconnect(String subject) {
    await(async.disconnect(subject));
  }

  /** Closes a subject's sockets to this world, and refuses its tokens here from now on. */
  public void bar(String subject) {
    await(async.bar(subject));
  }

  /** Admits a barred subject again. */
  public void unbar(String subject) {
    await(async.unbar(subject));
  }

  /** The subjects that are barred. */
  public List<String> barred() {
    return await(async.barred());
  }

  /** Opens a live copy of the entities that match these terms, on a socket of its own. */
  public Mirror mirror(String terms) {
    return await(async.mirror(terms));
  }

  /** Opens a live copy on a socket of its own. It holds its first state when this returns. */
  public Mirror mirror(Subscription subscription) {
    return await(async.mirror(subscription));
  }

  /** Opens a socket for several mirrors, or for pipelined writes. */
  public WorldStream stream() {
    return await(async.stream());
  }

  @Override
  public String toString() {
    return "World[" + name() + "]";
  }
}
