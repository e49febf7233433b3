package dev.hatchery.engine.script.stored;

import dev.hatchery.engine.rules.WorldCosts;
import org.jspecify.annotations.Nullable;

/**
 * A stored array or object as a live Lua table. It follows its value: cut from its parent, it keeps
 * its contents and changes nothing that lasts. Its root stores its changes later.
 */
public class StoredView extends ViewEdits {
  private final int number;

  public StoredView(
      StoredValues values, String field, @Nullable ViewEntries parent, @Nullable Object contents) {
    super(values, field, parent, contents);
    number = values.nextViewNumber();
  }

  /** The view that a table is, or guards; otherwise null. */
  static @Nullable StoredView behind(@Nullable Object table) {
    return table instanceof ReadOnlyView guard
        ? guard.view
        : table instanceof StoredView view ? view : null;
  }

  /** The value that a member takes when a script assigns it. */
  protected @Nullable Object fit(String member, @Nullable Object stored) {
    return stored;
  }

  @Override
  public final int length() {
    return isArray() ? count() : 0;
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
    return values.toLuaString(key(next));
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

  @Override
  public final void setField(String name, @Nullable Object value) {
    if (isArray()) {
      set(name, value);
    } else {
      setMember(name, value);
    }
  }

  @Override
  public final void setAt(int position, @Nullable Object value) {
    if (position >= 1 && position <= length()) {
      setItem(position - 1, value);
    } else if (value != null && position == length() + 1) {
      insert(position, value);
    } else {
      set((double) position, value);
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
    if (value instanceof Double given && given != 0 && Double.isFinite(given)) {
      replace(index, value);
    } else if (value == null && index < count() - 1) {
      throw StoredValues.badKey(field, 0.0);
    } else if (value == null) {
      close(index);
    } else if (!holdsView(index, value)) {
      replace(index, values.toStored(value, field, depth));
    }
  }

  /** Assigning a view to where it already is must not cut it loose. */
  private boolean holdsView(int index, @Nullable Object value) {
    StoredView view = behind(value);
    return view != null && view.equals(viewAt(index));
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

  @Override
  public final boolean equals(@Nullable Object other) {
    return behind(other) == this;
  }

  @Override
  public final int hashCode() {
    return number;
  }
}
