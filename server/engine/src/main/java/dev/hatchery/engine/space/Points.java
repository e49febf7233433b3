package dev.hatchery.engine.space;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.storage.Column;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import java.util.List;

/** The folded positions of some rows at one instant. Immutable. */
final class Points {
  /** What searches call each point: its row, or another number that ascends as the rows do. */
  final int[] names;

  /** The coordinates of each in turn. */
  final double[] coordinates;

  final int axes;
  final int size;

  /** The positions of those of the live rows that have one, in the same order. */
  Points(Rows source, int[] rows, int[] rowNames, Geometry geometry) {
    List<ColumnKey> keys = geometry.keys;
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
      if (inColumns || geometry.read(source, rows[i], coordinates, axes * placed)) {
        names[placed++] = rowNames[i];
      }
    }
    size = placed;
    geometry.fold(coordinates, placed);
  }

  Points(int[] names, double[] coordinates, int axes, int size) {
    this.names = names;
    this.coordinates = coordinates;
    this.axes = axes;
    this.size = size;
  }

  /** The positions of all live rows that have one. */
  static Points ofAll(Rows source, Geometry geometry) {
    List<ColumnKey> keys = geometry.keys;
    int axes = keys.size();
    int[] names = new int[source.liveCount()];
    double[] coordinates = new double[axes * names.length];
    double[][] scratch = new double[axes][Math.min(source.end(), Page.SIZE)];
    double[][] cells = new double[axes][];
    int placed = 0;
    for (int first = 0; first < source.end(); first += Page.SIZE) {
      Page page = source.page(first >> Page.BITS);
      for (int axis = 0; axis < axes; axis++) {
        cells[axis] = Column.cellsOf(page.column(keys.get(axis)), page.size(), scratch[axis]);
      }
      for (int slot = 0; slot < page.size(); slot++) {
        if (!source.isLive(first + slot)) {
          continue;
        }
        boolean inColumns = true;
        for (int axis = 0; axis < axes; axis++) {
          coordinates[axes * placed + axis] = cells[axis][slot];
          inColumns &= Cell.isNumber(cells[axis][slot]);
        }
        if (inColumns || geometry.read(source, first + slot, coordinates, axes * placed)) {
          names[placed++] = first + slot;
        }
      }
    }
    geometry.fold(coordinates, placed);
    return new Points(names, coordinates, axes, placed);
  }

  void copy(int index, double[] into) {
    for (int axis = 0; axis < axes; axis++) {
      into[axis] = coordinates[axes * index + axis];
    }
  }
}
