package dev.hatchery.engine.lookup;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;

/**
 * Rows by key, as doubly linked chains in arrays: an entry is added or removed in constant time,
 * and takes no object. Owned by its {@link ValueIndex}.
 */
final class RowChains {
  static final int NONE = -1;

  private static final int MIN_WASTE = 1024;

  private final Long2IntOpenHashMap firstByKey = new Long2IntOpenHashMap();

  // By entry. Those that are free are chained through next.
  private long[] keys = {};
  private int[] rows = {};
  private int[] next = {};
  private int[] previous = {};

  private int firstFree = NONE;
  private int made;
  private int size;

  RowChains() {
    firstByKey.defaultReturnValue(NONE);
  }

  /** Returns the new entry. */
  int add(long key, int row) {
    int entry = firstFree != NONE ? firstFree : make();
    firstFree = next[entry];
    keys[entry] = key;
    rows[entry] = row;
    previous[entry] = NONE;
    next[entry] = firstByKey.put(key, entry);
    if (next[entry] != NONE) {
      previous[next[entry]] = entry;
    }
    size++;
    return entry;
  }

  private int make() {
    if (made == keys.length) {
      int room = made + made / 2 + 8;
      keys = Arrays.copyOf(keys, room);
      rows = Arrays.copyOf(rows, room);
      next = Arrays.copyOf(next, room);
      previous = Arrays.copyOf(previous, room);
    }
    next[made] = NONE;
    return made++;
  }

  void remove(int entry) {
    if (previous[entry] != NONE) {
      next[previous[entry]] = next[entry];
    } else if (next[entry] != NONE) {
      firstByKey.put(keys[entry], next[entry]);
    } else {
      firstByKey.remove(keys[entry]);
    }
    if (next[entry] != NONE) {
      previous[next[entry]] = previous[entry];
    }
    next[entry] = firstFree;
    firstFree = entry;
    size--;
  }

  long key(int entry) {
    return keys[entry];
  }

  /** The key's rows, in no useful order. */
  int[] rowsWith(long key) {
    int first = firstByKey.get(key);
    int count = 0;
    for (int entry = first; entry != NONE; entry = next[entry]) {
      count++;
    }
    int[] found = new int[count];
    for (int i = 0, entry = first; i < count; i++, entry = next[entry]) {
      found[i] = rows[entry];
    }
    return found;
  }

  /** How many entries it has room for, used or free. */
  int made() {
    return made;
  }

  boolean isWasteful() {
    return made > 2L * size + MIN_WASTE;
  }
}
