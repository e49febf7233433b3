package dev.hatchery.engine.script;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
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

  final StoredValues values;

  /** The field or resource that it is in, for errors. */
  final String field;

  private final int number;
  private final int depth;
  private @Nullable StoredView parent;

  /** The contents, or null if they changed since they were last put together. */
  private @Nullable Object contents;

  private @Nullable Draft draft;

  /** Whether it has counted the bytes of a copy to write to. */
  private boolean written;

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

  /** Called when an array or an object here or further in comes, goes or changes its index. */
  void moved() {
    if (parent != null) {
      parent.moved();
    }
  }

  final boolean isLoaded() {
    return contents != null || draft != null;
  }

  final void ensureLoaded() {
    if (!isLoaded()) {
      contents = load();
    }
  }

  /** Forgets its contents, to {@link #load} them again. */
  final void unload() {
    for (int i = 0; draft != null && i < draft.size(); i++) {
      cut(draft.get(i));
    }
    contents = null;
    draft = null;
    written = false;
  }

  /** The contents as a stored value. */
  final Object contents() {
    if (contents == null) {
      contents = draft == null ? load() : draft.assemble(values);
    }
    return contents;
  }

  private Draft thaw() {
    if (draft == null) {
      draft = new Draft(contents(), values);
    }
    return draft;
  }

  /** Thaws it for a change, and notes how to undo that. */
  private Draft edit(boolean appends) {
    if (!written && !values.costs.copiesWholeValues()) {
      values.lua.allocate(WorldCosts.draftBytes(count()));
      written = true;
    }
    Draft edited = thaw();
    Runnable undo = values.undoable() ? edited.save(values.call(), appends, values) : null;
    if (undo != null) {
      values.onUndo(() -> restore(edited, undo, appends));
    }
    return edited;
  }

  private void restore(Draft edited, Runnable undo, boolean appended) {
    undo.run();
    draft = edited;
    for (int i = 0; !appended && i < edited.size(); i++) {
      if (edited.get(i) instanceof StoredView child) {
        child.parent = this;
      }
    }
    changed(0);
  }

  @Override
  public final boolean isArray() {
    return draft != null ? draft.isArray() : contents() instanceof JsonArray;
  }

  private int count() {
    return draft != null ? draft.size() : Draft.sizeOf(contents());
  }

  private @Nullable Object entry(int index) {
    return draft != null ? draft.get(index) : Draft.entryOf(contents(), index);
  }

  /** In an object: the member's index, or as {@link Arrays#binarySearch} says where it would go. */
  private int indexOf(String member) {
    return draft != null ? draft.indexOf(member) : ((JsonObject) contents()).indexOf(member);
  }

  private Object read(int index) {
    Object entry = entry(index);
    if (StoredValues.isContainer(entry)) {
      values.lua.charge(values.costs.makeView());
      values.lua.allocate(WorldCosts.CHILD_VIEW_BYTES);
      entry = new StoredView(values, field, this, entry);
      thaw().set(index, entry);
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
    values.lua.charge(WorldCosts.NEXT_MEMBER);
    if (next >= count()) {
      return null;
    }
    return values.toLuaString(
        draft != null ? draft.key(next) : ((JsonObject) contents()).key(next));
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
    Draft edited = edit(false);
    for (int i = 0; i < sorted.length; i++) {
      if (sorted[i] != edited.get(i) && (isTable(sorted[i]) || isTable(edited.get(i)))) {
        moved();
      }
      edited.set(i, sorted[i]);
    }
    changed(0);
  }

  private void replace(int index, @Nullable Object stored) {
    Draft edited = edit(false);
    Object old = edited.get(index);
    values.lua.charge(
        StoredValues.isScalar(stored) && StoredValues.isScalar(old)
            ? WorldCosts.replaceScalar(depth)
            : WorldCosts.replaceEntry(depth));
    if (isTable(old) || isTable(stored)) {
      moved();
    }
    cut(old);
    edited.set(index, stored);
    changed(Values.bytes(stored));
  }

  private void open(int index, @Nullable String member, @Nullable Object stored) {
    Draft edited = edit(member == null && index == count());
    chargeShift(index);
    values.lua.allocate(WorldCosts.NEW_ENTRY_BYTES);
    if (isTable(stored) || shiftsTable(index)) {
      moved();
    }
    edited.insert(index, member, stored);
    changed(20 + Values.bytes(member) + Values.bytes(stored));
  }

  private void close(int index) {
    Draft edited = edit(false);
    chargeShift(index);
    if (isTable(edited.get(index)) || shiftsTable(index)) {
      moved();
    }
    cut(edited.get(index));
    edited.remove(index);
    changed(0);
  }

  private boolean shiftsTable(int from) {
    for (int i = from; i < length(); i++) {
      if (isTable(entry(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isTable(@Nullable Object entry) {
    return entry instanceof StoredView || StoredValues.isContainer(entry);
  }

  private void chargeShift(int index) {
    values.lua.charge(WorldCosts.shiftEntries(depth, count() - index));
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
