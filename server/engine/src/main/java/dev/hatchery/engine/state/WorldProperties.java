package dev.hatchery.engine.state;

import dev.hatchery.engine.grid.Grids;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.rules.HeapPrices;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A world's state apart from its entities. Every field holds an immutable value, or one that {@link
 * LiveGrids} stops changing once it is shared, so a copy is a savepoint or a snapshot. Only the
 * live one is ever changed, by the writer.
 */
public final class WorldProperties {
  int rules;
  Settings settings;
  private Definitions definitions = Definitions.NONE;
  Map<String, ComponentDef> components = Map.of();
  private JsonObject resources = JsonObject.EMPTY;
  private Grids grids = Grids.NONE;
  private EventQueue events = EventQueue.EMPTY;
  private RemovedEntities removedEntities = RemovedEntities.EMPTY;
  private Baselines baselines = Baselines.EMPTY;
  private RecentTicks recentTicks = RecentTicks.EMPTY;
  private JsonObject migrated = JsonObject.EMPTY;
  Set<String> started = Set.of();
  Set<String> players = Set.of();
  long tick;

  long nextId = 1;
  long nextEventId = 1;
  long runsSinceTick;

  /** What its scripts take once they are compiled and loaded. */
  private long loadedBytes;

  /** That of the values in its templates and components. */
  private long definitionsOverhead;

  /** That of the references which live entities hold. {@link References} keeps it. */
  long referencesOverhead;

  /** Set by {@code world.stop()}, and cleared when the next command begins. */
  boolean stopping;

  /** The same for {@code world.close()}. */
  boolean closing;

  boolean locked;

  /** Null between commands. */
  @Nullable SentMessages sent;

  // What the private fields count toward the size, until one of them is set.
  private boolean summed;
  private long summedBytes;
  private long summedOverhead;

  WorldProperties(Settings settings, int rules) {
    this.rules = rules;
    this.settings = settings;
  }

  WorldProperties(WorldProperties other) {
    rules = other.rules;
    settings = other.settings;
    definitions = other.definitions;
    components = other.components;
    resources = other.resources;
    grids = other.grids;
    events = other.events;
    removedEntities = other.removedEntities;
    baselines = other.baselines;
    recentTicks = other.recentTicks;
    migrated = other.migrated;
    started = other.started;
    players = other.players;
    tick = other.tick;
    nextId = other.nextId;
    nextEventId = other.nextEventId;
    runsSinceTick = other.runsSinceTick;
    loadedBytes = other.loadedBytes;
    definitionsOverhead = other.definitionsOverhead;
    referencesOverhead = other.referencesOverhead;
    stopping = other.stopping;
    closing = other.closing;
    locked = other.locked;
    sent = other.sent;
  }

  /** The number of the rules that scripts run under. */
  public int rules() {
    return rules;
  }

  public Settings settings() {
    return settings;
  }

  public Definitions definitions() {
    return definitions;
  }

  public Map<String, ComponentDef> components() {
    return components;
  }

  public JsonObject resources() {
    return resources;
  }

  public Grids grids() {
    return grids;
  }

  public EventQueue events() {
    return events;
  }

  public RecentTicks recentTicks() {
    return recentTicks;
  }

  public Baselines baselines() {
    return baselines;
  }

  /**
   * By component, a digest of the {@code migrate} that ran last. It outlives the definition, as the
   * values do.
   */
  public JsonObject migrated() {
    return migrated;
  }

  public boolean hasStarted(String system) {
    return started.contains(system);
  }

  public Set<String> started() {
    return started;
  }

  /** Sums up the pending events' sizes and ticks, at no cost. */
  public long eventsChecksum() {
    return events.checksum();
  }

  /** Sums up the sizes and ids of the deleted entities that systems have yet to see. */
  public long removalsChecksum() {
    return removedEntities.checksum();
  }

  public Set<String> players() {
    return players;
  }

  public long tick() {
    return tick;
  }

  public long nextId() {
    return nextId;
  }

  public long nextEventId() {
    return nextEventId;
  }

  public long runsSinceTick() {
    return runsSinceTick;
  }

  public boolean closing() {
    return closing;
  }

  public boolean locked() {
    return locked;
  }

  public boolean stopping() {
    return stopping;
  }

  /** The size of a world of those entities, which {@code worldBytes} bounds. */
  public long sizeWith(Rows rows) {
    return sizeWith(rows, bytes(), overhead());
  }

  /** The same for the writer, who asks at each change that may grow the world. */
  long liveSizeWith(Rows rows) {
    if (!summed) {
      summedBytes = bytes();
      summedOverhead = overhead();
      summed = true;
    }
    return sizeWith(rows, summedBytes, summedOverhead);
  }

  private long sizeWith(Rows rows, long ownBytes, long ownOverhead) {
    long bytes = rows.bytes() + ownBytes;
    return countsOverhead()
        ? HeapPrices.size(bytes, rows.overhead() + referencesOverhead + ownOverhead)
        : bytes;
  }

  boolean countsOverhead() {
    return rules > RulesVersion.FIRST;
  }

  void setDefinitions(Definitions definitions) {
    this.definitions = definitions;
    summed = false;
  }

  void setResources(JsonObject resources) {
    this.resources = resources;
    summed = false;
  }

  void setGrids(Grids grids) {
    this.grids = grids;
    summed = false;
  }

  void setEvents(EventQueue events) {
    this.events = events;
    summed = false;
  }

  RemovedEntities removedEntities() {
    return removedEntities;
  }

  void setRemovedEntities(RemovedEntities removedEntities) {
    this.removedEntities = removedEntities;
    summed = false;
  }

  void setBaselines(Baselines baselines) {
    this.baselines = baselines;
    summed = false;
  }

  void setRecentTicks(RecentTicks recentTicks) {
    this.recentTicks = recentTicks;
    summed = false;
  }

  void setMigrated(JsonObject migrated) {
    this.migrated = migrated;
    summed = false;
  }

  void setLoadedBytes(long loadedBytes) {
    this.loadedBytes = loadedBytes;
    summed = false;
  }

  void setDefinitionsOverhead(long definitionsOverhead) {
    this.definitionsOverhead = definitionsOverhead;
    summed = false;
  }

  /** Without that of references, which changes with the entities. */
  private long overhead() {
    return definitionsOverhead
        + ValueInternals.overhead(resources)
        + events.overhead()
        + baselines.overhead
        + recentTicks.overhead
        + removedEntities.overhead();
  }

  /** What all this counts toward the world's size. */
  public long bytes() {
    return definitions.bytes()
        + loadedBytes
        + Values.bytes(resources)
        + grids.bytes()
        + events.bytes()
        + baselines.bytes
        + recentTicks.bytes
        + (migrated.isEmpty() ? 0 : Values.bytes(migrated))
        + removedEntities.bytes();
  }

  public Progress progress(Rows rows, Runnable pacer) {
    return new Progress(
        tick,
        nextId,
        nextEventId,
        runsSinceTick,
        events.upTo(Long.MAX_VALUE),
        List.copyOf(started),
        List.copyOf(players),
        removedEntities.all(),
        rules,
        baselines.export(rows, pacer),
        migrated,
        locked,
        recentTicks.export());
  }
}
