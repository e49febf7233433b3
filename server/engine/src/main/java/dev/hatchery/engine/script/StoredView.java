package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.runtime.Costs;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.JsonNull;
import dev.hatchery.lua.runtime.LuaError;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stored array or object as a live Lua table. It reads the immutable value until a script writes
 * to it or reaches inside it, and then works on a copy, which its {@link RootView} stores later. It
 * follows its value: cut from its parent, it keeps its contents and changes nothing that lasts.
 */
class StoredView extends HostTable {
  /**
   * Containers up to this size are copied at no charge, as they may be spread over columns instead.
   */
  private static final int FREE_ENTRIES = 64;

  final StoredValues values;

  /** The field or resource that it is in, for errors. */
  final String field;

  private final int number;
  private final int depth;
  private @Nullable StoredView parent;

  /** The contents, or null if they changed since they were last put together. */
  private @Nullable Object contents;

  /** Stored values and views of them, once thawed. Keys are sorted, and null for an array. */
  private @Nullable Object @Nullable [] entries;

  private String @Nullable [] keys;
  private int size;

  /** The latest calls for which its size, and its entries, can be restored. */
  private int sizeSavedFor;

  private int entriesSavedFor;

  StoredView(
      StoredValues values, String field, @Nullable StoredView parent, @Nullable Object contents) {
    this.values = values;
    this.field = field;
    this.parent = parent;
    this.contents = contents;
    number = values.nextViewNumber();
    depth = parent == null ? 1 : parent.depth + 1;
  }

  /** The view that a table is, or guards; otherwise null. */
  static @Nullable StoredView behind(@Nullable Object table) {
    return table instanceof ReadOnlyView guard
        ? guard.view
        : table instanceof StoredView view ? view : null;
  }

  /** Supplies the contents of a view that was made without them. */
  Object load() {
    throw new IllegalStateException("only a root is loaded late");
  }

  /** The value that a member takes when a script assigns it. */
  @Nullable Object fit(String member, @Nullable Object stored) {
    return stored;
  }

  /** Called after each change here or further in, with the bytes that it added. */
  void changed(long addedBytes) {
    contents = null;
    if (parent != null) {
      parent.changed(addedBytes);
    }
  }

  final boolean isLoaded() {
    return contents != null || entries != null;
  }

  final void ensureLoaded() {
    if (!isLoaded()) {
      contents = load();
    }
  }

  /** Forgets its contents, to {@link #load} them again. */
  final void unload() {
    for (int i = 0; entries != null && i < size; i++) {
      cut(entries[i]);
    }
    contents = null;
    entries = null;
  }

  /** The contents as a stored value. */
  final Object contents() {
    if (contents == null) {
      contents = entries == null ? load() : assemble(entries);
    }
    return contents;
  }

  private Object assemble(@Nullable Object[] thawed) {
    chargeCopy(size);
    @Nullable Object[] stored = new Object[size];
    for (int i = 0; i < size; i++) {
      stored[i] = thawed[i] instanceof StoredView child ? child.contents() : thawed[i];
    }
    return keys == null
        ? JsonArray.wrap(stored)
        : JsonObject.wrap(Arrays.copyOf(keys, size), stored);
  }

  private @Nullable Object[] thaw() {
    if (entries == null) {
      size = count();
      chargeCopy(size);
      values.lua.allocate(size > FREE_ENTRIES ? 8L * size : 0);
      @Nullable Object[] thawed = new Object[size + 1];
      for (int i = 0; i < size; i++) {
        thawed[i] = entry(i);
      }
      keys =
          contents() instanceof JsonObject object
              ? object.keys().toArray(new String[size + 1])
              : null;
      entries = thawed;
    }
    return entries;
  }

