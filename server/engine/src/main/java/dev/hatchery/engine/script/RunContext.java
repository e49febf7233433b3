package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.grids.RunGrids;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.space.Found;
import dev.hatchery.engine.space.Geometry;
import dev.hatchery.engine.space.LiveSearcher;
import dev.hatchery.engine.space.PositionIndex;
import dev.hatchery.engine.space.RunSearches;
import dev.hatchery.engine.space.Searcher;
import dev.hatchery.engine.state.Entities;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a script, and the runs nested in it, hold of the world: views, parsed arguments
 * and positions. Owned by the writer.
 */
public final class RunContext {
  /** What a run context needs from whoever runs systems. */
  public interface Host {
    void print(String line);

    /** Runs a manual system within this context, on the budget of the state that asks. */
    void runNested(String system, RunContext context, LuaState caller);

    /** Hears of the first few queries that a script uses in a run. */
    void checkQuery(Query query);

    /** The run has ended, and its changes to those variables were undone. */
    default void ended(long stepsLeft, List<String> changedVariables) {}
  }

  private static final int MAX_ANSWER_BYTES = 1 << 20;

  public final RunSearches searches;

  final WorldState state;
  final EntityStore store;
  final Entities entities;
  final StoredValues values;
  final Views views = new Views(this);
  final Arguments arguments = new Arguments(this);
  final Found found = new Found();
  final RunReferences references;

  /** Counts spawns, deletions and retags, by which catching up a query is charged. */
  long retags;

  /** Whether this is a handler's run. */
  boolean handlesEvents;

  /** Set while specialized code runs. */
  WorldAccess.@Nullable ResourceCache resourceCache;

  private final Map<String, ComponentDef> components;
  private final boolean hasComponents;
  private @Nullable Host host;
  private @Nullable DirectSpawns directSpawns;
  private @Nullable RunGrids grids;

  /** The state of a script whose run outlasts commands, and so has no start to search as of. */
  private @Nullable LuaState driver;

  // See confine().
  private int ownRow;
  private int confinedEnd;
  private Set<String> confinedResources = Set.of();
  private boolean strayed;

  public RunContext(WorldState state, Entities entities, PositionIndex positions, Script script) {
    searches = new RunSearches(state, positions);
    this.state = state;
    this.entities = entities;

    store = state.store();
    components = state.properties().components();
    hasComponents = !components.isEmpty();
    values = new StoredValues(script.lua(), limits(), WorldCosts.of(state.properties().rules()));
    references = new RunReferences(this);
  }

  /** A script's run in this context, until it is closed. */
  public final class Entry implements AutoCloseable {
    private final Script script;
    private final LuaState outerLua = values.lua;
    private final @Nullable Searcher outerSearcher = searches.start();
    private final @Nullable Host outerHost = host;

    private Entry(Script script) {
      this.script = script;
    }

    /** Undoes what the run did to the script's variables, and tells its host their names. */
    @Override
    public void close() {
      Host own = requireNonNull(host);
      values.lua = outerLua;
      searches.setStart(outerSearcher);
      host = outerHost;
      if (outerHost == null) {
        searches.closeLive();
      }
      script.attach(null);
      long stepsLeft = script.lua().stepsLeft();
      own.ended(stepsLeft, script.lua().endRun());
    }
  }

  /**
   * Begins a script's run.
   *
   * @param needsSpace whether to note the positions now, for {@code world.near}
   */
  public Entry enter(
      Script script, Host runHost, Budget budget, boolean callSavepoints, boolean needsSpace) {
    Entry entry = new Entry(script);
    host = runHost;
    searches.setStart(null);
    if (needsSpace) {
      searcher();
    }
    script.lua().beginRun(budget, callSavepoints);
    script.attach(this);
    values.lua = script.lua();
    return entry;
  }

  /**
   * Lets other commands run before this run goes on, as a test's does. The store's rows must be
   * pinned.
   */
  public void suspend() {
    views.suspend();
    searches.closeLive();
  }

  /** Goes on with the world as it is now. From here on this script's searches see the present. */
  public void resume() {
    driver = values.lua;
    searches.setStart(null);
    grids = null;
    views.resume();
  }

  /** A stored value as tables that belong to the running script. */
  public @Nullable Object toLua(@Nullable Object stored) {
    return values.toPlainLua(stored);
  }

