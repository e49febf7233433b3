package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a stored array or object while a script works on them: stored values, and views of
 * them. It charges the script for what it copies.
 */
final class Draft {
  private @Nullable Object[] entries;

  /** Sorted; null for an array. */
  private String @Nullable [] keys;

  private int size;

  /** The latest calls for which its size, and its entries, can be restored. */
  private int sizeSavedFor;

  private int entriesSavedFor;

  Draft(Object contents, StoredValues values) {
    size = sizeOf(contents);
    values.lua.charge(values.costs.copyDraft(size));
    values.lua.allocate(values.costs.copiesWholeValues() ? WorldCosts.draftBytes(size) : 0);
    entries = new Object[size + 1];
    for (int i = 0; i < size; i++) {
      entries[i] = entryOf(contents, i);
    }
    keys =
        contents instanceof JsonObject object ? object.keys().toArray(new String[size + 1]) : null;
  }

  static int sizeOf(Object contents) {
    return contents instanceof JsonArray array ? array.size() : ((JsonObject) contents).size();
  }

  static @Nullable Object entryOf(Object contents, int index) {
    return contents instanceof JsonArray array
        ? array.get(index)
        : ((JsonObject) contents).value(index);
  }

  boolean isArray() {
    return keys == null;
  }

  int size() {
    return size;
  }

  @Nullable Object get(int index) {
    return entries[index];
  }

  void set(int index, @Nullable Object entry) {
    entries[index] = entry;
  }

  String key(int index) {
    return requireNonNull(keys)[index];
  }

  int indexOf(String member) {
    return Arrays.binarySearch(requireNonNull(keys), 0, size, member);
  }

  /** Makes room for an entry. A null member makes it an array, which an empty object can become. */
  void insert(int index, @Nullable String member, @Nullable Object stored) {
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * size);
    }
    System.arraycopy(entries, index, entries, index + 1, size - index);
    entries[index] = stored;
    if (member == null) {
      keys = null;
    } else {
      keys =
          requireNonNull(keys).length < entries.length ? Arrays.copyOf(keys, entries.length) : keys;
      System.arraycopy(keys, index, keys, index + 1, size - index);
      keys[index] = member;
    }
    size++;
  }

  void remove(int index) {
    size--;
    System.arraycopy(entries, index + 1, entries, index, size - index);
    entries[size] = null;
    if (keys != null) {
      System.arraycopy(keys, index + 1, keys, index, size - index);
    }
  }

  /** The entries as a stored value. */
  Object assemble(StoredValues values) {
    values.lua.charge(values.costs.copyDraft(size));
    @Nullable Object[] stored = new Object[size];
    for (int i = 0; i < size; i++) {
      stored[i] = entries[i] instanceof StoredView child ? child.contents() : entries[i];
    }
    return keys == null
        ? JsonArray.wrap(stored)
        : JsonObject.wrap(Arrays.copyOf(keys, size), stored);
  }

  /**
   * What undoes the changes that a call is about to make; null if earlier answers cover them.
   * Appending needs no copy.
   */
  @Nullable Runnable save(int call, boolean appends, StoredValues values) {
    if (entriesSavedFor == call || (appends && sizeSavedFor == call)) {
      return null;
    }
    values.lua.charge(appends ? 0 : values.costs.saveDraft(size));
    sizeSavedFor = call;
    entriesSavedFor = appends ? 0 : call;
    int oldSize = size;
    String[] oldKeys = keys == null ? null : keys.clone();
    @Nullable Object[] oldEntries = appends ? entries : entries.clone();
    return () -> {
      // Appends leave the first entries as they were, but for the views made of them.
      entries = appends ? entries : oldEntries;
      keys = oldKeys;
      size = oldSize;
    };
  }
}
