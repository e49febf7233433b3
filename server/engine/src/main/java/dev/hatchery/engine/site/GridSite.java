package dev.hatchery.engine.site;

import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.script.grids.CellCursor;
import dev.hatchery.engine.script.grids.GridAccess;
import dev.hatchery.engine.state.LiveGrid;
import org.jspecify.annotations.Nullable;

/** One grid. The code counts the call of each method, and the site counts the rest. */
public final class GridSite extends Site {
  private final String name;
  private final GridShape shape;
  private final int width;
  private final int height;

  /** Null between runs. */
  @SuppressWarnings("NullAway.Init")
  private GridAccess grid;

  @SuppressWarnings("NullAway.Init")
  private LiveGrid live;

  public GridSite(String name, GridShape shape) {
    this.name = name;
    this.shape = shape;
    width = shape.width();
    height = shape.height();
  }

  @Override
  void begin(WorldAccess access) {
    super.begin(access);
    grid = access.grid(name);
    live = grid.live();
  }

  @Override
  @SuppressWarnings("NullAway")
  void end() {
    super.end();
    grid = null;
    live = null;
  }

  /** The cell that covers a point, or {@link GridShape#OUTSIDE}. */
  public int indexOf(double x, double y) {
    return shape.indexOf(x, y);
  }

  public int indexOfWhole(int x, int y) {
    return (x | y) >= 0 && x < width && y < height ? y * width + x : shape.indexBeyondEdge(x, y);
  }

  /** A cell of one byte. */
  public int byteAt(int index) {
    return live.cells().byteAt(index);
  }

  /** A cell of eight. */
  public double doubleAt(int index) {
    return live.cells().doubleAt(index);
  }

  public double at(int index) {
    return live.cells().at(index);
  }

  /** A number as a cell, or NaN if it does not fit. */
  public double ofNumber(double number) {
    return shape.type().fit(number);
  }

  public static double ofTruth(@Nullable Object value, int guess) {
    Checks.require(value instanceof Boolean, guess);
    return Boolean.TRUE.equals(value) ? 1 : 0;
  }

  public void set(int index, double cell, int guess) {
    Checks.require(index != GridShape.OUTSIDE && !Double.isNaN(cell), guess);
    grid.setAt(index, cell);
  }

  public double count(double cell) {
    return grid.count(cell, world.lua);
  }

  public double countAround(
      double cell, double x, double y, double radius, boolean diagonal, int guess) {
    Checks.require(Double.isFinite(x) && Double.isFinite(y) && radius >= 0, guess);
    return grid.countAround(cell, x, y, radius, diagonal, world.lua);
  }

  public double sumAround(double x, double y, double radius, boolean diagonal, int guess) {
    Checks.require(Double.isFinite(x) && Double.isFinite(y) && radius >= 0, guess);
    return grid.sumAround(x, y, radius, diagonal, world.lua);
  }

  /** The index of a cell that holds it, guessing that there is one. */
  public int pick(double cell, int guess) {
    int index = grid.pick(cell, world.lua);
    Checks.require(index != GridShape.OUTSIDE, guess);
    return index;
  }

  public int x(int index) {
    return index % shape.width();
  }

  public int y(int index) {
    return index / shape.width();
  }

  public CellCursor loop(double cell) {
    return grid.loop(cell, world.lua);
  }
}