  /**
   * Thaws it for a change, and notes how to undo that, at most twice a call. Appending needs no
   * copy.
   */
  private @Nullable Object[] edit(boolean appends) {
    @Nullable Object[] thawed = thaw();
    int call = values.call();
    if (call != 0 && entriesSavedFor != call && (!appends || sizeSavedFor != call)) {
      values.lua.charge(appends || size <= FREE_ENTRIES ? 0 : size / 8);
      int oldSize = size;
      String[] oldKeys = keys == null ? null : keys.clone();
      @Nullable Object[] oldEntries = appends ? thawed : thawed.clone();
      values.onUndo(() -> restore(oldEntries, oldKeys, oldSize, appends));
      sizeSavedFor = call;
      entriesSavedFor = appends ? 0 : call;
    }
    return thawed;
  }

  private void restore(
      @Nullable Object[] oldEntries, String @Nullable [] oldKeys, int oldSize, boolean appended) {
    // After appends alone, the first entries are as they were, but for the views that were made of
    // them.
    entries = appended && entries != null ? entries : oldEntries;
    keys = oldKeys;
    size = oldSize;
    for (int i = 0; !appended && i < size; i++) {
      if (oldEntries[i] instanceof StoredView child) {
        child.parent = this;
      }
    }
    changed(0);
  }

  private void chargeCopy(int count) {
    values.lua.charge(count > FREE_ENTRIES ? count : 0);
  }

  @Override
  public final boolean isArray() {
    return entries != null ? keys == null : contents() instanceof JsonArray;
  }

  private int count() {
    if (entries != null) {
      return size;
    }
    return contents() instanceof JsonArray array ? array.size() : ((JsonObject) contents()).size();
  }

  private @Nullable Object entry(int index) {
    if (entries != null) {
      return entries[index];
    }
    return contents() instanceof JsonArray array
        ? array.get(index)
        : ((JsonObject) contents()).value(index);
  }

  /** In an object: the member's index, or as {@link Arrays#binarySearch} says where it would go. */
  private int indexOf(String member) {
    return entries != null
        ? Arrays.binarySearch(requireNonNull(keys), 0, size, member)
        : ((JsonObject) contents()).indexOf(member);
  }

  private Object read(int index) {
    Object entry = entry(index);
    if (StoredValues.isContainer(entry)) {
      values.lua.charge(8);
      values.lua.allocate(Costs.TABLE_BYTES);
      entry = new StoredView(values, field, this, entry);
      thaw()[index] = entry;
    }
    return entry == null
        ? JsonNull.VALUE
        : entry instanceof String text ? values.toLuaString(text) : entry;
  }

  @Override
  public final int length() {
    return isArray() ? count() : 0;
  }

  @Override
  public final @Nullable Object getAt(int position) {
    return position >= 1 && position <= length() ? read(position - 1) : null;
  }

  @Override
  public final @Nullable Object get(Object key) {
    if (key instanceof Double position) {
      return position == position.intValue() ? getAt(position.intValue()) : null;
    }
    String member = key instanceof String bytes && !isArray() ? values.toText(bytes) : null;
    int index = member == null ? -1 : indexOf(member);
    return index < 0 ? null : read(index);
  }

  @Override
  public final @Nullable Object getField(String name) {
    int index = isArray() ? -1 : indexOf(name);
    return index < 0 ? null : read(index);
  }

  @Override
  public final @Nullable Object nextKey(@Nullable Object key) {
    if (isArray()) {
      double next = key instanceof Double position ? position + 1 : 1;
      return next <= count() ? next : null;
    }
    int index = key instanceof String bytes ? indexOf(values.toStoredText(bytes, field)) : -1;
    int next = index < 0 ? ~index : index + 1;
    values.lua.charge(4);
    if (next >= count()) {
      return null;
    }
    return values.toLuaString(
        entries != null ? requireNonNull(keys)[next] : ((JsonObject) contents()).key(next));
  }

  @Override
  public final void set(Object key, @Nullable Object value) {
    if (key instanceof String bytes && !isArray()) {
      setMember(values.toStoredText(bytes, field), value);
    } else if (key instanceof Double position
        && position == position.intValue()
        && position >= 1
        && position <= length()) {
      setItem(position.intValue() - 1, value);
    } else if (value != null) {
      if (!key.equals(length() + 1.0)) {
        throw StoredValues.badKey(field, key);
      }
      insert(length() + 1, value);
    }
  }

