package dev.hatchery.engine.script.stored;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueEditor;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.value.JsonNull;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a {@link StoredView}, by index: what they are now, and the views of its children.
 *
 * <p>Most views are read a little and written once or twice. So it begins on the immutable value,
 * with its children in a short list. Many children or {@link ViewEdits changes} move it to a {@link
 * Draft}. A script cannot tell the two apart, not even by what they cost.
 */
public abstract class ViewEntries extends HostTable {
  private static final int MAX_LISTED_CHILDREN = 8;

  final StoredValues values;

  /** The field or resource that it is in, for errors. */
  public final String field;

  final int depth;
  private @Nullable ViewEntries parent;

  /** With a draft, null if that has changed since it was last put together. */
  @Nullable Object contents;

  @Nullable Draft draft;

  /**
   * Without a draft: its children, and whether one has changed since {@link #contents} was made.
   */
  private @Nullable ViewEntries firstChild;

  private boolean stale;
  private byte listedChildren;

  /** Whether it has counted the bytes of a copy to write to. */
  boolean written;

  /** Where it lies in a parent without a draft. */
  private int indexInParent;

  private @Nullable ViewEntries nextChild;

  /** Where it lies in its parent's draft. */
  private ValueEditor.@Nullable Place place;

  ViewEntries(
      StoredValues values, String field, @Nullable ViewEntries parent, @Nullable Object contents) {
    this.values = values;
    this.field = field;
    this.parent = parent;
    this.contents = contents;
    depth = parent == null ? 1 : parent.depth + 1;
  }

  /** Supplies the contents of a view that was made without them. */
  protected Object load() {
    throw new IllegalStateException("only a root is loaded late");
  }

  /** Called after each change here or further in, with the bytes that it added. */
  protected void changed(long addedBytes) {
    if (draft != null || values.copiesWholeValues) {
      contents = null;
    } else {
      stale = true;
    }
    if (parent != null) {
      if (place != null) {
        place.changed();
      }
      parent.changed(addedBytes);
    }
  }

  final boolean isChildOf(ViewEntries other) {
    return other.equals(parent);
  }

  final void placeIn(ViewEntries newParent, ValueEditor.Place newPlace) {
    parent = newParent;
    place = newPlace;
  }

  /** Called when an array or an object in a view of that depth comes, goes or changes its index. */
  protected void moved(int level) {
    if (parent != null) {
      parent.moved(level);
    }
  }

  public final boolean isLoaded() {
    return contents != null || draft != null;
  }

  public final void ensureLoaded() {
    if (!isLoaded()) {
      contents = load();
    }
  }

  /** Gives other contents to a view that stands for no field, and was never edited. */
  public final void replaceContents(Object now) {
    Object old = contents;
    contents = now;
    values.onUndo(() -> contents = old);
  }

  /** Forgets its contents, to {@link #load} them again. */
  public final void unload() {
    forEachChild(ViewEntries::cut);
    contents = null;
    draft = null;
    firstChild = null;
    listedChildren = 0;
    written = false;
  }

  /**
   * Takes newer contents. Each child goes on standing for its key or index if a table is still
   * there, and is otherwise cut loose. Its changes must be stored, and this cannot be undone.
   */
  public final void follow(Object now) {
    if (isLoaded() && contents() == now) {
      return;
    }
    Map<Integer, ViewEntries> kept = new LinkedHashMap<>();
    for (int i = 0; draft != null && i < draft.size(); i++) {
      if (draft.get(i) instanceof ViewEntries child) {
        kept.put(indexIn(now, i), child);
      }
    }
    for (ViewEntries child = firstChild; child != null; child = child.nextChild) {
      kept.put(indexIn(now, child.indexInParent), child);
    }
    unload();
    contents = now;
    kept.forEach(
        (index, child) -> {
          Object entry = index < 0 ? null : ValueInternals.entryAt(now, index);
          if (entry != null && StoredValues.isContainer(entry)) {
            child.follow(entry);
            child.parent = this;
            child.place = null;
            adopt(index, child);
          }
        });
  }

  /** Where the key or index of one of its entries is in other contents; negative if nowhere. */
  private int indexIn(Object other, int index) {
    if (other instanceof JsonArray array) {
      return isArray() && index < array.size() ? index : -1;
    }
    return isArray() ? -1 : ((JsonObject) other).indexOf(key(index));
  }

  /** What undoes an {@link #unload} that comes next, once all that follows it has been undone. */
  public final Runnable undoOfUnload() {
    Object oldContents = contents;
    Draft oldDraft = draft;
    ViewEntries oldFirstChild = firstChild;
    byte oldListedChildren = listedChildren;
    boolean wasStale = stale;
    boolean wasWritten = written;
    return () -> {
      contents = oldContents;
      draft = oldDraft;
      firstChild = oldFirstChild;
      listedChildren = oldListedChildren;
      stale = wasStale;
      written = wasWritten;
      forEachChild(this::rejoin);
    };
  }

  /** Visits the views of its children, and perhaps other entries. */
  private void forEachChild(Consumer<@Nullable Object> action) {
    if (draft != null) {
      draft.forEachTouched(action);
    }
    for (ViewEntries child = firstChild; child != null; child = child.nextChild) {
      action.accept(child);
    }
  }

