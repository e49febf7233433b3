package dev.hatchery.engine.script.stored;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.value.JsonNull;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between Lua values and stored ones, and charges the running script for it. */
public final class StoredValues {
  private static final Double ZERO = 0.0;
  private static final int REMEMBERED_STRINGS = 64;
  private static final int FEW_MEMBERS = 64;

  public final WorldCosts costs;

  // What the costs say, for paths that are too short for a call.
  final boolean copiesWholeValues;
  public final boolean readsTwice;

  /** Some short strings that were lately found to be ASCII. */
  private final @Nullable String[] ascii = new String[REMEMBERED_STRINGS];

  private final Limits limits;
  private final int maxDepth;
  private final ObjectBuilder objects = new ObjectBuilder();

  /** The tables being converted, outermost first. */
  private final List<AnyTable> path = new ArrayList<>();

  /** The state that pays, which changes during {@code world.run}. */
  public LuaState lua;

  private int views;

  /**
   * What puts the views back as they were when the current call began; null unless it can be
   * undone.
   */
  private @Nullable List<Runnable> undoLog;

  private int calls;

  public StoredValues(LuaState lua, Limits limits, WorldCosts costs) {
    this.costs = costs;
    copiesWholeValues = costs.copiesWholeValues();
    readsTwice = costs.readsTwice();
    this.lua = lua;
    this.limits = limits;
    maxDepth = (int) limits.get(Limit.VALUE_DEPTH);
  }

  public static boolean isScalar(@Nullable Object value) {
    return value instanceof Double || value instanceof Boolean;
  }

  public static boolean isContainer(@Nullable Object stored) {
    return stored instanceof JsonObject || stored instanceof JsonArray;
  }

  /** Whether what {@code Rows.peek} gave is an array or an object, or the stand-in for one. */
  public static boolean peeksContainer(@Nullable Object peeked) {
    return peeked != null && !isScalar(peeked) && !(peeked instanceof String);
  }

  /** Begins a call that may be undone. */
  public void beginUndoable() {
    undoLog = new ArrayList<>();
    calls++;
  }

  public boolean undoable() {
    return undoLog != null;
  }

  /** Tells the current undoable call from the others; 0 if there is none. */
  int call() {
    return undoLog == null ? 0 : calls;
  }

  public void onUndo(Runnable action) {
    if (undoLog != null) {

      undoLog.add(action);
    }
  }

  /** Ends the current call, and if so asked puts the views back. */
  public void endUndoable(boolean undo) {
    List<Runnable> log = requireNonNull(undoLog);
    undoLog = null;
    for (int i = log.size() - 1; undo && i >= 0; i--) {
      log.get(i).run();
    }
  }

  /** A number for a new view to hash by, which is the same on every machine. */
  int nextViewNumber() {
    return ++views;
  }

