package dev.hatchery.engine.grid;

/**
 * Totals over the square or diamond around a cell, without that cell. They go row by row from the
 * top left, which fixes how a sum is rounded. Where a wrapped grid is smaller than the square, each
 * cell is taken once, at its shortest distance.
 */
public final class Neighbourhoods {
  /** No grid is longer, and twice this is still an int. */
  private static final int FAR = 1 << 29;

  private static final int[][] FOUR_STEPS = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
  private static final int[][] EIGHT_STEPS = {
    {-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}
  };

  private Neighbourhoods() {}

  /** The radius as a whole number, beyond which no more cells could be reached. */
  public static int reach(double radius) {
    return (int) Math.min(radius, FAR);
  }

  /** The most cells that a square can span, of a side with that many. */
  public static int span(int reach, int length) {
    return Math.min(2 * reach + 1, length);
  }

  /** How many of the cells hold one that fits; none hold NaN. The point must be finite. */
  public static double count(
      GridCells grid, double cell, double x, double y, int reach, boolean diagonal) {
    if (Double.isNaN(cell)) {
      return 0;
    }
    int width = grid.width();
    int height = grid.height();
    // A square is cut off at an edge, unless it wraps around that.
    int margin = grid.shape().wraps() ? reach : 0;
    if (!(diagonal && x >= margin && x < width - margin && y >= margin && y < height - margin)) {
      return total(grid, true, cell, x, y, reach, diagonal);
    }
    int column = (int) x;
    int row = (int) y;
    int left = Math.max(0, column - reach);
    int top = Math.max(0, row - reach);
    int columns = Math.min(width, column + reach + 1) - left;
    int rows = Math.min(height, row + reach + 1) - top;
    long wanted = grid.codec.repeated(cell);
    return grid.countInRectangle(top * width + left, columns, rows, wanted)
        - grid.countIn(row * width + column, 1, wanted);
  }

  public static double sum(GridCells grid, double x, double y, int reach, boolean diagonal) {
    return total(grid, false, 0, x, y, reach, diagonal);
  }

  private static double total(
      GridCells grid,
      boolean counts,
      double cell,
      double x,
      double y,
      int reach,
      boolean diagonal) {
    GridShape shape = grid.shape();
    int width = shape.width();
    int height = shape.height();
    if (reach == 1 && x >= 1 && x < width - 1 && y >= 1 && y < height - 1) {
      return ofAdjacent(grid, counts, cell, ((int) y) * width + (int) x, diagonal);
    }
    int column = whole(x);
    int row = whole(y);
    if (shape.wraps() && (x < 0 || x >= width || y < 0 || y >= height)) {
      int index = shape.indexOf(x, y);
      column = index % width;
      row = index / width;
    }
    long wanted = grid.codec.repeated(cell);
    int firstRow = Math.max(-reach, shape.wraps() ? -(height - 1) / 2 : -row);
    int lastRow = Math.min(reach, shape.wraps() ? height / 2 : height - 1 - row);
    double total = 0;
    for (int dy = firstRow; dy <= lastRow; dy++) {
      int half = diagonal ? reach : reach - Math.abs(dy);
      int from = column + Math.max(-half, shape.wraps() ? -(width - 1) / 2 : -column);
      int to = column + Math.min(half, shape.wraps() ? width / 2 : width - 1 - column);
      int start = inside(row + dy, height) * width;
      // A run of cells ends at the grid's edge, or before the centre.
      for (int at = from; at <= to; ) {
        int first = inside(at, width);
        int run = Math.min(to + 1 - at, width - first);
        boolean meetsCentre = dy == 0 && at <= column && column < at + run;
        run = meetsCentre ? column - at : run;
        total =
            counts
                ? total + grid.countIn(start + first, run, wanted)
                : grid.addTo(total, start + first, run);
        at += meetsCentre ? run + 1 : run;
      }
    }
    return total;
  }

  /** The usual case, of a cell that is not on an edge. Its runs would be too short to pay. */
  private static double ofAdjacent(
      GridCells grid, boolean counts, double cell, int centre, boolean diagonal) {
    int width = grid.width();
    double total = 0;
    for (int[] step : diagonal ? EIGHT_STEPS : FOUR_STEPS) {
      double found = grid.at(centre + step[1] * width + step[0]);
      total += counts ? (found == cell ? 1 : 0) : found;
    }
    return total;
  }

  private static int whole(double coordinate) {
    return coordinate >= 0 && coordinate < FAR
        ? (int) coordinate
        : (int) Math.max(-FAR - 1, Math.min(Math.floor(coordinate), 2.0 * FAR));
  }

  /** Takes a coordinate that is less than one length outside. */
  private static int inside(int coordinate, int length) {
    return coordinate < 0
        ? coordinate + length
        : coordinate >= length ? coordinate - length : coordinate;
  }
}
