package dev.hatchery.engine.state;

import dev.hatchery.engine.command.Message;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.lookup.LiveIndexes;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.InputDef;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.TemplateDef;
import dev.hatchery.engine.rules.HeapPrices;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entities and the properties under one stack of savepoints. Owned by the world's writer. */
public final class WorldState {
  private static final int MAX_PENDING_PRESENCE = 16;

  private final EntityStore store;
  private final Deque<WorldProperties> savepoints = new ArrayDeque<>();
  private final LiveGrids grids;
  private final LiveIndexes indexes;
  private WorldProperties properties;
  private SizeLimiter limiter;

  public WorldState(Settings settings, int rules) {
    this(new EntityStore(), new WorldProperties(settings, rules));
  }

  /** An independent state that starts as the frozen one. */
  public WorldState(Rows rows, WorldProperties frozen) {
    this(new EntityStore(rows), new WorldProperties(frozen));
  }

  private WorldState(EntityStore store, WorldProperties properties) {
    this.store = store;
    this.properties = properties;
    limiter = new SizeLimiter(properties.settings.limits());
    grids = new LiveGrids(this);
    indexes = new LiveIndexes(store);
  }

  public EntityStore store() {
    return store;
  }

  /** The components that hold references, by name. */
  public List<ComponentDef> references() {
    return properties.definitions().references();
  }

  public LiveIndexes indexes() {
    return indexes;
  }

  public LiveGrids grids() {
    return grids;
  }

  /** The live properties. Do not keep them: a rollback puts others in their place. */
  public WorldProperties properties() {
    return properties;
  }

  public WorldProperties freezeProperties() {
    grids.share();
    return new WorldProperties(properties);
  }

  SizeLimiter limiter() {
    return limiter;
  }

  public long bytes() {
    return properties.liveSizeWith(store);
  }

  /** The most that the size can grow when that many bytes are added inside values. */
  public long mostGrowthBy(long addedBytes) {
    return properties.countsOverhead() ? HeapPrices.MAX_SIZE_PER_BYTE * addedBytes : addedBytes;
  }

  /** Opens a savepoint; the outermost is a command's transaction. */
  public void begin() {
    if (savepoints.isEmpty()) {
      properties.stopping = false;
      properties.closing = false;
      indexes.trim(
          properties.tick,
          properties.components,
          properties.settings.limits().get(Limit.WORLD_BYTES));
      limiter.beginCommand(bytes(), store, properties.countsOverhead());
    }
    grids.begin();
    savepoints.push(new WorldProperties(properties));
    store.begin();
  }

  public void release() {
    savepoints.pop();
    grids.release();
    store.release();
  }

  public void rollBack() {
    Limits limits = properties.settings.limits();
    properties = savepoints.pop();
    grids.rollBack();
    store.rollBack();
    if (!limits.equals(properties.settings.limits())) {
      limiter = new SizeLimiter(properties.settings.limits());
    }
  }

  /** How many savepoints are open. */
  public int depth() {
    return savepoints.size();
  }

  /** Rolls back every savepoint past that many, whatever was thrown through them. */
  public void rollBackTo(int depth) {
    while (savepoints.size() > depth) {
      rollBack();
    }
  }

  /** Refuses a world that is over its size and has grown in this command. */
  public void checkSize() {
    limiter.checkSize(bytes(), store);
  }

  /**
   * Checks the size after a change. From rules 2 on, one that grew nothing passes whatever came
   * before it, as it does in the fast tiers and where a number is replaced in its column.
   */
  void checkSizeIf(boolean grew) {
    if (grew || !properties.countsOverhead()) {
      checkSize();
    }
  }

  /** Whether that many more bytes in values would have fitted all through this command. */
  public boolean hasHadRoomFor(long more) {
    return limiter.hasHadRoomFor(mostGrowthBy(more), bytes(), store);
  }

  /** Sets a resource to a stored value, or removes it by null. */
  public void setResource(String name, @Nullable Object value) {
    JsonObject old = properties.resources();
    if (!limiter.allowsDepth(value)) {
      limiter.checkDepth(name, value, old.get(name));
    }
    JsonObject now = old.with(name, value);
    properties.setResources(now);
    checkSizeIf(
        Values.bytes(now) > Values.bytes(old)
            || ValueInternals.overhead(now) > ValueInternals.overhead(old));
  }

  /** Sets many resources at once. */
  public void setResources(JsonObject values) {
    Map<String, Object> all = new HashMap<>();
    properties.resources().forEach(all::put);
    values.forEach(
        (name, value) -> {
          limiter.checkDepth(name, value);
          all.put(Names.check("resource", name), value);
        });
    all.values().removeIf(JsonObject.NULL::equals);
    properties.setResources(JsonObject.of(all));
    checkSize();
  }

