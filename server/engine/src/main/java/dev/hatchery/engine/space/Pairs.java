package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who meets whom in one run of a system over pairs, fixed when the run starts. Both tiers walk it,
 * so they agree on the order and on the steps.
 */
public final class Pairs {
  /** What offering one pair costs, whether or not the system is then called. */
  public static final int STEPS_PER_PAIR = 6;

  private static final int LOOK_AHEAD = 32;

  /** Only keeps the JIT from dropping the reads of {@link Grid#touch}. */
  double touched;

  private final boolean unordered;
  private final int[] firsts;
  private final int size;
  private final Found partners = new Found();
  private final @Nullable Search search;
  private final double[] point = new double[3];
  private int firstPartner;

  private record Search(Points firsts, Grid seconds, double radius) {}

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
      Rows source, Side first, @Nullable Side second, @Nullable Double radius, List<String> axes) {
    unordered = second == null;
    if (radius == null) {
      firsts = first.names;
      size = firsts.length;
      partners.rows = second == null ? firsts : second.names;
      partners.size = partners.rows.length;
      search = null;
      return;
    }
    Points from = new Points(source, first.rows, first.names, axes);
    Points to = second == null ? from : new Points(source, second.rows, second.names, axes);
    firsts = from.names;
    size = from.size;

    search = new Search(from, new Grid(to, radius), radius);
  }

  /** What making the pairs costs, for sides of those sizes. */
  public static long setUpSteps(int firsts, int seconds, @Nullable Double radius) {
    return radius == null ? 0 : Searcher.BUILD_WORK * ((long) firsts + seconds);
  }

  /** How many firsts there are. */
  public int size() {
    return size;
  }

  public int first(int index) {
    return firsts[index];
  }

  /** Finds the partners of one first, which may include itself, and returns the steps taken. */
  public int find(int index) {
    if (search == null) {
      firstPartner = unordered ? index + 1 : 0;
      return unordered ? STEPS_PER_PAIR : 0;
    }
    if (index % LOOK_AHEAD == 0) {
      touched += search.seconds.touch(search.firsts, index, index + LOOK_AHEAD);
    }
    search.firsts.copy(index, point);
    return search.seconds.search(point, search.radius, unordered ? firsts[index] + 1 : 0, partners);
  }

  public int partnerCount() {
    return partners.size() - firstPartner;
  }

  /** One of the partners last found, which ascend. */
  public int partner(int index) {
    return partners.get(firstPartner + index);
  }
}
