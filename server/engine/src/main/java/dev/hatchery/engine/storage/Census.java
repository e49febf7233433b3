package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.HeapPrices;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the live rows that have each set of tags and each field, and keeps the store's totals in
 * step, so that a world pays for those in use and for no others. Frozen rows have only the totals.
 * Owned by the writer.
 */
final class Census {
  /** How many live rows have one set of tags, or one field. */
  static final class Tally {
    /** The field's name, as the string that its rows share; null for a set of tags. */
    final @Nullable String field;

    /** What each of those rows counts for it, apart from a value. */
    final long bytes;

    /** What the world counts for it while any row has it. */
    final long overhead;

    int count;

    /** The latest savepoint whose undo knows the count to go back to. */
    long savedFor;

    Tally(String field) {
      this.field = field;
      bytes = JsonObject.slotBytes(field);
      overhead = HeapPrices.fieldName(field);
    }

    Tally(Tags tags) {
      field = null;
      bytes = tags.bytes();
      overhead = HeapPrices.tagSet(tags.size(), tags.bytes());
    }
  }

  /** What it takes to count the rows of a page with up to 64 columns. */
  private static final class PageTallies {
    final Object keysVersion;

    /** As far as they have been needed. */
    final @Nullable Tally[] byColumn;

    /** A bit for each column that is a whole field's, and for those that have no tally yet. */
    long wholeFields;

    long lacking;

    /** The cells of the dense columns, at that count of {@link RunTracker#columnChanges}. */
    final double[][] arrays;

    int arraysAt;
    int index;

    PageTallies(Page page) {
      keysVersion = page.keysVersion();
      byColumn = new Tally[page.columnCount()];
      arrays = new double[byColumn.length][];
      for (int i = 0; i < byColumn.length; i++) {
        wholeFields |= page.columnAt(i).key.member() == null ? 1L << i : 0;
      }
      lacking = wholeFields;
    }
  }

  /** What a field's object counts, if it has that shape and only numbers and booleans. */
  private record ShapeSize(Shape shape, long bytes, long overhead) {}

  private static final double[] NO_CELLS = {};
  private static final int RECENT = 64;
  private static final int RECENT_SHAPES = 16;

  private final EntityStore store;
  private final ArchetypeTable table;
  private final ColumnUndoLog undoLog;
  private Map<String, Tally> fields = new HashMap<>();

  /** Some of those, by their names' hashes. */
  private final @Nullable Tally[] recent = new Tally[RECENT];

  /** Those of some pages, by their indexes. */
  private final @Nullable PageTallies[] pages = new PageTallies[RECENT];

  /** By the hashes of the fields that had them. */
  private final @Nullable ShapeSize[] shapeSizes = new ShapeSize[RECENT_SHAPES];

  private int mostFields;
  private boolean taken;
  private boolean keepsArrays;

  Census(EntityStore store, ArchetypeTable table, ColumnUndoLog undoLog) {
    this.store = store;
    this.table = table;
    this.undoLog = undoLog;
  }

  /**
   * Must come before any row gains or loses a tag or a field. It takes a pass over the rows the
   * first time, which a copy that is only read, or whose values only change, is spared.
   */
  void prepare() {
    if (!taken) {
      take();
    }
  }

  boolean isTaken() {
    return taken;
  }

  private void take() {
    for (int index = 0; index < store.pageCount; index++) {
      Page page = store.page(index);
      for (int slot = 0; slot < page.size(); slot++) {
        if (page.isLive(slot)) {
          table.tally(page.archetypes.index(slot)).count++;
          if (page.overflows()) {
            page.overflow(slot).forEach((field, value) -> tally(field).count++);
          }
        }
      }
      for (Column column : page.table()) {
        int holders = column != null && column.key.member() == null ? holders(page, column) : 0;
        if (holders > 0) {
          tally(requireNonNull(column).key.field()).count += holders;
        }
      }
    }
    taken = true;
  }

  private static int holders(Page page, Column column) {
    int holders = 0;
    for (int slot = 0; slot < page.size(); slot++) {
      holders += page.isLive(slot) && !Cell.isAbsent(column.cell(slot)) ? 1 : 0;
    }
    return holders;
  }

  /** It is the field's until a savepoint is closed. */
  Tally tally(String field) {
    Tally tally = recent[field.hashCode() & (RECENT - 1)];
    return tally != null && field.equals(tally.field) ? tally : lookUp(field);
  }

  private Tally lookUp(String field) {
    Tally tally = fields.get(field);
    if (tally == null) {
      tally = new Tally(field);
      fields.put(field, tally);
      mostFields = Math.max(mostFields, fields.size());
    }
    recent[field.hashCode() & (RECENT - 1)] = tally;
    return tally;
  }

