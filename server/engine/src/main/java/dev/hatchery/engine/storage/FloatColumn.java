package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.FieldType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A component's 32-bit floats, with NaN for absent. Kernels run over its array directly. */
public final class FloatColumn extends Column {
  private float[] values;
  private float @Nullable [] spare;

  FloatColumn(ColumnKey key, int capacity) {
    this(key, new float[capacity]);
    Arrays.fill(values, Float.NaN);
  }

  private FloatColumn(ColumnKey key, float[] values) {
    super(key);
    this.values = values;
  }

  /** The values themselves. Only a {@link EntityStore#draft} may be written through this. */
  public float[] array() {
    return values;
  }

  @Override
  @Nullable FieldType type() {
    return FieldType.FLOAT;
  }

  @Override
  public double cell(int slot) {
    return slot < values.length ? Cell.ofFloat(values[slot]) : Cell.ABSENT;
  }

  @Override
  boolean tryPut(int slot, double cell, @Nullable Object reference) {
    if (slot >= values.length || !(Cell.isAbsent(cell) || (float) cell == cell)) {
      return Cell.isAbsent(cell);
    }
    values[slot] = (float) cell;
    return true;
  }

  @Override
  long bytes() {
    return 2L * Float.BYTES * values.length;
  }

  @Override
  FloatColumn copy() {
    return new FloatColumn(key, values.clone());
  }

  @Override
  FloatColumn successor(boolean takeSpare) {
    float[] next = takeSpare && spare != null ? spare : new float[values.length];
    if (takeSpare) {
      spare = null;
    }
    return new FloatColumn(key, next);
  }

  @Override
  void exchange(Column draft) {
    FloatColumn other = (FloatColumn) draft;
    float[] own = values;
    values = other.values;
    other.values = own;
  }

  @Override
  public void fill(double[] cells, int size) {
    for (int slot = 0; slot < values.length; slot++) {
      values[slot] = slot < size ? (float) cells[slot] : Float.NaN;
    }
  }

  @Override
  void recycle(Column retired) {
    if (retired instanceof FloatColumn floats && floats.values.length == values.length) {
      spare = floats.values;
    }
  }
}
