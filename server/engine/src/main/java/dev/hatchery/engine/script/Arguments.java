package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.ReferenceCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.JsonNull;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments of {@code world} functions for one run. Tag lists and queries are parsed once
 * a run, and that is charged once a run, so the charge never depends on an earlier one.
 */
final class Arguments {
  private static final int MAX_QUERIES_CHECKED = 8;

  /** A query as this run has used it. */
  static final class UsedQuery {
    final Query query;
    final Selection selection;

    /** {@link RunContext#retags} when it was last brought up to date. */
    long seenRetags;

    /** The same, when a loop last took its members. */
    long lentAtRetags = -1;

    UsedQuery(Query query, Selection selection, long seenRetags) {
      this.query = query;
      this.selection = selection;
      this.seenRetags = seenRetags;
    }
  }

  private final RunContext context;
  private final Map<String, Tags> tagLists = new HashMap<>();
  private final Map<String, UsedQuery> queries = new HashMap<>();
  private final Map<String, Query> conditions = new HashMap<>();

  /** The fields that {@code world.find} was lately given, the latest last. */
  private final List<String> lookedUp = new ArrayList<>();

  private long keptBytes;

  Arguments(RunContext context) {
    this.context = context;
  }

  /** The live row of an entity or an id, or {@link Rows#NONE}. */
  int row(@Nullable Object[] arguments, int index) {
    Object argument = Args.get(arguments, index);
    if (argument instanceof LiveEntity entity) {
      return context.store.isLive(entity.row) ? entity.row : Rows.NONE;
    }
    if (argument instanceof EntityHandle) {
      return Rows.NONE;
    }
    if (!(argument instanceof Double id)) {
      throw Args.expected("entity or id", arguments, index);
    }
    int row = id == id.longValue() ? context.store.rowOf(id.longValue()) : Rows.NONE;
    context.touch(row);
    return row;
  }

  /** The id of an entity or an id, live or not. */
  static long id(@Nullable Object value, String role) {
    if (value instanceof EntityHandle entity) {
      return entity.id();
    }
    if (value instanceof Double id && Values.isExactWhole(id)) {
      return id.longValue();
    }
    throw new LuaError("'" + role + "' must be an entity or an id");
  }

  /** Tags from a string, an array of strings, the result of world.msk, or nil. */
  Tags tags(@Nullable Object value) {
    if (value instanceof String list) {
      chargeLookup(list);
      Tags tags = tagLists.get(list);
      if (tags == null) {
        tags = ParsedTexts.tags(parsing(list, 0));
        tagLists.put(list, tags);
      }
      return tags;
    }
    if (value instanceof TagMask mask) {
      return mask.tags();
    }
    return value == null ? Tags.NONE : tags(String.join(",", strings(value, "tags")));
  }

  /** Exactly one tag. */
  Tags tag(@Nullable Object[] arguments, int index) {
    Tags tags = tags(Args.string(arguments, index, context.values.lua));
    if (tags.size() != 1) {
      throw Args.bad(index, "one tag expected");
    }
    return tags;
  }

  /** The Lua strings in a string or an array of them. */
  List<String> strings(Object value, String role) {
    List<String> strings = new ArrayList<>();
    for (Object item : list(value, role)) {
      if (!(item instanceof String string)) {
        throw new LuaError("'" + role + "' must be a string or an array of strings");
      }
      context.values.lua.allocateString(string.length());
      strings.add(string);
    }
    return strings;
  }

  /** Group labels from one label or an array of them. */
  Groups groups(@Nullable Object value) {
    List<Object> labels = new ArrayList<>();
    for (Object item : value == null ? List.of() : list(value, "groups")) {
      context.values.lua.charge(WorldCosts.PER_GROUP_LABEL);
      labels.add(
          requireNonNull(
              context.values.toStored(item instanceof JsonNull ? false : item, "groups", 0)));
    }
    return labels.isEmpty() ? Groups.NONE : new Groups(labels);
  }

  private List<Object> list(Object value, String role) {
    if (!(value instanceof AnyTable table)) {
      return List.of(value);
    }
    if (table.length() == 0 && table.nextKey(null) != null) {
      throw new LuaError("'" + role + "' must be an array, not a table with named keys");
    }
    context.values.lua.allocateValues(table.length());
    List<Object> items = new ArrayList<>();
    for (int position = 1; position <= table.length(); position++) {
      items.add(Objects.requireNonNullElse(table.getAt(position), JsonNull.VALUE));
    }
    return items;
  }

  /** A query; nil is the empty one. Its selection is paid for up to now. */
  UsedQuery query(@Nullable Object[] arguments, int index) {
    return query(Args.string(arguments, index, "", context.values.lua), null);
  }

