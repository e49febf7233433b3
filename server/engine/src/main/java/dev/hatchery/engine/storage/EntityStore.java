package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Entities to change, with nested savepoints. Owned by the world's writer. It knows nothing of
 * components or limits: it keeps what it is given.
 */
public final class EntityStore extends Rows {
  /** No object with more members than a component can have is ever spread over columns. */
  public static final int MAX_SPREAD_MEMBERS = 64;

  /** A world of up to this many pages is in the cache already. */
  static final int CACHED_PAGES = 16;

  /** Fewer rows of a page are quicker to delete one by one than a column at a time. */
  private static final int FEW_ROWS = 32;

  private static final int MIN_SLACK_BYTES = 32 * 1024;

  /** What code that keeps columns at hand must follow. */
  public final RunTracker tracker = new RunTracker(this);

  private final Selections selections = new Selections(this);
  private final ArchetypeTable table;
  final ColumnUndoLog undoLog;
  final FieldWriter fields;
  private final RowFiller filler;

  final Census census;

  /** The most room that columns may have gained, or been left with, since they were trimmed. */
  long slackBytes;

  private long growths;
  private boolean rowsPinned;
  private long gapsCrossed;

  /** The row whose fields were last counted, since a savepoint was last closed. */
  private int countedRow = NONE;

  private int countedFields;

  /** Only keeps the JIT from dropping the reads of {@link #prefetch}. */
  double prefetched;

  public EntityStore() {
    this(new Rows());
  }

  /** A store that starts as those frozen rows, and shares their pages until it changes them. */
  public EntityStore(Rows frozen) {
    super(frozen);
    table = new ArchetypeTable(frozen.archetypes);
    archetypes = table.sets();
    undoLog = new ColumnUndoLog(this, selections);
    census = new Census(this, table, undoLog);
    fields = new FieldWriter(this, undoLog);
    filler = new RowFiller(this, undoLog, fields);
  }

  /** The rows as they are now, for good. Each column is copied when it is next written. */
  public Rows freeze() {
    Rows frozen = new Rows(this);
    undoLog.freeze();
    return frozen;
  }

  ColumnUndoLog undoLog() {
    return undoLog;
  }

  /** Opens a savepoint. */
  public void begin() {
    undoLog.begin();
  }

  /** Undoes all since the innermost savepoint, and closes it. */
  public void rollBack() {
    undoLog.rollBack();
    tidy();
  }

  /** Closes the innermost savepoint. Closing the outermost may renumber the rows. */
  public void release() {
    undoLog.release();
    tidy();
  }

  public Selection select(Query.Condition condition) {
    return selections.get(condition);
  }

  /** Adds an entity without data, whose id is higher than any here, and returns its row. */
  public int append(long id, Tags tags) {
    census.prepare();
    if (pageCount == 0 || pages[pageCount - 1].size() == Page.SIZE) {
      OutOfLine.run(() -> addPage(id));
    }
    Page page = undoLog.ownPage(pageCount - 1);
    int row = ((pageCount - 1) << Page.BITS) + page.append(id);
    int archetype = table.indexOf(tags);
    archetypesChanged();
    if (undoLog.isFrozen(page.archetypes)) {
      undoLog.copy(pageCount - 1, page.archetypes);
    }
    // A new row is undone by forgetting it, and a watch finds it by itself.
    page.archetypes.add(row & Page.MASK, archetype);
    selections.changed(row);
    census.countLive(archetype, 1);
    bytes += Values.bytes(JsonObject.EMPTY);
    return row;
  }

  private void addPage(long firstId) {
    undoLog.setPage(pageCount, new Page(clock, firstId));
    pageCount++;
    tracker.pageAdded();
  }

  /**
   * Appends up to that many copies of the row that was just filled, with the next ids, and returns
   * how many its page had room for.
   */
  public int repeatLast(long wanted, Map<String, ComponentDef> components) {
    int row = end() - 1;
    Page page = undoLog.ownPage(pageCount - 1);
    int copies = (int) Math.min(wanted, Page.SIZE - page.size());
    page.repeatLast(copies, components);
    tracker.columnsChanged(pageCount - 1);
    if (copies > 0) {
      selections.changed(row + 1, row + 1 + copies);
      census.countLive(archetype(row), copies);
      census.countData(new int[] {row}, 0, 1, copies);
    }
    return copies;
  }

  /** Deletes a live row. Its fields can still be read and written until the store commits. */
  public void delete(int row) {
    census.prepare();
    Page page = pages[row >> Page.BITS];
    census.uncountData(page, row);
    ArchetypeColumn column = page.archetypes;
    census.countLive(column.index(row & Page.MASK), -1);
    tracker.deleted(row);
    undoLog.writeArchetype(row, column, ArchetypeTable.DEAD);
    selections.changed(row);
  }

