package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.FieldType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A component's booleans or whole numbers at their real width, beside one bit each for presence.
 */
final class PackedColumn extends Column {
  private static final VarHandle CHARS = view(char[].class);
  private static final VarHandle INTS = view(int[].class);

  private final FieldType type;
  private final int capacity;
  private byte[] data;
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

  static boolean suits(FieldType type) {
    return width(type) < Double.BYTES;
  }

  private static int width(FieldType type) {
    return switch (type) {
      case BOOL, BYTE -> 1;
      case WORD -> 2;
      case DWORD, INT -> 4;
      default -> Double.BYTES;
    };
  }

  @Override
  FieldType type() {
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
      default -> (int) INTS.get(data, 4 * slot);
    };
  }

  private void write(int slot, double cell) {
    switch (type) {
      case BOOL -> data[slot] = (byte) (Cell.isTrue(cell) ? 1 : 0);
      case BYTE -> data[slot] = (byte) (int) cell;
      case WORD -> CHARS.set(data, 2 * slot, (char) (int) cell);
      default -> INTS.set(data, 4 * slot, (int) (long) cell);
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
    for (int slot = 0; slot < stored; slot++) {
      scratch[slot] = read(slot);
    }
    for (int slot = present.nextClearBit(0); slot < size; slot = present.nextClearBit(slot + 1)) {
      scratch[slot] = Cell.ABSENT;
    }
    return scratch;
  }

  @Override
  public void fill(double[] cells, int size) {
    for (int slot = 0; slot < Math.min(size, capacity); slot++) {
      write(slot, cells[slot]);
    }
  }

  @Override
  long bytes() {
    return 2L * data.length;
  }

  @Override
  PackedColumn copy() {
    PackedColumn copy = successor(false);
    System.arraycopy(data, 0, copy.data, 0, data.length);
    return copy;
  }

  @Override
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
  void exchange(Column draft) {
    PackedColumn other = (PackedColumn) draft;
    byte[] own = data;
    data = other.data;
    other.data = own;
  }

  @Override
  void recycle(Column retired) {
    if (retired instanceof PackedColumn packed && packed.data.length == data.length) {
      spare = packed.data;
    }
  }
}
