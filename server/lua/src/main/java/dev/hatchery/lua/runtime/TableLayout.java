package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The string keys of a table constructor, shared by the tables that it makes until one of them
 * gains a key. It is immutable.
 */
public final class TableLayout {
  private final @Nullable Object[] keys;
  private final int @Nullable [] index;
  private final long filter;
  private final boolean guarded;

  /** Takes distinct, interned names. */
  public TableLayout(List<String> names) {
    keys = names.toArray(new Object[0]);
    filter = names.stream().mapToLong(KeyIndex::filterBit).reduce(0, (a, b) -> a | b);
    guarded = names.stream().mapToInt(String::hashCode).distinct().count() < names.size();
    index = keys.length > KeyIndex.SCAN_LIMIT ? KeyIndex.build(keys, keys.length, guarded) : null;
  }

  /** Makes a table that takes over the array, which has a value or null for each name. */
  public LuaTable newTable(@Nullable Object[] values, LuaState state) {
    state.allocate((long) values.length * Costs.SLOT_BYTES);
    LuaTable table = new LuaTable(state);
    table.keys = keys;
    table.values = values;
    table.used = values.length;
    table.index = index;
    table.filter = filter;
    table.guarded = guarded;
    table.sharedKeys = true;
    return table;
  }
}
