package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.storage.Census.Tally;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes cells so that they can be undone, and so that frozen rows never see them. Owned by the
 * writer.
 *
 * <p>A few writes to a column are noted one by one. After that, or if the column is frozen, it is
 * replaced by a copy and the original is kept, which covers all later writes of that savepoint.
 * When an inner savepoint is released, entries that the outer one does not need are dropped, so the
 * log grows with what was touched and not with how often.
 */
final class ColumnUndoLog {
  private static final int CELLS_BEFORE_COPY = 24;

  /** How many cells one transaction may note by the list, which does not notice repeats. */
  private static final int MAX_LISTED_CELLS = 1 << 18;

  private static final int MAX_IDLE_ENTRIES = 4096;

  /**
   * The state to return to.
   *
   * @param end rows from here on are newer, and are undone by forgetting them
   */
  record Savepoint(
      @Nullable Savepoint outer, long stamp, int entries, int end, Rows.Totals totals) {}

  /** {@code savedFor} is the latest savepoint that an earlier entry already serves. */
  private sealed interface Entry {
    int row();

    long savedFor();
  }

  private record OldCell(
      int row, long savedFor, ColumnKey key, double cell, @Nullable Object reference)
      implements Entry {}

  private record OldColumn(int row, long savedFor, @Nullable Column old, Column replacement)
      implements Entry {}

  private record OldCount(long savedFor, Tally tally, int count) implements Entry {
    /** Before all rows, since forgetting new ones does not put a count back. */
    @Override
    public int row() {
      return Rows.NONE;
    }
  }

  private static final class OldCells implements Entry {
    final ColumnKey key;
    final int[] rows;
    final double[] cells;

    OldCells(ColumnKey key, int[] rows, double[] cells) {
      this.key = key;
      this.rows = rows;
      this.cells = cells;
    }

    @Override
    public int row() {
      return rows[0];
    }

    @Override
    public long savedFor() {
      return 0;
    }
  }

  /** See {@link EntityStore#layout}. */
  long layout;

  /** How often a column has traded its array with a draft. */
  long exchanges;

  private final EntityStore store;
  private final Selections selections;
  private final ArrayList<Entry> entries = new ArrayList<>();
  private @Nullable Savepoint current;

  // The current savepoint's, kept here for the hot path. With none, nothing is logged.
  private long stamp;
  private int end;

  /** Pages and columns born up to this time are shared with frozen rows. */
  private long frozenAt;

  /** By page, the {@link #layout} at which it was last replaced, or its columns or size changed. */
  private long[] changedAt = {};

  private boolean ownsPageArray;
  private long transaction;
  private int listedCells;

  /** In a small world, bits by the hashes of the keys that this savepoint has seen busy. */
  private long busyKeys;

  private int mostEntries;

  ColumnUndoLog(EntityStore store, Selections selections) {
    this.store = store;
    this.selections = selections;
    freeze();
  }

  void freeze() {
    frozenAt = store.clock++;
    layout++;
    store.tracker.forgetColumns();
    ownsPageArray = false;
  }

  /** Freezes one column and leaves the rest of its page alone. No cache may be attached. */
  void freeze(Column column) {
    if (!isFrozen(column)) {
      column.born = frozenAt;
      store.tracker.lastPageChanges++;
      // A wide row is changed in place for as long as the clock stands still.
      store.clock++;
      layout++;
    }
  }

  boolean isFrozen(Column column) {
    return column.born <= frozenAt;
  }

  /** Whether the column can be written with no more ado. One that is watched never can. */
  boolean isSaved(Column column) {
    return isUndoable(column) && (store.watch == null || !store.watch.covers(column.key));
  }

  /** Whether writes to the column need no copy and no entry. */
  boolean isUndoable(Column column) {
    return column.savedFor >= stamp && !isFrozen(column);
  }

  /** Whether {@link #noteOldCells} has room for that many more. */
  boolean mayList(int cells) {
    return listedCells + cells <= MAX_LISTED_CELLS;
  }

  /** That of the current savepoint, as in {@code savedFor}. */
  long stamp() {
    return stamp;
  }

  boolean isOpen() {
    return current != null;
  }

  void begin() {
    if (current == null) {
      transaction++;
      listedCells = 0;
    }
    enter(new Savepoint(current, ++store.clock, entries.size(), store.end(), store.totals()));
  }

  private void enter(@Nullable Savepoint savepoint) {
    store.tracker.forgetColumns();
    busyKeys = 0;
    current = savepoint;
    stamp = savepoint == null ? 0 : savepoint.stamp;
    end = savepoint == null ? 0 : savepoint.end;
  }

