package dev.hatchery.engine.site;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaTable;
import org.jspecify.annotations.Nullable;

/**
 * Looks computed keys up in a small table that has no metatable and does not change. It remembers
 * short strings by identity: a field's few distinct values are mostly the same objects.
 */
public final class ConstantTableSite {
  private static final int REMEMBERED = 32;

  private final LuaTable table;

  /** A key, and then its value, in turn. */
  private final @Nullable Object[] entries = new Object[2 * REMEMBERED];

  public ConstantTableSite(LuaTable table) {
    this.table = table;
  }

  public @Nullable Object get(@Nullable Object key) {
    if (!(key instanceof String name) || name.length() > Costs.FREE_KEY_LENGTH) {
      return key == null ? null : table.get(key);
    }
    int hash = name.hashCode();
    int place = 2 * ((hash ^ (hash >>> 5)) & (REMEMBERED - 1));
    return entries[place] == key ? entries[place + 1] : search(name, place);
  }

  private @Nullable Object search(String name, int place) {
    if (!name.equals(entries[place])) {
      entries[place] = name;
      entries[place + 1] = table.get(name);
    }
    return entries[place + 1];
  }
}