  /** The contents as a stored value. */
  public final Object contents() {
    if (draft != null) {
      if (contents == null) {
        values.lua.charge(values.costs.copyDraft(draft.size()));
        contents = draft.build();
      }
      return contents;
    }
    Object assembled = base();
    if (stale) {
      for (ViewEntries child = firstChild; child != null; child = child.nextChild) {
        Object inner = child.contents();
        if (inner != ValueInternals.entryAt(assembled, child.indexInParent)) {
          assembled = ValueInternals.withEntry(assembled, child.indexInParent, inner);
        }
      }
      contents = assembled;
      stale = false;
    }
    return assembled;
  }

  /** Without a draft: the contents, apart from changes in its children. */
  final Object base() {
    if (contents == null) {
      contents = load();
    }
    return contents;
  }

  final Draft thaw() {
    if (draft != null) {
      return draft;
    }
    int size = count();
    values.lua.charge(values.costs.copyDraft(size));
    values.lua.allocate(values.copiesWholeValues ? WorldCosts.draftBytes(size) : 0);
    Draft thawed = new Draft(this, base());
    for (ViewEntries child = firstChild; child != null; child = child.nextChild) {
      thawed.set(child.indexInParent, child);
    }
    contents = stale ? null : contents;
    stale = false;
    firstChild = null;
    draft = thawed;
    return thawed;
  }

  final void rejoin(@Nullable Object entry) {
    if (entry instanceof ViewEntries child) {
      child.parent = this;
    }
  }

  @Override
  public final boolean isArray() {
    return draft != null ? draft.isArray() : base() instanceof JsonArray;
  }

  final int count() {
    if (draft != null) {
      return draft.size();
    }
    Object base = base();
    return base instanceof JsonArray array ? array.size() : ((JsonObject) base).size();
  }

  /** A stored value or, in a draft, perhaps a view. */
  final @Nullable Object entry(int index) {
    return draft != null ? draft.get(index) : ValueInternals.entryAt(base(), index);
  }

  /** In an object: the member's index, or as {@link Arrays#binarySearch} says where it would go. */
  final int indexOf(String member) {
    return draft != null ? draft.indexOf(member) : ((JsonObject) base()).indexOf(member);
  }

  final Object read(int index) {
    return toLua(index, entry(index));
  }

  final String key(int index) {
    return draft != null ? draft.key(index) : ((JsonObject) base()).key(index);
  }

  /** The view that a script has been given of an entry, or else anything that is not a view. */
  final @Nullable Object viewAt(int index) {
    return draft != null ? draft.get(index) : listedChild(index);
  }

  private Object toLua(int index, @Nullable Object entry) {
    return entry instanceof Double ? entry : convert(index, entry);
  }

  private Object convert(int index, @Nullable Object entry) {
    if (StoredValues.isContainer(entry)) {
      ViewEntries listed = listedChild(index);
      return listed != null ? listed : newChild(index, entry);
    }
    return entry == null
        ? JsonNull.VALUE
        : entry instanceof String text ? values.toLuaString(text) : entry;
  }

  private @Nullable ViewEntries listedChild(int index) {
    ViewEntries child = firstChild;
    while (child != null && child.indexInParent != index) {
      child = child.nextChild;
    }
    return child;
  }

  private ViewEntries newChild(int index, @Nullable Object entry) {
    values.lua.charge(values.costs.makeView());
    values.lua.allocate(WorldCosts.CHILD_VIEW_BYTES);
    ViewEntries child = new StoredView(values, field, this, entry);
    adopt(index, child);
    return child;
  }

  private void adopt(int index, ViewEntries child) {
    if (draft != null || listedChildren == MAX_LISTED_CHILDREN || values.copiesWholeValues) {
      thaw().standIn(index, child);
    } else {
      child.indexInParent = index;
      child.nextChild = firstChild;
      firstChild = child;
      listedChildren++;
    }
  }

  @Override
  public final @Nullable Object getAt(int position) {
    if (position < 1) {
      return null;
    }
    int index = position - 1;
    if (draft != null) {
      return draft.isArray() && index < draft.size() ? toLua(index, draft.get(index)) : null;
    }
    return base() instanceof JsonArray array && index < array.size()
        ? toLua(index, array.get(index))
        : null;
  }

  @Override
  public final double getNumberAt(int position) {
    return draft != null ? draft.numberAt(position - 1) : Double.NaN;
  }

  @Override
  public double getNumber(String name) {
    Object entry;
    if (values.readsTwice) {
      entry = getField(name);
    } else if (draft == null) {
      entry = base() instanceof JsonObject object ? object.get(name) : null;
    } else {
      int index = draft.isArray() ? -1 : draft.indexOf(name);
      entry = index < 0 ? null : draft.get(index);
    }
    return entry instanceof Double found ? found : Double.NaN;
  }

  /** Cuts loose the listed child at an index, if there is one. */
  final void unlist(int index) {
    ViewEntries before = null;
    for (ViewEntries child = firstChild; child != null; before = child, child = child.nextChild) {
      if (child.indexInParent == index) {
        if (before == null) {
          firstChild = child.nextChild;
        } else {
          before.nextChild = child.nextChild;
        }
        listedChildren--;
        cut(child);
        return;
      }
    }
  }

  final void shiftListed(int from, int by) {
    for (ViewEntries child = firstChild; child != null; child = child.nextChild) {
      child.indexInParent += child.indexInParent >= from ? by : 0;
    }
  }

  static void cut(@Nullable Object entry) {
    if (entry instanceof ViewEntries child) {
      child.parent = null;
    }
  }
}
