package dev.hatchery.lua.runtime;

import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/**
 * A table whose contents the host keeps. Scripts see the type "table", without a metatable. {@code
 * ==} and table keys honour {@link #equals} and {@link #hashCode}, which must not change.
 *
 * <p>Any method may throw {@link LuaError}. Work beyond a few steps is the host's to charge to the
 * state. The state's undo does not cover what a host table holds.
 */
public abstract class HostTable extends AnyTable {
  /** A plain name is a constant of the script: interned, ASCII, and no longer than this. */
  public static final int MAX_PLAIN_NAME = 64;

  /** Whether a string would be a plain name, as a constant of the script. */
  public static boolean isPlainName(String name) {
    return name.length() <= MAX_PLAIN_NAME && LuaStrings.isAscii(name);
  }

  @Override
  public boolean isArray() {
    return false;
  }

  /** {@link #get} for a plain name. */
  public @Nullable Object getField(String name) {
    return get(name);
  }

  /** {@link #set} for a plain name. */
  public void setField(String name, @Nullable Object value) {
    set(name, value);
  }

  /** {@link #getField} without boxing. NaN makes the caller ask {@link #getField} instead. */
  public double getNumber(String name) {
    return getField(name) instanceof Double number ? number : Double.NaN;
  }

  /** {@link #getAt} without boxing, and at no charge. NaN makes the caller ask that instead. */
  public double getNumberAt(int position) {
    return Double.NaN;
  }

  /** {@link #setField} without boxing. NaN always goes to {@link #setField} instead. */
  public void setNumber(String name, double value) {
    setField(name, value);
  }

  @Override
  public void insert(int position, @Nullable Object value) {
    for (int i = length(); i >= position; i--) {
      set(i + 1.0, get((double) i));
    }
    set((double) position, value);
  }

  @Override
  public @Nullable Object remove(int position) {
    int length = length();
    Object removed = get((double) position);
    for (int i = position; i < length; i++) {
      set((double) i, get(i + 1.0));
    }
    set((double) length, null);
    return removed;
  }

  /** What {@code json.encode} writes for a value that it read from this table. */
  public @Nullable Object toJson(@Nullable Object entry) {
    return entry;
  }

  /** The result of {@code tostring}, as a Lua string. It must be the same on every machine. */
  public String describe() {
    return "table";
  }
}
