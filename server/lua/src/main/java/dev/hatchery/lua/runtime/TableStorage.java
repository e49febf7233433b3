package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import org.jspecify.annotations.Nullable;

/**
 * The two parts of a {@link LuaTable}, and the keyed part's operations.
 *
 * <p>The <em>sequence</em> holds the keys 1 to {@code length}; its last element is never nil, and
 * the key {@code length + 1} is absent. All other keys are <em>entries</em>, in insertion order. A
 * removed entry keeps its key, so that a traversal can go on from it, until the entries are
 * compacted or the key is inserted again.
 *
 * <p>Every change starts with {@link #beforeChange}, and writes array slots through {@link #store}.
 * Arrays are replaced, never rearranged, when they grow or compact, which keeps undo simple.
 */
abstract class TableStorage extends AnyTable {

  final LuaState state;
  final long birth;

  @Nullable Object[] sequence = LuaFunction.NONE;
  int length;

  @Nullable Object[] keys = LuaFunction.NONE;
  @Nullable Object[] values = LuaFunction.NONE;
  int used;
  int @Nullable [] index;

  /** The {@link KeyIndex#filterBit} of each string key, which answers most misses at once. */
  long filter;

  /**
   * Whether {@code keys} and {@code index} belong to a {@link TableLayout}, and must not change.
   */
  boolean sharedKeys;

  boolean guarded;
  boolean numberKeys;

  /** A hint of where the next lookup will end, since a key is often read and then written. */
  private int lastFound;

  @Nullable LuaTable metatable;
  @Nullable TableUndo undo;

  TableStorage(LuaState state) {
    this.state = state;
    this.birth = state.undoLog.nextBirth();
  }

  /** The write barrier. Returns where old slots must be saved, if anywhere. */
  final @Nullable TableUndo beforeChange(@Nullable String field, @Nullable Object value) {
    UndoLog undoLog = state.undoLog;
    return birth > undoLog.callStart ? null : undoLog.beforeChange(this, field, value);
  }

  static void store(
      @Nullable TableUndo log, @Nullable Object[] array, int slot, @Nullable Object value) {
    if (log != null) {
      log.save(array, slot, array[slot]);
    }
    array[slot] = value;
  }

  /** Charges for more capacity, which outlives the call if the table does. */
  final void chargeGrowth(long bytes, long steps) {
    state.allocate(bytes);
    state.charge(steps);
    if (birth <= state.undoLog.callStart) {
      state.undoLog.escaped = true;
    }
  }

  /** The position of a key among the entries, removed or not, or -1. It charges nothing. */
  final int find(Object key) {
    if (key instanceof String string && (filter & KeyIndex.filterBit(string)) == 0) {
      return -1;
    }
    if (index != null) {
      return KeyIndex.find(index, keys, key, KeyIndex.hash(key, guarded));
    }
    for (int position = 0; position < used; position++) {
      if (KeyIndex.sameKey(key, keys[position])) {
        return position;
      }
    }
    return -1;
  }

  /** {@link #find} for a key that a script computed, at the cost of hashing it. */
  final int lookUp(Object key) {
    if (used > Costs.LARGE_TABLE_ENTRIES) {
      state.charge(Costs.LARGE_LOOKUP_STEPS);
    }
    if (key instanceof String string && string.length() > Costs.FREE_KEY_LENGTH) {
      state.charge(string.length() / Costs.HASHED_BYTES_PER_STEP);
    }
    int position = lastFound;
    return position < used && keys[position] == key ? position : search(key);
  }

  private int search(Object key) {
    int position =
        key instanceof String string && index != null && !guarded
            ? KeyIndex.findString(index, keys, string)
            : find(key);
    lastFound = Math.max(position, 0);
    return position;
  }

  /** {@link #lookUp} for a number. */
  final int lookUpNumber(double key) {
    if (used > Costs.LARGE_TABLE_ENTRIES) {
      state.charge(Costs.LARGE_LOOKUP_STEPS);
    }
    if (!numberKeys) {
      return -1;
    }
    if (index != null) {
      return KeyIndex.findNumber(index, keys, key + 0.0);
    }
    for (int position = 0; position < used; position++) {
      if (keys[position] instanceof Double number && number == key) {
        return position;
      }
    }
    return -1;
  }

  /** Sets an entry, given what {@link #find} says of its key. */
  final void setEntry(int position, Object key, @Nullable Object value, @Nullable String field) {
    if (position >= 0 && values[position] != null) {
      TableUndo log = beforeChange(field, value);
      store(log, values, position, value);
    } else if (value != null) {
      append(position, key, value, field);
    }
  }

  /** Forgets a key altogether, because it is inserted again or moves to the sequence. */
  final void forget(@Nullable TableUndo log, int position) {
    store(log, keys, position, null);
    store(log, values, position, null);
  }

  private void append(int removedAt, Object key, Object value, @Nullable String field) {
    state.charge(Costs.NEW_KEY_STEPS);
    TableUndo log = beforeChange(field, value);
    if (log != null) {
      state.undoLog.noteStored(key);
    }
    if (removedAt >= 0 && removedAt == used - 1) {
      store(log, values, removedAt, value);
      return;
    }
    if (used == keys.length) {
      compact();
    } else if (removedAt >= 0) {
      forget(log, removedAt);
    }
    store(log, keys, used, key);
    store(log, values, used, value);
    used++;
    if (key instanceof String string) {
      filter |= KeyIndex.filterBit(string);
    } else if (key instanceof Double) {
      numberKeys = true;
    }
    if (index != null) {
      indexLast(index, key, log);
    }
  }

  private void indexLast(int[] slots, Object key, @Nullable TableUndo log) {
    int hash = KeyIndex.hash(key, guarded);
    int slot = KeyIndex.slotFor(slots, keys, hash);
    if (log != null) {
      log.save(slots, slot, slots[slot]);
    }
    slots[slot] = KeyIndex.entry(slots, hash, used - 1);
    if (!guarded && KeyIndex.isCrowded(slots, hash, slot)) {
      guarded = true;
      index = KeyIndex.build(keys, used, true);
    }
  }

  /** Moves the live entries to new arrays of their own, at least a third empty. */
  private void compact() {
    int live = 0;
    for (int position = 0; position < used; position++) {
      live += values[position] == null ? 0 : 1;
    }
    int capacity = keys.length;
    if (live >= capacity * 2 / 3) {
      capacity = Math.max(4, Integer.highestOneBit(capacity + capacity / 2) * 2);
      chargeGrowth((long) (capacity - keys.length) * Costs.ENTRY_BYTES, 0);
    }
    state.charge(
        capacity
            + (long)
                    (used > Costs.LARGE_TABLE_ENTRIES
                        ? Costs.LARGE_REHASH_STEPS
                        : Costs.REHASH_STEPS)
                * live);
    @Nullable Object[] newKeys = new Object[capacity];
    @Nullable Object[] newValues = new Object[capacity];
    int next = 0;
    for (int position = 0; position < used; position++) {
      if (values[position] != null) {
        newKeys[next] = keys[position];
        newValues[next++] = values[position];
      }
    }
    keys = newKeys;
    values = newValues;
    used = live;
    sharedKeys = false;
    index = capacity > KeyIndex.SCAN_LIMIT ? KeyIndex.build(keys, used, guarded) : null;
  }
}
