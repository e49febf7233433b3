package dev.hatchery.engine.state;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Store;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entities and the ledger under one stack of savepoints. Owned by the world's writer. */
public final class WorldState {
  private final Store store;
  private final Deque<Ledger> savepoints = new ArrayDeque<>();
  private Ledger ledger;
  private Guard guard;

  public WorldState(Settings settings, int rules) {
    this(new Store(), new Ledger(settings, rules));
  }

  /** An independent state that starts as the frozen one. */
  public WorldState(Rows rows, Ledger frozen) {
    this(new Store(rows), new Ledger(frozen));
  }

  private WorldState(Store store, Ledger ledger) {
    this.store = store;
    this.ledger = ledger;
    guard = new Guard(ledger.settings.limits());
  }

  public Store store() {
    return store;
  }

  /** The live ledger. Do not keep it: a rollback puts another in its place. */
  public Ledger ledger() {
    return ledger;
  }

  public Ledger freezeLedger() {
    return new Ledger(ledger);
  }

  Guard guard() {
    return guard;
  }

  public long bytes() {
    return store.bytes() + ledger.bytes();
  }

  /** Opens a savepoint; the outermost is a command's transaction. */
  public void begin() {
    if (savepoints.isEmpty()) {
      ledger.stopping = false;
      guard.beginCommand(bytes(), store);
    }
    savepoints.push(new Ledger(ledger));
    store.begin();
  }

  public void release() {
    savepoints.pop();
    store.release();
  }

  public void rollBack() {
    Limits limits = ledger.settings.limits();
    ledger = savepoints.pop();
    store.rollBack();
    if (!limits.equals(ledger.settings.limits())) {
      guard = new Guard(ledger.settings.limits());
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
    guard.checkSize(bytes(), store);
  }

  /** Whether that many more bytes would have fitted all through this command. */
  public boolean hasHadRoomFor(long more) {
    return guard.hasHadRoomFor(more, bytes(), store);
  }

  /** Sets a resource to a stored value, or removes it by null. */
  public void setResource(String name, @Nullable Object value) {
    guard.checkDepth(name, value);
    ledger.resources = ledger.resources.with(name, value);
    checkSize();
  }

  /** Sets many resources at once. */
  public void setResources(JsonObject values) {
    Map<String, Object> all = new HashMap<>();
    ledger.resources.forEach(all::put);
    values.forEach(
        (name, value) -> {
          guard.checkDepth(name, value);
          all.put(Names.check("resource", name), value);
        });
    all.values().removeIf(JsonObject.NULL::equals);
    ledger.resources = JsonObject.of(all);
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
    guard.checkDepth(name, data);
    Event event =
        new Event(ledger.nextEventId++, ledger.tick + delay, name, data, sender, to, about);
    ledger.events = delay == 0 ? ledger.events.withNext(event) : ledger.events.with(event);
    checkSize();
  }

  public void clearEvents() {
    ledger.events = EventQueue.EMPTY;
  }

  /** Notes a player's coming or going, with its event, which a full world does not refuse. */
  public void setPresent(String subject, boolean present) {
    Set<String> players = new HashSet<>(ledger.players);
    if (present ? players.add(subject) : players.remove(subject)) {
      ledger.players = Collections.unmodifiableSet(players);
      ledger.events =
          ledger.events.with(
              new Event(
                  ledger.nextEventId++,
                  ledger.tick,
                  present ? "player.joined" : "player.left",
                  null,
                  subject,
                  null,
                  null));
    }
  }

  /** Moves on to the next tick, and takes the events that it handles. */
  public List<Event> startTick() {
    List<Event> due = ledger.events.upTo(ledger.tick);
    ledger.events = ledger.events.after(ledger.tick++);
    ledger.runsSinceTick = 0;
    return due;
  }

  /** Counts a manual run or an eval, so that the next one draws other random numbers. */
  public void countRun() {
    ledger.runsSinceTick++;
  }

  public void stop() {
    ledger.stopping = true;
  }

  public void markStarted(String system) {
    ledger.started =
        Stream.concat(ledger.started.stream(), Stream.of(system))
            .collect(Collectors.toUnmodifiableSet());
  }

  /** The deleted entities that a system has yet to see, which it now has. */
  public List<Entity> takeRemoved(String system) {
    List<Entity> removed = ledger.graveyard.waitingFor(system);
    if (!removed.isEmpty()) {
      ledger.graveyard = ledger.graveyard.without(system);
    }
    return removed;
  }

  public void setSettings(Settings settings) {
    ledger.settings = settings;
    guard = guard.withLimits(settings.limits());
  }

  /**
   * Takes the definitions as they are; {@link Entities#conform} converts entities to a component.
   */
  public void setDefinitions(Definitions definitions) {
    List<SystemDef> systems = definitions.systems();
    ledger.definitions = definitions;
    ledger.components =
        definitions.components().stream()
            .collect(Collectors.toMap(ComponentDef::name, component -> component));
    ledger.graveyard = Graveyard.forSystems(systems, ledger.graveyard::waitingFor);
    ledger.started =
        systems.stream()
            .map(SystemDef::name)
            .filter(ledger.started::contains)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** The scripts must then be loaded again. */
  public void setRules(int rules) {
    ledger.rules = rules;
  }

  /** Does not check the world's size, since a change of rules may take it past its limit. */
  public void setLoadedBytes(long bytes) {
    ledger.loadedBytes = bytes;
  }

  /** Continues from an export, once its definitions are set. */
  public void resume(Progress progress) {
    ledger.tick = progress.tick();
    ledger.runsSinceTick = progress.runsSinceTick();
    ledger.nextEventId = progress.nextEventId();
    for (Event event : progress.events()) {
      ledger.events = ledger.events.with(event);
      ledger.nextEventId = Math.max(ledger.nextEventId, event.id() + 1);
    }
    ledger.started = Set.copyOf(progress.started());
    ledger.players = Set.copyOf(progress.players());
    ledger.graveyard =
        Graveyard.forSystems(
            ledger.definitions.systems(),
            system -> progress.removed().getOrDefault(system, List.of()));
    reserveIdsBelow(progress.nextId());
  }

  /** Makes sure that no lower id is given out from now on. */
  public void reserveIdsBelow(long nextId) {
    ledger.nextId = Math.max(ledger.nextId, nextId);
  }
}
