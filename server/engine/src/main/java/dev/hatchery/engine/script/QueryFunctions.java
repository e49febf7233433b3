package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.space.Found;
import dev.hatchery.engine.space.Points;
import dev.hatchery.engine.space.Searcher;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The {@code world} functions that find entities, or retag many. */
final class QueryFunctions {
  private static final List<String> AXES = List.of("x", "y", "z");

  private QueryFunctions() {}

  static void register(BiConsumer<String, WorldTable.Body> table) {
    table.accept("select", QueryFunctions::select);
    table.accept("first", QueryFunctions::first);
    table.accept(
        "count",
        (context, arguments) -> (double) context.arguments.query(arguments, 0).selection.count());
    // Program looks for this name, to note positions as a run starts. It must know any other
    // search.
    table.accept("near", QueryFunctions::near);
    table.accept("clear", QueryFunctions::clear);
    table.accept("filter", QueryFunctions::filter);
    table.accept("group_enable", QueryFunctions::enableGroups);
  }

  private static Object select(RunContext context, @Nullable Object[] arguments) {
    MatchCursor matches = beginLoop(context, arguments);
    return new Builtin(
        "world.select",
        (lua, unused) -> {
          int row = matches.next(lua);
          return row == Rows.NONE ? null : context.handle(row, matches.readOnly);
        });
  }

  static MatchCursor beginLoop(RunContext context, @Nullable Object[] arguments) {
    Arguments.UsedQuery used = context.arguments.query(arguments, 0);
    // Members are copied when an archetype changes while a loop holds them.
    boolean copied = used.lentAtRetags != context.retags;
    used.lentAtRetags = context.retags;
    context.values.lua.charge(
        WorldCosts.SELECT
            + (copied ? context.store.liveCount() / WorldCosts.COPIED_MEMBERS_PER_STEP : 0));

    context.values.lua.allocate(
        WorldCosts.SELECT_BYTES
            + (copied ? context.store.liveCount() / WorldCosts.COPIED_MEMBERS_PER_BYTE : 0));
    return new MatchCursor(context.store, used);
  }

  private static @Nullable Object first(RunContext context, @Nullable Object[] arguments) {
    Arguments.UsedQuery used = context.arguments.query(arguments, 0);
    context.values.lua.charge(context.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP);
    int row = used.selection.next(0);
    return row == Rows.NONE ? null : context.handle(row, used.query.readOnly());
  }

  private static Object near(RunContext context, @Nullable Object[] arguments) {
    return tableOfFound(context, findNear(context, arguments));
  }

  /**
   * Leaves the ascending rows that {@code world.near} finds in {@code context.found}, charges its
   * steps and its result's bytes, and returns its query. A caller that then does without {@link
   * #tableOfFound} must {@link LuaState#skipBirth skip the table's birth} and {@link
   * RunContext#touch} the rows.
   */
  static Arguments.UsedQuery findNear(RunContext context, @Nullable Object[] arguments) {
    LuaState lua = context.values.lua;
    double radius = Args.number(arguments, 1, lua);
    if (!(radius >= 0)) {
      throw Args.bad(1, "the radius must be 0 or more");
    }
    Arguments.UsedQuery used = context.arguments.query(arguments, 2);
    double[] point = new double[3];
    Object center = Args.get(arguments, 0);
    boolean isPoint = center instanceof AnyTable && !(center instanceof EntityHandle);
    int own =
        isPoint
            ? Rows.NONE
            : center instanceof LiveEntity entity
                ? entity.row
                : context.arguments.row(arguments, 0);
    if (!(isPoint ? readPoint(context, arguments, point) : locate(context, center, own, point))) {
      context.found.clear();
      countTable(lua, 0);
      return used;
    }
    findNear(context, point, radius, own, used);
    return used;
  }

