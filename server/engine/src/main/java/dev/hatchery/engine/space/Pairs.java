package dev.hatchery.engine.space;

import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Who meets whom in one run of a system over pairs, fixed when the run starts. Both tiers walk it,
 * so they agree on the order and on the steps.
 */
public final class Pairs {
  private static final int LOOK_AHEAD = 32;
  private static final int BUCKETS_PER_FIRST = 4;

  /** A grid of up to this many points or buckets stays in the processor's cache. */
  private static final int CACHED_POINTS = 1 << 14;

  /** Only keeps the JIT from dropping the reads of {@link Grid#touch}. */
  double touched;

  private final boolean unordered;
  private final int[] firsts;
  private final int size;
  private final Found partners = new Found();
  private final @Nullable Nearby nearby;
  private final Search search;
  private final double[] point = new double[3];
  private int firstPartner;

  private record Nearby(
      Points firsts, PointIndex seconds, double radius, @Nullable RulesOneGrid rulesOne) {}

  /** A side's ascending rows, and the ascending numbers by which the caller wants them named. */
  public static final class Side {
    private final int[] rows;
    private final int[] names;

    public Side(int[] rows, int[] names) {
      this.rows = rows;
      this.names = names;
    }
  }

  /**
   * Pairs each first with each second, or without seconds with each later first.
   *
   * @param radius how far apart a pair may be, if that is limited
   */
  public Pairs(
      Rows source,
      Side first,
      @Nullable Side second,
      @Nullable Double radius,
      Geometry geometry,
      int rules) {
    search = new Search(geometry);
    unordered = second == null;
    if (radius == null) {
      firsts = first.names;
      size = firsts.length;
      partners.rows = second == null ? firsts : second.names;
      partners.size = partners.rows.length;
      nearby = null;
      return;
    }
    Points from = new Points(source, first.rows, first.names, geometry);
    Points to = second == null ? from : new Points(source, second.rows, second.names, geometry);
    firsts = from.names;
    size = from.size;
    RulesOneGrid rulesOne = rules == RulesVersion.FIRST ? new RulesOneGrid(to, radius) : null;
    nearby =
        new Nearby(
            from,
            new PointIndex(to, Math.min(BUCKETS_PER_FIRST * size, CACHED_POINTS)),
            radius,
            rulesOne);
  }

  /** What making the pairs costs, for sides of those sizes. */
  public static long setUpSteps(int firsts, int seconds, @Nullable Double radius, int rules) {
    int each =
        rules == RulesVersion.FIRST
            ? RulesOneGrid.BUILD_STEPS
            : WorldCosts.SEARCH_SET_UP_PER_ENTITY;
    return radius == null ? 0 : each * ((long) firsts + seconds);
  }

  /** How many firsts there are. */
  public int size() {
    return size;
  }

  public int first(int index) {
    return firsts[index];
  }

  /** All the pairs at once, if that is quicker than to {@link #find} each first's. */
  public @Nullable PairList list() {
    return nearby == null || nearby.rulesOne != null || !unordered || size == 0
        ? null
        : PairList.of(
            nearby.seconds.grid(nearby.radius), search, nearby.radius, firsts[size - 1] + 1);
  }

  /** Finds the partners of one first, which may include itself, and returns the steps taken. */
  public long find(int index) {
    if (nearby == null) {
      firstPartner = unordered ? index + 1 : 0;
      return unordered ? WorldCosts.PER_PAIR : 0;
    }
    if (index % LOOK_AHEAD == 0 && nearby.seconds.points().size > CACHED_POINTS) {
      touched += nearby.seconds.grid(nearby.radius).touch(nearby.firsts, index, index + LOOK_AHEAD);
    }
    nearby.firsts.copy(index, point);
    search.begin(point, nearby.radius, unordered ? firsts[index] + 1 : 0, partners);
    do {
      nearby.seconds.search(search);
    } while (search.nextImage());
    partners.sort();
    return nearby.rulesOne == null
        ? search.steps()
        : nearby.rulesOne.steps(point, nearby.radius, partners.size);
  }

  public int partnerCount() {
    return partners.size() - firstPartner;
  }

  /** One of the partners last found, which ascend. */
  public int partner(int index) {
    return partners.get(firstPartner + index);
  }
}
