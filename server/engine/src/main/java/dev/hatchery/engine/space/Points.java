package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.ColumnKey;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import java.util.Arrays;
import java.util.List;

/** The positions of some rows at one instant, in row order. Immutable. */
public final class Points {
  /** What searches call each point: its row, or another number that ascends as the rows do. */
  final int[] names;

  /** The coordinates of each in turn. */
  final double[] coordinates;

  final int axes;
  final int size;

  /** The positions of those of the ascending rows that have one. */
  Points(Rows source, int[] rows, int[] rowNames, List<String> fields) {
    List<ColumnKey> keys = keys(fields);
    axes = keys.size();
    names = new int[rows.length];
    coordinates = new double[axes * rows.length];
    double[][] cells = keys.stream().map(key -> source.cells(key, rows)).toArray(double[][]::new);
    int placed = 0;
    for (int i = 0; i < rows.length; i++) {
      boolean inColumns = true;
      for (int axis = 0; axis < axes; axis++) {
        coordinates[axes * placed + axis] = cells[axis][i];
        inColumns &= Cell.isNumber(cells[axis][i]);
      }
      if (inColumns || read(source, rows[i], keys, coordinates, axes * placed)) {
        names[placed++] = rowNames[i];
      }
    }
    size = placed;
  }

  /** The positions of all live rows that have one. */
  static Points ofAll(Rows source, List<String> fields) {
    int[] live = new int[source.liveCount()];
    for (int i = 0, row = source.nextLive(0); row != Rows.NONE; row = source.nextLive(row + 1)) {
      live[i++] = row;
    }
    return new Points(source, live, live, fields);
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

  void copy(int index, double[] into) {
    for (int axis = 0; axis < axes; axis++) {
      into[axis] = coordinates[axes * index + axis];
    }
  }
}
