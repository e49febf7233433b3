package dev.hatchery.engine.storage;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * The data of one new entity that has only a few numbers, booleans and strings. Most have, and can
 * go from a script or another row to the columns with no object built on the way. It is reused.
 */
public final class FlatFields {
  public static final int MAX_SIZE = 32;

  final String[] names = new String[MAX_SIZE];
  final double[] cells = new double[MAX_SIZE];
  final @Nullable Object[] strings = new Object[MAX_SIZE];
  private int size;
  private long bytes;

  public void clear() {
    size = 0;
    bytes = 0;
  }

  public int size() {
    return size;
  }

  /** What they add to the size of an entity with no data. */
  public long bytes() {
    return bytes;
  }

  /** Adds a field that it lacks, with the string if the cell refers to one. */
  public void add(String name, double cell, @Nullable Object string) {
    names[size] = name;
    cells[size] = cell;
    strings[size++] = string;
    bytes += JsonObject.slotBytes(name) + Values.bytes(string);
  }

  /** Takes all of a row's fields; false if it has any other kind, or too many. */
  public boolean copy(Rows rows, int row) {
    clear();
    Page page = rows.page(row >> Page.BITS);
    int slot = row & Page.MASK;
    for (Column column : page.table()) {
      double cell = column == null || column.key.member() != null ? Cell.ABSENT : column.cell(slot);
      if (column != null && !Cell.isAbsent(cell)) {
        if (Cell.isContainer(cell) || size == MAX_SIZE) {
          return false;
        }
        add(column.key.field(), cell, column.reference(slot));
      }
    }
    return !page.overflows();
  }
}
