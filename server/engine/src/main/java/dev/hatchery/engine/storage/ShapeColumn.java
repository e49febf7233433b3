package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import org.jspecify.annotations.Nullable;

/** A field that holds an object of one shape wherever it is present, at one bit an entity. */
final class ShapeColumn extends Column {
  private final Shape shape;
  private final long[] present = new long[Page.SIZE / Long.SIZE];

  ShapeColumn(ColumnKey key, Shape shape) {
    super(key);
    this.shape = shape;
  }

  boolean has(int slot) {
    return (present[slot >> 6] & 1L << slot) != 0;
  }

  @Override
  public double cell(int slot) {
    return has(slot) ? Cell.REFERENCE : Cell.ABSENT;
  }

  @Override
  @Nullable Object reference(int slot) {
    return has(slot) ? shape : null;
  }

  @Override
  boolean tryPut(int slot, double cell, @Nullable Object reference) {
    if (!Cell.isAbsent(cell) && !shape.equals(reference)) {
      return false;
    }
    long others = present[slot >> 6] & ~(1L << slot);
    present[slot >> 6] = reference != null ? others | 1L << slot : others;
    return true;
  }

  @Override
  long bytes() {
    return Page.SIZE / Byte.SIZE;
  }

  @Override
  ShapeColumn copy() {
    ShapeColumn copy = new ShapeColumn(key, shape);
    System.arraycopy(present, 0, copy.present, 0, present.length);
    return copy;
  }
}
