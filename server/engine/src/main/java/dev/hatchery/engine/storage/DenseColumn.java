package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A cell for every slot. It holds anything, and kernels run over its array directly. */
public final class DenseColumn extends Column {
  private double[] cells;
  private @Nullable Object @Nullable [] references;
  private double @Nullable [] spare;
  private boolean keepsSpare = true;

  /**
   * For a second system that writes it in one tick, while the first one's undo holds an array. It
   * is weak because a world's size does not count it.
   */
  private @Nullable WeakReference<double[]> secondSpare;

  DenseColumn(ColumnKey key, int capacity) {
    super(key);
    cells = new double[capacity];
    Arrays.fill(cells, Cell.ABSENT);
  }

  private DenseColumn(DenseColumn other, double[] cells) {
    super(other);
    this.cells = cells;
  }

  /** The cells themselves. Only a {@link EntityStore#draft} may be written through this. */
  public double[] array() {
    return cells;
  }

  @Override
  public double cell(int slot) {
    return slot < cells.length ? cells[slot] : Cell.ABSENT;
  }

  @Override
  boolean mayHoldValues() {
    return references != null;
  }

  @Override
  @Nullable Object reference(int slot) {
    return references == null || slot >= references.length ? null : references[slot];
  }

  @Override
  boolean tryPut(int slot, double cell, @Nullable Object reference) {
    if (slot >= cells.length) {
      return Cell.isAbsent(cell);
    }
    cells[slot] = cell;
    if (reference != null && references == null) {
      references = new Object[cells.length];
    }
    if (references != null) {
      references[slot] = reference;
    }
    return true;
  }

  /** Stores the cell in a range of empty slots, if it has room for them all. */
  boolean tryFill(int from, int to, double cell, @Nullable Object reference) {
    if (to > cells.length) {
      return false;
    }
    Arrays.fill(cells, from, to, cell);
    if (reference != null) {
      references = references != null ? references : new Object[cells.length];
      Arrays.fill(references, from, to, reference);
    }
    return true;
  }

  /** Whether at least that many of the slots have a cell. */
  boolean fills(int[] slots, int least) {
    int filled = 0;
    for (int i = 0; i < slots.length && filled < least; i++) {
      filled += Cell.isAbsent(cell(slots[i])) ? 0 : 1;
    }
    return filled >= least;
  }

  /** This column if it has that room, or else a longer copy. */
  DenseColumn withCapacity(int capacity) {
    if (capacity <= cells.length) {
      return this;
    }
    DenseColumn longer = new DenseColumn(key, capacity);
    System.arraycopy(cells, 0, longer.cells, 0, cells.length);
    longer.references = references == null ? null : Arrays.copyOf(references, capacity);
    return longer;
  }

  /** Takes those slots of another column, into its own empty ones from {@code first} on. */
  void gather(DenseColumn from, int[] slots, int first) {
    for (int i = 0; i < slots.length; i++) {
      cells[first + i] = from.cell(slots[i]);
    }
    for (int i = 0; from.references != null && i < slots.length; i++) {
      tryPut(first + i, cells[first + i], from.reference(slots[i]));
    }
  }

  /** The array itself, once any cell has referred to something. */
  @Nullable Object @Nullable [] references() {
    return references;
  }

  /** What a cell that is a reference refers to. */
  @Nullable Object referenceAt(int slot) {
    return requireNonNull(references)[slot];
  }

  /** Replaces a reference by another. */
  void replaceReference(int slot, double cell, Object reference) {
    cells[slot] = cell;
    requireNonNull(references)[slot] = reference;
  }

  @Override
  public double[] cells(int size, double[] scratch) {
    return size <= cells.length ? cells : super.cells(size, scratch);
  }

  @Override
  long bytes() {
    return (long) cells.length
        * ((keepsSpare ? 2 : 1) * Double.BYTES + (references == null ? 0 : Integer.BYTES));
  }

  @Override
  DenseColumn copy() {
    return copy(false);
  }

  @Override
  DenseColumn copy(boolean takeSpare) {
    DenseColumn copy = successor(takeSpare);
    System.arraycopy(cells, 0, copy.cells, 0, cells.length);
    if (takeSpare) {
      copy.secondSpare = secondSpare;
      secondSpare = null;
    }
    return copy;
  }

  @Override
  DenseColumn successor(boolean takeSpare) {
    double[] free = takeSpare ? takeSpare() : null;
    DenseColumn next =
        new DenseColumn(
            this, free != null && free.length == cells.length ? free : new double[cells.length]);
    next.keepsSpare = keepsSpare;
    next.references = references == null ? null : references.clone();
    return next;
  }

  private double @Nullable [] takeSpare() {
    double[] taken = spare;
    spare = null;
    if (taken == null && secondSpare != null) {
      taken = secondSpare.get();
      secondSpare = null;
    }
    return taken;
  }

  @Override
  void exchange(Column draft) {
    DenseColumn other = (DenseColumn) draft;
    double[] own = cells;
    cells = other.cells;
    other.cells = own;
  }

  @Override
  public double touch() {
    return touch(cells) + (spare == null ? 0 : touch(spare));
  }

  /**
   * The processor's own prefetching stops at each page of memory, and a full array lies in three.
   */
  private static double touch(double[] array) {
    return array[array.length / 2] + array[array.length - 1];
  }

  @Override
  int filled(int size) {
    int filled = 0;
    for (double cell : cells) {
      filled += Cell.isAbsent(cell) ? 0 : 1;
    }
    return filled;
  }

  boolean keepsSpare() {
    return keepsSpare;
  }

  /** A copy whose successors each allocate their array. */
  DenseColumn withoutSpare() {
    DenseColumn lean = copy();
    lean.keepsSpare = false;
    return lean;
  }

  @Override
  void recycle(Column retired) {
    if (keepsSpare && retired instanceof DenseColumn dense) {
      if (spare != null) {
        secondSpare = new WeakReference<>(spare);
      }
      spare = dense.cells;
    }
  }
}
