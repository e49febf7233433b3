package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.ColumnKey;
import dev.hatchery.engine.storage.Rows;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where all entities were at one instant, with grids built as searches need them. Thread-safe. */
public final class Space {
  private static final int MAX_GRIDS = 6;

  private final Rows rows;
  private final List<String> fields;
  private final List<ColumnKey> keys;
  private @Nullable Points points;
  private volatile List<Grid> grids = List.of();

  /** Over frozen rows. Nothing is read until it is needed. */
  public Space(Rows rows, List<String> fields) {
    this.rows = rows;
    this.fields = fields;
    keys = Points.keys(fields);
  }

  /** Reads a row's x, y and perhaps z into an array, and says whether it had a position. */
  public boolean position(int row, double[] into) {
    return Points.read(rows, row, keys, into, 0);
  }

  /** Whether the row existed at that instant. */
  public boolean covers(int row) {
    return row < rows.end();
  }

  /** The built grid that is nearest to suiting that radius, if there is any. */
  @Nullable Grid closestGrid(double radius) {
    Grid closest = null;
    for (Grid grid : grids) {
      closest = closest == null || grid.misfit(radius) < closest.misfit(radius) ? grid : closest;
    }
    return closest;
  }

  private @Nullable Grid builtGrid(double radius) {
    Grid grid = closestGrid(radius);
    return grid != null && grid.suits(radius) ? grid : null;
  }

  public Grid grid(double radius) {
    Grid grid = builtGrid(radius);
    return grid != null ? grid : build(radius);
  }

  private synchronized Grid build(double radius) {
    Grid grid = builtGrid(radius);
    if (grid == null) {
      points = points != null ? points : Points.ofAll(rows, fields);
      grid = new Grid(points, radius);
      grids = Stream.concat(Stream.of(grid), grids.stream()).limit(MAX_GRIDS).toList();
    }
    return grid;
  }
}