  /** The same for a Lua string, with what that gave earlier in this run if the caller knows it. */
  UsedQuery query(String text, @Nullable UsedQuery known) {
    LuaState lua = context.values.lua;
    chargeLookup(text);
    int entities = context.store.liveCount();
    UsedQuery used = known != null ? known : queries.get(text);
    if (used == null) {
      used = OutOfLine.get(() -> firstUse(text, entities));
    }
    lua.charge(
        Math.min(
            context.retags - used.seenRetags,
            (long) entities + WorldCosts.CATCH_UP_BEYOND_ENTITIES));
    used.seenRetags = context.retags;
    return used;
  }

  private UsedQuery firstUse(String text, int entities) {
    Query query =
        ParsedTexts.query(parsing(text, entities / WorldCosts.NEW_QUERY_ENTITIES_PER_BYTE));
    context.values.lua.charge((long) WorldCosts.NEW_QUERY_PER_ENTITY * entities);
    UsedQuery used = new UsedQuery(query, context.store.select(query.condition()), context.retags);
    queries.put(text, used);
    if (queries.size() <= MAX_QUERIES_CHECKED) {
      context.checkQuery(query);
    }
    return used;
  }

  /** A query that only a few entities will be tested against, so that it needs no selection. */
  Query condition(@Nullable Object[] arguments, int index) {
    if (Args.get(arguments, index) == null) {
      return Query.ALL;
    }
    String text = Args.string(arguments, index, context.values.lua);
    chargeLookup(text);
    Query query = conditions.get(text);
    if (query == null) {
      query = ParsedTexts.query(parsing(text, 0));
      conditions.put(text, query);
      if (conditions.size() <= MAX_QUERIES_CHECKED) {
        context.checkQuery(query);
      }
    }
    return query;
  }

  /**
   * The field of {@code world.find}. Its index is paid for by how many others this run has used.
   */
  String lookedUpField(@Nullable Object[] arguments, int index) {
    LuaState lua = context.values.lua;
    String field =
        context.values.toStoredText(Args.string(arguments, index, lua), "a field's name");
    ComponentDef component = context.component(field);
    if (Names.isId(field)) {
      throw Args.bad(index, "an id is no field; use world.get");
    } else if (component != null && component.type() == FieldType.TAG) {
      throw Args.bad(index, Wording.quote(field) + " is a tag; use world.select");
    }
    if (!lookedUp.isEmpty() && lookedUp.get(lookedUp.size() - 1).equals(field)) {
      return field;
    }
    if (!lookedUp.remove(field) && lookedUp.size() == ReferenceCosts.FREE_FIELDS) {
      lua.charge((long) ReferenceCosts.FURTHER_FIELD_PER_ENTITY * context.store.liveCount());
      lookedUp.remove(0);
    }
    lookedUp.add(field);
    return field;
  }

  private void chargeLookup(String text) {
    context.values.lua.charge(text.length() / WorldCosts.LOOKUP_CHARS_PER_STEP);
  }

  /** Charges for parsing a Lua string and keeping the result, and returns its text. */
  private String parsing(String bytes, long extraBytes) {
    context.values.lua.charge(WorldCosts.PARSE + (long) WorldCosts.PARSE_PER_CHAR * bytes.length());
    keptBytes +=
        WorldCosts.PARSED_BYTES
            + (long) WorldCosts.PARSED_BYTES_PER_CHAR * bytes.length()
            + extraBytes;
    long limit = context.limits().get(Limit.BYTES_PER_RUN);
    if (keptBytes > limit) {
      throw new BudgetExceeded(BudgetExceeded.Kind.KEPT_BYTES, limit);
    }
    return LuaStrings.toTextLossy(bytes);
  }

  /**
   * The options of a function that had none under rules 1, or null. It ignored further arguments
   * then, and still does but for a table, or what was clearly meant as an option.
   */
  @Nullable AnyTable options(
      @Nullable Object[] arguments, int index, List<String> known, String example) {
    Object given = Args.get(arguments, index);
    if (given == null || context.state.properties().rules() == RulesVersion.FIRST) {
      return null;
    }
    if (given instanceof AnyTable options) {
      checkOptions(options, known);
      return options;
    }
    if (given.equals(true) || given.equals("random") || known.contains(given)) {
      throw Args.bad(index, "options go in a table, as in " + example);
    }
    return null;
  }

  /** Refuses a table of options with a key that is not one of them. */
  static void checkOptions(AnyTable options, List<String> known) {
    for (Object key = options.nextKey(null); key != null; key = options.nextKey(key)) {
      if (!known.contains(key)) {
        String hint =
            key instanceof String name
                ? Wording.quote(LuaStrings.toTextLossy(name))
                    + " is not one of them"
                    + Wording.didYouMean(name, known)
                : "each needs its name";
        throw new LuaError("the options are " + String.join(", ", known) + ": " + hint);
      }
    }
  }
}
