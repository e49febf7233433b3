package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Searches of any radius for one script's run. A grid that does not suit a radius is used all the
 * same, until the work that this has wasted would have paid for one that does.
 */
public final class Searcher {
  /** The work of building a grid, for each entity. */
  static final int BUILD_WORK = 16;

  private static final int USUAL_WORK = 64;

  private final Space space;
  private final long buildWork;
  private long wasted;

  /** Over frozen rows. */
  public Searcher(Rows rows, List<String> fields) {
    space = new Space(rows, fields);
    buildWork = (long) BUILD_WORK * rows.liveCount();
  }

  public Space space() {
    return space;
  }

  /**
   * Finds the rows at most {@code radius} from a point, ascending.
   *
   * @param charge is told of the work, and of a build before it is done
   */
  public void search(double[] point, double radius, Found found, LongConsumer charge) {
    Grid grid = space.closestGrid(radius);
    if (grid == null || (!grid.suits(radius) && wasted > buildWork)) {
      charge.accept(buildWork);
      grid = space.grid(radius);
      wasted = 0;
    }
    int work = grid.search(point, radius, 0, found);
    wasted += grid.suits(radius) ? 0 : Math.max(0, work - USUAL_WORK);
    charge.accept(work);
  }

  /** The same among the few matches of a selection, which is quicker than any grid. */
  public void searchAmong(Selection few, double[] point, double radius, Found found) {
    found.size = 0;
    double[] position = new double[3];
    for (int row = few.next(0); row != Rows.NONE && space.covers(row); row = few.next(row + 1)) {
      if (space.position(row, position) && Grid.isWithin(position, 0, point, radius)) {
        found.reserve(1)[found.size] = row;
        found.size++;
      }
    }
  }
}
