package dev.hatchery.engine.script;

import dev.hatchery.engine.code.Rejection;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.script.grids.GridAccess;
import dev.hatchery.engine.space.Geometry;
import dev.hatchery.engine.space.LiveSearcher;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.storage.ArchetypeTable;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run context as specialized code uses it: entities are rows, and no handle or view is made
 * unless it is asked for. Each method does, and charges, what the general tier's does once it has
 * checked its arguments.
 */
public final class WorldAccess {
  /** What keeps resources' values aside during a run. */
  public interface ResourceCache {
    /** Stores what it has changed, and charges what it has put off. A nested run relies on both. */
    void flush();

    /** Hears that the resource was set by other means. */
    void reload(String name);

    /** Hears that {@link #resourceView} has another answer for that name. */
    void viewChanged(String name);
  }

  public final WorldState state;
  public final EntityStore store;
  public final LuaState lua;
  private final RunContext context;
  private final Views views;

  public WorldAccess(RunContext context, ResourceCache resources) {
    this.context = context;
    state = context.state;
    store = context.store;
    lua = context.values.lua;
    views = context.views;
    context.resourceCache = resources;
  }

  /** The row of a handle with that many read-only fields; {@link Rows#NONE} for any other value. */
  public static int rowOfHandle(@Nullable Object value, int readOnlyFields) {
    return value instanceof LiveEntity entity && entity.readOnly.size() == readOnlyFields
        ? entity.row
        : Rows.NONE;
  }

  /** The row of any handle of a live or lately deleted entity; otherwise {@link Rows#NONE}. */
  public static int rowOfAnyHandle(@Nullable Object value) {
    return value instanceof LiveEntity entity
        ? entity.row
        : value instanceof ReadOnlyEntity deleted ? deleted.row : Rows.NONE;
  }

  public HostTable handle(int row, Tags readOnly) {
    return new LiveEntity(context, row, readOnly);
  }

  /** Assigns a stored value to a field that holds no references. */
  public void assign(int row, String field, Object stored) {
    new LiveEntity(context, row, Tags.NONE).assign(field, stored, views.find(row, field));
  }

  /** Hears that another object has taken the place of one in a field of that name. */
  public void replaced(String field) {
    views.moved(field);
  }

  /** Stores a field's value with changes inside it. The field must have no view. */
  public void storeEdited(int row, String field, Object contents) {
    context.setField(row, field, contents);
  }

  /** Hears that a value whose view would have that depth has gained or lost so large an entry. */
  public void resized(String field, int depth, long entryBytes, boolean movesTables) {
    views.countEdited(entryBytes);
    if (movesTables) {
      views.moved(field, depth);
    }
  }

  public String toLuaString(String text) {
    return context.values.toLuaString(text);
  }

  /** A stored value as tables that belong to the script. */
  public @Nullable Object toPlainLua(@Nullable Object stored) {
    return context.values.toPlainLua(stored);
  }

  /** A copy of a Lua value to store, inside that many arrays and objects; null for nil. */
  public @Nullable Object toStored(@Nullable Object value, String field, int depth) {
    return context.values.toStored(value, field, depth);
  }

  /** Says that a handler is called, though no table is made of its event. */
  public void beginEvent() {
    context.handlesEvents = true;
  }

  /** The table that a handler is given. */
  public Object tableOf(Event event) {
    return context.argument(event);
  }

  /** The text of a Lua string, or null if it is not UTF-8. */
  public @Nullable String toText(String bytes) {
    return context.values.toText(bytes);
  }

  /** Whether any entity's field has a view, whose contents then count instead of the store's. */
  public boolean hasEntityViews() {
    return views.coverEntities();
  }

  /** The same for resources too. */
  public boolean hasAnyViews() {
    return !views.areNone();
  }

  public @Nullable HostTable entityView(int row, String field) {
    return views.find(row, field);
  }

  public @Nullable HostTable resourceView(String name) {
    return views.find(RootView.RESOURCE, name);
  }

  /**
   * Which count of {@link #moves} covers the fields and the resource of that name, down to so many
   * keys inside.
   */
  public static int moveIndex(String name, int level) {
    return Views.moveIndex(name, level);
  }

  /** Changes whenever an array or object under such a name is stored, removed or moved. */
  public int moves(int index) {
    return views.moves[index];
  }

  public int viewMark() {
    return views.mark();
  }

