package dev.hatchery.engine.script.stored;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueEditor;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.runtime.LuaError;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a view's entries, with their costs and their undo. The first few copy the
 * immutable value, if they replace a number or if it is small. Any other goes to its {@link Draft}.
 * It is a subclass so that a view stays one object.
 */
public abstract class ViewEdits extends ViewEntries {
  private static final int MAX_COPYING_WRITES = 3;

  /** How many shifted items are looked at before assuming that a table is among them. */
  private static final int MAX_SHIFTS_CHECKED = 32;

  private byte copyingWrites;

  ViewEdits(
      StoredValues values, String field, @Nullable ViewEntries parent, @Nullable Object contents) {
    super(values, field, parent, contents);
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
          elements[i] instanceof ViewEntries child && child.isChildOf(this)
              ? child
              : values.toStored(elements[i], field, depth);
    }
    Draft edited = edit(false);
    for (int i = 0; i < sorted.length; i++) {
      if (sorted[i] != edited.get(i) && (isTable(sorted[i]) || isTable(edited.get(i)))) {
        moved(depth);
      }
      edited.mayHoldTables |= isTable(sorted[i]);
      edited.set(i, sorted[i]);
    }
    changed(0);
  }

  final void replace(int index, @Nullable Object stored) {
    if (!StoredValues.isScalar(stored) || !StoredValues.isScalar(entry(index))) {
      replaceAny(index, stored);
      return;
    }
    if (draft == null && copiesToWrite()) {
      countFirstWrite();
      values.lua.charge(WorldCosts.replaceScalar(depth));
      copyingWrites++;
      contents = ValueInternals.withEntry(base(), index, requireNonNull(stored));
    } else {
      Draft edited = edit(false);
      values.lua.charge(WorldCosts.replaceScalar(depth));
      edited.set(index, stored);
    }
    changed(0);
  }

  private void replaceAny(int index, @Nullable Object stored) {
    if (stored != null && copiesToReshape()) {
      values.lua.charge(WorldCosts.replaceEntry(depth));
      if (isTable(entry(index)) || isTable(stored)) {
        moved(depth);
      }
      unlist(index);
      takeCopy(ValueInternals.withEntry(base(), index, stored), Values.bytes(stored));
      return;
    }
    Draft edited = edit(false);
    Object old = edited.get(index);
    values.lua.charge(WorldCosts.replaceEntry(depth));
    if (isTable(old) || isTable(stored)) {
      moved(depth);
    }
    edited.mayHoldTables |= isTable(stored);
    cut(old);
    edited.set(index, stored);
    changed(Values.bytes(stored));
  }

  private boolean copiesToWrite() {
    return copyingWrites < MAX_COPYING_WRITES && !values.undoable() && !values.copiesWholeValues;
  }

  /** So few entries count no bytes when they are first written. */
  private boolean copiesToReshape() {
    return draft == null && copiesToWrite() && count() <= ValueInternals.FEW_ENTRIES;
  }

  private void takeCopy(Object copy, long addedBytes) {
    written = true;
    copyingWrites++;
    contents = copy;
    changed(addedBytes);
  }

  final void open(int index, @Nullable String member, @Nullable Object stored) {
    long addedBytes = 20 + Values.bytes(member) + Values.bytes(stored);
    if (copiesToReshape()) {
      chargeShift(index);
      values.lua.allocate(WorldCosts.NEW_ENTRY_BYTES);
      if (isTable(stored) || shiftsTable(index)) {
        moved(depth);
      }
      shiftListed(index, 1);
      takeCopy(
          member != null
              ? ((JsonObject) base()).with(member, stored)
              : ValueInternals.withInserted(
                  base() instanceof JsonArray array ? array : JsonArray.EMPTY, index, stored),
          addedBytes);
      return;
    }
    Draft edited = edit(member == null && index == count());
    chargeShift(index);
    values.lua.allocate(WorldCosts.NEW_ENTRY_BYTES);
    if (isTable(stored) || shiftsTable(index)) {
      moved(depth);
    }
    edited.mayHoldTables |= isTable(stored);
    edited.insert(index, member, stored);
    changed(addedBytes);
  }

  final void close(int index) {
    if (copiesToReshape()) {
      chargeShift(index);
      if (isTable(entry(index)) || shiftsTable(index)) {
        moved(depth);
      }
      unlist(index);
      shiftListed(index, -1);
      takeCopy(ValueInternals.without(base(), index), 0);
      return;
    }
    Draft edited = edit(false);
    chargeShift(index);
    if (isTable(edited.get(index)) || shiftsTable(index)) {
      moved(depth);
    }
    cut(edited.get(index));
    edited.remove(index);
    changed(0);
  }

  private boolean shiftsTable(int from) {
    boolean mayHoldTables = draft != null ? draft.mayHoldTables : Values.depth(base()) > 1;
    for (int i = from; mayHoldTables && isArray() && i < count(); i++) {
      if (i - from == MAX_SHIFTS_CHECKED || isTable(entry(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isTable(@Nullable Object entry) {
    return entry instanceof ViewEntries || StoredValues.isContainer(entry);
  }

  private void chargeShift(int index) {
    values.lua.charge(WorldCosts.shiftEntries(depth, count() - index));
  }

  private void countFirstWrite() {
    if (!written && !values.copiesWholeValues) {
      values.lua.allocate(WorldCosts.draftBytes(count()));
      written = true;
    }
  }

  /** Thaws it for a change, and notes how to undo that. */
  private Draft edit(boolean appends) {
    countFirstWrite();
    Draft edited = draft != null ? draft : thaw();
    if (values.undoable()) {
      save(edited, appends);
    }
    return edited;
  }

  private void save(Draft edited, boolean appends) {
    ValueEditor.Savepoint saved = edited.saveFor(values.call(), appends);
    if (saved != null) {
      values.onUndo(() -> restore(edited, saved, appends));
    }
  }

  private void restore(Draft edited, ValueEditor.Savepoint saved, boolean appended) {
    edited.rollBack(saved);
    if (draft != edited && !appended) {
      // Under rules 1 it may still be unloaded, which cut its children loose.
      edited.forEachTouched(this::rejoin);
    }
    draft = edited;
    changed(0);
  }
}