  /** A copy of a Lua value, or an error that calls it by that name. */
  public @Nullable Object toStored(@Nullable Object value, String name) {
    return values.toStored(value, name, 0);
  }

  /** The handle to pass to a system. */
  public Object argument(int row, Query query) {
    return new LiveEntity(this, row, query.readOnly());
  }

  public Object argument(Entity removed) {
    return new ReadOnlyEntity(this, removed, Rows.NONE);
  }

  public Object argument(Event event) {
    handlesEvents = true;
    LuaTable table = new LuaTable(values.lua);
    table.set("name", values.toLuaString(event.name()));
    table.set("data", values.toPlainLua(event.data()));
    table.set("sender", values.toPlainLua(event.sender()));
    if (event.world() != null) {
      table.set("world", values.toLuaString(event.world()));
    }
    return table;
  }

  /** Calls an eval's chunk, and returns a copy of its first result. */
  public @Nullable Object evaluate(LuaFunction chunk, JsonArray given) {
    @Nullable Object[] passed = new Object[given.size()];
    for (int i = 0; i < passed.length; i++) {
      passed[i] = values.toPlainLua(given.get(i));
    }
    Object result =
        values.toStored(LuaFunction.first(values.lua.callAll(chunk, passed)), "result", 0);
    // A result can repeat one stored value many times for next to nothing, but it will be written
    // out.
    values.lua.allocate(result instanceof String ? 0 : Values.bytes(result));
    return result;
  }

  /** A copy of what a handler returned for a call. */
  public @Nullable Object answer(@Nullable Object returned) {
    Object answer = values.toStored(returned, "the answer", 0);
    if (Values.bytes(answer) > MAX_ANSWER_BYTES) {
      throw new BudgetExceeded(
          BudgetExceeded.Kind.HOST,
          "the answer to a call is over the limit of " + MAX_ANSWER_BYTES + " bytes");
    }
    return answer;
  }

  /** Marks the start of a call. */
  public int beginCall(boolean undoable) {
    if (undoable) {
      values.beginUndoable();
    }
    return views.mark();
  }

  /** Lets go of the views that a call opened, unless it left them in a variable. */
  public void endCall(int mark) {
    if (views.mark() > mark && !values.lua.escaped()) {
      views.dropSmallSince(mark);
    }
  }

  /** Puts the views right after the state was rolled back to the start of a call. */
  public void undoCall(int mark) {
    values.endUndoable(true);
    views.truncate(mark);
  }

  /** Ends an undoable call for good, unless the world cannot hold what it changed. */
  public void keepCall() {
    views.storeIfNearlyFull();
    values.endUndoable(false);
  }

  /** Writes what views have changed to the world. */
  public void storeViews() {
    views.storeAll();
  }

  /** Has all views read the store again, after its columns were written directly. */
  public void reloadViews() {
    views.reloadAll();
  }

  /** Whether a view might be left stale by writing to the columns directly. */
  public boolean hasEntityViews() {
    return views.coverEntities();
  }

  /**
   * Watches calls for the few entities that a kernel left over. They come after the kernel's work
   * on higher ids, which is sound only while each keeps to its own entity and to those it spawns,
   * and leaves the resources that the kernel read alone.
   */
  public void confine(Set<String> resources) {
    confinedEnd = store.end();
    confinedResources = resources;
  }

  public void confineTo(int row) {
    ownRow = row;
  }

  /** Whether a confined call went further than that. */
  public boolean strayed() {
    return strayed || (grids != null && grids.wereWritten());
  }

  void touch(int row) {
    if (row < confinedEnd && row != ownRow && row != Rows.NONE) {
      strayed = true;
    }
  }

  /** Notes that a call has looked at the fields of any entities. */
  void touchAll() {
    strayed |= confinedEnd > 0;
  }

  LiveEntity handle(int row) {
    return handle(row, Tags.NONE);
  }

  LiveEntity handle(int row, Tags readOnly) {
    touch(row);
    return new LiveEntity(this, row, readOnly);
  }

  Limits limits() {
    return state.properties().settings().limits();
  }

  DirectSpawns directSpawns() {
    if (directSpawns == null) {
      directSpawns = new DirectSpawns(this, List.of());
    }
    return directSpawns;
  }

  @Nullable ComponentDef component(String field) {
    return hasComponents ? components.get(field) : null;
  }

  public RunGrids grids() {
    if (grids == null) {
      grids = new RunGrids(state.grids());
    }
    return grids;
  }