  /** The same for a stretch of live rows, which ascend and lie in one page. */
  public void delete(int[] rows, int from, int to) {
    if (to - from < FEW_ROWS) {
      for (int i = from; i < to; i++) {
        delete(rows[i]);
      }
      return;
    }
    census.prepare();
    census.countData(rows, from, to, -1);
    int page = rows[from] >> Page.BITS;
    if (!undoLog.isUndoable(pages[page].archetypes)) {
      undoLog.copy(page, pages[page].archetypes);
    }
    ArchetypeColumn column = pages[page].archetypes;
    for (int i = from; i < to; ) {
      int first = i;
      int archetype = column.index(rows[i] & Page.MASK);
      do {
        tracker.deleted(rows[i]);
        undoLog.writeArchetype(rows[i], column, ArchetypeTable.DEAD);
      } while (++i < to && column.index(rows[i] & Page.MASK) == archetype);
      census.countLive(archetype, first - i);
    }
    selections.changed(rows[from], rows[to - 1] + 1);
  }

  /** Adds or removes tags, and says whether that changed anything. A deleted row keeps none. */
  public boolean retag(int row, Tags change, boolean adds) {
    return isLive(row) && retag(row, edge(row, change, adds));
  }

  /** What such a change does to that live row, and to any other with its archetype. */
  public ArchetypeTable.Edge edge(int row, Tags change, boolean adds) {
    ArchetypeTable.Edge edge = table.edge(archetype(row), change, adds);
    archetypesChanged();
    return edge;
  }

  /** Takes a row along an edge from its archetype, and says whether that changed anything. */
  public boolean retag(int row, ArchetypeTable.Edge edge) {
    if (edge.to == edge.from) {
      return false;
    }
    ArchetypeColumn column = pages[row >> Page.BITS].archetypes;
    if (watch == null && undoLog.isUndoable(column) && census.tryMove(edge.leaves, edge.enters)) {
      column.replace(row & Page.MASK, edge.to);
    } else {
      census.prepare();
      census.countArchetype(edge.leaves, -1);
      census.countArchetype(edge.enters, 1);
      undoLog.writeArchetype(row, column, edge.to);
    }
    growths += edge.adds ? 1 : 0;
    bytes += edge.growth;
    tracker.retagged(row);
    selections.changed(row);
    return true;
  }

  private void archetypesChanged() {
    if (archetypes != table.sets()) {
      archetypes = table.sets();
    }
  }

  /**
   * Replaces one number in a column by another, which changes nothing else about the entity.
   *
   * @return false, having done nothing, if there is no number there
   */
  public boolean replaceNumber(int row, String field, @Nullable String member, double number) {
    return replaceNumber(row, pages[row >> Page.BITS].column(field, member), number);
  }

  /**
   * The same, and quicker, but false unless the name is interned ASCII and no row nearby is wide.
   */
  public boolean replacePlainNumber(int row, String name, double number) {
    Page page = pages[row >> Page.BITS];
    return !page.overflows() && replaceNumber(row, page.plainColumn(name), number);
  }

  boolean replaceNumber(int row, @Nullable Column column, double number) {
    if (column instanceof DenseColumn dense
        && undoLog.isSaved(dense)
        && Cell.isNumber(dense.cell(row & Page.MASK))) {
      dense.array()[row & Page.MASK] = number;
      return true;
    }
    if (column == null || !Cell.isNumber(column.cell(row & Page.MASK))) {
      return false;
    }
    undoLog.write(row, column, number, null, null);
    return true;
  }

  /**
   * Starts to bring a row's cells into the cache. A script would wait for each of several rows in
   * turn; this way the waits overlap.
   */
  public void prefetch(int row) {
    if (pageCount > CACHED_PAGES) {
      prefetched += pages[row >> Page.BITS].touch(row & Page.MASK);
    }
  }

  /** Replaces a number or a boolean by another. */
  public void replaceCell(int row, ColumnKey key, double cell) {
    undoLog.write(row, requireNonNull(pages[row >> Page.BITS].column(key)), cell, null, null);
  }

  /** The same for those of the ascending rows whose cell differs from the one given. */
  public void replaceCells(ColumnKey key, int[] rows, double[] cells) {
    Column column = null;
    for (int i = 0, page = NONE; i < rows.length; i++) {
      if (rows[i] >> Page.BITS != page) {
        page = rows[i] >> Page.BITS;
        column = pages[page].column(key);
      }
      if (column instanceof DenseColumn dense
          && undoLog.isSaved(dense)
          && (rows[i] & Page.MASK) < dense.array().length) {
        dense.array()[rows[i] & Page.MASK] = cells[i];
      } else if (column != null && !Cell.same(column.cell(rows[i] & Page.MASK), cells[i])) {
        undoLog.write(rows[i], column, cells[i], null, null);
        // The write may have put a copy in its place.
        page = NONE;
      }
    }
  }