  /** Notes that so many more rows, or fewer, have a set of tags. */
  void countArchetype(Tally tally, int change) {
    int before = undoLog.add(tally, change);
    if (before == 0 || before == -change) {
      store.tagSetBytes += Integer.signum(change) * tally.overhead;
    }
  }

  /** Moves one row from a set of tags to another, if that changes nothing but the two counts. */
  boolean tryMove(Tally from, Tally to) {
    long stamp = undoLog.stamp();
    if (from.count <= 1 || to.count == 0 || from.savedFor < stamp || to.savedFor < stamp) {
      return false;
    }
    from.count--;
    to.count++;
    return true;
  }

  /** As {@link #countArchetype} for a field. Returns the string that all its rows can share. */
  String countField(String field, int change) {
    Tally tally = tally(field);
    countField(tally, change);
    return requireNonNull(tally.field);
  }

  private void countField(Tally tally, int change) {
    int before = undoLog.add(tally, change);
    store.fieldHolders +=
        HeapPrices.pricedHolders(before + change) - HeapPrices.pricedHolders(before);
    if (before == 0 || before == -change) {
      store.fieldNames += Integer.signum(change);
      store.overhead += Integer.signum(change) * tally.overhead;
    }
  }

  /** The same by 1 or -1 for the tallies at some bits' places. Returns their bytes. */
  long countFields(@Nullable Tally[] tallies, long bits, int change) {
    long stamp = undoLog.stamp();
    long bytes = 0;
    int priced = 0;
    for (long left = bits; left != 0; left &= left - 1) {
      Tally tally = requireNonNull(tallies[Long.numberOfTrailingZeros(left)]);
      int before = tally.count;
      if (tally.savedFor < stamp || before <= 1 || before == HeapPrices.MAX_PRICED_HOLDERS) {
        countField(tally, change);
      } else {
        tally.count = before + change;
        priced += (before - HeapPrices.MAX_PRICED_HOLDERS) >>> (Integer.SIZE - 1);
      }
      bytes += tally.bytes;
    }
    store.fieldHolders += (long) priced * change;
    return bytes;
  }

  /** Notes that a live row is about to be deleted. Its archetype is counted apart. */
  void uncountData(Page page, int row) {
    if (page.columnCount() > Long.SIZE) {
      countData(new int[] {row}, 0, 1, -1);
      return;
    }
    PageTallies known = talliesOf(page, row >> Page.BITS);
    double[][] arrays = known.arrays;
    int slot = row & Page.MASK;
    long present = 0;
    long referring = 0;
    for (long left = arrays.length == 0 ? 0 : -1L >>> -arrays.length; left != 0; left &= left - 1) {
      int i = Long.numberOfTrailingZeros(left);
      if (slot < arrays[i].length && Cell.isNumber(arrays[i][slot])) {
        present |= 1L << i;
      } else {
        double cell = page.columnAt(i).cell(slot);
        present |= Cell.isAbsent(cell) ? 0 : 1L << i;
        referring |= Cell.isReference(cell) ? 1L << i : 0;
      }
    }
    if ((present & known.lacking) != 0) {
      findTallies(page, known, present);
    }
    long bytes = countFields(known.byColumn, present & known.wholeFields, -1);
    countSize(Values.bytes(JsonObject.EMPTY) + bytes, 0, -1);
    boolean refersInMembers = (referring & ~known.wholeFields) != 0;
    for (long left = referring; left != 0; left &= left - 1) {
      countValue(row, page.columnAt(Long.numberOfTrailingZeros(left)), refersInMembers, -1);
    }
  }

  /**
   * Notes so many copies of the data of a stretch of live rows in one page, or by -1 that they are
   * about to be deleted. It goes a column at a time.
   */
  void countData(int[] rows, int from, int to, int change) {
    Page page = store.page(rows[from] >> Page.BITS);
    long bytes = (to - from) * Values.bytes(JsonObject.EMPTY);
    List<Column> referring = new ArrayList<>();
    boolean refersInMembers = false;
    for (int i = 0; i < page.columnCount(); i++) {
      Column column = page.columnAt(i);
      int holders = 0;
      boolean refers = false;
      for (int next = from; next < to; next++) {
        double cell = column.cell(rows[next] & Page.MASK);
        if (Cell.isNumber(cell)) {
          holders++;
        } else if (!Cell.isAbsent(cell)) {
          holders++;
          refers |= Cell.isReference(cell);
        }
      }
      if (holders > 0 && column.key.member() == null) {
        Tally tally = tally(column.key.field());
        countField(tally, holders * change);
        bytes += holders * tally.bytes;
      }
      if (refers) {
        referring.add(column);
        refersInMembers |= column.key.member() != null;
      }
    }
    countSize(bytes, 0, change);
    for (Column column : referring) {
      for (int next = from; next < to; next++) {
        countValue(rows[next], column, refersInMembers, change);
      }
    }
  }