  public Geometry geometry() {
    return searches.geometry();
  }

  /** The first use is charged for, however much of an index is at hand. */
  LiveSearcher liveSearcher() {
    LiveSearcher live = searches.live();
    if (live != null) {
      return live;
    }
    values.lua.charge((long) WorldCosts.SEARCH_SET_UP_PER_ENTITY * store.liveCount());
    if (!searches.isStartSkipped()) {
      searcher();
    }
    return searches.openLive();
  }

  /** For a search among the positions of the run's start. */
  Searcher startSearcher() {
    searches.searchStart();
    return searcher();
  }

  private Searcher searcher() {
    Searcher noted = searches.start();
    if (noted != null && !values.lua.equals(driver)) {
      return noted;
    }
    touchAll();
    if (values.costs.storesViewsBeforeSearch()) {
      // Whether a write has reached its column yet depends on the layout.
      views.storeAll();
    }
    return searches.noteStart();
  }

  /** A script's assignment to a field. */
  void assignField(int row, String field, @Nullable Object stored) {
    if (StoredValues.isContainer(stored) || StoredValues.peeksContainer(store.peek(row, field))) {
      views.moved(field);
      setField(row, field, stored);
    } else {
      setField(row, field, stored);
      // A component's init can make a table of anything.
      if (hasComponents && StoredValues.peeksContainer(store.peek(row, field))) {
        views.moved(field);
      }
    }
  }

  void setField(int row, String field, @Nullable Object stored) {
    try {
      retags +=
          component(field) != null && (stored == null) != (store.peek(row, field) == null) ? 1 : 0;
      entities.set(row, field, stored);
    } catch (HatcheryException e) {
      throw ScriptErrors.toLua(e);
    }
  }

  /** A resource's stored value, or null. */
  @Nullable Object resource(String name) {
    flushResources();
    return state.properties().resources().get(name);
  }

  private void flushResources() {
    if (resourceCache != null) {
      resourceCache.flush();
    }
  }

  /** A script's assignment to a resource. */
  void assignResource(String name, @Nullable Object stored) {
    JsonObject resources = state.properties().resources();
    Object old = resources.get(name);
    values.lua.charge(values.costs.assignResource(resources.size(), old == null));
    if (StoredValues.isContainer(stored) || StoredValues.isContainer(old)) {
      views.moved(name);
    }
    setResource(name, stored, old == null);
  }

  /** Stores what was changed through a resource's view. */
  void storeResource(String name, Object contents) {
    JsonObject resources = state.properties().resources();
    boolean isNew = resources.get(name) == null;
    values.lua.charge(values.costs.storeResource(resources.size(), isNew));
    setResource(name, contents, isNew);
  }

  private void setResource(String name, @Nullable Object stored, boolean isNew) {
    strayed |= confinedResources.contains(name);
    try {
      state.setResource(isNew ? Names.check("resource", name) : name, stored);
    } catch (HatcheryException e) {
      throw ScriptErrors.toLua(e);
    }
    if (resourceCache != null) {
      resourceCache.reload(name);
    }
  }

  void retag(int row, Tags change, boolean adds) {
    values.lua.charge(WorldCosts.retag(store.tags(row).size() + change.size()));
    if (hasComponents) {
      for (String tag : change) {
        ComponentDef component = components.get(tag);
        values.lua.charge(component != null ? WorldCosts.RETAG_PER_COMPONENT : 0);
        if (component != null && movesContainer(row, component, adds)) {
          views.moved(tag);
        }
        if (!adds && component != null) {
          views.detach(views.find(row, tag));
        }
      }
    }
    entities.setTags(row, change, adds);
    retags++;
  }

  private boolean movesContainer(int row, ComponentDef component, boolean adds) {
    Object old = store.peek(row, component.name());
    return adds
        ? old == null
            && !component.isReference()
            && (component.type() == null
                || (component.type() != FieldType.TAG
                    && StoredValues.isContainer(component.initial())))
        : StoredValues.peeksContainer(old);
  }

  void runNested(String system) {
    touchAll();
    views.storeAll();
    flushResources();
    requireNonNull(host).runNested(system, this, values.lua);
  }

  void print(String line) {
    requireNonNull(host).print(line);
  }

  void checkQuery(Query query) {
    requireNonNull(host).checkQuery(query);
  }
}
