package dev.hatchery.lua.runtime;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The hash index over a table's keys, by open addressing. A slot holds a key's position plus one in
 * the bits that select slots, and the rest of its hash in the others.
 *
 * <p>Hashes are seeded afresh in each process, so scripts cannot aim keys at a slot. They can still
 * choose strings with equal {@link String#hashCode}s; a table that meets those becomes
 * <em>guarded</em>, and hashes the bytes itself. None of this shows in order or in budgets.
 */
final class KeyIndex {
  /** Up to this many keys, a scan is faster than an index. */
  static final int SCAN_LIMIT = 8;

  private static final int COLLISION_LIMIT = 4;
  private static final long SEED = new SplittableRandom().nextLong();

  private KeyIndex() {}

  /** The bit that stands for a string in a table's filter of keys. */
  static long filterBit(String key) {
    return 1L << ((key.hashCode() * 0x9E3779B9) >>> 26);
  }

  static int hash(Object key, boolean guarded) {
    long bits;
    if (key instanceof String string) {
      bits = guarded ? hashBytes(string) : string.hashCode();
    } else if (key instanceof Double number) {
      bits = Double.doubleToRawLongBits(number);
    } else if (key instanceof LuaTable table) {
      bits = table.birth;
    } else if (key instanceof LuaClosure closure) {
      bits = closure.birth;
    } else {
      bits = key.hashCode();
    }
    return spread(bits);
  }

  /** Indexes the first {@code used} keys, leaving out the nulls of keys that have moved. */
  static int[] build(@Nullable Object[] keys, int used, boolean guarded) {
    int[] index = new int[Integer.highestOneBit(keys.length - 1) << 2];
    for (int position = 0; position < used; position++) {
      Object key = keys[position];
      if (key != null) {
        int hash = hash(key, guarded);
        index[freeSlot(index, hash)] = entry(index, hash, position);
      }
    }
    return index;
  }

  /** The key's position, or -1. */
  static int find(int[] index, @Nullable Object[] keys, Object key, int hash) {
    int mask = index.length - 1;
    for (int slot = hash & mask; index[slot] != 0; slot = (slot + 1) & mask) {
      int position = (index[slot] & mask) - 1;
      if (((index[slot] ^ hash) & ~mask) == 0 && sameKey(key, keys[position])) {
        return position;
      }
    }
    return -1;
  }

  /** {@link #find} in an index that is not guarded, kept apart so that the JIT can inline it. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  static int findString(int[] index, @Nullable Object[] keys, String key) {
    int hash = spread(key.hashCode());
    int mask = index.length - 1;
    for (int slot = hash & mask; index[slot] != 0; slot = (slot + 1) & mask) {
      if (((index[slot] ^ hash) & ~mask) == 0) {
        int position = (index[slot] & mask) - 1;
        return keys[position] == key ? position : find(index, keys, key, hash);
      }
    }
    return -1;
  }

  /** {@link #find} without boxing. */
  static int findNumber(int[] index, @Nullable Object[] keys, double key) {
    int hash = spread(Double.doubleToRawLongBits(key));
    int mask = index.length - 1;
    for (int slot = hash & mask; index[slot] != 0; slot = (slot + 1) & mask) {
      int position = (index[slot] & mask) - 1;
      if (((index[slot] ^ hash) & ~mask) == 0
          && keys[position] instanceof Double number
          && number == key) {
        return position;
      }
    }
    return -1;
  }

  /** The slot for a key that is not in the table: a free one, or one whose key has moved. */
  static int slotFor(int[] index, @Nullable Object[] keys, int hash) {
    int mask = index.length - 1;
    int slot = hash & mask;
    while (index[slot] != 0
        && (((index[slot] ^ hash) & ~mask) != 0 || keys[(index[slot] & mask) - 1] != null)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  /** Whether suspiciously many keys have this very hash, given the last slot that has it. */
  static boolean isCrowded(int[] index, int hash, int last) {
    int mask = index.length - 1;
    int collisions = 0;
    for (int slot = hash & mask; slot != last; slot = (slot + 1) & mask) {
      if (((index[slot] ^ hash) & ~mask) == 0) {
        collisions++;
      }
    }
    return collisions >= COLLISION_LIMIT;
  }

  static int entry(int[] index, int hash, int position) {
    return (hash & -index.length) | (position + 1);
  }

  /** Compares keys. Neither is NaN or a negative zero. */
  static boolean sameKey(Object key, @Nullable Object other) {
    if (key == other) {
      return true;
    }
    if (key instanceof String string) {
      return other instanceof String that
          && string.hashCode() == that.hashCode()
          && string.equals(that);
    }
    if (key instanceof Double number) {
      return number.equals(other);
    }
    return !(key instanceof LuaTable) && key.equals(other);
  }

  private static int freeSlot(int[] index, int hash) {
    int slot = hash & (index.length - 1);
    while (index[slot] != 0) {
      slot = (slot + 1) & (index.length - 1);
    }
    return slot;
  }

  private static long hashBytes(String string) {
    long hash = SEED + string.length();
    long word = 0;
    for (int i = 0; i < string.length(); i++) {
      word = word << 8 | string.charAt(i);
      if (i % 4 == 3) {
        hash = mix(hash ^ word);
      }
    }
    return hash ^ word;
  }

  private static int spread(long bits) {
    return (int) (mix(mix(bits ^ SEED)) >>> 32);
  }

  private static long mix(long bits) {
    return (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
  }
}
