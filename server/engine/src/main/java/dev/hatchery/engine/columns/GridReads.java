package dev.hatchery.engine.columns;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.grid.Grids;
import dev.hatchery.engine.grid.Neighbourhoods;

/** What kernels call to read a grid at any place. Values go in and out as {@link Cell}s. */
public final class GridReads {
  private static final double[] BOOLS = {Cell.FALSE, Cell.TRUE};

  private GridReads() {}

  public static double get(double x, double y, Grids grids, int number) {
    GridCells grid = grids.at(number);
    int index = grid.shape().indexOf(x, y);
    if (index == GridShape.OUTSIDE) {
      return Cell.ABSENT;
    }
    return grid.shape().isBool() ? ofBool(grid.at(index)) : grid.at(index);
  }

  /** Takes a value of the grid's kind, and 1 or 0 for {@code diagonal}. */
  public static double count(
      double value, double x, double y, double reach, double diagonal, Grids grids, int number) {
    GridCells grid = grids.at(number);
    double cell = grid.shape().isBool() ? toBool(value) : grid.shape().type().fit(value);
    return Neighbourhoods.count(grid, cell, x, y, (int) reach, diagonal != 0);
  }

  public static double sum(
      double x, double y, double reach, double diagonal, Grids grids, int number) {
    return Neighbourhoods.sum(grids.at(number), x, y, (int) reach, diagonal != 0);
  }

  /** Takes what a grid of booleans holds; an absent cell stays so. */
  static double ofBool(double held) {
    return Cell.isNumber(held) ? BOOLS[(int) held] : held;
  }

  static void ofBools(double[] held, int from, int to) {
    for (int i = from; i < to; i++) {
      held[i] = ofBool(held[i]);
    }
  }

  /** Takes a boolean's cell. The two are neighbours in their bits, which saves a branch. */
  static double toBool(double cell) {
    return (double) (Double.doubleToRawLongBits(cell) - Double.doubleToRawLongBits(Cell.FALSE));
  }

  static void toBools(double[] cells, int size) {
    for (int i = 0; i < size; i++) {
      cells[i] = toBool(cells[i]);
    }
  }
}
