package dev.hatchery.engine.script;

import dev.hatchery.engine.rules.ModelCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.space.Found;
import dev.hatchery.engine.space.Geometry;
import dev.hatchery.engine.space.LiveSearcher;
import dev.hatchery.engine.space.Searcher;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code world} functions that are about where entities are. */
final class SpaceFunctions {
  private static final List<String> AXES = List.of("x", "y", "z");
  private static final List<String> NEAR_OPTIONS = List.of("live");

  private SpaceFunctions() {}

  static Object near(RunContext context, @Nullable Object[] arguments) {
    return tableOfFound(context, findNear(context, arguments, isLive(context, arguments)));
  }

  /** What the options of {@code world.near} say. */
  static boolean isLive(RunContext context, @Nullable Object[] arguments) {
    AnyTable options = context.arguments.options(arguments, 3, NEAR_OPTIONS, "{live = true}");
    Object live = options == null ? null : options.get("live");
    if (live != null && !(live instanceof Boolean)) {
      throw new LuaError("'live' must be true or false");
    }
    return Boolean.TRUE.equals(live);
  }

  /**
   * Leaves the ascending rows that {@code world.near} finds in {@code context.found}, charges its
   * steps and its result's bytes, and returns its query. A caller that then does without {@link
   * #tableOfFound} must {@link LuaState#skipBirth skip the table's birth} and {@link
   * RunContext#touch} the rows.
   */
  static Arguments.UsedQuery findNear(
      RunContext context, @Nullable Object[] arguments, boolean live) {
    LuaState lua = context.values.lua;
    double radius = Args.number(arguments, 1, lua);
    if (!(radius >= 0)) {
      throw Args.bad(1, "the radius must be 0 or more");
    }
    Arguments.UsedQuery used = context.arguments.query(arguments, 2);
    double[] point = new double[3];
    Object center = Args.get(arguments, 0);
    int own = Rows.NONE;
    boolean placed = true;
    if (isPoint(center)) {
      readPoint(context, arguments, 0, point);
    } else {
      own = rowOf(context, arguments, 0);
      placed = locate(context, center, own, point, live);
    }
    findAround(context, placed ? point : null, own, radius, used.selection, live);
    return used;
  }

  /** Reads where a search around an entity is, and says whether it has a position. */
  static boolean locate(
      RunContext context, @Nullable Object entity, int row, double[] point, boolean live) {
    return live
        ? locateNow(context, entity, row, point)
        : locateAtStart(context, entity, row, point);
  }

  /** The rest of {@link #findNear}, once its arguments are read. Without a point it finds none. */
  static void findAround(
      RunContext context,
      double @Nullable [] point,
      int own,
      double radius,
      Selection wanted,
      boolean live) {
    LuaState lua = context.values.lua;
    Found found = context.found;
    if (point != null) {
      search(context, point, Math.min(radius, Double.MAX_VALUE), wanted, own, live);
      lua.allocate((long) WorldCosts.NEAR_BYTES_PER_FOUND * found.size());
    } else {
      found.clear();
    }
    countTable(lua, found.size());
  }

  private static void search(
      RunContext context, double[] point, double radius, Selection wanted, int own, boolean live) {
    LuaState lua = context.values.lua;
    if (live) {
      context.touchAll();
      if (context.geometry().isNested()) {
        context.views.storeAll();
      }
    }
    int matches = wanted.count();
    if (matches <= WorldCosts.FEW_MATCHES) {
      lua.charge(
          WorldCosts.NEAR_CALL
              + (long) WorldCosts.NEAR_PER_FEW_MATCH * matches
              + context.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP);
      if (live) {
        context.geometry().searchAmong(context.store, wanted, point, radius, context.found);
      } else {
        context.startSearcher().searchAmong(wanted, point, radius, context.found);
      }
    } else if (live) {
      lua.charge(WorldCosts.NEAR_CALL);
      LiveSearcher searcher = context.liveSearcher();
      lua.charge(searcher.search(point, radius, wanted.current(), own, context.found));
      return;
    } else {
      lua.charge(WorldCosts.NEAR_CALL);
      Searcher searcher = context.startSearcher();
      lua.charge(searcher.setUpSteps(radius));
      lua.charge(searcher.search(point, radius, context.found));
    }
    context.found.keepAndSort(wanted.current(), own, context.store.end());
  }

