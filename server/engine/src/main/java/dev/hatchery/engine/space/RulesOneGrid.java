package dev.hatchery.engine.space;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * What a search costs under rules 1, which charged for each probe of the hashed grid that 0.1.0
 * had. This is that grid's count of points by bucket, and finds nothing. Its arithmetic must never
 * change. Immutable.
 */
final class RulesOneGrid {
  /** The steps of building a grid, for each entity. */
  static final int BUILD_STEPS = 16;

  private static final double SMALLEST_CELL = 1e-9;

  private final double cellSize;
  private final double cellsPerUnit;
  private final boolean flat;
  private final int mask;
  private final int[] starts;

  RulesOneGrid(Points points, double radius) {
    flat = points.axes == 2;
    cellSize = Math.max(radius, SMALLEST_CELL);
    cellsPerUnit = 1 / cellSize;
    mask = HashCommon.nextPowerOfTwo(Math.max(points.size, 16)) - 1;
    starts = new int[mask + 2];
    double[] point = new double[3];
    for (int i = 0; i < points.size; i++) {
      points.copy(i, point);
      starts[bucket(cell(point[0]), cell(point[1]), flat ? 0 : cell(point[2])) + 1]++;
    }
    for (int bucket = 1; bucket < starts.length; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
  }

  boolean suits(double radius) {
    return misfit(radius) <= 2;
  }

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

  /** The steps of a search that found that many. */
  int steps(double[] point, double radius, int found) {
    double reach = radius * (1 + 1e-12) + 1 / 1e150;
    long x = cell(point[0] - reach);
    long y = cell(point[1] - reach);
    long z = flat ? 0 : cell(point[2] - reach);
    double width = span(x, cell(point[0] + reach));
    double height = span(y, cell(point[1] + reach));
    double depth = flat ? 1 : span(z, cell(point[2] + reach));
    int steps = 4 * found;
    if (width * height * depth > mask) {
      return steps + starts[mask + 1];
    }
    for (int dz = 0; dz < depth; dz++) {
      for (int dy = 0; dy < height; dy++) {
        int first = bucket(x, y + dy, z + dz);
        int end = first + (int) width;
        steps += 4 + starts[Math.min(end, mask + 1)] - starts[first];
        steps += end > mask + 1 ? starts[end & mask] : 0;
      }
    }
    return steps;
  }

  private static double span(long first, long last) {
    return last - first < 0 ? Double.POSITIVE_INFINITY : (double) (last - first) + 1;
  }
}
