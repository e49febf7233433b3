package dev.hatchery.engine.script.grids;

import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.grid.Neighbourhoods;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.engine.state.LiveGrid;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.value.NumberFormatter;
import it.unimi.dsi.fastutil.doubles.DoubleOpenHashSet;
import org.jspecify.annotations.Nullable;

/**
 * One grid in one run. Each method does and charges what a script's call does once its arguments
 * are checked, so the general tier and specialized code share them.
 */
public final class GridAccess {
  final RunGrids run;
  private final String name;
  private final LiveGrid live;
  private final GridShape shape;

  /** The values whose scan this run has paid for, whether or not one was needed. */
  private final DoubleOpenHashSet paidFor = new DoubleOpenHashSet(0);

  private boolean inCellSystem;

  GridAccess(RunGrids run, String name, int number) {
    this.run = run;
    this.name = name;
    live = run.live.at(number);
    shape = cells().shape();
  }

  public GridShape shape() {
    return shape;
  }

  /** For reading. */
  public LiveGrid live() {
    return live;
  }

  public GridCells cells() {
    return live.cells();
  }

  /** NaN outside the grid. */
  public double get(double x, double y) {
    int index = shape.indexOf(x, y);
    return index == GridShape.OUTSIDE ? Double.NaN : cells().at(index);
  }

  /** Takes a cell that fits. */
  public void set(double x, double y, double cell) {
    int index = shape.indexOf(x, y);
    if (index == GridShape.OUTSIDE) {
      throw new LuaError(
          "("
              + NumberFormatter.format(x)
              + ", "
              + NumberFormatter.format(y)
              + ") is outside the grid '"
              + name
              + "', which is "
              + shape.dimensions()
              + " and counts from 0");
    }
    setAt(index, cell);
  }

  /** The same for a cell that is inside. */
  public void setAt(int index, double cell) {
    beginWrite();
    live.set(index, cell);
  }

  void fill(double cell, LuaState lua) {
    lua.charge(GridCosts.fill(shape));
    replace(GridCells.filled(shape, cell));
  }

  /** Puts another version of its shape in its place. */
  public void replace(GridCells version) {
    beginWrite();
    paidFor.clear();
    live.replace(version);
  }

  private void beginWrite() {
    if (inCellSystem) {
      throw writtenByCellSystem();
    }
    run.written = true;
  }

  private LuaError writtenByCellSystem() {
    return new LuaError(
        "the grid '"
            + name
            + "' cannot be changed while a system runs over its cells; return the cell's new value instead");
  }

  /** Refuses writes until {@link #endCellSystem}. */
  public void beginCellSystem() {
    beginWrite();
    inCellSystem = true;
  }

  public boolean isInCellSystem() {
    return inCellSystem;
  }

  public void endCellSystem() {
    inCellSystem = false;
  }

  /** A script's value as a cell would hold it, or else an error. */
  public double fit(@Nullable Object value) {
    double cell = shape.fit(value);
    if (Double.isNaN(cell)) {
      throw new LuaError(
          "a cell of the grid '"
              + name
              + "' must be of type "
              + shape.type().expectation()
              + ", not "
              + describe(value));
    }
    return cell;
  }

  private static String describe(@Nullable Object value) {
    if (value instanceof Double number) {
      return NumberFormatter.format(number);
    }
    return value == null ? "nil" : "a " + LuaValues.typeName(value);
  }

  /** Takes a cell that fits, or NaN, which none holds; as do {@link #pick} and {@link #loop}. */
  public double count(double cell, LuaState lua) {
    if (Double.isNaN(cell)) {
      return 0;
    }
    if (!paidFor.contains(cell)) {
      lua.charge(GridCosts.scan(shape));
      if (paidFor.size() < GridCosts.VALUES_PAID_ONCE) {
        paidFor.add(cell);
      }
    }
    return live.counts().count(cells(), cell);
  }

  /** The index of a cell that holds it, or {@link GridShape#OUTSIDE}. */
  public int pick(double cell, LuaState lua) {
    lua.charge(GridCosts.pick(shape));
    double count = count(cell, lua);
    return count == 0
        ? GridShape.OUTSIDE
        : live.counts().nth(cells(), cell, (int) (lua.nextRandom() * count));
  }

  public CellCursor loop(double cell, LuaState lua) {
    int count = (int) count(cell, lua);
    lua.charge(GridCosts.list(shape, count));
    lua.allocate(GridCosts.listBytes(count));
    return new CellCursor(
        count == 0 ? new int[0] : live.counts().all(cells(), cell), shape.width());
  }

  /** Takes a finite point, and a radius of 0 or more; as does {@link #sumAround}. */
  public double countAround(
      double cell, double x, double y, double radius, boolean diagonal, LuaState lua) {
    int reach = Neighbourhoods.reach(radius);
    lua.charge(GridCosts.around(shape, reach));
    return Neighbourhoods.count(cells(), cell, x, y, reach, diagonal);
  }

  public double sumAround(double x, double y, double radius, boolean diagonal, LuaState lua) {
    int reach = Neighbourhoods.reach(radius);
    lua.charge(GridCosts.around(shape, reach));
    return Neighbourhoods.sum(cells(), x, y, reach, diagonal);
  }
}
