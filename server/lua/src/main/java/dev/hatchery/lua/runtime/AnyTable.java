package dev.hatchery.lua.runtime;

import org.jspecify.annotations.Nullable;

/** Anything of the type "table", seen without its metatable. */
public abstract class AnyTable {
  AnyTable() {}

  /** The value under a key. */
  public abstract @Nullable Object get(Object key);

  /** Sets the value under a key, which is not NaN; a null value removes it. */
  public abstract void set(Object key, @Nullable Object value);

  /** The result of {@code rawlen}. */
  public abstract int length();

  /**
   * The key that follows the given one, the first key for null, or null at the end. The given key
   * may have been removed since it was returned.
   */
  public abstract @Nullable Object nextKey(@Nullable Object key);

  /** Whether it is marked as a JSON array, which decides how it is written when it is empty. */
  public abstract boolean isArray();

  /** {@code table.insert}, at a position from 1 to {@code length() + 1}. */
  public abstract void insert(int position, @Nullable Object value);

  /** {@code table.remove}, at a position from 1 to {@code length()}; returns what was there. */
  public abstract @Nullable Object remove(int position);

  /** The value under a whole number. */
  public @Nullable Object getAt(int position) {
    return get((double) position);
  }

  /** Sets the value under a whole number. */
  public void setAt(int position, @Nullable Object value) {
    set((double) position, value);
  }

  /** The last act of {@code table.sort}: stores the elements that it read, in their new order. */
  public void reorder(@Nullable Object[] elements) {
    for (int i = 0; i < elements.length; i++) {
      setAt(i + 1, elements[i]);
    }
  }
}
