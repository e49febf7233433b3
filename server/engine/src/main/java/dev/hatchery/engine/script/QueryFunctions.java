package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.space.Found;
import dev.hatchery.engine.space.Points;
import dev.hatchery.engine.space.Searcher;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Store;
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
        (session, arguments) -> (double) session.arguments.query(arguments, 0).selection.count());
    table.accept("near", QueryFunctions::near);
    table.accept("clear", QueryFunctions::clear);
    table.accept("filter", QueryFunctions::filter);
    table.accept("group_enable", QueryFunctions::enableGroups);
  }

  private static Object select(Session session, @Nullable Object[] arguments) {
    MatchCursor matches = beginLoop(session, arguments);
    return new Builtin(
        "world.select",
        (lua, unused) -> {
          int row = matches.next(lua);
          return row == Rows.NONE ? null : session.handle(row, matches.readOnly);
        });
  }

  static MatchCursor beginLoop(Session session, @Nullable Object[] arguments) {
    Arguments.UsedQuery used = session.arguments.query(arguments, 0);
    // Members are copied when an archetype changes while a loop holds them.
    boolean copied = used.lentAtRetags != session.retags;
    used.lentAtRetags = session.retags;
    session.values.lua.charge(
        WorldCosts.SELECT
            + (copied ? session.store.liveCount() / WorldCosts.COPIED_MEMBERS_PER_STEP : 0));

    session.values.lua.allocate(
        WorldCosts.SELECT_BYTES
            + (copied ? session.store.liveCount() / WorldCosts.COPIED_MEMBERS_PER_BYTE : 0));
    return new MatchCursor(session.store, used);
  }

  private static @Nullable Object first(Session session, @Nullable Object[] arguments) {
    Arguments.UsedQuery used = session.arguments.query(arguments, 0);
    session.values.lua.charge(session.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP);
    int row = used.selection.next(0);
    return row == Rows.NONE ? null : session.handle(row, used.query.readOnly());
  }

  private static Object near(Session session, @Nullable Object[] arguments) {
    return tableOfFound(session, findNear(session, arguments));
  }

  /**
   * Leaves the ascending rows that {@code world.near} finds in {@code session.found}, charges its
   * steps and its result's bytes, and returns its query. A caller that then does without {@link
   * #tableOfFound} must {@link LuaState#skipBirth skip the table's birth} and {@link Session#touch}
   * the rows.
   */
  static Arguments.UsedQuery findNear(Session session, @Nullable Object[] arguments) {
    LuaState lua = session.values.lua;
    double radius = Args.number(arguments, 1, lua);
    if (!(radius >= 0)) {
      throw Args.bad(1, "the radius must be 0 or more");
    }
    Arguments.UsedQuery used = session.arguments.query(arguments, 2);
    double[] point = new double[3];
    Object center = Args.get(arguments, 0);
    boolean isPoint = center instanceof AnyTable && !(center instanceof EntityHandle);
    int own =
        isPoint
            ? Rows.NONE
            : center instanceof LiveEntity entity
                ? entity.row
                : session.arguments.row(arguments, 0);
    if (!(isPoint ? readPoint(session, arguments, point) : locate(session, center, own, point))) {
      session.found.clear();
      countTable(lua, 0);
      return used;
    }
    findNear(session, point, radius, own, used);
    return used;
  }

  /**
   * The same from checked arguments: an x, y and z, and a row to leave out or {@link Rows#NONE}.
   */
  static void findNear(
      Session session, double[] point, double radius, int own, Arguments.UsedQuery used) {
    LuaState lua = session.values.lua;
    double finite = Math.min(radius, Double.MAX_VALUE);
    Found found = session.found;
    int matches = used.selection.count();
    if (matches <= WorldCosts.FEW_MATCHES) {
      lua.charge(
          WorldCosts.NEAR_CALL
              + (long) WorldCosts.NEAR_PER_FEW_MATCH * matches
              + session.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP);
      session.searcher().searchAmong(used.selection, point, finite, found);
    } else {
      lua.charge(WorldCosts.NEAR_CALL);
      Searcher searcher = session.searcher();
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
  static LuaTable tableOfFound(Session session, Arguments.UsedQuery used) {
    Found found = session.found;
    int count = found.size();
    // The table counts these again.
    session.values.lua.allocate(-(Costs.TABLE_BYTES + (long) Costs.SLOT_BYTES * count));
    @Nullable Object[] handles = new Object[count];
    for (int i = 0; i < count; i++) {
      session.store.prefetch(found.get(i));
      handles[i] = session.handle(found.get(i), used.query.readOnly());
    }
    LuaTable array = LuaTable.ofElements(handles, session.values.lua);
    array.markAsArray();
    return array;
  }

  /**
   * An entity's position when the system started; for one spawned since, or removed before, its
   * own.
   */
  private static boolean locate(Session session, @Nullable Object center, int row, double[] point) {
    List<String> fields = session.state.ledger().settings().position();
    if (center instanceof ReadOnlyEntity removed) {
      return Points.read(removed.data(), Points.keys(fields), point);
    }
    if (row == Rows.NONE || session.searcher().covers(row)) {
      return row != Rows.NONE && session.searcher().position(row, point);
    }
    session.views.storeRow(row);
    return Points.read(session.store, row, Points.keys(fields), point, 0);
  }

  private static boolean readPoint(Session session, @Nullable Object[] arguments, double[] point) {
    AnyTable table = Args.table(arguments, 0);
    int dimensions = session.state.ledger().settings().position().size();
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

  private static Object clear(Session session, @Nullable Object[] arguments) {
    Tags tag = session.arguments.tag(arguments, 0);
    for (int row : session.arguments.query(arguments, 0).selection.members().toArray()) {
      session.touch(row);
      session.retag(row, tag, false);
    }
    session.values.lua.charge(session.store.liveCount() / WorldCosts.COPIED_MEMBERS_PER_STEP);
    return LuaFunction.NONE;
  }

  private static Object filter(Session session, @Nullable Object[] arguments) {
    return tagExactly(
        session,
        arguments,
        session.arguments.query(arguments, 1).selection::matches,
        WorldCosts.FILTER_PER_ENTITY);
  }

  private static Object enableGroups(Session session, @Nullable Object[] arguments) {
    List<Object> labels = new ArrayList<>();
    for (int i = 1; i < arguments.length; i++) {
      labels.addAll(session.arguments.groups(Args.any(arguments, i)).labels());
    }
    Groups groups = new Groups(labels);
    return tagExactly(
        session,
        arguments,
        row -> session.store.groups(row).containsAny(groups),
        WorldCosts.ENABLE_GROUPS_PER_ENTITY);
  }

  private static Object tagExactly(
      Session session, @Nullable Object[] arguments, IntPredicate test, int stepsPerEntity) {
    Tags tag = session.arguments.tag(arguments, 0);
    Store store = session.store;
    session.values.lua.charge((long) stepsPerEntity * store.liveCount() + session.retags);
    for (int row = store.nextLive(0); row != Rows.NONE; row = store.nextLive(row + 1)) {
      session.touch(row);
      boolean wanted = test.test(row);
      if (wanted != store.tags(row).containsAll(tag)) {
        session.retag(row, tag, wanted);
      }
    }
    return LuaFunction.NONE;
  }
}