  private void setMember(String member, @Nullable Object value) {
    int index = indexOf(member);
    if (index >= 0 && holdsView(index, value)) {
      return;
    }
    Object stored = fit(member, values.toStored(value, field, depth));
    if (index < 0 && stored != null) {
      open(~index, member, stored);
    } else if (index >= 0 && stored == null) {
      close(index);
    } else if (index >= 0) {
      replace(index, stored);
    }
  }

  private void setItem(int index, @Nullable Object value) {
    if (value == null && index < count() - 1) {
      throw StoredValues.badKey(field, 0.0);
    } else if (value == null) {
      close(index);
    } else if (!holdsView(index, value)) {
      replace(index, values.toStored(value, field, depth));
    }
  }

  /** Assigning a view to where it already is must not cut it loose. */
  private boolean holdsView(int index, @Nullable Object value) {
    return entry(index) instanceof StoredView child && child.equals(value);
  }

  @Override
  public final void insert(int position, @Nullable Object value) {
    if ((!isArray() && count() > 0) || (value == null && position <= count())) {
      throw StoredValues.badKey(field, 0.0);
    }
    if (value != null) {
      open(position - 1, null, values.toStored(value, field, depth));
    }
  }

  @Override
  public final Object remove(int position) {
    Object removed = read(position - 1);
    close(position - 1);
    return removed;
  }

  /** Moves the items themselves, so that views of them stay live. */
  @Override
  public final void reorder(@Nullable Object[] elements) {
    if (elements.length != length()) {
      throw new LuaError("the array changed while it was being sorted");
    }
    @Nullable Object[] sorted = new Object[elements.length];
    for (int i = 0; i < elements.length; i++) {
      sorted[i] =
          elements[i] instanceof StoredView child && this.equals(child.parent)
              ? child
              : values.toStored(elements[i], field, depth);
    }
    System.arraycopy(sorted, 0, edit(false), 0, sorted.length);
    changed(0);
  }

  private void replace(int index, @Nullable Object stored) {
    @Nullable Object[] thawed = edit(false);
    values.lua.charge(
        StoredValues.isScalar(stored) && StoredValues.isScalar(thawed[index])
            ? depth - 1
            : 8 + depth);
    cut(thawed[index]);
    thawed[index] = stored;
    changed(Values.bytes(stored));
  }

  /** Makes room for an entry. A null member makes it an array, which an empty object can become. */
  private void open(int index, @Nullable String member, @Nullable Object stored) {
    @Nullable Object[] thawed = edit(member == null && index == count());
    chargeShift(index);
    values.lua.allocate(Costs.SLOT_BYTES);
    if (size == thawed.length) {
      thawed = Arrays.copyOf(thawed, 2 * size);
      entries = thawed;
    }
    System.arraycopy(thawed, index, thawed, index + 1, size - index);
    thawed[index] = stored;
    if (member == null) {
      keys = null;
    } else {
      keys =
          requireNonNull(keys).length < thawed.length ? Arrays.copyOf(keys, thawed.length) : keys;
      System.arraycopy(keys, index, keys, index + 1, size - index);
      keys[index] = member;
    }
    size++;
    changed(20 + Values.bytes(member) + Values.bytes(stored));
  }

  private void close(int index) {
    @Nullable Object[] thawed = edit(false);
    chargeShift(index);
    cut(thawed[index]);
    size--;
    System.arraycopy(thawed, index + 1, thawed, index, size - index);
    thawed[size] = null;
    if (keys != null) {
      System.arraycopy(keys, index + 1, keys, index, size - index);
    }
    changed(0);
  }

  private void chargeShift(int index) {
    values.lua.charge(8L + depth + (size - index) / 16);
  }

  private static void cut(@Nullable Object entry) {
    if (entry instanceof StoredView child) {
      child.parent = null;
    }
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return behind(other) == this;
  }

  @Override
  public final int hashCode() {
    return number;
  }
}
