package dev.hatchery.engine.space;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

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
  private final boolean flat;
  private final int mask;
  private final int[] starts;
  private final int[] rows;
  private final double[] coordinates;

  /** A grid that suits searches of about that radius. Any other gives the right answer too. */
  public Grid(Points points, double radius, boolean flat) {
    this.flat = flat;
    cellSize = Math.max(radius, SMALLEST_CELL);
    cellsPerUnit = 1 / cellSize;
    mask = HashCommon.nextPowerOfTwo(Math.max(points.size, 16)) - 1;
    starts = new int[mask + 3];
    int[] buckets = new int[points.size];
    double[] from = points.coordinates;
    for (int i = 0; i < points.size; i++) {
      buckets[i] = bucket(cell(from[3 * i]), cell(from[3 * i + 1]), cell(from[3 * i + 2]));
      starts[buckets[i] + 2]++;
    }
    for (int bucket = 2; bucket < starts.length; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
    rows = new int[points.size];
    coordinates = new double[3 * points.size];
    for (int i = 0; i < points.size; i++) {
      int place = starts[buckets[i] + 1]++;
      rows[place] = points.rows[i];
      System.arraycopy(from, 3 * i, coordinates, 3 * place, 3);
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
  public int search(double[] point, double radius, int firstRow, IntArrayList found) {
    found.clear();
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
    sortDistinct(found);
    return work + 4 * found.size();
  }

  /**
   * Reads the start of what searches around those points will, and returns a value that depends on
   * it. The cache misses of many points overlap here, where each search would wait for its own.
   */
  public double touch(Points points, int from, int to) {
    double sum = 0;
    for (int i = from; i < Math.min(to, points.size) && rows.length > 0; i++) {
      long x = cell(points.coordinates[3 * i]);
      long y = cell(points.coordinates[3 * i + 1]);
      long z = cell(points.coordinates[3 * i + 2]);
      for (int dy = -1; dy <= 1; dy++) {
        int first = Math.min(starts[bucket(x - 1, y + dy, z)], rows.length - 1);
        sum +=
            rows[first]
                + coordinates[3 * first]
                + coordinates[3 * Math.min(first + 4, rows.length - 1)]
                + coordinates[3 * Math.min(first + 8, rows.length - 1)];
      }
    }
    return sum;
  }

  private static double span(long first, long last) {
    return last - first < 0 ? Double.POSITIVE_INFINITY : (double) (last - first) + 1;
  }

  private int test(
      int from, int to, double[] point, double radius, int firstRow, IntArrayList found) {
    for (int i = from; i < to; i++) {
      if (isWithin(coordinates, 3 * i, point, radius) && rows[i] >= firstRow) {
        found.add(rows[i]);
      }
    }
    return to - from;
  }

  /** Whether the x, y and z at an offset are at most {@code radius} from the point. */
  public static boolean isWithin(double[] coordinates, int offset, double[] point, double radius) {
    double scale = radius > HUGE ? 1e-10 / HUGE : 1;
    double dx = (coordinates[offset] - point[0]) * scale;
    double dy = (coordinates[offset + 1] - point[1]) * scale;
    double dz = (coordinates[offset + 2] - point[2]) * scale;
    return dx * dx + dy * dy + dz * dz <= (radius * scale) * (radius * scale);
  }

  /** Two lines of cells may share buckets, and so find a point twice. */
  private static void sortDistinct(IntArrayList found) {
    int[] rows = found.elements();
    Arrays.sort(rows, 0, found.size());
    int kept = 0;
    for (int i = 0; i < found.size(); i++) {
      if (kept == 0 || rows[i] != rows[kept - 1]) {
        rows[kept++] = rows[i];
      }
    }
    found.size(kept);
  }
}