  /** Notes that so many more rows, or fewer, are live with that archetype. */
  void countLive(int archetype, int change) {
    Tally tally = table.tally(archetype);
    countArchetype(tally, change);
    countSize(tally.bytes, 0, change);
    store.liveCount += change;
  }

  private void findTallies(Page page, PageTallies known, long wanted) {
    for (long left = wanted & known.lacking; left != 0; left &= left - 1) {
      int index = Long.numberOfTrailingZeros(left);
      known.byColumn[index] = tally(page.columnAt(index).key.field());
    }
    known.lacking &= ~wanted;
  }

  private PageTallies talliesOf(Page page, int index) {
    PageTallies known = pages[index & (RECENT - 1)];
    return known != null && known.index == index && known.arraysAt == store.tracker.columnChanges
        ? known
        : refresh(page, index);
  }

  private PageTallies refresh(Page page, int index) {
    PageTallies known = pages[index & (RECENT - 1)];
    if (known == null || known.keysVersion != page.keysVersion()) {
      known = new PageTallies(page);
      pages[index & (RECENT - 1)] = known;
    }
    for (int i = 0; i < known.arrays.length; i++) {
      known.arrays[i] = page.columnAt(i) instanceof DenseColumn dense ? dense.array() : NO_CELLS;
    }
    known.index = index;
    known.arraysAt = store.tracker.columnChanges;
    keepsArrays = true;
    return known;
  }

  /** Counts what the row's cell in one column refers to, if anything. */
  private void countValue(int row, Column column, boolean refersInMembers, int change) {
    Object reference = column.reference(row & Page.MASK);
    if (column.key.member() != null) {
      if (reference instanceof Groups groups) {
        countSize(groups.bytes(), 0, change);
      } else if (reference instanceof JsonObject fields && column.key.equals(ColumnKey.OVERFLOW)) {
        countOverflow(fields, change);
      }
    } else if (reference instanceof Shape shape && !refersInMembers) {
      ShapeSize size = sizeOf(shape, row, column.key.field());
      countSize(size.bytes, size.overhead, change);
    } else {
      Object value = reference instanceof Shape ? store.get(row, column.key.field()) : reference;
      countSize(Values.bytes(value), ValueInternals.fieldOverhead(value), change);
    }
  }

  private void countOverflow(JsonObject fields, int change) {
    long overhead = 0;
    for (int i = 0; i < fields.size(); i++) {
      countField(fields.key(i), change);
      overhead += ValueInternals.fieldOverhead(fields.value(i));
    }
    countSize(Values.bytes(fields) - Values.bytes(JsonObject.EMPTY), overhead, change);
  }

  private ShapeSize sizeOf(Shape shape, int row, String field) {
    int bucket = field.hashCode() & (RECENT_SHAPES - 1);
    ShapeSize size = shapeSizes[bucket];
    if (size == null || !size.shape.equals(shape)) {
      Object value = store.get(row, field);
      size = new ShapeSize(shape, Values.bytes(value), ValueInternals.fieldOverhead(value));
      shapeSizes[bucket] = size;
    }
    return size;
  }

  /** Counts that much for each of so many rows. What deleted ones had counts as dead. */
  private void countSize(long bytes, long overhead, int change) {
    store.bytes += change * bytes;
    store.overhead += change * overhead;
    if (change < 0) {
      store.deadBytes -= change * bytes;
      store.deadOverhead -= change * overhead;
    }
  }

  /** Lets go of a tally that no savepoint refers to, if nothing has its field. */
  void dropIfUnused(Tally tally) {
    if (tally.count == 0 && tally.field != null) {
      fields.remove(tally.field, tally);
      recent[tally.field.hashCode() & (RECENT - 1)] = null;
      Arrays.fill(pages, null);
    }
  }

  /**
   * Between transactions, lets go of columns' arrays, and gives back the room of names that are
   * gone, which a hash map never does by itself.
   */
  void trim() {
    for (int i = 0; keepsArrays && i < RECENT; i++) {
      PageTallies known = pages[i];
      if (known != null && known.index != Rows.NONE) {
        known.index = Rows.NONE;
        Arrays.fill(known.arrays, NO_CELLS);
      }
    }
    keepsArrays = false;
    if (fields.size() < mostFields / 4 - 64) {
      fields = new HashMap<>(fields);
      mostFields = fields.size();
    }
  }
}
