package dev.hatchery.engine.site;

import dev.hatchery.engine.code.Rejection;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.script.MatchCursor;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.RunTracker;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaRandom;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a system's specialized code: the calls that it is to make, and the {@code world}
 * functions that need no site of their own. The code's sites are ready until it is closed.
 */
public final class SpecializedRun implements AutoCloseable, WorldAccess.ResourceCache {
  private static final int[] NO_ROWS = {};

  /** What one system's code uses of the world. */
  public static final class Parts {
    private final Site[] sites;
    private final ResourceSite[] resources;
    private final ColumnCache[] columns;
    private final ColumnCache[] ownWritten;
    private final ScatteredWrites[] writtenAnywhere;
    private final TagSite[] tags;
    private final @Nullable EventShape events;

    /** The last two are the columns that it writes in its calls' ascending rows, and in others. */
    public Parts(
        List<Site> sites,
        Collection<ColumnCache> columns,
        List<ColumnCache> ownWritten,
        List<ColumnCache> writtenAnywhere) {
      this.sites = sites.toArray(new Site[0]);
      this.columns = columns.toArray(new ColumnCache[0]);
      this.ownWritten = ownWritten.toArray(new ColumnCache[0]);
      this.writtenAnywhere =
          writtenAnywhere.stream().map(ScatteredWrites::new).toArray(ScatteredWrites[]::new);
      events =
          (EventShape) sites.stream().filter(EventShape.class::isInstance).findAny().orElse(null);
      tags = sites.stream().filter(TagSite.class::isInstance).toArray(TagSite[]::new);
      resources =
          sites.stream().filter(ResourceSite.class::isInstance).toArray(ResourceSite[]::new);
    }
  }

  private final WorldAccess world;
  private final EntityStore store;
  private final RunTracker tracker;
  private final LuaState lua;
  private final Parts parts;

  /** Whether what the code takes as constant is still so. */
  private final BooleanSupplier isSound;

  private final long randomKey;
  private final double dt;

  private @Nullable Object[] arguments = LuaFunction.NONE;
  private int[] rows = NO_ROWS;
  private @Nullable Selection selection;

  private int viewMark;

  /** Not final, so that no compiler takes it for a constant. */
  private int one = 1;

  /** How the latest call rejected its event. */
  private @Nullable Rejection rejection;

  private boolean neededUndo;

  private @Nullable Object result = LuaFunction.NONE;

  public SpecializedRun(
      RunContext context, Parts parts, BooleanSupplier isSound, long randomKey, double dt) {
    this.isSound = isSound;
    this.parts = parts;
    this.randomKey = randomKey;
    this.dt = dt;
    world = new WorldAccess(context, this);
    store = world.store;
    tracker = store.tracker;
    lua = world.lua;
    tracker.attach(parts.columns);
    for (Site site : parts.sites) {
      site.begin(world);
    }
  }

  @Override
  public void close() {
    for (Site site : parts.sites) {
      site.end();
    }
    for (ScatteredWrites column : parts.writtenAnywhere) {
      column.end();
    }
    tracker.detach();
  }

  @Override
  public void flush() {
    for (ResourceSite resource : parts.resources) {
      resource.flush();
    }
    settleTags();
  }

  private void settleTags() {
    for (TagSite list : parts.tags) {
      list.settle();
    }
  }

  @Override
  public void reload(String name) {
    for (ResourceSite resource : parts.resources) {
      resource.reloadIfNamed(name);
    }
  }

  @Override
  public void viewChanged(String name) {
    for (ResourceSite resource : parts.resources) {
      resource.findViewIfNamed(name);
    }
  }

  public boolean stayedClearOfSizeLimit() {
    return world.stayedClearOfSizeLimit();
  }

  /**
   * Has the code call the system on so many rows in all, from that buffer. They are all matches as
   * the run begins.
   */
  public void takeRows(int[] buffer, int calls, Selection matches) {
    rows = buffer;
    selection = matches;
    // With fewer calls, a pass over a whole column could cost more than they do.
    if (calls > 0 && 2L * calls >= store.end()) {
      for (ScatteredWrites column : parts.writtenAnywhere) {
        column.begin(store.end());
      }
    }
  }

  /** Readies the columns for that many calls, whose rows are in the buffer and all in one page. */
  public void enterPage(int calls) {
    for (ColumnCache column : parts.ownWritten) {
      column.expectWrites(rows[0] >> Page.BITS, calls);
    }
  }

  /** Has the code call the system with those arguments. */
  public void takeArguments(@Nullable Object[] given) {
    arguments = given;
  }

  /** What to call a handler's code with. */
  public Object argumentFor(Event event) {
    EventShape shape = parts.events;
    if (shape == null) {
      return world.tableOf(event);
    }
    shape.take(event);
    return shape;
  }

  /** What the latest call returned, in a handler or a system over cells. */
  public @Nullable Object result() {
    return result;
  }

