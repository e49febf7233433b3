package dev.hatchery.engine.space;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * Points sorted into cells. Cells are hashed, so far-apart and negative coordinates cost nothing
 * extra; but only across x, so that a line of neighbouring cells is one stretch of the arrays.
 * Immutable.
 */
public final class Grid {
  private static final double SMALLEST_CELL = 1e-9;

  /** Past this, squares of distances overflow. */
  private static final double HUGE = 1e150;

  private final double cellSize;
  private final double cellsPerUnit;
  private final int axes;
  private final int mask;
  private final int[] starts;
  private final int[] rows;
  private final double[] coordinates;

  /** A grid that suits searches of about that radius. Any other gives the right answer too. */
  Grid(Points points, double radius) {
    axes = points.axes;
    cellSize = Math.max(radius, SMALLEST_CELL);
    cellsPerUnit = 1 / cellSize;
    mask = HashCommon.nextPowerOfTwo(Math.max(points.size, 16)) - 1;
    starts = new int[mask + 3];
    int[] buckets = new int[points.size];

    for (int i = 0; i < points.size; i++) {
      buckets[i] = bucket(cell(points, i, 0), cell(points, i, 1), cell(points, i, 2));
      starts[buckets[i] + 2]++;
    }
    for (int bucket = 2; bucket < starts.length; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
    rows = new int[points.size];
    coordinates = new double[axes * points.size];
    for (int i = 0; i < points.size; i++) {
      int place = starts[buckets[i] + 1]++;
      rows[place] = points.names[i];
      for (int axis = 0; axis < axes; axis++) {
        coordinates[axes * place + axis] = points.coordinates[axes * i + axis];
      }
    }
  }

  /** Whether searches of that radius are nearly as fast here as in a grid made for them. */
  boolean suits(double radius) {
    return misfit(radius) <= 2;
  }

  /** By what factor the radius is larger or smaller than a cell. */
  double misfit(double radius) {
    double ratio = Math.max(radius, SMALLEST_CELL) / cellSize;
    return Math.max(ratio, 1 / ratio);
  }

  private long cell(double coordinate) {
    return (long) Math.floor(coordinate * cellsPerUnit);
  }

  private long cell(Points points, int index, int axis) {
    return axis < axes ? cell(points.coordinates[axes * index + axis]) : 0;
  }

  private int bucket(long x, long y, long z) {
    return (int) (x + (HashCommon.mix(y + 0x632B_E5ABL * z) >>> 8)) & mask;
  }

  /**
   * Finds the rows at most {@code radius} from a point, from row {@code firstRow} on.
   *
   * @param point x, y and z
   * @param found is emptied, then filled in ascending order
   * @return a measure of the work done, which depends on the points alone
   */
  public int search(double[] point, double radius, int firstRow, Found found) {
    found.size = 0;
    boolean flat = axes == 2;
    // The slack covers rounding in the exact test, which must be the only thing that rejects a
    // point.
    double reach = radius * (1 + 1e-12) + 1 / HUGE;
    long x = cell(point[0] - reach);
    long y = cell(point[1] - reach);
    long z = flat ? 0 : cell(point[2] - reach);
    double width = span(x, cell(point[0] + reach));
    double height = span(y, cell(point[1] + reach));
    double depth = flat ? 1 : span(z, cell(point[2] + reach));
    int work = 0;
    if (width * height * depth > mask) {
      work = test(0, rows.length, point, radius, firstRow, found);
    } else {
      for (int dz = 0; dz < depth; dz++) {
        for (int dy = 0; dy < height; dy++) {
          int first = bucket(x, y + dy, z + dz);
          int end = first + (int) width;
          work +=
              4
                  + test(
                      starts[first],
                      starts[Math.min(end, mask + 1)],
                      point,
                      radius,
                      firstRow,
                      found);
          if (end > mask + 1) {
            work += test(0, starts[end & mask], point, radius, firstRow, found);
          }
        }
      }
    }
    found.sortDistinct();
    return work + 4 * found.size();
  }

  /**
   * Reads the start of what searches around those points will, and returns a value that depends on
   * it. The cache misses of many points overlap here, where each search would wait for its own.
   */
  double touch(Points points, int from, int to) {
    double sum = 0;
    for (int i = from; i < Math.min(to, points.size) && rows.length > 0; i++) {
      long x = cell(points, i, 0);
      long y = cell(points, i, 1);
      long z = cell(points, i, 2);
      for (int dy = -1; dy <= 1; dy++) {
        int first = Math.min(starts[bucket(x - 1, y + dy, z)], rows.length - 1);
        sum +=
            rows[first]
                + coordinates[axes * first]
                + coordinates[axes * Math.min(first + 4, rows.length - 1)]
                + coordinates[axes * Math.min(first + 8, rows.length - 1)];
      }
    }
    return sum;
  }

  private static double span(long first, long last) {
    return last - first < 0 ? Double.POSITIVE_INFINITY : (double) (last - first) + 1;
  }

  /** Whether a point is in range is a coin toss, so this counts it without a branch. */
  private int test(int from, int to, double[] point, double radius, int firstRow, Found found) {
    int count = found.size;
    int[] into = found.reserve(to - from);
    for (int i = from; i < to; i++) {
      long outside =
          Double.doubleToRawLongBits(slack(coordinates, axes * i, axes, point, radius)) >>> 63;
      into[count] = rows[i];
      count += 1 - ((int) outside | ((rows[i] - firstRow) >>> 31));
    }
    found.size = count;
    return to - from;
  }

  /** Whether the x, y and z at an offset are at most {@code radius} from the point. */
  public static boolean isWithin(double[] coordinates, int offset, double[] point, double radius) {
    return slack(coordinates, offset, 3, point, radius) >= 0;
  }

  /** Negative if the coordinates at an offset are farther than {@code radius} from the point. */
  private static double slack(
      double[] coordinates, int offset, int axes, double[] point, double radius) {
    double scale = radius > HUGE ? 1e-10 / HUGE : 1;
    double dx = (coordinates[offset] - point[0]) * scale;
    double dy = (coordinates[offset + 1] - point[1]) * scale;
    double dz = axes == 2 ? 0 : (coordinates[offset + 2] - point[2]) * scale;
    return (radius * scale) * (radius * scale) - (dx * dx + dy * dy + dz * dz);
  }
}