  /**
   * The same from checked arguments: an x, y and z, and a row to leave out or {@link Rows#NONE}.
   */
  static void findNear(
      RunContext context, double[] point, double radius, int own, Arguments.UsedQuery used) {
    LuaState lua = context.values.lua;
    double finite = Math.min(radius, Double.MAX_VALUE);
    Found found = context.found;
    int matches = used.selection.count();
    if (matches <= WorldCosts.FEW_MATCHES) {
      lua.charge(
          WorldCosts.NEAR_CALL
              + (long) WorldCosts.NEAR_PER_FEW_MATCH * matches
              + context.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP);
      context.searcher().searchAmong(used.selection, point, finite, found);
    } else {
      lua.charge(WorldCosts.NEAR_CALL);
      Searcher searcher = context.searcher();
      lua.charge(searcher.setUpSteps(finite));
      lua.charge(searcher.search(point, finite, found));
    }
    found.keepAndSort(used.selection, own);
    lua.allocate((long) WorldCosts.NEAR_BYTES_PER_FOUND * found.size());
    countTable(lua, found.size());
  }

  /** Counts what making a table would, and fails as that would: with its serial number taken. */
  private static void countTable(LuaState lua, int length) {
    try {
      lua.allocate(Costs.TABLE_BYTES);
      lua.allocate((long) Costs.SLOT_BYTES * length);
    } catch (BudgetExceeded e) {
      lua.skipBirth();
      throw e;
    }
  }

  /** The result of the {@link #findNear} that has just been paid for. */
  static LuaTable tableOfFound(RunContext context, Arguments.UsedQuery used) {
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

  /**
   * An entity's position when the system started; for one spawned since, or removed before, its
   * own.
   */
  private static boolean locate(
      RunContext context, @Nullable Object center, int row, double[] point) {
    List<String> fields = context.state.properties().settings().position();
    if (center instanceof ReadOnlyEntity removed) {
      return Points.read(removed.data(), Points.keys(fields), point);
    }
    if (row == Rows.NONE || context.searcher().covers(row)) {
      return row != Rows.NONE && context.searcher().position(row, point);
    }
    context.views.storeRow(row);
    return Points.read(context.store, row, Points.keys(fields), point, 0);
  }

  private static boolean readPoint(
      RunContext context, @Nullable Object[] arguments, double[] point) {
    AnyTable table = Args.table(arguments, 0);
    int dimensions = context.state.properties().settings().position().size();
    for (int axis = 0; axis < dimensions; axis++) {
      Object coordinate = table.length() > 0 ? table.getAt(axis + 1) : table.get(AXES.get(axis));
      if (!(coordinate instanceof Double number && Double.isFinite(number))) {
        throw Args.bad(
            0,
            "a point needs the numbers "
                + String.join(", ", AXES.subList(0, dimensions))
                + ", in order or by name");
      }
      point[axis] = number;
    }
    return true;
  }

  private static Object clear(RunContext context, @Nullable Object[] arguments) {
    Tags tag = context.arguments.tag(arguments, 0);
    for (int row : context.arguments.query(arguments, 0).selection.members().toArray()) {
      context.touch(row);
      context.retag(row, tag, false);
    }
    context.values.lua.charge(context.store.liveCount() / WorldCosts.COPIED_MEMBERS_PER_STEP);
    return LuaFunction.NONE;
  }

  private static Object filter(RunContext context, @Nullable Object[] arguments) {
    return tagExactly(
        context,
        arguments,
        context.arguments.query(arguments, 1).selection::matches,
        WorldCosts.FILTER_PER_ENTITY);
  }

  private static Object enableGroups(RunContext context, @Nullable Object[] arguments) {
    List<Object> labels = new ArrayList<>();
    for (int i = 1; i < arguments.length; i++) {
      labels.addAll(context.arguments.groups(Args.any(arguments, i)).labels());
    }
    Groups groups = new Groups(labels);
    return tagExactly(
        context,
        arguments,
        row -> context.store.groups(row).containsAny(groups),
        WorldCosts.ENABLE_GROUPS_PER_ENTITY);
  }

  private static Object tagExactly(
      RunContext context, @Nullable Object[] arguments, IntPredicate test, int stepsPerEntity) {
    Tags tag = context.arguments.tag(arguments, 0);
    EntityStore store = context.store;
    context.values.lua.charge((long) stepsPerEntity * store.liveCount() + context.retags);
    for (int row = store.nextLive(0); row != Rows.NONE; row = store.nextLive(row + 1)) {
      context.touch(row);
      boolean wanted = test.test(row);
      if (wanted != store.tags(row).containsAll(tag)) {
        context.retag(row, tag, wanted);
      }
    }
    return LuaFunction.NONE;
  }
}
