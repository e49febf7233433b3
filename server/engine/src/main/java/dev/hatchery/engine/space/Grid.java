package dev.hatchery.engine.space;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Points sorted into cells. Cells wrap around a table of buckets, so far-apart and negative
 * coordinates cost nothing extra, and a line of cells along x is one stretch of the arrays. Lines
 * lie a fixed stride apart, so it is known up to what size a block of cells has no bucket twice.
 * Immutable.
 */
final class Grid {
  private static final double SMALLEST_CELL = 1e-9;
  private static final int MAX_SPAN = 32;
  private static final int WORK_PER_LINE = 4;

  /**
   * Finer cells than this are stretched by an uneven factor. Whole coordinates would otherwise lie
   * a round number of cells apart, and share a few buckets.
   */
  private static final double FINE_CELL = 0.5;

  private static final double UNEVEN = 1.0123456789;

  // Multiples of these fractions spread most evenly around a circle.
  private static final double GOLDEN = 0.6180339887;
  private static final double PLASTIC = 0.7548776662;
  private static final int STRIDES_TRIED = 8;

  /** In the order of their buckets. */
  final Points points;

  private final double cellSize;
  private final double cellsPerUnit;
  private final int mask;
  private final int yStride;
  private final int zStride;

  /** A block of up to this many cells a side has no bucket twice. */
  private final int maxSpan;

  private final int[] starts;

  /** A grid that suits searches of about that radius. Any other gives the right answer too. */
  Grid(Points source, double radius) {
    this(source, radius, 0);
  }

