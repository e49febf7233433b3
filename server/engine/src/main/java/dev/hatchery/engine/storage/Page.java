package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Up to {@link #SIZE} rows in id order, and their columns. A deleted row keeps its slot and its
 * cells until the store is compacted. Only its store's writer changes a page, and not once it is
 * frozen.
 */
public final class Page {
  public static final int BITS = 10;
  public static final int SIZE = 1 << BITS;
  public static final int MASK = SIZE - 1;

  /** Bounds the cost of reading one row. Further fields go in their row's overflow object. */
  static final int MAX_COLUMNS = 256;

  private static final int MAX_TOUCHED_COLUMNS = 16;

  /** Each slot's number. Adding doubles is vectorised, and converting to them is not. */
  private static final double[] SLOTS = IntStream.range(0, SIZE).asDoubleStream().toArray();

  private static final double[] ABSENT_CELLS =
      DoubleStream.generate(() -> Cell.ABSENT).limit(SIZE).toArray();

  private static final short[] NO_PLACES = {};

  final long born;
  final long firstId;
  ArchetypeColumn archetypes;
  private int size;

  /** Null while the ids are consecutive. Doubles hold them exactly, and kernels take them so. */
  private double @Nullable [] ids;

  private boolean ownsIds;

  /** An open-addressing table, at most half full. */
  private @Nullable Column[] columns;

  /** Where in that table the columns are. Copies of the page share it, so it is never changed. */
  private short[] places = NO_PLACES;

  private boolean overflows;

  Page(long born, long firstId) {
    this.born = born;
    this.firstId = firstId;
    archetypes = new ArchetypeColumn(capacityFor(1));
    archetypes.born = born;
    columns = new Column[16];
  }

  /** A page that shares the other's columns. */
  Page(long born, Page other) {
    this.born = born;
    firstId = other.firstId;
    archetypes = other.archetypes;
    size = other.size;
    ids = other.ids;
    columns = other.columns.clone();
    places = other.places;
    overflows = other.overflows;
  }

  /** The cells of a column that a page lacks. The array is shared, and must not be changed. */
  static double[] absentCells() {
    return ABSENT_CELLS;
  }

  /** Arrays grow in a few steps, so that a small world does not pay for whole pages. */
  static int capacityFor(int slots) {
    return slots <= 16 ? 16 : slots <= 128 ? 128 : SIZE;
  }

  public int size() {
    return size;
  }

  public int deletedRows() {
    return size - archetypes.live();
  }

  /** Lists the slots of live rows in an array that has room for all, and returns how many. */
  public int listLive(int[] into) {
    return archetypes.listLive(into);
  }

  boolean isLive(int slot) {
    return archetypes.index(slot) != ArchetypeTable.DEAD;
  }

  public long id(int slot) {
    return ids == null ? firstId + slot : (long) ids[slot];
  }

  /** The ids, in this page's own array if it has one, else in the scratch. */
  public double[] ids(double[] scratch) {
    if (ids != null) {
      return ids;
    }
    countFrom(firstId, scratch, 0, size);
    return scratch;
  }

  /** Fills a range of slots with consecutive numbers. */
  public static void countFrom(long first, double[] into, int from, int to) {
    double base = (double) (first - from);
    for (int slot = from; slot < to; slot++) {
      into[slot] = base + SLOTS[slot];
    }
  }

  /** The id's slot, or as {@link Arrays#binarySearch} says where it would go. */
  int slotOf(long id) {
    if (ids != null) {
      return id > Values.MAX_EXACT ? ~size : Arrays.binarySearch(ids, 0, size, (double) id);
    }
    return id < firstId ? ~0 : id - firstId < size ? (int) (id - firstId) : ~size;
  }

  /** Whether each slot that both pages have holds the same id. */
  boolean alignsWith(Page other) {
    int shared = Math.min(size, other.size);
    if (ids == null || other.ids == null) {
      return firstId == other.firstId && id(shared - 1) == other.id(shared - 1);
    }
    return ids == other.ids || Arrays.equals(ids, 0, shared, other.ids, 0, shared);
  }

  /** Adds a row with a higher id than any here, and returns its slot. */
  int append(long id) {
    if (ids != null || id != firstId + size) {
      ownIds(size + 1)[size] = (double) id;
    }
    return size++;
  }

  /** Adds live rows of a later page, with their archetypes and none of their other cells. */
  void appendFrom(Page source, int[] slots) {
    int end = size + slots.length;
    if (ids != null || source.id(slots[slots.length - 1]) != firstId + end - 1) {
      double[] own = ownIds(end);
      double[] known = source.ids;
      for (int i = 0; i < slots.length; i++) {
        own[size + i] = known != null ? known[slots[i]] : source.firstId + SLOTS[slots[i]];
      }
    }
    archetypes.gather(source.archetypes, slots, size);
    size = end;
  }

  /** The ids, in an array of this page's own with room for that many. */
  private double[] ownIds(int slots) {
    if (ids == null || !ownsIds || slots > ids.length) {
      int capacity = capacityFor(slots);
      ids = ids == null ? ids(new double[capacity]) : Arrays.copyOf(ids, capacity);
      ownsIds = true;
    }
    return ids;
  }

  /** Appends copies of the last row, whose columns nothing else may see, with the next ids. */
  void repeatLast(int copies, Map<String, ComponentDef> components) {
    int last = size - 1;
    if (ids != null) {
      countFrom(id(last) + 1, ownIds(size + copies), size, size + copies);
    }
    size += copies;
    archetypes.repeat(last, size);
    for (Column column : columns.clone()) {
      if (column != null && !Cell.isAbsent(column.cell(last))) {
        repeat(column, last, components);
      }
    }
  }

  private void repeat(Column first, int from, Map<String, ComponentDef> components) {
    double cell = first.cell(from);
    Object reference = first.reference(from);
    Column column = first;
    for (int slot = from + 1; slot < size; slot++) {
      if (column instanceof DenseColumn dense && dense.tryFill(slot, size, cell, reference)) {
        return;
      }
      if (!column.tryPut(slot, cell, reference)) {
        column = column.widen(size, slot, cell, reference, column.key.typeIn(components));
        put(column);
      }
    }
  }

  /** Forgets the rows from a slot on. Their cells must be absent already. */
  void truncate(int newSize) {
    size = newSize;
    ownsIds = false;
  }

  /** Names such as f1, f2 and f3 have consecutive hashes, which would fill one long run. */
  private static int home(int hash, int mask) {
    return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
  }

  public @Nullable Column column(String field, @Nullable String member) {
    int mask = columns.length - 1;
    for (int i = home(ColumnKey.hash(field, member), mask); ; i = (i + 1) & mask) {
      Column column = columns[i];
      if (column == null || column.key.is(field, member)) {
        return column;
      }
    }
  }

  /** The column of a field with an interned ASCII name. Any other string finds nothing. */
  @SuppressWarnings("ReferenceEquality") // Skipping the characters is the point.
  @Nullable Column plainColumn(String name) {
    int mask = columns.length - 1;
    for (int i = home(name.hashCode(), mask); ; i = (i + 1) & mask) {
      Column column = columns[i];
      if (column == null || column.plainName == name) {
        return column;
      }
    }
  }

  /** Reads a slot of each dense column, and returns a value that depends on them all. */
  double touch(int slot) {
    double sum = archetypes.index(slot);
    for (int i = 0; places.length <= MAX_TOUCHED_COLUMNS && i < places.length; i++) {
      sum += columnAt(i) instanceof DenseColumn dense ? dense.cell(slot) : 0;
    }
    return sum;
  }

  public @Nullable Column column(ColumnKey key) {
    return column(key.field(), key.member());
  }

  /** The fields of a row that have no column. */
  public JsonObject overflow(int slot) {
    Column column = overflows ? column(ColumnKey.OVERFLOW) : null;
    return column != null && column.reference(slot) instanceof JsonObject fields
        ? fields
        : JsonObject.EMPTY;
  }

  /** Whether any row may have an {@link #overflow}. */
  public boolean overflows() {
    return overflows;
  }

  public int columnCount() {
    return places.length;
  }

  /** The same object for as long as {@link #columnAt} gives the same keys. */
  Object keysVersion() {
    return places;
  }

  /** One of the {@link #columnCount} columns, which are in no useful order. */
  Column columnAt(int index) {
    return requireNonNull(columns[places[index]]);
  }

  /** The name of such a column, if it is a whole field's and the slot has that field. */
  public @Nullable String fieldAt(int index, int slot) {
    Column column = columnAt(index);
    return column.key.member() == null && !Cell.isAbsent(column.cell(slot))
        ? column.key.field()
        : null;
  }

  /** The columns in no useful order, among nulls. */
  @Nullable Column[] table() {
    return columns;
  }

  /** Adds a column, or replaces the one with its key. */
  void put(Column column) {
    if (column instanceof ArchetypeColumn replacement) {
      archetypes = replacement;
      return;
    }
    int place = placeOf(column.key);
    boolean added = columns[place] == null;
    columns[place] = column;
    if (added) {
      overflows |= column.key.equals(ColumnKey.OVERFLOW);
      places = Arrays.copyOf(places, places.length + 1);
      places[places.length - 1] = (short) place;
      if (2 * places.length > columns.length) {
        rehash(2 * columns.length, null);
      }
    }
  }

  /** Where in the table that key's column is, or would go. */
  private int placeOf(ColumnKey key) {
    int mask = columns.length - 1;
    int i = home(ColumnKey.hash(key.field(), key.member()), mask);
    for (Column other = columns[i];
        other != null && !other.key.is(key.field(), key.member());
        other = columns[i]) {
      i = (i + 1) & mask;
    }
    return i;
  }

  void remove(ColumnKey key) {
    rehash(columns.length, key);
  }

  /**
   * Stores a cell in one of this page's columns, which nothing else may see, widening it if need
   * be.
   */
  void put(
      Column column, int slot, double cell, @Nullable Object reference, @Nullable FieldType type) {
    if (!column.tryPut(slot, cell, reference)) {
      put(column.widen(size, slot, cell, reference, type));
    }
  }

  private void rehash(int capacity, @Nullable ColumnKey leaveOut) {
    @Nullable Column[] old = columns;
    columns = new Column[capacity];
    short[] kept = new short[places.length];
    int count = 0;
    for (short oldPlace : places) {
      Column column = requireNonNull(old[oldPlace]);
      if (!column.key.equals(leaveOut)) {
        kept[count] = (short) placeOf(column.key);
        columns[kept[count++]] = column;
      }
    }
    places = Arrays.copyOf(kept, count);
    overflows &= !ColumnKey.OVERFLOW.equals(leaveOut);
  }
}