  /** Goes up whenever a row may have changed its tags. */
  public long tagChanges() {
    return selections.count();
  }

  public CellList cellList(ColumnKey key, int[] ascendingRows) {
    return new CellList(this, undoLog, key, ascendingRows);
  }

  /**
   * Changes whenever a page or a column is added, replaced or frozen, or a row overflows. A column
   * may get another array without that, which only {@link RunTracker#columnChanges} shows.
   */
  public long layout() {
    return undoLog.layout;
  }

  /**
   * A column like a dense or packed one, to fill with new numbers or booleans and then {@link
   * #install}. Other threads may ask for drafts of different columns while the writer changes
   * nothing.
   */
  public Column draft(Column column) {
    return column.successor(!undoLog.isFrozen(column));
  }

  /**
   * Notes that a loop had to step over that many deleted rows. Once that has cost about as much as
   * repacking would, the pages are repacked.
   */
  public void crossedGaps(int rows) {
    gapsCrossed += rows;
  }

  /** Gives a column the values of its filled draft. Its old ones serve as the undo copy. */
  public void install(int page, Column column, Column draft) {
    undoLog.install(page, column, draft);
  }

  /**
   * Sets a field to a stored value, or removes it by null.
   *
   * @param component the field's component, if it has one, which lets it be packed
   * @return whether the field was absent before
   */
  public boolean set(
      int row, String field, @Nullable Object value, @Nullable ComponentDef component) {
    boolean wasAbsent = fields.set(row, field, value, component);
    if (row == countedRow) {
      countedFields += (wasAbsent ? 1 : 0) - (value == null ? 1 : 0);
    }
    return wasAbsent;
  }

  /** {@link #fieldCount}, which takes no time when it is asked of the same row again. */
  public int countFields(int row) {
    if (row != countedRow) {
      countedRow = row;
      countedFields = fieldCount(row);
    }
    return countedFields;
  }

  /** Replaces an object that is not spread by one that differs only in its numbers. */
  public void replaceWhole(int row, String field, JsonObject object) {
    fields.replaceWhole(row, field, object);
  }

  /**
   * Replaces a field's number or boolean by another, wherever it lies. It must not be a component.
   *
   * @return false, having done nothing, if the field holds neither
   */
  public boolean replaceScalar(int row, String field, Object scalar) {
    return fields.replaceScalar(row, field, scalar);
  }

  /** Gives a row that was just appended its data. */
  public void fill(int row, JsonObject data, Map<String, ComponentDef> components) {
    filler.fill(row, data, components);
  }

  public void fill(int row, SpawnFields data, Map<String, ComponentDef> components) {
    filler.fill(row, data, components);
  }

  public void setGroups(int row, Groups groups) {
    fields.setGroups(row, groups);
  }

  /** Goes up whenever a row gains a tag, or its data grows in bytes or overhead. */
  public long growths() {
    return growths;
  }

  void grow(int row, long moreBytes, long moreOverhead) {
    if (moreBytes == 0 && moreOverhead == 0) {
      return;
    }
    growths += moreBytes > 0 || moreOverhead > 0 ? 1 : 0;
    if (isLive(row)) {
      bytes += moreBytes;
      overhead += moreOverhead;
    } else {
      deadBytes += moreBytes;
      deadOverhead += moreOverhead;
    }
  }

  /**
   * Between transactions, reclaims deleted rows, and unused columns and archetypes, once they are
   * worth a pass.
   */
  private void tidy() {
    countedRow = NONE;
    if (undoLog.isOpen()) {
      return;
    }
    long size = bytes + overhead;
    if (!rowsPinned
        && (deadBytes > bytes / 4 + 8192
            || deadOverhead > size / 8 + 8192
            || gapsCrossed > end() + Page.SIZE)) {
      gapsCrossed = 0;
      pages = Compactor.compact(this);
      pageCount = pages.length;
      undoLog.layout++;
      for (int index = 0; index < pageCount; index++) {
        undoLog.pageChanged(index);
      }
      deadBytes = 0;
      deadOverhead = 0;
      slackBytes += size / 2;
      selections.clear();
    }
    if (slackBytes > size / 8 + MIN_SLACK_BYTES) {
      new ColumnTrimmer(this, undoLog, fields).trim();
      slackBytes = 0;
    }
    if (!rowsPinned && census.isTaken() && table.wantsSweep(tagSetBytes, end())) {
      table.sweep();
      archetypes = table.sets();
      selections.clear();
    }
    census.trim();
    undoLog.trim();
  }

  /** Never renumbers rows or archetypes again, for a script that holds them across commands. */
  public void pinRows() {
    rowsPinned = true;
  }

  /** How many sets of tags are known, some perhaps no longer in use. */
  public int archetypeCount() {
    return table.size();
  }
}
