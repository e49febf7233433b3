package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Only the filled slots, in order, for a field that few entities of the page have. */
final class SparseColumn extends Column {
  private short[] slots = new short[1];
  private double[] cells = new double[1];
  private @Nullable Object[] references = new Object[1];
  private int count;
  private int extent;

  /** It holds fewer cells than one for every so many slots. */
  private int ratio = SPARSE_RATIO;

  SparseColumn(ColumnKey key, int extent) {
    super(key);
    this.extent = extent;
  }

  /** The first {@code size} cells of any column, with no room to spare. */
  static SparseColumn of(Column source, int size, int ratio) {
    SparseColumn sparse = new SparseColumn(source.key, size);
    sparse.ratio = ratio;
    sparse.resize(Math.max(1, source.filled(size)));
    for (int slot = 0; slot < size; slot++) {
      double cell = source.cell(slot);
      if (!Cell.isAbsent(cell)) {
        sparse.slots[sparse.count] = (short) slot;
        sparse.cells[sparse.count] = cell;
        sparse.references[sparse.count++] = source.reference(slot);
      }
    }
    return sparse;
  }

  static long bytesFor(int cells) {
    return (long) cells * (Short.BYTES + Double.BYTES + Integer.BYTES);
  }

  @Override
  int filled(int size) {
    return count;
  }

  /** One pass over its entries, where {@link #cell} would search for each slot. */
  @Override
  public double[] cells(int size, double[] scratch) {
    Arrays.fill(scratch, 0, size, Cell.ABSENT);
    for (int i = 0; i < count && slots[i] < size; i++) {
      scratch[slots[i]] = cells[i];
    }
    return scratch;
  }

  private int indexOf(int slot) {
    return Arrays.binarySearch(slots, 0, count, (short) slot);
  }

  @Override
  public double cell(int slot) {
    int index = indexOf(slot);
    return index < 0 ? Cell.ABSENT : cells[index];
  }

  @Override
  boolean mayHoldValues() {
    return true;
  }

  @Override
  @Nullable Object reference(int slot) {
    int index = indexOf(slot);
    return index < 0 ? null : references[index];
  }

  @Override
  boolean tryPut(int slot, double cell, @Nullable Object reference) {
    int index = indexOf(slot);
    if (Cell.isAbsent(cell)) {
      if (index >= 0) {
        shift(index + 1, index);
      }
      return true;
    }
    if (index < 0) {
      extent = Math.max(extent, slot + 1);
      if ((count + 1) * ratio >= extent) {
        return false;
      }
      index = ~index;
      shift(index, index + 1);
      slots[index] = (short) slot;
    }
    cells[index] = cell;
    references[index] = reference;
    return true;
  }

  /** Moves the entries from one index on to start at another. */
  private void shift(int from, int to) {
    if (to > from && count == slots.length) {
      resize(2 * count);
    }
    System.arraycopy(slots, from, slots, to, count - from);
    System.arraycopy(cells, from, cells, to, count - from);
    System.arraycopy(references, from, references, to, count - from);
    count += to - from;
    if (to < from) {
      references[count] = null;
    }
  }

  private void resize(int capacity) {
    slots = Arrays.copyOf(slots, capacity);
    cells = Arrays.copyOf(cells, capacity);
    references = Arrays.copyOf(references, capacity);
  }

  @Override
  long bytes() {
    return bytesFor(slots.length);
  }

  @Override
  SparseColumn copy() {
    SparseColumn copy = new SparseColumn(key, extent);
    copy.slots = slots;
    copy.cells = cells;
    copy.references = references;
    copy.count = count;
    copy.ratio = ratio;
    copy.resize(slots.length);
    return copy;
  }
}