  /** Queues an event that happens {@code delay} ticks from now. */
  public void emit(
      String name,
      @Nullable Object data,
      long delay,
      @Nullable String sender,
      @Nullable List<String> to,
      @Nullable Long about) {
    queue(
        new Event(properties.nextEventId, properties.tick + delay, name, data, sender, to, about));
  }

  /** Queues a client's event, if its input allows that, and returns its id. */
  public long receive(String name, @Nullable Object data, @Nullable String sender, boolean call) {
    InputDef input = properties.definitions().input(name);
    Object fitted = fit(input, data);
    long most = input == null ? Long.MAX_VALUE : input.maxPending(properties.settings.hz());
    if (sender != null && properties.events().countOf(sender, name) >= most) {
      throw new HatcheryException(
          ErrorCode.RATE_LIMITED,
          "this sender has "
              + most
              + " of '"
              + name
              + "' pending, a second's worth at its perTick;"
              + " send more once ticks have handled them");
    }
    long id = properties.nextEventId;
    queue(new Event(id, properties.tick, name, fitted, sender, null, null, call, null));
    return id;
  }

  /** Queues another world's event, if it fits the fields of its input and there is room. */
  public void receiveFrom(String world, String name, @Nullable Object data) {
    Object fitted = fit(properties.definitions().input(name), data);
    Event event =
        new Event(
            properties.nextEventId, properties.tick, name, fitted, null, null, null, false, world);
    EventQueue events = properties.events();
    limiter.checkRoomForMessage(
        event.bytes() + ValueInternals.overhead(fitted),
        events.bytesOf(Objects.requireNonNull(event.source())),
        events.bytesFromWorlds(),
        bytes());
    queue(event);
  }

  private @Nullable Object fit(@Nullable InputDef input, @Nullable Object data) {
    return input == null ? data : input.fit(data, id -> store.rowOf(id) != Rows.NONE);
  }

  /** Notes a message, which leaves if the command commits. */
  public void send(Message message) {
    properties.sent = new SentMessages(properties.sent, message);
  }

  /** The messages of the command that has just committed. */
  public List<Message> takeSent() {
    SentMessages sent = properties.sent;
    properties.sent = null;
    return sent == null ? List.of() : sent.inOrder();
  }

  private void queue(Event event) {
    limiter.checkDepth(event.name(), event.data());
    properties.nextEventId++;
    if (event.sender() != null && WorldCosts.of(properties.rules).givesSendersShares()) {
      limiter.checkShare(properties.events().bytesOf(event.sender()), event.bytes(), bytes());
    }
    properties.setEvents(properties.events().with(event));
    checkSize();
  }

  /** Drops a pending event, and says whether there was one with that id. */
  public boolean cancel(long id) {
    EventQueue rest = properties.events().without(id);
    if (rest != null) {
      properties.setEvents(rest);
    }
    return rest != null;
  }

  public void clearEvents() {
    properties.setEvents(EventQueue.EMPTY);
  }

  /** Notes a player's coming or going, with its event, which a full world does not refuse. */
  public void setPresent(String subject, boolean present) {
    Set<String> players = new HashSet<>(properties.players);
    if (present ? players.add(subject) : players.remove(subject)) {
      properties.players = Collections.unmodifiableSet(players);
      if (takeBackPresence(subject)) {
        return;
      }
      properties.setEvents(
          properties
              .events()
              .with(
                  new Event(
                      properties.nextEventId++,
                      properties.tick,
                      present ? Event.JOINED : Event.LEFT,
                      null,
                      subject,
                      null,
                      null)));
    }
  }

  /**
   * Bounds what a player who keeps reconnecting has pending: past the limit, a change cancels the
   * one before it. Says whether it did.
   */
  private boolean takeBackPresence(String subject) {
    EventQueue events = properties.events();
    if (!WorldCosts.of(properties.rules).givesSendersShares()
        || events.countOf(subject, Event.JOINED) + events.countOf(subject, Event.LEFT)
            < MAX_PENDING_PRESENCE) {
      return false;
    }
    return cancel(
        events.upTo(Long.MAX_VALUE).stream()
            .filter(event -> event.isPresence() && subject.equals(event.sender()))
            .mapToLong(Event::id)
            .max()
            .orElseThrow());
  }

