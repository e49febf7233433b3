package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.rules.ReferenceCosts;
import dev.hatchery.engine.script.stored.ReadOnlyView;
import dev.hatchery.engine.script.stored.StoredView;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * An {@code entities} component as a Lua array of handles. Unlike a view it reads and writes the
 * store at once, so that it never disagrees with a delete or a look-up. Its view only says whether
 * it still stands for its field, and keeps its ids once it does not.
 */
final class ReferenceList extends HostTable {
  private final RunContext context;
  private final StoredView view;
  private final DoubleFunction<Object> handles;

  /** Why it may not be written, or null. */
  private final @Nullable String readOnly;

  ReferenceList(
      RunContext context,
      StoredView view,
      DoubleFunction<Object> handles,
      @Nullable String readOnly) {
    this.context = context;
    this.view = view;
    this.handles = handles;
    this.readOnly = readOnly;
  }

  boolean shows(@Nullable RootView root) {
    return view.equals(root);
  }

  JsonArray ids() {
    return (JsonArray)
        (view instanceof RootView root && root.attached
            ? requireNonNull(context.store.peek(root.row, root.field))
            : view.contents());
  }

  @Override
  public boolean isArray() {
    return true;
  }

  @Override
  public int length() {
    return ids().size();
  }

  @Override
  public @Nullable Object get(Object key) {
    return key instanceof Double position && position == position.intValue()
        ? getAt(position.intValue())
        : null;
  }

  @Override
  public @Nullable Object getAt(int position) {
    JsonArray ids = ids();
    return position >= 1 && position <= ids.size() && ids.get(position - 1) instanceof Double id
        ? handles.apply(id)
        : null;
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    double next = key instanceof Double position ? position + 1 : 1;
    return next <= length() ? next : null;
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    checkWritable();
    int length = length();
    int position =
        key instanceof Double number && number == number.intValue() ? number.intValue() : 0;
    if (value != null && position == length + 1) {
      insert(position, value);
    } else if (position < 1 || position > length) {
      if (value != null) {
        throw notAnArray();
      }
    } else if (value != null) {
      replace(position - 1, value);
    } else if (position == length) {
      remove(position);
    } else {
      throw notAnArray();
    }
  }

  private LuaError notAnArray() {
    return new LuaError(
        Wording.quote(view.field)
            + " is an array of entities, from 1 with no gaps; use table.insert and table.remove");
  }

  /** An element that is there already trades places, so that swaps and shifts work as in Lua. */
  private void replace(int index, Object value) {
    Object id = idOf(value);
    List<@Nullable Object> ids = edit();
    int other = ids.indexOf(id);
    Object displaced = ids.set(index, id);
    if (other >= 0) {
      ids.set(other, displaced);
    }
    store(ids);
  }

  @Override
  public void insert(int position, @Nullable Object value) {
    checkWritable();
    Object id = idOf(value);
    List<@Nullable Object> ids = edit();
    if (ids.contains(id)) {
      // Fitting it twice words the refusal.
      fit(id, id);
    }
    ids.add(position - 1, id);
    store(ids);
  }

  @Override
  public @Nullable Object remove(int position) {
    checkWritable();
    Object removed = getAt(position);
    List<@Nullable Object> ids = edit();
    ids.remove(position - 1);
    store(ids);
    return removed;
  }

  @Override
  public void reorder(@Nullable Object[] elements) {
    checkWritable();
    List<@Nullable Object> sorted = new ArrayList<>();
    for (Object element : elements) {
      sorted.add(context.values.toStored(element, view.field, 1));
    }
    context.references.chargeCheck(ids());
    if (sorted.size() != length() || !new HashSet<>(sorted).containsAll(ids().items())) {
      throw new LuaError("the array changed while it was being sorted");
    }
    store(sorted);
  }

  private void checkWritable() {
    if (readOnly != null) {
      throw ReadOnlyView.refusal(view.field, readOnly);
    }
  }

  /** The id of a live entity. */
  private Object idOf(@Nullable Object value) {
    Object id = context.values.toStored(value, view.field, 1);
    fit(id);
    return requireNonNull(id);
  }

  private void fit(@Nullable Object... ids) {
    try {
      context.entities.references().check(component(), component().fit(JsonArray.wrap(ids)));
    } catch (HatcheryException e) {
      throw ScriptErrors.toLua(e);
    }
  }

  private List<@Nullable Object> edit() {
    JsonArray ids = ids();
    context.references.charge(
        ReferenceCosts.WRITE + (long) ReferenceCosts.PER_ELEMENT * ids.size());
    return new ArrayList<>(Arrays.<@Nullable Object>asList(ValueInternals.copyOfItems(ids)));
  }

  private void store(List<@Nullable Object> ids) {
    JsonArray list = JsonArray.wrap(ids.toArray());
    if (view instanceof RootView root && root.attached) {
      try {
        context.entities.setChecked(root.row, component(), list);
      } catch (HatcheryException e) {
        throw ScriptErrors.toLua(e);
      }
    } else {
      view.replaceContents(list);
    }
  }

  private ComponentDef component() {
    return requireNonNull(context.component(view.field));
  }

  @Override
  public @Nullable Object toJson(@Nullable Object entry) {
    return EntityHandle.idIfEntity(entry);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReferenceList list && list.view.equals(view);
  }

  @Override
  public int hashCode() {
    return view.hashCode();
  }
}