  /** Lets go of the views that were opened since a mark, as the end of a call does. */
  public void endCall(int mark) {
    context.endCall(mark);
  }

  /**
   * Whether the world has stayed so far below its size limit that it cannot matter when views were
   * stored, which differs between the tiers.
   */
  public boolean stayedClearOfSizeLimit() {
    return state.hasHadRoomFor(views.editedBytes());
  }

  /** The tags that a Lua value lists. */
  public Tags tags(@Nullable Object list) {
    return context.arguments.tags(list);
  }

  public void retag(int liveRow, Tags change, boolean adds) {
    context.retag(liveRow, change, adds);
  }

  /** The same, uncharged, by an edge whose tags are no components that hold values. */
  public void retag(int row, ArchetypeTable.Edge edge) {
    context.entities.setTags(row, edge);
    context.retags++;
  }

  /** Whether writing one of the row's fields may cost more for how many it has. */
  public boolean mayBeWide(int row) {
    return store.fieldCountBound(row) > context.values.costs.narrowFields();
  }

  public DirectSpawns newSpawns(List<String> fields) {
    return new DirectSpawns(context, fields);
  }

  public void delete(int liveRow) {
    EntityFunctions.delete(context, liveRow);
  }

  public GridAccess grid(String name) {
    return context.grids().get(name);
  }

  /** Begins {@code world.select}. */
  public MatchCursor select(@Nullable Object[] arguments) {
    return QueryFunctions.beginLoop(context, arguments);
  }

  /** The rows that {@code world.near} finds. */
  public int[] near(@Nullable Object[] arguments) {
    return near(arguments, SpaceFunctions.isLive(context, arguments));
  }

  /** The same with its option already read. */
  public int[] near(@Nullable Object[] arguments, boolean live) {
    SpaceFunctions.findNear(context, arguments, live);
    return context.found.toArray();
  }

  /** The searches of {@code world.near} with one query and option, in this run. */
  public final class Searches {
    private final String query;
    private final boolean live;
    private Arguments.@Nullable UsedQuery used;

    public Searches(String query, boolean live) {
      this.query = query;
      this.live = live;
    }

    /**
     * The rows within a radius of 0 or more.
     *
     * @param own the row that is the centre, or {@link Rows#NONE}
     * @param point the centre, or if it is not {@code placed}, room for that row's position
     */
    public int[] find(int own, double[] point, boolean placed, double radius) {
      used = context.arguments.query(query, used);
      boolean found = placed || SpaceFunctions.locate(context, null, own, point, live);
      SpaceFunctions.findAround(context, found ? point : null, own, radius, used.selection, live);
      lua.skipBirth();
      return context.found.toArray();
    }
  }

  /** The matches of one query, in this run. */
  public final class Matches {
    private final String query;
    private Arguments.@Nullable UsedQuery used;

    public Matches(String query) {
      this.query = query;
    }

    public int count() {
      used = context.arguments.query(query, used);
      return used.selection.count();
    }

    /** The row that {@code world.first} gives, or {@link Rows#NONE}. */
    public int first() {
      used = context.arguments.query(query, used);
      return QueryFunctions.firstRow(context, used.selection);
    }
  }

  /** What {@code world.reject} would throw. */
  public Rejection rejection(@Nullable Object[] arguments) {
    return FlowFunctions.rejection(context, arguments);
  }

  /** The row that {@code world.pick} chooses, or {@link Rows#NONE}. */
  public int pick(@Nullable Object[] arguments) {
    return QueryFunctions.pickRow(context, context.arguments.query(arguments, 0).selection);
  }

  /** The rows that {@code world.find} finds. */
  public int[] find(@Nullable Object[] arguments) {
    return QueryFunctions.findRows(context, arguments, context.arguments.condition(arguments, 2));
  }

  /** The ids in what a live entity's {@code entities} component read as; null for nil. */
  public static @Nullable JsonArray idsIn(@Nullable Object list) {
    return list instanceof ReferenceList references ? references.ids() : null;
  }

  /** Null until a live search has needed one. */
  public @Nullable LiveSearcher liveSearcher() {
    return context.searches.live();
  }

  public Geometry geometry() {
    return context.geometry();
  }

  /** Reads where a row is now, and says whether it has a position. */
  public boolean locate(int row, double[] into) {
    return SpaceFunctions.locateNow(context, row, into);
  }
}