  /** Moves on to the next tick, and takes the events that it handles. */
  public List<Event> startTick() {
    List<Event> due = properties.events().upTo(properties.tick);
    properties.setEvents(properties.events().after(properties.tick++, due));
    properties.runsSinceTick = 0;
    if (properties.countsOverhead()) {
      long quarter = properties.settings.limits().get(Limit.WORLD_BYTES) / 4;
      properties.setRemovedEntities(
          properties.removedEntities().withoutHoards(properties.tick, quarter));
    }
    return due;
  }

  /** Makes events that {@link #startTick} took due in the next tick too. */
  public void putBack(List<Event> events) {
    for (Event event : events) {
      properties.setEvents(properties.events().with(event));
    }
  }

  /** Counts a manual run or an eval, so that the next one draws other random numbers. */
  public void countRun() {
    properties.runsSinceTick++;
  }

  public void stop() {
    properties.stopping = true;
  }

  public void close() {
    properties.closing = true;
  }

  public void setLocked(boolean locked) {
    properties.locked = locked;
  }

  public void markStarted(String system) {
    properties.started =
        Stream.concat(properties.started.stream(), Stream.of(system))
            .collect(Collectors.toUnmodifiableSet());
  }

  public void markMigrated(String component, String digest) {
    properties.setMigrated(properties.migrated().with(component, digest));
    checkSize();
  }

  /** The deleted entities that a system has yet to see, which it now has. */
  public List<Entity> takeRemoved(String system) {
    List<Entity> removed = properties.removedEntities().waitingFor(system);
    if (!removed.isEmpty()) {
      properties.setRemovedEntities(properties.removedEntities().without(system));
    }
    return removed;
  }

  /**
   * Reads again the sizes of {@code wrap} and of grids that come from resources. The scripts must
   * then be loaded again.
   */
  public void readSizes() {
    Settings.Wrap wrap =
        properties.settings.wrap().readFrom(properties.resources(), Settings.Wrap.NONE);
    properties.settings = properties.settings.toBuilder().wrap(wrap).build();
    grids.resize();
  }

  public void setSettings(Settings settings) {
    properties.settings = settings;
    limiter = limiter.withLimits(settings.limits());
  }

  /**
   * Takes the definitions as they are; {@link Entities#conform} converts entities to a component,
   * and {@link LiveGrids#declare} must have been given the grids.
   */
  public void setDefinitions(Definitions definitions) {
    List<SystemDef> systems = definitions.systems();
    List<ComponentDef> references = references();
    properties.setDefinitions(definitions.withGrids(grid -> grid.withCells(null)));
    properties.components =
        definitions.components().stream()
            .collect(Collectors.toMap(ComponentDef::name, component -> component));
    if (!references.equals(references())) {
      properties.referencesOverhead = References.overhead(store, references());
    }
    properties.setDefinitionsOverhead(
        Stream.concat(
                definitions.templates().stream().map(TemplateDef::data),
                definitions.components().stream().map(ComponentDef::defaultValue))
            .mapToLong(ValueInternals::overhead)
            .sum());
    keepRemoved(properties.removedEntities()::waitingFor);
    properties.started =
        systems.stream()
            .map(SystemDef::name)
            .filter(properties.started::contains)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** The scripts must then be loaded again. */
  public void setRules(int rules) {
    properties.rules = rules;
    keepRemoved(properties.removedEntities()::waitingFor);
  }

  private void keepRemoved(Function<String, List<Entity>> waiting) {
    properties.setRemovedEntities(
        RemovedEntities.forSystems(properties.definitions().systems(), properties.rules, waiting));
  }

  /** Does not check the world's size, since a change of rules may take it past its limit. */
  public void setLoadedBytes(long bytes) {
    properties.setLoadedBytes(bytes);
  }

  /** Continues from an export, once its definitions and entities are there. */
  public void resume(Progress progress) {
    properties.tick = progress.tick();
    properties.locked = progress.locked();
    properties.runsSinceTick = progress.runsSinceTick();
    properties.nextEventId = progress.nextEventId();
    for (Event event : progress.events()) {
      properties.setEvents(properties.events().with(event));
      properties.nextEventId = Math.max(properties.nextEventId, event.id() + 1);
    }
    properties.started = Set.copyOf(progress.started());
    properties.setMigrated(progress.migrated());
    properties.players = Set.copyOf(progress.players());
    keepRemoved(system -> progress.removed().getOrDefault(system, List.of()));
    properties.setBaselines(properties.baselines().before(progress.observed(), store));
    properties.setRecentTicks(RecentTicks.of(progress));
    reserveIdsBelow(progress.nextId());
  }

  /** Makes sure that no lower id is given out from now on. */
  public void reserveIdsBelow(long nextId) {
    properties.nextId = Math.max(properties.nextId, nextId);
  }
}
