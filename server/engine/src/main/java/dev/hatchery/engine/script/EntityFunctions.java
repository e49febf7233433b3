package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The {@code world} functions that make, delete, tag and group one entity. */
final class EntityFunctions {
  private static final List<String> SPAWN_OPTIONS =
      List.of("template", "prototype", "tags", "data", "groups");

  private EntityFunctions() {}

  static void register(BiConsumer<String, WorldTable.Body> table) {
    table.accept("ent", EntityFunctions::ent);
    table.accept("spawn", EntityFunctions::spawn);
    table.accept("del", EntityFunctions::delete);
    table.accept("tag", (context, arguments) -> retag(context, arguments, true));
    table.accept("unt", (context, arguments) -> retag(context, arguments, false));
    table.accept(
        "msk", (context, arguments) -> new TagMask(context.values, tagsOf(context, arguments)));
    table.accept("has", EntityFunctions::has);
    table.accept("get", EntityFunctions::get);
    table.accept(
        "exists",
        (context, arguments) ->
            Args.get(arguments, 0) != null && context.arguments.row(arguments, 0) != Rows.NONE);
    table.accept("groups", EntityFunctions::groups);
    table.accept("group_add", (context, arguments) -> regroup(context, arguments, true));
    table.accept("group_remove", (context, arguments) -> regroup(context, arguments, false));
  }

  private static Object ent(RunContext context, @Nullable Object[] arguments) {
    Tags tags = context.arguments.tags(Args.get(arguments, 0));
    int row =
        Args.get(arguments, 1) instanceof LuaTable data
            ? context.directSpawns().fromTable(tags, data)
            : Rows.NONE;
    return row != Rows.NONE
        ? context.handle(row)
        : create(
            context,
            new Spawn(
                tags, data(context, Args.get(arguments, 1)), Groups.NONE, null, null, 1, null));
  }

  private static Object spawn(RunContext context, @Nullable Object[] arguments) {
    int copy = Rows.NONE;
    if (Args.get(arguments, 0) instanceof LuaTable options
        && options.length() == 0
        && options.entryCount() == 1
        && "prototype".equals(options.entryKeys()[0])
        && options.entryValue(0) instanceof LiveEntity original) {
      copy = copyDirectly(context, original.row);
    }
    return copy != Rows.NONE ? context.handle(copy) : spawnByOptions(context, arguments);
  }

  private static int copyDirectly(RunContext context, int row) {
    if (!context.store.isLive(row)) {
      return Rows.NONE;
    }
    context.touch(row);
    return context.directSpawns().fromPrototype(row);
  }

  private static Object spawnByOptions(RunContext context, @Nullable Object[] arguments) {
    AnyTable options =
        Args.get(arguments, 0) == null
            ? new LuaTable(context.values.lua)
            : Args.table(arguments, 0);
    Arguments.checkOptions(options, SPAWN_OPTIONS);
    context.values.lua.charge(WorldCosts.SPAWN_OPTIONS);
    Object template = options.get("template");
    if (template != null && !(template instanceof String)) {
      throw new LuaError("'template' must be a template's name");
    }
    Object original = options.get("prototype");
    Long prototype = original == null ? null : Arguments.id(original, "prototype");
    if (prototype != null) {
      int row = context.entities.rowOf(prototype);
      context.touch(row);
      context.views.storeRow(row);
    }
    return create(
        context,
        new Spawn(
            context.arguments.tags(options.get("tags")),
            data(context, options.get("data")),
            context.arguments.groups(options.get("groups")),
            template instanceof String name ? context.values.toStoredText(name, "template") : null,
            prototype,
            1,
            null));
  }

  private static JsonObject data(RunContext context, @Nullable Object value) {
    if (value != null && !(value instanceof AnyTable)) {
      throw new LuaError("an entity's data must be a table of fields");
    }
    return value instanceof AnyTable table ? context.values.toData(table) : JsonObject.EMPTY;
  }

  private static Object create(RunContext context, Spawn spawn) {
    Entity plan = context.entities.plan(spawn);
    int perPart =
        context.state.properties().components().isEmpty()
            ? WorldCosts.CREATE_PER_PART
            : WorldCosts.CREATE_PER_PART_WITH_COMPONENTS;
    context.values.lua.charge(
        WorldCosts.CREATE + (long) perPart * (plan.tags().size() + plan.data().size()));
    context.references.chargeChecks(plan.data());
    context.retags++;
    for (int i = 0; i < plan.data().size(); i++) {
      if (StoredValues.isContainer(plan.data().value(i))) {
        context.views.moved(plan.data().key(i));
      }
    }
    return context.handle(context.entities.spawn(plan, 1));
  }

  private static Object delete(RunContext context, @Nullable Object[] arguments) {
    int row = context.arguments.row(arguments, 0);
    if (row != Rows.NONE) {
      delete(context, row);
    }
    return LuaFunction.NONE;
  }

  static void delete(RunContext context, int liveRow) {
    context.values.lua.charge(WorldCosts.DELETE);
    context.views.storeRow(liveRow);
    context.entities.delete(liveRow, context.references);
    context.retags++;
  }

  private static Object retag(RunContext context, @Nullable Object[] arguments, boolean adds) {
    int row = context.arguments.row(arguments, 0);
    Tags change = context.arguments.tags(Args.any(arguments, 1));
    if (row != Rows.NONE) {
      context.retag(row, change, adds);
    }
    return LuaFunction.NONE;
  }

  private static Tags tagsOf(RunContext context, @Nullable Object[] arguments) {
    if (Args.get(arguments, 0) instanceof EntityHandle entity) {
      return entity.tags();
    }
    int row = context.arguments.row(arguments, 0);
    return row == Rows.NONE ? Tags.NONE : context.store.tags(row);
  }

  private static Object has(RunContext context, @Nullable Object[] arguments) {
    return tagsOf(context, arguments).containsAll(context.arguments.tag(arguments, 1));
  }

  private static @Nullable Object get(RunContext context, @Nullable Object[] arguments) {
    int row = Args.get(arguments, 0) == null ? Rows.NONE : context.arguments.row(arguments, 0);
    return row == Rows.NONE ? null : context.handle(row);
  }

  private static @Nullable Object groups(RunContext context, @Nullable Object[] arguments) {
    int row = context.arguments.row(arguments, 0);
    Groups groups =
        row != Rows.NONE
            ? context.store.groups(row)
            : Args.get(arguments, 0) instanceof ReadOnlyEntity removed
                ? removed.groups()
                : Groups.NONE;
    context.values.lua.charge(
        WorldCosts.READ_GROUPS + (long) WorldCosts.READ_GROUPS_PER_LABEL * groups.labels().size());
    return context.values.toPlainLua(JsonArray.of(groups.labels()));
  }

  private static Object regroup(RunContext context, @Nullable Object[] arguments, boolean adds) {
    Groups change = context.arguments.groups(Args.any(arguments, 0));
    int row = context.arguments.row(arguments, 1);
    if (row != Rows.NONE) {
      context.values.lua.charge(
          WorldCosts.REGROUP + WorldCosts.REGROUP_PER_BYTE * context.store.groups(row).bytes());
      context.entities.setGroups(row, change, adds);
    }
    return LuaFunction.NONE;
  }
}
