package dev.hatchery.engine.site;

import dev.hatchery.lua.runtime.LuaTable;
import org.jspecify.annotations.Nullable;

/** {@code table.name}, in tables that have no metatable. It remembers where the name last was. */
public final class PlainKeySite {
  private static final int MAX_SCANNED = 16;

  private final String name;
  private int hint;

  /** Takes an interned name. */
  public PlainKeySite(String name) {
    this.name = name;
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a search.
  public @Nullable Object get(LuaTable table) {
    @Nullable Object[] keys = table.entryKeys();
    return hint < keys.length && keys[hint] == name ? table.entryValue(hint) : search(table);
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable Object search(LuaTable table) {
    @Nullable Object[] keys = table.entryKeys();
    for (int i = 0; i < Math.min(keys.length, MAX_SCANNED); i++) {
      hint = keys[i] == name ? i : hint;
    }
    return table.getField(name);
  }
}
