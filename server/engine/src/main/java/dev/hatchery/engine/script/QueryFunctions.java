package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.ModelCosts;
import dev.hatchery.engine.rules.ReferenceCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.value.LuaRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The {@code world} functions that find entities, or retag many. */
final class QueryFunctions {
  private static final List<String> SELECT_OPTIONS = List.of("order");

  private QueryFunctions() {}

  static void register(BiConsumer<String, WorldTable.Body> table) {
    table.accept("select", QueryFunctions::select);
    table.accept("first", QueryFunctions::first);
    table.accept(
        "count",
        (context, arguments) -> (double) context.arguments.query(arguments, 0).selection.count());
    // Program looks for this name, to note positions as a run starts. It must know any other
    // search.
    table.accept("near", SpaceFunctions::near);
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
    if (!isRandom(context, arguments)) {
      return new MatchCursor(context.store, used, null);
    }
    LuaState lua = context.values.lua;
    RowSet members = used.selection.members();
    lua.charge((long) ModelCosts.SHUFFLE_PER_MEMBER * members.count());
    lua.allocate((long) ModelCosts.SHUFFLE_BYTES_PER_MEMBER * members.count());
    int[] order = members.toArray();
    LuaRandom.shuffle(order, LuaRandom.keyFrom(lua.nextRandom()));
    return new MatchCursor(context.store, used, order);
  }

  private static boolean isRandom(RunContext context, @Nullable Object[] arguments) {
    AnyTable options =
        context.arguments.options(arguments, 1, SELECT_OPTIONS, "{order = \"random\"}");
    Object order = options == null ? null : options.get("order");
    if (order != null && !order.equals("id") && !order.equals("random")) {
      throw new LuaError("'order' must be \"id\" or \"random\"");
    }
    return "random".equals(order);
  }

  static @Nullable Object pick(RunContext context, @Nullable Object[] arguments) {
    Arguments.UsedQuery used = context.arguments.query(arguments, 0);
    int row = pickRow(context, used.selection);
    return row == Rows.NONE ? null : context.handle(row, used.query.readOnly());
  }

  /** Takes one draw, even if nothing matches. */
  static int pickRow(RunContext context, Selection matches) {
    context.values.lua.charge(ModelCosts.PICK);
    double draw = context.values.lua.nextRandom();
    int count = matches.count();
    return count == 0 ? Rows.NONE : matches.nth((int) (draw * count));
  }

  private static @Nullable Object first(RunContext context, @Nullable Object[] arguments) {
    Arguments.UsedQuery used = context.arguments.query(arguments, 0);
    int row = firstRow(context, used.selection);
    return row == Rows.NONE ? null : context.handle(row, used.query.readOnly());
  }

  static int firstRow(RunContext context, Selection matches) {
    context.values.lua.charge(context.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP);
    return matches.next(0);
  }

  static Object find(RunContext context, @Nullable Object[] arguments) {
    Query query = context.arguments.condition(arguments, 2);
    int[] rows = findRows(context, arguments, query);
    // The table counts these again.
    context.values.lua.allocate(-(Costs.TABLE_BYTES + (long) Costs.SLOT_BYTES * rows.length));
    @Nullable Object[] handles = new Object[rows.length];
    Arrays.setAll(handles, i -> context.handle(rows[i], query.readOnly()));
    LuaTable array = LuaTable.ofElements(handles, context.values.lua);
    array.markAsArray();
    return array;
  }

  /**
   * The ascending rows that {@code world.find} gives, with its steps and its table's bytes paid.
   */
  static int[] findRows(RunContext context, @Nullable Object[] arguments, Query query) {
    LuaState lua = context.values.lua;
    String field = context.arguments.lookedUpField(arguments, 0);
    Object value = EntityHandle.idIfEntity(Args.get(arguments, 1));
    int perHolder = ReferenceCosts.FIND_PER_HOLDER;
    if (value instanceof String bytes) {
      value = context.values.toText(bytes);
      perHolder += WorldCosts.text(bytes.length());
    } else if (value instanceof Double number) {
      value = number.isNaN() ? null : number + 0.0;
    } else if (!(value instanceof Boolean)) {
      throw Args.expected("string, number, boolean or entity", arguments, 1);
    }
    lua.charge(ReferenceCosts.FIND);
    context.touchAll();
    int[] rows =
        value == null
            ? new int[0]
            : context.state.indexes().rowsWith(field, context.component(field), value);
    lua.charge(
        (long) (perHolder + query.text().length() / WorldCosts.LOOKUP_CHARS_PER_STEP)
            * rows.length);
    int count = 0;
    for (int row : rows) {
      if (query.matches(context.store.tags(row))) {
        rows[count++] = row;
      }
    }
    SpaceFunctions.countTable(lua, count);
    return count == rows.length ? rows : Arrays.copyOf(rows, count);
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
    Selection matches = context.arguments.query(arguments, 1).selection;
    return tagExactly(
        context,
        arguments,
        matches::matches,
        /* keepsMarks= */ !context.values.lua.underRulesOne()
            && LuaValues.isTruthy(Args.get(arguments, 2)),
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
        /* keepsMarks= */ false,
        WorldCosts.ENABLE_GROUPS_PER_ENTITY);
  }

  private static Object tagExactly(
      RunContext context,
      @Nullable Object[] arguments,
      IntPredicate test,
      boolean keepsMarks,
      int stepsPerEntity) {
    Tags tag = context.arguments.tag(arguments, 0);
    EntityStore store = context.store;
    context.values.lua.charge((long) stepsPerEntity * store.liveCount() + context.retags);
    for (int row = store.nextLive(0); row != Rows.NONE; row = store.nextLive(row + 1)) {
      context.touch(row);
      boolean wanted = test.test(row);
      if ((wanted || !keepsMarks) && wanted != store.tags(row).containsAll(tag)) {
        context.retag(row, tag, wanted);
      }
    }
    return LuaFunction.NONE;
  }
}
