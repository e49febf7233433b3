package dev.hatchery.engine.storage;

import dev.hatchery.engine.model.FieldType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A typed component's values at their real width, beside one bit each for presence. */
public final class PackedColumn extends Column {
  private static final VarHandle CHARS = view(char[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle FLOATS = view(float[].class);

  private final FieldType type;
  private final int capacity;
  private final byte[] data;
  private final BitSet present;
  private byte @Nullable [] spare;

  PackedColumn(ColumnKey key, FieldType type, int capacity) {
    this(key, type, capacity, new byte[capacity * width(type)], new BitSet(capacity));
  }

  private PackedColumn(ColumnKey key, FieldType type, int capacity, byte[] data, BitSet present) {
    super(key);
    this.type = type;
    this.capacity = capacity;
    this.data = data;
    this.present = present;
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.nativeOrder());
  }

  /** Whether the type is narrower than a cell. */
  static boolean packs(FieldType type) {
    return width(type) < Double.BYTES;
  }

  private static int width(FieldType type) {
    return switch (type) {
      case BOOL, BYTE -> 1;
      case WORD -> 2;
      case DWORD, INT, FLOAT -> 4;
      default -> Double.BYTES;
    };
  }

  public FieldType type() {
    return type;
  }

  @Override
  public double cell(int slot) {
    return present.get(slot) ? read(slot) : Cell.ABSENT;
  }

  private double read(int slot) {
    return switch (type) {
      case BOOL -> data[slot] != 0 ? Cell.TRUE : Cell.FALSE;
      case BYTE -> data[slot] & 0xFF;
      case WORD -> (char) CHARS.get(data, 2 * slot);
      case DWORD -> (double) Integer.toUnsignedLong((int) INTS.get(data, 4 * slot));
      case INT -> (int) INTS.get(data, 4 * slot);
      default -> (float) FLOATS.get(data, 4 * slot);
    };
  }

  private void write(int slot, double cell) {
    switch (type) {
      case BOOL -> data[slot] = (byte) (Cell.isTrue(cell) ? 1 : 0);
      case BYTE -> data[slot] = (byte) (int) cell;
      case WORD -> CHARS.set(data, 2 * slot, (char) (int) cell);
      case DWORD, INT -> INTS.set(data, 4 * slot, (int) (long) cell);
      default -> FLOATS.set(data, 4 * slot, (float) cell);
    }
  }

  @Override
  boolean tryPut(int slot, double cell, @Nullable Object reference) {
    if (Cell.isAbsent(cell)) {
      present.clear(slot);
      return true;
    }
    if (slot >= capacity
        || !(type == FieldType.BOOL ? Cell.isBoolean(cell) : type.fit(cell) == cell)) {
      return false;
    }
    write(slot, cell);
    present.set(slot);
    return true;
  }

  @Override
  public double[] cells(int size, double[] scratch) {
    int stored = Math.min(size, capacity);
    // Floats get a loop of their own, which the JIT can vectorise.
    if (type == FieldType.FLOAT) {
      for (int slot = 0; slot < stored; slot++) {
        scratch[slot] = (float) FLOATS.get(data, 4 * slot);
      }
    } else {
      for (int slot = 0; slot < stored; slot++) {
        scratch[slot] = read(slot);
      }
    }
    for (int slot = present.nextClearBit(0); slot < size; slot = present.nextClearBit(slot + 1)) {
      scratch[slot] = Cell.ABSENT;
    }
    return scratch;
  }

  /** Sets the first {@code size} values of a {@link Store#draft}. Absent slots stay absent. */
  public void fill(double[] cells, int size) {
    int stored = Math.min(size, capacity);
    if (type == FieldType.FLOAT) {
      for (int slot = 0; slot < stored; slot++) {
        FLOATS.set(data, 4 * slot, (float) cells[slot]);
      }
    } else {
      for (int slot = 0; slot < stored; slot++) {
        write(slot, cells[slot]);
      }
    }
  }

  @Override
  PackedColumn copy() {
    PackedColumn copy = successor(false);
    System.arraycopy(data, 0, copy.data, 0, data.length);
    return copy;
  }

  /** A column like this one whose values are yet to be filled in. */
  PackedColumn successor(boolean takeSpare) {
    byte[] next = takeSpare && spare != null ? spare : new byte[data.length];
    if (takeSpare) {
      spare = null;
    }
    // Not clone(), which may trim the original: a frozen column has readers on other threads.
    BitSet presence = new BitSet(capacity);
    presence.or(present);
    return new PackedColumn(key, type, capacity, next, presence);
  }

  @Override
  void recycle(Column retired) {
    if (retired instanceof PackedColumn packed && packed.data.length == data.length) {
      spare = packed.data;
    }
  }
}
