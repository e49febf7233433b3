package dev.hatchery.engine.space;

import dev.hatchery.engine.rules.WorldCosts;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One search in progress: the exact tests, and the tallies. An index offers it each point at most
 * once, and may leave out only those outside the <em>box</em>, the square or cube around the circle
 * or sphere. What is found and what it costs then depend on the points alone. Owned by one thread.
 *
 * <p>Where the box crosses an edge of a space that wraps, the search is made again around each
 * <em>image</em> of its centre beyond the opposite edge. Each point belongs to the one image from
 * which {@link Geometry#offset} reaches it, so none is found twice, however large the radius.
 */
final class Search {
  /** Past this, squares of distances overflow. */
  private static final double HUGE = 1e150;

  /** More than a few roundings can amount to, as a share of the numbers rounded. */
  static final double ROUNDING = 0x1p-49;

  // The centre of the image being searched.
  double x;
  double y;
  double z;
  double radius;

  /** Half the side of a box that holds this image's, however its tests round. */
  double reach;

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

  /** Rows whose points in any layer are out of date. */
  private @Nullable BitSet moved;

  private final Geometry geometry;

  /** The folded point that the search is around. */
  private final double[] center = new double[3];

  /**
   * A bit for each axis on which the box crosses an edge; and those that this image is shifted on.
   */
  private int crossing;

  private int shifted;

  /** Whether the box is so large that points in it may belong to another image. */
  private boolean spansHalf;

  // By axis: what this image adds to the direct way to a point, and the range of ways that it
  // takes.
  private final double[] shifts = new double[3];
  private final double[] least = new double[3];
  private final double[] most = new double[3];

  /** By how much rounding may have misplaced this image. */
  private double slack;

  Search(Geometry geometry) {
    this.geometry = geometry;
  }

  static double scaleFor(double radius) {
    return radius > HUGE ? 1e-10 / HUGE : 1;
  }

  static double reachOf(double radius) {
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
    reach = reachOf(distance);
    for (int axis = 0; axis < 3; axis++) {
      center[axis] = geometry.fold(axis, point[axis]);
    }
    if (geometry.wraps) {
      beginImages();
    }
  }

  private void beginImages() {
    crossing = 0;
    shifted = 0;
    spansHalf = false;
    for (int axis = 0; axis < 3; axis++) {
      double size = geometry.size(axis);
      if (size > 0 && Math.min(center[axis], size - center[axis]) <= reach + size * ROUNDING) {
        crossing |= 1 << axis;
        spansHalf |= reach >= size / 2;
      }
    }
    placeImage();
  }

  /** Moves on to the next image, if there is one. The indexes must then be searched again. */
  boolean nextImage() {
    if (shifted == crossing) {
      return false;
    }
    // The next subset of the crossing axes.
    shifted = (shifted - crossing) & crossing;
    placeImage();
    return true;
  }

  private void placeImage() {
    slack = 0;
    for (int axis = 0; axis < 3; axis++) {
      double size = geometry.size(axis);
      double half = size > 0 ? size / 2 : Double.POSITIVE_INFINITY;
      if ((shifted & (1 << axis)) == 0) {
        shifts[axis] = 0;
        least[axis] = -half;
        most[axis] = half;
      } else {
        boolean isLow = center[axis] < half;
        shifts[axis] = isLow ? -size : size;
        least[axis] = isLow ? Math.nextUp(half) : Double.NEGATIVE_INFINITY;
        most[axis] = isLow ? Double.POSITIVE_INFINITY : Math.nextDown(-half);
        slack = Math.max(slack, size * ROUNDING);
      }
    }
    x = center[0] - shifts[0];
    y = center[1] - shifts[1];
    z = center[2] - shifts[2];
    reach = reachOf(radius) + slack;
  }

  /**
   * From now on, {@link #test} passes over the rows in that set, which may change between searches.
   */
  void passOver(BitSet rows) {
    moved = rows;
  }

  /** From now on, looks only for the points named {@code first} or higher. */
  void startFrom(int first) {
    firstName = first;
  }

  /** By how many the outdated points in the box outnumber the others. */
  int staleness() {
    return outdated - (boxed - outdated);
  }

  /** From now on, passes over the rows that the map does not place in that layer. */
  void keepTo(LayerMap map, int number) {
    layers = map;
    layer = number;
  }

  /** What the search costs from rules 2 on. */
  long steps() {
    return steps(candidates, found.size);
  }

  static long steps(int candidates, int hits) {
    return candidates + (long) WorldCosts.SEARCH_PER_FOUND * hits;
  }

  /** Whether the box misses every coordinate from {@code low} to {@code high} on one axis. */
  boolean misses(int axis, double low, double high) {
    double at = axis == 0 ? x : axis == 1 ? y : z;
    double gap = ((at < low ? low - at : at > high ? at - high : 0) - slack) * scale;
    return gap > 0 && gap * gap > limit;
  }

  /** Tests a stretch of points. */
  void test(Points points, int from, int to) {
    if (from == to) {
      return;
    }
    if (layers == null && moved == null && points.axes == 2 && !spansHalf) {
      testFlat(points.names, points.coordinates, from, to);
    } else if (crossing != 0 || moved != null) {
      testEach(points, from, to);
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
      double dx = (coordinates[2 * i] - center[0] + shifts[0]) * scale;
      double dy = (coordinates[2 * i + 1] - center[1] + shifts[1]) * scale;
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

  private void testEach(Points points, int from, int to) {
    found.reserve(to - from);
    for (int i = from; i < to; i++) {
      int name = points.names[i];
      boolean replaced =
          (moved != null && moved.get(name)) || (layers != null && layers.layerOf(name) != layer);
      testOne(name, points.coordinates, points.axes, i, replaced ? 1 : 0);
    }
  }

  /** Tests one point that is sure to be up to date. */
  void testCurrent(int name, double[] coordinates, int axes, int index) {
    found.reserve(1);
    testOne(name, coordinates, axes, index, 0);
  }

  private void testOne(int name, double[] coordinates, int axes, int index, int replaced) {
    double dx = coordinates[axes * index] - center[0];
    double dy = coordinates[axes * index + 1] - center[1];
    double dz = axes == 2 ? 0 : coordinates[axes * index + 2] - center[2];
    int foreign = 0;
    if (crossing != 0) {
      foreign = isForeign(0, dx) | isForeign(1, dy) | (axes == 2 ? 0 : isForeign(2, dz));
      dx += shifts[0];
      dy += shifts[1];
      dz += shifts[2];
    }
    dx *= scale;
    dy *= scale;
    dz *= scale;
    int out = exceeds(dx * dx) | exceeds(dy * dy) | exceeds(dz * dz) | foreign;
    int unwanted = replaced | ((name - firstName) >>> 31) | foreign;
    found.rows[found.size] = name;
    found.size += 1 - (exceeds(dx * dx + dy * dy + dz * dz) | unwanted);
    boxed += 1 - out;
    outdated += replaced & ~out;
    candidates += 1 - (out | unwanted);
  }

  /** 1 if the point at the end of that direct way belongs to another image, else 0. */
  private int isForeign(int axis, double way) {
    return (int)
        ((Double.doubleToRawLongBits(way - least[axis])
                | Double.doubleToRawLongBits(most[axis] - way))
            >>> 63);
  }

  /** 1 if a square is over the radius's, else 0. */
  private int exceeds(double square) {
    return exceeds(square, limit);
  }

  static int exceeds(double square, double limit) {
    return (int) (Double.doubleToRawLongBits(limit - square) >>> 63);
  }
}
