package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import org.jspecify.annotations.Nullable;

/**
 * One place in compiled code that reads or writes a constant name. It remembers where the name was
 * last found. That is only a hint, checked on each use, so states on any threads may share it.
 */
public final class FieldSite {
  private final String name;
  private final long filterBit;
  private final boolean plain;
  private int hint;

  /** Takes an interned name. */
  public FieldSite(String name) {
    this.name = name;
    this.filterBit = KeyIndex.filterBit(name);
    plain = HostTable.isPlainName(name);
  }

  public static @Nullable Object get(@Nullable Object target, FieldSite site, LuaState state) {
    if (target instanceof LuaTable table) {
      Object value = site.atHint(table);
      return value != null ? value : site.search(table, state);
    }
    if (target instanceof HostTable host) {
      return site.plain ? host.getField(site.name) : host.get(site.name);
    }
    return site.ofString(target, state);
  }

  /** {@link #get}, as an {@link Unboxed} value. */
  public static double getUnboxed(@Nullable Object target, FieldSite site, LuaState state) {
    if (target instanceof HostTable host && site.plain) {
      double number = host.getNumber(site.name);
      if (!Double.isNaN(number)) {
        return number;
      }
    }
    return Unboxed.of(get(target, site, state), state);
  }

  public static void set(
      @Nullable Object target, @Nullable Object value, FieldSite site, LuaState state) {
    if (target instanceof LuaTable table) {
      if (!site.tryReplace(table, value)) {
        site.store(table, value, state);
      }
    } else if (target instanceof HostTable host && site.plain) {
      host.setField(site.name, value);
    } else if (target instanceof HostTable host) {
      host.set(site.name, value);
    } else {
      Indexing.setThroughMetatable(target, site.name, value, state);
    }
  }

  /** {@link #set}, of an {@link Unboxed} value. */
  public static void setUnboxed(
      @Nullable Object target, double value, FieldSite site, LuaState state) {
    if (target instanceof HostTable host && site.plain && !Double.isNaN(value)) {
      host.setNumber(site.name, value);
    } else {
      set(target, Unboxed.box(value, state), site, state);
    }
  }

  /** An ordinary table's own value, if it is where the last one was; otherwise null. */
  public @Nullable Object peek(@Nullable Object target) {
    return target instanceof LuaTable table ? atHint(table) : null;
  }

  /** Replaces such a value if that needs no undo, and says whether it did. */
  public boolean tryReplace(@Nullable Object target, @Nullable Object value) {
    int position = hint;
    if (target instanceof LuaTable table
        && table.birth > table.state.undoLog.callStart
        && holds(table, position)) {
      table.values[position] = value;
      return true;
    }
    return false;
  }

  private @Nullable Object atHint(LuaTable table) {
    int position = hint;
    return isAt(table, position) ? table.values[position] : null;
  }

  private boolean holds(LuaTable table, int position) {
    return isAt(table, position) && table.values[position] != null;
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a search, which interns the key.
  private boolean isAt(LuaTable table, int position) {
    @Nullable Object[] keys = table.keys;
    return position < keys.length && keys[position] == name;
  }

  private int locate(LuaTable table) {
    if ((table.filter & filterBit) == 0) {
      return -1;
    }
    int position = hint;
    if (isAt(table, position)) {
      return position;
    }
    position = table.find(name);
    if (position >= 0) {
      hint = position;
      if (!isAt(table, position)) {
        table.keys[position] = name;
      }
    }
    return position;
  }

  /** Follows a chain of tables, as classes make, without leaving this site's hint. */
  private @Nullable Object search(LuaTable first, LuaState state) {
    LuaTable table = first;
    for (int hops = 0; ; hops++) {
      int position = locate(table);
      Object value = position < 0 ? null : table.values[position];
      if (value != null || table.metatable == null) {
        return value;
      }
      if (hops == Indexing.MAX_CHAIN
          || !(table.metatable.indexHandler() instanceof LuaTable parent)) {
        return Indexing.getThroughMetatable(table, name, state);
      }
      state.chargeLater(Costs.LOOKUP_STEPS);
      table = parent;
    }
  }

  private @Nullable Object ofString(@Nullable Object target, LuaState state) {
    return target instanceof String
            && state.stringMetatable().indexHandler() instanceof LuaTable library
        ? search(library, state)
        : Indexing.getThroughMetatable(target, name, state);
  }

  private void store(LuaTable table, @Nullable Object value, LuaState state) {
    int position = locate(table);
    boolean present = position >= 0 && table.values[position] != null;
    if (present || Metamethods.of(table, Metamethods.NEW_INDEX, state) == null) {
      table.setEntry(position, name, value, name);
    } else {
      Indexing.setThroughMetatable(table, name, value, state);
    }
  }
}
