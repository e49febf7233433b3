package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.ColumnKey;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import java.util.Arrays;
import java.util.List;

/** The positions of some rows at one instant, in row order. Immutable. A flat world has z = 0. */
public final class Points {
  final int[] rows;

  /** x, y and z of each in turn. */
  final double[] coordinates;

  final int size;

  /** The positions of those of the rows that have one. */
  public Points(Rows source, int[] ascendingRows, List<String> fields) {
    List<ColumnKey> keys = keys(fields);
    rows = new int[ascendingRows.length];
    coordinates = new double[3 * ascendingRows.length];
    int placed = 0;
    for (int row : ascendingRows) {
      if (read(source, row, keys, coordinates, 3 * placed)) {
        rows[placed++] = row;
      }
    }
    size = placed;
  }

  /** The positions of all live rows that have one. */
  public static Points ofAll(Rows source, List<String> fields) {
    int[] live = new int[source.liveCount()];
    for (int i = 0, row = source.nextLive(0); row != Rows.NONE; row = source.nextLive(row + 1)) {
      live[i++] = row;
    }
    return new Points(source, live, fields);
  }

  public static List<ColumnKey> keys(List<String> fields) {
    return fields.stream().map(ColumnKey::parse).toList();
  }

  /** Reads a row's coordinates into an array, and says whether it has them all. */
  public static boolean read(
      Rows source, int row, List<ColumnKey> keys, double[] into, int offset) {
    for (int axis = 0; axis < keys.size(); axis++) {
      into[offset + axis] = source.number(row, keys.get(axis));
      if (!Cell.isNumber(into[offset + axis])) {
        return false;
      }
    }
    return true;
  }

  /** The same, from an entity's data. */
  public static boolean read(JsonObject data, List<ColumnKey> keys, double[] into) {
    for (int axis = 0; axis < keys.size(); axis++) {
      into[axis] = keys.get(axis).numberIn(data.get(keys.get(axis).field()));
    }
    return Arrays.stream(into).allMatch(Cell::isNumber);
  }

  public int size() {
    return size;
  }

  public int row(int index) {
    return rows[index];
  }

  /** Copies one point's x, y and z. */
  public void copy(int index, double[] into) {
    System.arraycopy(coordinates, 3 * index, into, 0, 3);
  }
}