  void release() {
    Savepoint inner = requireNonNull(current);
    mostEntries = Math.max(mostEntries, entries.size());
    enter(inner.outer);
    int kept = inner.entries;
    for (int i = inner.entries; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.row() < end && entry.savedFor() < stamp) {
        entries.set(kept++, entry);
      } else if (entry instanceof OldColumn replaced && replaced.old != null) {
        retire(replaced.old, replaced.replacement);
      } else if (entry instanceof OldCount old && current == null) {
        store.census.dropIfUnused(old.tally);
      }
    }
    while (entries.size() > kept) {
      entries.remove(entries.size() - 1);
    }
  }

  /** Between transactions, gives back the room that a very large one took. */
  void trim() {
    if (mostEntries > MAX_IDLE_ENTRIES + store.bytes / 128) {
      entries.trimToSize();
      mostEntries = 0;
    }
  }

  private void retire(Column old, Column replacement) {
    if (!isFrozen(old) && !isFrozen(replacement)) {
      replacement.recycle(old);
    }
  }

  void rollBack() {
    Savepoint savepoint = requireNonNull(current);
    mostEntries = Math.max(mostEntries, entries.size());
    while (entries.size() > savepoint.entries) {
      undo(entries.remove(entries.size() - 1));
    }
    if (store.watch != null) {
      store.watch.truncated(savepoint.end);
    }
    forgetRowsFrom(savepoint.end);
    store.restore(savepoint.totals);
    enter(savepoint.outer);
  }

  /** Changes a count, and returns what it was. */
  int add(Tally tally, int change) {
    int before = tally.count;
    if (tally.savedFor < stamp) {
      entries.add(new OldCount(tally.savedFor, tally, before));
      tally.savedFor = stamp;
    }
    tally.count = before + change;
    return before;
  }

  /** Sets the row's cell in the column, which must be the page's current one for its key. */
  void write(
      int row, Column column, double cell, @Nullable Object reference, @Nullable FieldType type) {
    int slot = row & Page.MASK;
    Column target = column;
    if (store.watch != null) {
      store.watch.written(row, column.key);
    }
    if (isFrozen(column) || (column.savedFor < stamp && row < end)) {
      if (isFrozen(column) || isBusy(column)) {
        target = copy(row >> Page.BITS, column);
      } else {
        entries.add(
            new OldCell(
                row, column.savedFor, column.key, column.cell(slot), column.reference(slot)));
      }
    }
    if (!target.tryPut(slot, cell, reference)) {
      ownPage(row >> Page.BITS).put(target, slot, cell, reference, type);
      store.tracker.columnsChanged(row >> Page.BITS);
      store.slackBytes += (long) Double.BYTES * Page.capacityFor(slot + 1);
    }
  }

  /** The same for a live row's archetype. */
  void writeArchetype(int row, ArchetypeColumn column, int index) {
    if (isFrozen(column) || (column.savedFor < stamp && row < end)) {
      write(row, column, index == ArchetypeTable.DEAD ? Cell.ABSENT : index, null, null);
      return;
    }
    if (store.watch != null) {
      store.watch.retagged(row);
    }
    column.replace(row & Page.MASK, index);
  }

  /** Puts a copy in the column's place, which can then be written with no more ado. */
  Column copy(int page, Column column) {
    return OutOfLine.get(
        () -> {
          Column copy = column.copy(!isFrozen(column));
          swap(page, column, copy);
          return copy;
        });
  }

  /** Notes what some ascending rows' cells were, before numbers or booleans among them changed. */
  void noteOldCells(ColumnKey key, int[] rows, double[] cells) {
    listedCells += rows.length;
    for (int i = 0; store.watch != null && i < rows.length; i++) {
      store.watch.written(rows[i], key);
    }
    if (rows[0] < end) {
      entries.add(new OldCells(key, rows, cells));
    }
  }

  /** Counts a write, and says whether so many are likely that a copy is the cheaper undo. */
  private boolean isBusy(Column column) {
    column.undoEntries = column.undoEntriesIn == transaction ? column.undoEntries + 1 : 1;
    column.undoEntriesIn = transaction;
    if (store.pageCount > EntityStore.CACHED_PAGES) {
      return column.undoEntries > CELLS_BEFORE_COPY;
    }
    long bit = 1L << ColumnKey.hash(column.key.field(), column.key.member());
    busyKeys |= column.undoEntries > CELLS_BEFORE_COPY ? bit : 0;
    return (busyKeys & bit) != 0;
  }

  /** Puts a column in the place of the old one, or adds it. */
  void replace(int page, @Nullable Column old, Column replacement) {
    if (store.watch != null) {
      store.watch.replaced(page, old, replacement);
    }
    swap(page, old, replacement);
  }

  /**
   * Gives a column the values of its draft. Unless it is frozen, the two swap arrays and the draft
   * is the undo: the page stays as it is, and so does the {@link #layout}. Whatever keeps a
   * column's array must therefore follow {@link RunTracker#columnChanges}.
   */
  void install(int page, Column column, Column draft) {
    if (isFrozen(column)) {
      replace(page, column, draft);
      return;
    }
    if (store.watch != null) {
      store.watch.replaced(page, column, draft);
    }
    exchanges++;
    column.exchange(draft);
    draft.born = column.born;
    draft.savedFor = column.savedFor;
    supersede(page, draft, column);
    store.tracker.columnsChanged(page);
  }

  private void swap(int page, @Nullable Column old, Column replacement) {
    supersede(page, old, replacement);
    ownPage(page).put(replacement);
    store.tracker.columnReplaced(page, old);
  }

  /** Keeps the old column for as long as an undo needs it. */
  private void supersede(int page, @Nullable Column old, Column replacement) {
    replacement.born = store.clock;
    replacement.savedFor = stamp;
    if (old != null && old.savedFor >= stamp) {
      retire(old, replacement);
    } else if (page << Page.BITS < end) {
      entries.add(
          new OldColumn(page << Page.BITS, old == null ? 0 : old.savedFor, old, replacement));
    }
  }

  /** The page, copied first if it is frozen. Its columns may still be. */
  Page ownPage(int index) {
    pageChanged(index);
    Page page = store.pages[index];
    if (page.born <= frozenAt) {
      page = new Page(store.clock, page);
      setPage(index, page);
    }
    return page;
  }

  void pageChanged(int index) {
    if (index >= changedAt.length) {
      changedAt = LongArrays.grow(changedAt, index + 1);
    }
    changedAt[index] = ++layout;
  }

  /** A write in place does not count, but a frozen column has none. */
  boolean pageChangedSince(int index, long oldLayout) {
    return index < changedAt.length && changedAt[index] > oldLayout;
  }

  void setPage(int index, Page page) {
    pageChanged(index);
    if (!ownsPageArray || index == store.pages.length) {
      store.pages = Arrays.copyOf(store.pages, store.pageCount + store.pageCount / 8 + 1);
      ownsPageArray = true;
    }
    store.pages[index] = page;
  }

  private void undo(Entry entry) {
    if (entry instanceof OldCells many) {
      undoEach(many);
      return;
    }
    if (entry instanceof OldCount old) {
      old.tally.count = old.count;
      old.tally.savedFor = old.savedFor;
      if (old.savedFor == 0) {
        store.census.dropIfUnused(old.tally);
      }
      return;
    }
    Page page = ownPage(entry.row() >> Page.BITS);
    if (entry instanceof OldCell old) {
      if (store.watch != null) {
        store.watch.written(old.row, old.key);
      }
      boolean isArchetype = old.key.equals(ColumnKey.ARCHETYPE);
      Column column = isArchetype ? page.archetypes : requireNonNull(page.column(old.key));
      page.put(own(page, column), old.row & Page.MASK, old.cell, old.reference, null);
      if (isArchetype) {
        selections.changed(old.row);
      }
    } else if (entry instanceof OldColumn replaced) {
      if (store.watch != null) {
        ColumnKey key = replaced.replacement.key;
        Column now = key.equals(ColumnKey.ARCHETYPE) ? page.archetypes : page.column(key);
        store.watch.replaced(
            replaced.row >> Page.BITS, replaced.old, now != null ? now : replaced.replacement);
      }
      if (replaced.old == null) {
        page.remove(replaced.replacement.key);
        return;
      }
      for (int slot = 0;
          replaced.old instanceof ArchetypeColumn old && slot < page.size();
          slot++) {
        if (old.index(slot) != page.archetypes.index(slot)) {
          selections.changed(replaced.row + slot);
        }
      }
      page.put(replaced.old);
    }
  }

  private void undoEach(OldCells old) {
    for (int i = 0; i < old.rows.length; i++) {
      if (Cell.isNumber(old.cells[i]) || Cell.isBoolean(old.cells[i])) {
        undo(new OldCell(old.rows[i], 0, old.key, old.cells[i], null));
      }
    }
  }

  private Column own(Page page, Column column) {
    if (!isFrozen(column)) {
      return column;
    }
    Column copy = column.copy();
    copy.born = store.clock;
    copy.savedFor = column.savedFor;
    page.put(copy);
    return copy;
  }

  private void forgetRowsFrom(int first) {
    int oldEnd = store.end();
    layout += first < oldEnd ? 1 : 0;
    for (int row = first; row < oldEnd; row++) {
      selections.changed(row);
    }
    int keptPages = (first + Page.MASK) >> Page.BITS;
    if (keptPages < store.pageCount) {
      store.pages = Arrays.copyOf(store.pages, keptPages);
      store.pageCount = keptPages;
      ownsPageArray = true;
    }
    if (store.end() > first) {
      Page page = ownPage(keptPages - 1);
      clear(page, page.archetypes, first & Page.MASK);
      for (Column column : page.table()) {
        if (column != null) {
          clear(page, column, first & Page.MASK);
        }
      }
      page.truncate(first & Page.MASK);
    }
  }

  private void clear(Page page, Column column, int from) {
    Column own = own(page, column);
    for (int slot = from; slot < page.size(); slot++) {
      own.tryPut(slot, Cell.ABSENT, null);
    }
  }
}