  /** Counts what making a table would, and fails as that would: with its serial number taken. */
  static void countTable(LuaState lua, int length) {
    try {
      lua.allocate(Costs.TABLE_BYTES);
      lua.allocate((long) Costs.SLOT_BYTES * length);
    } catch (BudgetExceeded e) {
      lua.skipBirth();
      throw e;
    }
  }

  /** The result of the {@link #findNear} that has just been paid for. */
  private static LuaTable tableOfFound(RunContext context, Arguments.UsedQuery used) {
    Found found = context.found;
    int count = found.size();
    // The table counts these again.
    context.values.lua.allocate(-(Costs.TABLE_BYTES + (long) Costs.SLOT_BYTES * count));
    @Nullable Object[] handles = new Object[count];
    for (int i = 0; i < count; i++) {
      context.store.prefetch(found.get(i));
      handles[i] = context.handle(found.get(i), used.query.readOnly());
    }
    LuaTable array = LuaTable.ofElements(handles, context.values.lua);
    array.markAsArray();
    return array;
  }

  static Object offset(RunContext context, @Nullable Object[] arguments) {
    context.values.lua.charge(ModelCosts.OFFSET);
    double[] from = place(context, arguments, 0);
    double[] to = place(context, arguments, 1);
    Geometry geometry = context.geometry();
    @Nullable Object[] way = new Object[geometry.axes()];
    Arrays.setAll(way, axis -> geometry.offset(axis, from[axis], to[axis]));
    return way;
  }

  /** Where the point or entity at that index is now. */
  private static double[] place(RunContext context, @Nullable Object[] arguments, int index) {
    double[] point = new double[3];
    Object given = Args.get(arguments, index);
    if (isPoint(given)) {
      readPoint(context, arguments, index, point);
      return point;
    }
    if (!(given instanceof EntityHandle || given instanceof Double)) {
      throw Args.expected("entity, id or point", arguments, index);
    }
    int row = rowOf(context, arguments, index);
    if (locateNow(context, given, row, point)) {
      return point;
    }
    throw Args.bad(
        index,
        row == Rows.NONE && given instanceof Double
            ? "no entity has that id"
            : "entity "
                + Arguments.id(given, "entity")
                + " has no position; it needs numbers in "
                + String.join(", ", context.state.properties().settings().position()));
  }

  private static boolean isPoint(@Nullable Object value) {
    return value instanceof AnyTable && !(value instanceof EntityHandle);
  }

  /** A handle keeps its row after it is deleted. */
  private static int rowOf(RunContext context, @Nullable Object[] arguments, int index) {
    return Args.get(arguments, index) instanceof LiveEntity entity
        ? entity.row
        : context.arguments.row(arguments, index);
  }

  /**
   * An entity's position when the system started; for one spawned since, or removed before, its
   * own.
   */
  private static boolean locateAtStart(
      RunContext context, @Nullable Object entity, int row, double[] point) {
    if (row == Rows.NONE) {
      return locateNow(context, entity, row, point);
    }
    if (context.startSearcher().covers(row)) {
      return context.startSearcher().position(row, point);
    }
    context.views.storeRow(row);
    return context.geometry().read(context.store, row, point);
  }

  private static boolean locateNow(
      RunContext context, @Nullable Object entity, int row, double[] point) {
    return entity instanceof ReadOnlyEntity removed
        ? context.geometry().read(removed.data(), point)
        : row != Rows.NONE && locateNow(context, row, point);
  }

  static boolean locateNow(RunContext context, int row, double[] point) {
    Geometry geometry = context.geometry();
    if (geometry.isNested()) {
      context.views.storeRow(row);
    }
    return geometry.read(context.store, row, point);
  }

  private static void readPoint(
      RunContext context, @Nullable Object[] arguments, int index, double[] point) {
    AnyTable table = Args.table(arguments, index);
    int dimensions = context.geometry().axes();
    for (int axis = 0; axis < dimensions; axis++) {
      Object coordinate = table.length() > 0 ? table.getAt(axis + 1) : table.get(AXES.get(axis));
      if (!(coordinate instanceof Double number && Double.isFinite(number))) {
        throw Args.bad(
            index,
            "a point needs the numbers "
                + String.join(", ", AXES.subList(0, dimensions))
                + ", in order or by name");
      }
      point[axis] = number;
    }
  }
}
