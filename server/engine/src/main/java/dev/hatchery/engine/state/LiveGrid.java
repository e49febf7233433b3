package dev.hatchery.engine.state;

import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.ValueCounts;
import org.jspecify.annotations.Nullable;

/**
 * The present version of the grid with one number, and the counts of its values. {@link LiveGrids}
 * keeps it up to date, so that a script's read need not look for the version. Owned by the writer.
 */
public final class LiveGrid {
  private final LiveGrids grids;
  private final int number;
  GridCells cells;
  @Nullable ValueCounts counts;

  LiveGrid(LiveGrids grids, int number, GridCells cells) {
    this.grids = grids;
    this.number = number;
    this.cells = cells;
  }

  public GridCells cells() {
    return cells;
  }

  /** Takes a cell that fits. A savepoint must be open. */
  public void set(int index, double cell) {
    GridCells before = cells;
    double old = before.at(index);
    if (old == cell) {
      return;
    }
    GridCells after = grids.beginWrite(number, before, index, old);
    after.set(index, cell);
    if (counts != null) {
      counts.changed(before, after, index, old, cell);
    }
  }

  /** Takes a version of the same shape. */
  public void replace(GridCells version) {
    grids.replace(number, version);
  }

  public ValueCounts counts() {
    if (counts == null) {
      counts = new ValueCounts(cells);
    }
    return counts;
  }
}