  /** The same with at least so many buckets, so that far fewer cells share one. */
  Grid(Points source, double radius, int buckets) {
    int axes = source.axes;
    cellSize = Math.max(radius, SMALLEST_CELL) * (radius < FINE_CELL ? UNEVEN : 1);
    cellsPerUnit = 1 / cellSize;
    mask = HashCommon.nextPowerOfTwo(Math.max(Math.max(source.size, buckets), 16)) - 1;
    yStride = (int) (GOLDEN * mask) | 1;
    zStride = axes == 2 ? 0 : bestZStride();
    maxSpan = maxSpan(axes, zStride);
    starts = new int[mask + 3];
    int[] bucketOf = new int[source.size];
    for (int i = 0; i < source.size; i++) {
      bucketOf[i] = bucket(cell(source, i, 0), cell(source, i, 1), cell(source, i, 2));
      starts[bucketOf[i] + 2]++;
    }
    for (int bucket = 2; bucket < starts.length; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
    points = new Points(new int[source.size], new double[axes * source.size], axes, source.size);
    for (int i = 0; i < source.size; i++) {
      int place = starts[bucketOf[i] + 1]++;
      points.names[place] = source.names[i];
      for (int axis = 0; axis < axes; axis++) {
        points.coordinates[axes * place + axis] = source.coordinates[axes * i + axis];
      }
    }
  }

  private int bestZStride() {
    int best = 0;
    int bestSpan = 0;
    for (int i = 1; i <= STRIDES_TRIED; i++) {
      int stride = (int) (i * PLASTIC % 1 * mask) | 1;
      int span = maxSpan(3, stride);
      if (span > bestSpan) {
        best = stride;
        bestSpan = span;
      }
    }
    return best;
  }

  private int maxSpan(int axes, int stride) {
    int span = Math.min(MAX_SPAN, mask);
    for (int dz = 0; dz < (axes == 2 ? 1 : span); dz++) {
      for (int dy = dz == 0 ? 1 : 1 - span; dy < span; dy++) {
        int offset = (dy * yStride + dz * stride) & mask;
        int dx = Math.min(offset, mask + 1 - offset);
        span = Math.min(span, Math.max(dx, Math.max(Math.abs(dy), dz)));
      }
    }
    return span;
  }

  /** The grid that is nearest to suiting that radius, if there is any. */
  static @Nullable Grid closest(List<Grid> grids, double radius) {
    Grid closest = null;
    for (int i = 0; i < grids.size(); i++) {
      Grid grid = grids.get(i);
      closest = closest == null || grid.misfit(radius) < closest.misfit(radius) ? grid : closest;
    }
    return closest;
  }

  /** Whether searches of that radius are nearly as fast here as in a grid made for them. */
  boolean suits(double radius) {
    double wanted = Math.max(radius, SMALLEST_CELL);
    return wanted <= 2 * cellSize && cellSize <= 2 * wanted;
  }

  /** By what factor the radius is larger or smaller than a cell. */
  private double misfit(double radius) {
    double ratio = Math.max(radius, SMALLEST_CELL) / cellSize;
    return Math.max(ratio, 1 / ratio);
  }

  private long cell(double coordinate) {
    return (long) Math.floor(coordinate * cellsPerUnit);
  }

  private long cell(Points source, int index, int axis) {
    return axis < source.axes ? cell(source.coordinates[source.axes * index + axis]) : 0;
  }

  private int bucket(long x, long y, long z) {
    return ((int) x + (int) y * yStride + (int) z * zStride) & mask;
  }

  /**
   * Offers a search the points of the cells that its box touches.
   *
   * @return the work done, in tests of a point; or -1, with nothing offered, if that is over the
   *     limit
   */
  int search(Search search, int limit) {
    boolean flat = points.axes == 2;
    double reach = search.reach;
    long x = cell(search.x - reach);
    long y = cell(search.y - reach);
    long z = flat ? 0 : cell(search.z - reach);
    int width = span(x, cell(search.x + reach));
    int height = span(y, cell(search.y + reach));
    int depth = flat ? 1 : span(z, cell(search.z + reach));
    if (Math.max(width, Math.max(height, depth)) > maxSpan) {
      if (points.size > limit) {
        return -1;
      }
      search.test(points, 0, points.size);
      return points.size;
    }
    int corner = bucket(x, y, z);
    if (limit < points.size && walk(null, corner, width, height, depth) > limit) {
      return -1;
    }
    return walk(search, corner, width, height, depth);
  }

  /**
   * Offers a search around one of the grid's own points those that come after it, by cell and then
   * by index. Of any two in each other's box, just one is offered the other.
   *
   * @return false, with nothing offered, if the box has too many cells
   */
  boolean searchOnward(Search search, int index) {
    boolean flat = points.axes == 2;
    double reach = search.reach;
    long left = cell(search.x - reach);
    long top = cell(search.y - reach);
    long x = cell(search.x);
    long y = cell(search.y);
    long z = flat ? 0 : cell(search.z);
    int width = span(left, cell(search.x + reach));
    int height = span(top, cell(search.y + reach));
    long back = flat ? 0 : cell(search.z + reach);
    if (Math.max(Math.max(width, height), flat ? 1 : span(cell(search.z - reach), back))
        > maxSpan) {
      return false;
    }
    walkLine(search, index + 1, bucket(x, y, z) + width - (int) (x - left));
    walk(search, bucket(left, y + 1, z), width, height - (int) (y - top) - 1, 1);
    if (!flat) {
      walk(search, bucket(left, top, z + 1), width, height, (int) (back - z));
    }
    return true;
  }

  /** The sum of the squares of the buckets' sizes, which the work of all searches follows. */
  long crowding() {
    long sum = 0;
    for (int bucket = 0; bucket <= mask; bucket++) {
      int size = starts[bucket + 1] - starts[bucket];
      sum += (long) size * size;
    }
    return sum;
  }

  private static int span(long first, long last) {
    return last - first < 0 || last - first > MAX_SPAN ? MAX_SPAN + 1 : (int) (last - first) + 1;
  }

  /** Returns the work of searching a block of cells, and does it if there is a search. */
  private int walk(@Nullable Search search, int corner, int width, int height, int depth) {
    int work = WORK_PER_LINE * height * depth;
    for (int dz = 0; dz < depth; dz++) {
      for (int dy = 0; dy < height; dy++) {
        int first = (corner + dy * yStride + dz * zStride) & mask;
        work += walkLine(search, starts[first], first + width);
      }
    }
    return work;
  }

  /** The same from one point up to a bucket, which may lie past the table's end. */
  private int walkLine(@Nullable Search search, int from, int end) {
    int to = starts[Math.min(end, mask + 1)];
    int wrapped = end > mask + 1 ? starts[end & mask] : 0;
    if (search != null) {
      search.test(points, from, to);
      if (wrapped > 0) {
        search.test(points, 0, wrapped);
      }
    }
    return to - from + wrapped;
  }

  /**
   * Reads the start of what searches around those points will, and returns a value that depends on
   * it. The cache misses of many points overlap here, where each search would wait for its own.
   */
  double touch(Points centers, int from, int to) {
    int axes = points.axes;
    int last = points.size - 1;
    double sum = 0;
    for (int i = from; i < Math.min(to, centers.size) && last >= 0; i++) {
      long x = cell(centers, i, 0);
      long y = cell(centers, i, 1);
      long z = cell(centers, i, 2);
      for (int dy = -1; dy <= 1; dy++) {
        int first = Math.min(starts[bucket(x - 1, y + dy, z)], last);
        sum +=
            points.names[first]
                + points.coordinates[axes * first]
                + points.coordinates[axes * Math.min(first + 4, last)]
                + points.coordinates[axes * Math.min(first + 8, last)];
      }
    }
    return sum;
  }
}