  /** The text of a Lua string, or null if it is not UTF-8. */
  public @Nullable String toText(String bytes) {
    if (bytes.length() > WorldCosts.FREE_TEXT) {
      lua.charge(WorldCosts.text(bytes.length()));
    }
    return isShortAscii(bytes) ? bytes : LuaStrings.toText(bytes);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing characters is what it spares.
  private boolean isShortAscii(String string) {
    int length = string.length();
    if (length == 0 || length > WorldCosts.FREE_TEXT) {
      return false;
    }
    // A new string has no hash yet, and finding one would be a scan too.
    int slot =
        (length + 5 * string.charAt(0) + 11 * string.charAt(length - 1)) & (ascii.length - 1);
    if (ascii[slot] != string) {
      if (!LuaStrings.isAscii(string)) {
        return false;
      }
      ascii[slot] = string;
    }
    return true;
  }

  /** The text of a Lua string that is about to be stored in or under that field. */
  public String toStoredText(String bytes, String field) {
    String text = toText(bytes);
    if (text == null) {
      throw refusal(
          field,
          "a string that is not valid UTF-8; cut strings between characters, and store bytes as hex or as an array of numbers");
    }
    return text;
  }

  public String toLuaString(String text) {
    lua.charge(costs.readText(text.length()));
    String bytes = isShortAscii(text) ? text : LuaStrings.fromText(text);
    if (bytes.length() > text.length()) {
      lua.allocateString(bytes.length());
    }
    return bytes;
  }

  /**
   * A stored value as ordinary tables that belong to the script. A null in an array is json.null.
   */
  public @Nullable Object toPlainLua(@Nullable Object stored) {
    if (stored instanceof JsonArray array) {
      LuaTable table = LuaTable.newArray(lua);
      for (int i = 0; i < array.size(); i++) {
        Object item = toPlainLua(array.get(i));
        table.add(item == null ? JsonNull.VALUE : item);
      }
      return table;
    }
    if (stored instanceof JsonObject object) {
      LuaTable table = new LuaTable(lua);
      object.forEach((key, value) -> table.set(toLuaString(key), toPlainLua(value)));
      return table;
    }
    return stored instanceof String text ? toLuaString(text) : stored;
  }

  /**
   * A copy of a Lua value to store; null for nil and json.null.
   *
   * @param field names the place in errors
   * @param depth how many arrays and objects it will be inside
   */
  public @Nullable Object toStored(@Nullable Object value, String field, int depth) {
    if (value instanceof Double number) {
      // Only a zero can change, and any other number needs no new box.
      return toStoredNumber(number, field) == 0 ? ZERO : number;
    }
    if (value instanceof String bytes) {
      return toStoredText(bytes, field);
    }
    if (value instanceof StoredAsId entity) {
      return (double) entity.id();
    }
    if (value instanceof AnyTable table) {
      StoredView view = StoredView.behind(table);
      Object stored = view != null ? view.contents() : copy(table, field, depth);
      checkDepth(depth + Values.depth(stored), field);
      return stored;
    }
    if (value instanceof LuaFunction) {
      throw refusal(
          field,
          "a function; put it in a module, store its name as \"module.function\", and call it with world.invoke");
    }
    return value instanceof Boolean ? value : null;
  }

  static double toStoredNumber(double number, String field) {
    if (!Double.isFinite(number)) {
      throw refusal(
          field,
          (Double.isNaN(number) ? "NaN" : "an infinite number")
              + "; look for a division by zero, or clamp the value");
    }
    return number + 0.0;
  }

  /** An entity's data from a table: each member is a field of its own. */
  public JsonObject toData(AnyTable table) {
    return members(table, null, 0);
  }

  private Object copy(AnyTable table, String field, int depth) {
    if (path.contains(table)) {
      throw refusal(
          field, "a table that contains itself; store an id or a key in place of the loop");
    }
    checkDepth(depth + 1, field);
    lua.charge((long) WorldCosts.COPY_TABLE + depth);
    lua.allocate(WorldCosts.COPY_TABLE_BYTES);
    path.add(table);
    try {
      Object first = table.nextKey(null);
      return first instanceof Double || (first == null && table.isArray())
          ? items(table, field, depth + 1)
          : members(table, field, depth + 1);
    } finally {
      path.remove(path.size() - 1);
    }
  }

  private JsonArray items(AnyTable table, String field, int depth) {
    int length = table.length();
    lua.charge((long) WorldCosts.COPY_PER_ITEM * length);
    lua.allocate((long) WorldCosts.COPY_BYTES_PER_ENTRY * length);
    @Nullable Object[] items = new Object[length];
    if (table instanceof LuaTable plain && isPlainSequence(plain)) {
      for (int i = 0; i < length; i++) {
        items[i] = toStored(plain.getAt(i + 1), field, depth);
      }
      return JsonArray.wrap(items);
    }
    int count = 0;
    for (Object key = table.nextKey(null); key != null; key = table.nextKey(key), count++) {
      if (!(key instanceof Double index
          && index >= 1
          && index <= length
          && index == Math.rint(index))) {
        throw badKey(field, key);
      }
      items[index.intValue() - 1] = toStored(table.get(key), field, depth);
    }
    if (count < length) {
      throw badKey(field, 0.0);
    }
    return JsonArray.wrap(items);
  }

  /** With a null field, each member is named for itself, and json.null removes it as in a patch. */
  private JsonObject members(AnyTable table, @Nullable String field, int depth) {
    LuaTable record = table instanceof LuaTable plain && isPlainRecord(plain) ? plain : null;
    String[] keys = new String[record == null ? 4 : record.entryCount()];
    Object[] values = new Object[keys.length];
    int count = 0;
    Object key = null;
    for (int position = 0; ; position++) {
      key = record == null ? table.nextKey(key) : keyAt(record, position);
      if (key == null) {
        return objects.build(keys, values, count);
      }
      lua.charge(WorldCosts.copyMember(count));
      lua.allocate(WorldCosts.COPY_BYTES_PER_ENTRY);
      if (!(key instanceof String bytes)) {
        throw badKey(field == null ? "data" : field, key);
      }
      String name = toStoredText(bytes, field == null ? "data" : field);
      Object given = record == null ? table.get(key) : record.entryValue(position);
      Object value = toStored(given, field == null ? name : field, depth);
      if (value != null || field == null) {
        keys = count < keys.length ? keys : Arrays.copyOf(keys, 2 * count);
        values = count < values.length ? values : Arrays.copyOf(values, 2 * count);
        keys[count] = name;
        values[count++] = value == null ? JsonObject.NULL : value;
      }
    }
  }

  /** Whether it has only the keys 1 to n, so that a traversal would cost and refuse nothing. */
  private static boolean isPlainSequence(LuaTable table) {
    for (int position = table.length(); position > 0; position--) {
      if (table.getAt(position) == null) {
        return false;
      }
    }
    return table.entryCount() == 0;
  }

  /**
   * Whether it has only a few short names, none removed, so that a traversal would cost nothing.
   */
  private static boolean isPlainRecord(LuaTable table) {
    if (table.length() > 0 || table.entryCount() > FEW_MEMBERS) {
      return false;
    }
    for (int i = 0; i < table.entryCount(); i++) {
      if (!(table.entryKeys()[i] instanceof String name)
          || name.length() > Costs.FREE_KEY_LENGTH
          || table.entryValue(i) == null) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Object keyAt(LuaTable record, int position) {
    return position < record.entryCount() ? record.entryKeys()[position] : null;
  }

  private void checkDepth(int depth, String field) {
    if (depth > maxDepth) {
      throw new BudgetExceeded(
          BudgetExceeded.Kind.HOST,
          "the value for "
              + Wording.quote(field)
              + " is "
              + limits.exceeded(Limit.VALUE_DEPTH).getMessage());
    }
  }

  /** The error for a key that JSON has no place for. */
  static LuaError badKey(String field, Object key) {
    return refusal(
        field,
        key instanceof Double || key instanceof String
            ? "a sparse table, or one that mixes numbers and names as keys; use an array from 1 with no gaps (json.null fills one, table.remove closes one), or make every key a string with tostring"
            : "a table with keys that are neither strings nor 1, 2, 3...; for an entity use tostring(e.id)");
  }

  private static LuaError refusal(String field, String what) {
    return new LuaError(Wording.quote(field) + " cannot store " + what, field, null);
  }
}
