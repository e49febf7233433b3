package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The data of one new entity with few fields, on its way from a script or another row to the
 * columns with no object built for the whole. It is reused with one store, and is quickest when it
 * is given the same names each time.
 */
public final class SpawnFields {
  public static final int MAX_SIZE = 32;
  public static final int MAX_RECORD_SIZE = 16;

  private static final long NOT_PLACED = -1;

  /** The last page's columns for the members of one field's objects. */
  static final class Spread {
    final Shape shape;
    final Column[] members;

    /** The last record's model, which has that shape. */
    @Nullable Object model;

    Spread(Shape shape, Column[] members) {
      this.shape = shape;
      this.members = members;
    }
  }

  /** Where the first {@link #placedSize} names went in the last page. Null takes the long way. */
  final @Nullable Column[] columns = new Column[MAX_SIZE];

  /** The cells of those that are dense; otherwise empty. */
  final double[][] arrays = new double[MAX_SIZE][];

  /** For those that were last objects, once they have been needed. */
  final @Nullable Spread[] spreads = new Spread[MAX_SIZE];

  final Census.Tally[] tallies = new Census.Tally[MAX_SIZE];

  private final String[] names = new String[MAX_SIZE];
  private final double[] cells = new double[MAX_SIZE];
  private final @Nullable Object[] references = new Object[MAX_SIZE];
  private int size;

  /** A bit for each field whose reference has only the keys, and its numbers are in the members. */
  private int unbuilt;

  private final double[][] members = new double[MAX_SIZE][];

  // The store's count of changes to its last page when those were found, and the names' bytes.
  private long placedAt = NOT_PLACED;
  private int placedSize;
  private long placedBytes;

  private boolean hasReferences;

  /** Starts again with the first so many names, whose values are yet to be set. */
  public void keep(int count) {
    size = count;
    unbuilt = 0;
    hasReferences = false;
  }

  public int size() {
    return size;
  }

  public String name(int index) {
    return names[index];
  }

  public double cell(int index) {
    return cells[index];
  }

  boolean isPlacedAt(long lastPageChanges) {
    return placedAt == lastPageChanges && placedSize == size;
  }

  void placed(long lastPageChanges) {
    placedBytes = nameBytes();
    placedAt = lastPageChanges;
    placedSize = size;
  }

  /** The string, array or object; null for a number or a boolean. */
  public @Nullable Object reference(int index) {
    double[] numbers = members(index);
    if (numbers != null && references[index] instanceof JsonObject model) {
      Object[] values = new Object[model.size()];
      Arrays.setAll(values, i -> numbers[i]);
      set(index, Cell.REFERENCE, ValueInternals.withValues(model, values));
    }
    return model(index);
  }

  /** The same or, for a record, an object that differs from it only in its numbers. */
  public @Nullable Object model(int index) {
    return Cell.isNumber(cells[index]) ? null : references[index];
  }

  public Object value(int index) {
    Object reference = reference(index);
    return reference != null ? reference : Cell.scalar(cells[index]);
  }

  /** How many arrays and objects deep the deepest value goes. */
  public int depth() {
    int depth = 0;
    for (int i = 0; hasReferences && i < size; i++) {
      depth = Math.max(depth, Values.depth(model(i)));
    }
    return depth;
  }

  /** What they add to the size of an entity with no data. */
  public long bytes() {
    long bytes = placedAt != NOT_PLACED && placedSize == size ? placedBytes : nameBytes();
    for (int i = 0; hasReferences && i < size; i++) {
      bytes += Values.bytes(model(i));
    }
    return bytes;
  }

  private long nameBytes() {
    long bytes = 0;
    for (int i = 0; i < size; i++) {
      bytes += JsonObject.slotBytes(names[i]);
    }
    return bytes;
  }

  /** Adds a name that it lacks, whose value is yet to be set. There must be room. */
  @SuppressWarnings("ReferenceEquality") // A name that is only equal may count as changed.
  public void add(String name) {
    if (names[size] != name) {
      names[size] = name;
      placedAt = NOT_PLACED;
    }
    size++;
  }

  public void setNumber(int index, double number) {
    cells[index] = number;
  }

  /**
   * Makes the field a record: an object of numbers that is built only if it has to be.
   *
   * @param model has its keys, each with a number
   * @return where to put its numbers, in that order
   */
  public double[] setRecord(int index, JsonObject model) {
    set(index, Cell.REFERENCE, model);
    unbuilt |= 1 << index;
    if (members[index] == null) {
      members[index] = new double[MAX_RECORD_SIZE];
    }
    return members[index];
  }

  /** A record's numbers, which may be changed; null for any other value, or once it is built. */
  public double @Nullable [] members(int index) {
    return (unbuilt & 1 << index) != 0 ? members[index] : null;
  }

  /** Takes a stored value. */
  public void set(int index, Object value) {
    set(index, Cell.of(value), value);
  }

  /** The same with its cell. The value matters only if the cell refers to it. */
  public void set(int index, double cell, @Nullable Object value) {
    cells[index] = cell;
    if (!Cell.isNumber(cell)) {
      unbuilt &= ~(1 << index);
      references[index] = Cell.isReference(cell) ? value : null;
      hasReferences |= Cell.isReference(cell);
    }
  }

  /**
   * Lays its fields over those, as a merge patch that removes nothing; false if there are too many.
   */
  public boolean layOver(JsonObject base) {
    int given = size;
    for (int i = 0; i < base.size(); i++) {
      if (!layOver(given, base.key(i), Cell.of(base.value(i)), base.value(i))) {
        return false;
      }
    }
    return true;
  }

  /** The same for a row's fields. */
  public boolean layOver(Rows rows, int row) {
    Page page = rows.page(row >> Page.BITS);
    int slot = row & Page.MASK;
    int given = size;
    for (int i = 0, count = page.columnCount(); i < count; i++) {
      Column column = page.columnAt(i);
      double cell = column.cell(slot);
      if (column.key.member() == null && (Cell.isNumber(cell) || !Cell.isAbsent(cell))) {
        String name = column.key.field();
        Object reference = Cell.isNumber(cell) ? null : column.reference(slot);
        if (!layOver(
            given, name, cell, reference instanceof Shape ? rows.get(row, name) : reference)) {
          return false;
        }
      }
    }
    return !page.overflows();
  }

  private boolean layOver(int given, String name, double cell, @Nullable Object value) {
    for (int i = 0; i < given; i++) {
      if (names[i].equals(name)) {
        if (value instanceof JsonObject base && reference(i) instanceof JsonObject patch) {
          references[i] = base.merge(patch);
        }
        return true;
      }
    }
    if (size == MAX_SIZE) {
      return false;
    }
    add(name);
    set(size - 1, cell, value);
    return true;
  }
}
