package dev.hatchery.engine.space;

import dev.hatchery.engine.rules.WorldCosts;
import org.jspecify.annotations.Nullable;

/**
 * One search in progress: the exact tests, and the tallies. An index offers it each point at most
 * once, and may leave out only those outside the <em>box</em>, the square or cube around the circle
 * or sphere. What is found and what it costs then depend on the points alone. Owned by one thread.
 */
public final class Search {
  /** Past this, squares of distances overflow. */
  private static final double HUGE = 1e150;

  double x;
  double y;
  double z;
  double radius;

  /** The points in the box, whatever their names. This steers indexes, and is never charged. */
  int boxed;

  /** How many of those a later layer had replaced. */
  int outdated;

  private double scale;
  private double limit;
  private int firstName;
  private int candidates;
  private Found found = new Found();
  private @Nullable LayerMap layers;
  private int layer;

  /** Whether a position's x, y and z are at most {@code radius} from a point's. */
  public static boolean isWithin(double[] position, double[] point, double radius) {
    double scale = scaleFor(radius);
    double dx = (position[0] - point[0]) * scale;
    double dy = (position[1] - point[1]) * scale;
    double dz = (position[2] - point[2]) * scale;
    return dx * dx + dy * dy + dz * dz <= (radius * scale) * (radius * scale);
  }

  private static double scaleFor(double radius) {
    return radius > HUGE ? 1e-10 / HUGE : 1;
  }

  /** Half the side of a box that holds this search's, however its tests round. */
  static double reach(double radius) {
    return radius * (1 + 1e-12) + 1 / HUGE;
  }

  /** Starts to look for the points named {@code first} or higher, and empties {@code into}. */
  void begin(double[] point, double distance, int first, Found into) {
    x = point[0];
    y = point[1];
    z = point[2];
    radius = distance;
    scale = scaleFor(distance);
    limit = (distance * scale) * (distance * scale);
    firstName = first;
    found = into;
    into.size = 0;
    candidates = 0;
    boxed = 0;
    outdated = 0;
    layers = null;
  }

  /** From now on, passes over the rows that the map does not place in that layer. */
  void keepTo(LayerMap map, int number) {
    layers = map;
    layer = number;
  }

  /** What the search costs from rules 2 on. */
  long steps() {
    return candidates + (long) WorldCosts.SEARCH_PER_FOUND * found.size;
  }

  /** Whether the box misses every coordinate from {@code low} to {@code high} on one axis. */
  boolean misses(int axis, double low, double high) {
    double center = axis == 0 ? x : axis == 1 ? y : z;
    double gap = (center < low ? low - center : center > high ? center - high : 0) * scale;
    return gap * gap > limit;
  }

  /** Tests a stretch of points. */
  void test(Points points, int from, int to) {
    if (from == to) {
      return;
    }
    if (layers == null && points.axes == 2) {
      testFlat(points.names, points.coordinates, from, to);
    } else {
      testAny(points, from, to);
    }
  }

  /** Whether a point is in range is a coin toss, so this counts it without a branch. */
  private void testFlat(int[] names, double[] coordinates, int from, int to) {
    int[] into = found.reserve(to - from);
    int count = found.size;
    int outside = 0;
    int excluded = 0;
    for (int i = from; i < to; i++) {
      double dx = (coordinates[2 * i] - x) * scale;
      double dy = (coordinates[2 * i + 1] - y) * scale;
      int out = exceeds(dx * dx) | exceeds(dy * dy);
      int early = (names[i] - firstName) >>> 31;
      into[count] = names[i];
      count += 1 - (exceeds(dx * dx + dy * dy) | early);
      outside += out;
      excluded += out | early;
    }
    found.size = count;
    boxed += to - from - outside;
    candidates += to - from - excluded;
  }

  private void testAny(Points points, int from, int to) {
    int[] into = found.reserve(to - from);
    int axes = points.axes;
    int count = found.size;
    for (int i = from; i < to; i++) {
      double dx = (points.coordinates[axes * i] - x) * scale;
      double dy = (points.coordinates[axes * i + 1] - y) * scale;
      double dz = axes == 2 ? 0 : (points.coordinates[axes * i + 2] - z) * scale;
      int name = points.names[i];
      int out = exceeds(dx * dx) | exceeds(dy * dy) | exceeds(dz * dz);
      int replaced = layers != null && layers.layerOf(name) != layer ? 1 : 0;
      int unwanted = replaced | ((name - firstName) >>> 31);
      into[count] = name;
      count += 1 - (exceeds(dx * dx + dy * dy + dz * dz) | unwanted);
      boxed += 1 - out;
      outdated += replaced & ~out;
      candidates += 1 - (out | unwanted);
    }
    found.size = count;
  }

  /** 1 if a square is over the radius's, else 0. */
  private int exceeds(double square) {
    return (int) (Double.doubleToRawLongBits(limit - square) >>> 63);
  }
}
