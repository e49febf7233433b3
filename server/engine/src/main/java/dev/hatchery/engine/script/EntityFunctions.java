package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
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
    table.accept("tag", (session, arguments) -> retag(session, arguments, true));
    table.accept("unt", (session, arguments) -> retag(session, arguments, false));
    table.accept(
        "msk", (session, arguments) -> new TagMask(session.values, tagsOf(session, arguments)));
    table.accept("has", EntityFunctions::has);
    table.accept("get", EntityFunctions::get);
    table.accept(
        "exists",
        (session, arguments) ->
            Args.get(arguments, 0) != null && session.arguments.row(arguments, 0) != Rows.NONE);
    table.accept("groups", EntityFunctions::groups);
    table.accept("group_add", (session, arguments) -> regroup(session, arguments, true));
    table.accept("group_remove", (session, arguments) -> regroup(session, arguments, false));
  }

  private static Object ent(Session session, @Nullable Object[] arguments) {
    Tags tags = session.arguments.tags(Args.get(arguments, 0));
    FlatSpawns flat = session.flatSpawns();
    int row =
        flat != null && Args.get(arguments, 1) instanceof LuaTable data
            ? flat.fromTable(tags, data)
            : Rows.NONE;
    return row != Rows.NONE
        ? session.handle(row)
        : create(
            session,
            new Spawn(
                tags, data(session, Args.get(arguments, 1)), Groups.NONE, null, null, 1, null));
  }

  private static Object spawn(Session session, @Nullable Object[] arguments) {
    int copy = Rows.NONE;
    if (Args.get(arguments, 0) instanceof LuaTable options
        && options.length() == 0
        && options.entryCount() == 1
        && "prototype".equals(options.entryKeys()[0])
        && options.entryValue(0) instanceof LiveEntity original) {
      copy = copyFlatly(session, original.row);
    }
    return copy != Rows.NONE ? session.handle(copy) : spawnByOptions(session, arguments);
  }

  private static int copyFlatly(Session session, int row) {
    FlatSpawns flat = session.flatSpawns();
    if (flat == null || !session.store.isLive(row)) {
      return Rows.NONE;
    }
    session.touch(row);
    return flat.fromPrototype(row);
  }

  private static Object spawnByOptions(Session session, @Nullable Object[] arguments) {
    AnyTable options =
        Args.get(arguments, 0) == null
            ? new LuaTable(session.values.lua)
            : Args.table(arguments, 0);
    Arguments.checkOptions(options, SPAWN_OPTIONS);
    session.values.lua.charge(WorldCosts.SPAWN_OPTIONS);
    Object template = options.get("template");
    if (template != null && !(template instanceof String)) {
      throw new LuaError("'template' must be a template's name");
    }
    Object original = options.get("prototype");
    Long prototype = original == null ? null : Arguments.id(original, "prototype");
    if (prototype != null) {
      int row = session.entities.rowOf(prototype);
      session.touch(row);
      session.views.storeRow(row);
    }
    return create(
        session,
        new Spawn(
            session.arguments.tags(options.get("tags")),
            data(session, options.get("data")),
            session.arguments.groups(options.get("groups")),
            template instanceof String name ? session.values.toStoredText(name, "template") : null,
            prototype,
            1,
            null));
  }

  private static JsonObject data(Session session, @Nullable Object value) {
    if (value != null && !(value instanceof AnyTable)) {
      throw new LuaError("an entity's data must be a table of fields");
    }
    return value instanceof AnyTable table ? session.values.toData(table) : JsonObject.EMPTY;
  }

  private static Object create(Session session, Spawn spawn) {
    Entity plan = session.entities.plan(spawn);
    int perPart =
        session.state.ledger().components().isEmpty()
            ? WorldCosts.CREATE_PER_PART
            : WorldCosts.CREATE_PER_PART_WITH_COMPONENTS;
    session.values.lua.charge(
        WorldCosts.CREATE + (long) perPart * (plan.tags().size() + plan.data().size()));
    session.retags++;
    for (int i = 0; i < plan.data().size(); i++) {
      if (StoredValues.isContainer(plan.data().value(i))) {
        session.views.moved(plan.data().key(i));
      }
    }
    return session.handle(session.entities.spawn(plan, 1));
  }

  private static Object delete(Session session, @Nullable Object[] arguments) {
    int row = session.arguments.row(arguments, 0);
    if (row != Rows.NONE) {
      delete(session, row);
    }
    return LuaFunction.NONE;
  }

  static void delete(Session session, int liveRow) {
    session.values.lua.charge(WorldCosts.DELETE);
    session.views.storeRow(liveRow);
    session.entities.delete(liveRow);
    session.retags++;
  }

  private static Object retag(Session session, @Nullable Object[] arguments, boolean adds) {
    int row = session.arguments.row(arguments, 0);
    Tags change = session.arguments.tags(Args.any(arguments, 1));
    if (row != Rows.NONE) {
      session.retag(row, change, adds);
    }
    return LuaFunction.NONE;
  }

  private static Tags tagsOf(Session session, @Nullable Object[] arguments) {
    if (Args.get(arguments, 0) instanceof EntityHandle entity) {
      return entity.tags();
    }
    int row = session.arguments.row(arguments, 0);
    return row == Rows.NONE ? Tags.NONE : session.store.tags(row);
  }

  private static Object has(Session session, @Nullable Object[] arguments) {
    return tagsOf(session, arguments).containsAll(session.arguments.tag(arguments, 1));
  }

  private static @Nullable Object get(Session session, @Nullable Object[] arguments) {
    int row = Args.get(arguments, 0) == null ? Rows.NONE : session.arguments.row(arguments, 0);
    return row == Rows.NONE ? null : session.handle(row);
  }

  private static @Nullable Object groups(Session session, @Nullable Object[] arguments) {
    int row = session.arguments.row(arguments, 0);
    Groups groups =
        row != Rows.NONE
            ? session.store.groups(row)
            : Args.get(arguments, 0) instanceof ReadOnlyEntity removed
                ? removed.groups()
                : Groups.NONE;
    session.values.lua.charge(
        WorldCosts.READ_GROUPS + (long) WorldCosts.READ_GROUPS_PER_LABEL * groups.labels().size());
    return session.values.toPlainLua(JsonArray.of(groups.labels()));
  }

  private static Object regroup(Session session, @Nullable Object[] arguments, boolean adds) {
    Groups change = session.arguments.groups(Args.any(arguments, 0));
    int row = session.arguments.row(arguments, 1);
    if (row != Rows.NONE) {
      session.values.lua.charge(
          WorldCosts.REGROUP + WorldCosts.REGROUP_PER_BYTE * session.store.groups(row).bytes());
      session.entities.setGroups(row, change, adds);
    }
    return LuaFunction.NONE;
  }
}