  /**
   * Null unless the call that has just returned has rejected its event. Its steps are all counted.
   */
  public @Nullable Rejection rejection() {
    return rejection;
  }

  /** Whether any rejection so far needed a savepoint. */
  public boolean neededUndo() {
    return neededUndo;
  }

  /** Goes on after a call that rejected its event, and had nothing to undo. */
  public void clearRejection() {
    rejection = null;
  }

  /** Goes on after a call that rejected its event was undone. */
  public void resume() {
    rejection = null;
    for (Site site : parts.sites) {
      site.begin(world);
    }
  }

  // What follows is called by generated code.

  public LuaState begin() {
    viewMark = world.viewMark();
    return lua;
  }

  public RunTracker tracker() {
    return tracker;
  }

  public int one() {
    return one;
  }

  public int[] rows() {
    return rows;
  }

  public boolean matches(int row) {
    return !tracker.mayBeRetagged(row) || (selection != null && selection.matches(row));
  }

  /** Starts the random stream of the call on that row. */
  public void seed(int row) {
    lua.setRandomKey(LuaRandom.key(randomKey, store.id(row)));
  }

  public boolean hasViews() {
    return world.hasEntityViews();
  }

  public void endCall() {
    world.endCall(viewMark);
  }

  public @Nullable Object argument(int index) {
    return arguments[index];
  }

  public double argumentNumber(int index) {
    return Checks.numberPart(arguments[index]);
  }

  public void give(@Nullable Object returned) {
    result = returned;
  }

  public int argumentRow(int index) {
    return WorldAccess.rowOfAnyHandle(arguments[index]);
  }

  /** Takes what the code has counted by itself. */
  public void spend(int steps, int bytes) {
    lua.charge(steps);
    lua.allocate(bytes);
    settleTags();
  }

  /** The same, and it ends a loop that waits on a stale constant. */
  public void spendInLoop(int steps, int bytes) {
    spend(steps, bytes);
    Checks.require(isSound.getAsBoolean(), WrongGuess.STALE_CONSTANT);
  }

  public WorldAccess world() {
    return world;
  }

  public double dt() {
    return dt;
  }

  public double tick() {
    return (double) world.state.properties().tick();
  }

  public double id(int row) {
    return (double) store.id(row);
  }

  public @Nullable Object handle(int row, Tags readOnly) {
    return row == Rows.NONE ? null : world.handle(row, readOnly);
  }

  public int moves(int index) {
    return world.moves(index);
  }

  /** The live row with that id, or {@link Rows#NONE}. */
  public int rowOfId(double id) {
    int small = Checks.position(id);
    int row = tracker.peekRowOf(small);
    if (row != Rows.NONE) {
      return row;
    }
    return small > 0 ? store.rowOf(small) : id == (long) id ? store.rowOf((long) id) : Rows.NONE;
  }

  /** The same for an entity or an id. */
  public int rowOf(@Nullable Object value, int guess) {
    if (value instanceof Double id) {
      return rowOfId(id);
    }
    int row = WorldAccess.rowOfAnyHandle(value);
    Checks.requireRow(row, guess);
    return ifLive(row);
  }

  public int rowOfOptional(@Nullable Object value, int guess) {
    return value == null ? Rows.NONE : rowOf(value, guess);
  }

  public int ifLive(int row) {
    return row != Rows.NONE && store.isLive(row) ? row : Rows.NONE;
  }

  public void delete(int liveRowOrNone) {
    if (liveRowOrNone != Rows.NONE) {
      world.delete(liveRowOrNone);
    }
  }

  public void reject(@Nullable Object[] given, boolean mayHaveWritten) {
    rejection = world.rejection(given);
    // An undo also closes the call's views, which later calls then pay for again.
    neededUndo |= mayHaveWritten || world.hasAnyViews();
  }

  public int[] find(@Nullable Object[] given) {
    int[] found = world.find(given);
    lua.skipBirth();
    return found;
  }

  /**
   * The row at a position from 1 in an {@code entities} component, or {@link Rows#NONE} past it.
   */
  public int listedRow(@Nullable Object list, int position, int guess) {
    JsonArray ids = WorldAccess.idsIn(list);
    if (ids == null) {
      throw new WrongGuess(guess);
    }
    return position <= ids.size() && ids.get(position - 1) instanceof Double id
        ? store.rowOfEvenDeleted(id.longValue())
        : Rows.NONE;
  }

  public MatchCursor select(@Nullable Object[] given) {
    return world.select(given);
  }

  public int[] near(@Nullable Object[] given) {
    int[] found = world.near(given);
    lua.skipBirth();
    return found;
  }

  public int[] nearNow(@Nullable Object[] given) {
    int[] found = world.near(given, /* live= */ true);
    lua.skipBirth();
    return found;
  }

  public int pick(@Nullable Object[] given) {
    return world.pick(given);
  }
}
