package dev.hatchery.engine.storage;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Only the filled slots, in order, for a field that few entities of the page have. */
final class SparseColumn extends Column {
  private short[] slots = new short[1];
  private double[] cells = new double[1];
  private @Nullable Object[] references = new Object[1];
  private int count;
  private int extent;

  SparseColumn(ColumnKey key, int extent) {
    super(key);
    this.extent = extent;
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
      if ((count + 1) * SPARSE_RATIO >= extent) {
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
  SparseColumn copy() {
    SparseColumn copy = new SparseColumn(key, extent);
    copy.slots = slots;
    copy.cells = cells;
    copy.references = references;
    copy.count = count;
    copy.resize(slots.length);
    return copy;
  }
}
