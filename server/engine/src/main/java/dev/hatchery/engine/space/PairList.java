package dev.hatchery.engine.space;

import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/**
 * All the pairs among some points that are within a radius, in the order of their calls. Found
 * together, each pair is tested once and not from both ends, and all are sorted in two passes.
 */
public final class PairList {
  // These bound the list's memory, and the time in which no other world can be let in.
  private static final int MAX_CROWDING_PER_POINT = 16;
  private static final int MAX_CROWDING = 1 << 19;

  /** Bounds the searches across edges, each of which rounding can widen to all the points. */
  private static final int EDGE_WORK_PER_CROWDING = 256;

  private int[] firsts;
  private int[] seconds;
  private int size;
  private long steps;

  private PairList(int room) {
    firsts = new int[room];
    seconds = new int[room];
  }

  /**
   * Null if the points are too many or too crowded, or the grid does not suit them.
   *
   * @param end no point's name is as high
   */
  static @Nullable PairList of(Grid grid, Search search, double radius, int end) {
    Points points = grid.points;
    long crowding = grid.crowding();
    if (crowding > Math.min((long) MAX_CROWDING_PER_POINT * points.size, MAX_CROWDING)) {
      return null;
    }
    // Evenly spread in a plane, points have about 1.6 pairs for each that shares a cell.
    PairList list = new PairList(2 * (int) (crowding - points.size));
    Found found = new Found();
    double[] point = new double[3];
    int spareWork = EDGE_WORK_PER_CROWDING * (int) crowding;
    for (int i = 0; i < points.size; i++) {
      points.copy(i, point);
      search.begin(point, radius, 0, found);
      if (!grid.searchOnward(search, i)) {
        return null;
      }
      // Across an edge, cells have no order to go by.
      search.startFrom(points.names[i] + 1);
      while (search.nextImage()) {
        spareWork -= grid.search(search, Integer.MAX_VALUE);
        if (spareWork < 0) {
          return null;
        }
      }
      list.add(points.names[i], found);
      list.steps += search.steps();
    }
    list.sort(end);
    return list;
  }

  private void add(int name, Found others) {
    firsts = IntArrays.grow(firsts, size + others.size, size);
    seconds = IntArrays.grow(seconds, size + others.size, size);
    for (int i = 0; i < others.size; i++) {
      firsts[size + i] = Math.min(name, others.rows[i]);
      seconds[size + i] = Math.max(name, others.rows[i]);
    }
    size += others.size;
  }

  private void sort(int end) {
    int[] dealtFirsts = new int[size];
    int[] dealtSeconds = new int[size];
    deal(seconds, firsts, dealtSeconds, dealtFirsts, end);
    deal(dealtFirsts, dealtSeconds, firsts, seconds, end);
  }

  /** A stable counting sort. */
  private void deal(int[] keys, int[] values, int[] keysInto, int[] valuesInto, int end) {
    int[] places = new int[end + 1];
    for (int i = 0; i < size; i++) {
      places[keys[i] + 1]++;
    }
    for (int key = 1; key < end; key++) {
      places[key] += places[key - 1];
    }
    for (int i = 0; i < size; i++) {
      int place = places[keys[i]]++;
      keysInto[place] = keys[i];
      valuesInto[place] = values[i];
    }
  }

  public int size() {
    return size;
  }

  /** What {@link Pairs#find} takes for all the firsts together. */
  public long steps() {
    return steps;
  }

  /** Copies a stretch of the pairs to the start of two arrays. */
  public void copy(int from, int count, int[] firstsInto, int[] secondsInto) {
    System.arraycopy(firsts, from, firstsInto, 0, count);
    System.arraycopy(seconds, from, secondsInto, 0, count);
  }
}
