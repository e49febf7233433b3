package dev.hatchery.engine.script.stored;

import dev.hatchery.engine.value.ValueEditor;
import dev.hatchery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a stored array or object while a script works on them: stored values, and views of
 * them. Which views an undo takes away does not depend on how the value is divided into chunks.
 */
final class Draft extends ValueEditor {
  /** False only if no entry is an array or an object. */
  boolean mayHoldTables;

  private final ViewEntries owner;

  /** The latest calls for which its size, and its entries, can be restored. */
  private int sizeSavedFor;

  private int entriesSavedFor;

  Draft(ViewEntries owner, Object contents) {
    super(contents, owner.values.copiesWholeValues);
    this.owner = owner;
    mayHoldTables = Values.depth(contents) > 1;
  }

  @Override
  protected @Nullable Object resolve(@Nullable Object entry) {
    return entry instanceof ViewEntries child ? child.contents() : entry;
  }

  @Override
  protected void placed(@Nullable Object entry, Place place) {
    if (entry instanceof ViewEntries child) {
      child.placeIn(owner, place);
    }
  }

  /** What undoes the changes that a call is about to make; null if earlier answers cover them. */
  @Nullable Savepoint saveFor(int call, boolean appends) {
    if (entriesSavedFor == call || (appends && sizeSavedFor == call)) {
      return null;
    }
    owner.values.lua.charge(appends ? 0 : owner.values.costs.saveDraft(size()));
    sizeSavedFor = call;
    entriesSavedFor = appends ? 0 : call;
    return save(appends);
  }
}
