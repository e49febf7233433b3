package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.model.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * One field's cells in one page. Each subclass holds some contents cheaply and refuses the rest,
 * and {@link #widen} then moves them to one that fits. Only its store's writer changes a column,
 * and not once it is frozen.
 */
public abstract sealed class Column
    permits DenseColumn, FloatColumn, SparseColumn, PackedColumn, ShapeColumn, ArchetypeColumn {
  /** A column is sparse while fewer than one slot in this many is filled. */
  static final int SPARSE_RATIO = 8;

  final ColumnKey key;

  /** See {@link ColumnKey#plainName}. */
  final @Nullable String plainName;

  /** The store's clock when this was made. At or before the last freeze, it is shared. */
  long born;

  /** The latest savepoint that can be restored without knowing of further writes to this. */
  long savedFor;

  /** How many writes were logged for undo one by one, and in which transaction. */
  int undoEntries;

  long undoEntriesIn;

  Column(ColumnKey key) {
    this.key = key;
    plainName = key.plainName();
  }

  /** A column for the same key as another. */
  Column(Column other) {
    key = other.key;
    plainName = other.plainName;
  }

  /** The slot's {@link Cell}; absent past the end. */
  public abstract double cell(int slot);

  /** What a {@link Cell#REFERENCE} refers to; null for any other cell. */
  @Nullable Object reference(int slot) {
    return null;
  }

  /** False if no cell refers to a string, an array or an object. */
  boolean mayHoldValues() {
    return false;
  }

  /** Stores the cell if this kind of column can; it can always store an absent one. */
  abstract boolean tryPut(int slot, double cell, @Nullable Object reference);

  abstract Column copy();

  /** What its arrays take, with the spare one that it has once it is written on every tick. */
  abstract long bytes();

  /** How many of the first {@code size} slots have a cell. */
  int filled(int size) {
    int filled = 0;
    for (int slot = 0; slot < size; slot++) {
      filled += Cell.isAbsent(cell(slot)) ? 0 : 1;
    }
    return filled;
  }

  /** The same; with {@code takeSpare}, into what it was given to {@link #recycle}, if it can. */
  Column copy(boolean takeSpare) {
    return copy();
  }

  /** The component type whose width it stores values at, if it does. */
  @Nullable FieldType type() {
    return null;
  }

  /** Whether it stores values at that type's width. */
  public final boolean packs(@Nullable FieldType declared) {
    return declared != null && declared == type();
  }

  /** A column like a dense or packed one, whose values are yet to be filled in. */
  Column successor(boolean takeSpare) {
    throw new IllegalStateException("only dense and packed columns have drafts");
  }

  /** Swaps values with a draft of itself, which differs only in numbers and booleans. */
  void exchange(Column draft) {
    throw new IllegalStateException("only dense and packed columns have drafts");
  }

  /**
   * Sets the first {@code size} values of a packed {@link EntityStore#draft}. Absent slots stay
   * absent.
   */
  public void fill(double[] cells, int size) {
    throw new IllegalStateException("only packed drafts are filled");
  }

  /**
   * Starts to bring its arrays into the cache, and returns a value that depends on having done so.
   */
  public double touch() {
    return 0;
  }

  /** Offers the arrays of a column that this one replaced, and that nothing can see any more. */
  void recycle(Column retired) {}

  /**
   * The first {@code size} cells, in this column's own array if it has one, else in the scratch.
   */
  public double[] cells(int size, double[] scratch) {
    for (int slot = 0; slot < size; slot++) {
      scratch[slot] = cell(slot);
    }
    return scratch;
  }

  /** The same for a column that its page may lack. The result must not be changed. */
  public static double[] cellsOf(@Nullable Column column, int size, double[] scratch) {
    return column == null ? Page.absentCells() : column.cells(size, scratch);
  }

  final @Nullable Object value(int slot) {
    double cell = cell(slot);
    if (Cell.isNumber(cell)) {
      return cell;
    }
    return Cell.isBoolean(cell) ? Boolean.valueOf(Cell.isTrue(cell)) : reference(slot);
  }

  /**
   * A column with this one's first {@code size} cells, and the given one.
   *
   * @param type the declared type of the field, if it has one
   */
  final Column widen(
      int size, int slot, double cell, @Nullable Object reference, @Nullable FieldType type) {
    int filled = 1;
    int extent = slot + 1;
    for (int i = 0; i < size; i++) {
      if (!Cell.isAbsent(cell(i))) {
        filled++;
        extent = Math.max(extent, i + 1);
      }
    }
    Column wider;
    if (filled * SPARSE_RATIO < extent) {
      wider = new SparseColumn(key, extent);
    } else if (reference instanceof Shape shape) {
      wider = new ShapeColumn(key, shape);
    } else if (type == FieldType.FLOAT) {
      wider = new FloatColumn(key, Page.capacityFor(extent));
    } else {
      wider =
          type != null && PackedColumn.suits(type)
              ? new PackedColumn(key, type, Page.capacityFor(extent))
              : new DenseColumn(key, Page.capacityFor(extent));
    }
    if (!copyTo(wider, size, slot, cell, reference)) {
      wider = new DenseColumn(key, Page.capacityFor(extent));
      copyTo(wider, size, slot, cell, reference);
    }
    wider.born = born;
    wider.savedFor = savedFor;
    wider.undoEntries = undoEntries;
    wider.undoEntriesIn = undoEntriesIn;
    return wider;
  }

  private boolean copyTo(
      Column target, int size, int slot, double cell, @Nullable Object reference) {
    for (int i = 0; i < size; i++) {
      if (i != slot && !target.tryPut(i, cell(i), reference(i))) {
        return false;
      }
    }
    return target.tryPut(slot, cell, reference);
  }
}
