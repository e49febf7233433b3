package dev.hatchery.engine.space;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.storage.Column;
import dev.hatchery.engine.storage.DenseColumn;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Every row's position in a plane, in a table of cells that are linked lists. It is several times
 * quicker to fill than a {@link Grid}, a point moves at once, and a search takes one pass even
 * across the edges of a torus. But it suits only one radius, and points that are spread fairly
 * evenly, so its user must watch the work. It finds and counts what a {@link Search} would. Owned
 * by the writer.
 *
 * <p>A point that leaves a cell leaves a vacant entry in its list, which is cheaper than unlinking.
 */
final class PointTable {
  private static final int CELLS_PER_POINT = 2;
  private static final int NONE = -1;

  // An entry's places, and a row's.
  private static final int ROW = 0;
  private static final int NEXT = 1;
  private static final int ENTRY = 0;
  private static final int CELL = 1;

  private static final double[] NO_CELLS = {};

  /** How one axis is divided. Points beyond an open one's ends go in the cells there. */
  private static final class Axis {
    /** 0 if it is open. */
    double size;

    double least;
    double most;
    double cellsPerUnit;
    int cells;

    /** Takes the range of that many points, whose coordinates are at every other place. */
    void begin(double wrap, double[] coordinates, int first, int points) {
      size = wrap;
      double low = wrap > 0 ? 0 : Double.MAX_VALUE;
      double high = wrap > 0 ? wrap : -Double.MAX_VALUE;
      for (int i = 0; wrap == 0 && i < points; i++) {
        double coordinate = coordinates[first + 2 * i];
        if (coordinate < low) {
          low = coordinate;
        }
        if (coordinate > high) {
          high = coordinate;
        }
      }
      least = low;
      most = high;
    }

    double extent() {
      return Math.max(most - least, 0);
    }

    void divide(double cellSize, int maxCells) {
      cells = Math.max(1, Math.min((int) (extent() / cellSize), maxCells));
      cellsPerUnit = cells == 1 ? 0 : cells / extent();
    }

    int cell(double coordinate) {
      return Math.max(0, Math.min((int) ((coordinate - least) * cellsPerUnit), cells - 1));
    }

    /** The cell of a search's lower end, less {@link #cells} if that is across the edge. */
    int first(double centre, double reach) {
      double end = centre - reach - size * Search.ROUNDING;
      return size > 0 && end < 0 ? cell(end + size) - cells : cell(end);
    }

    int last(double centre, double reach) {
      double end = centre + reach + size * Search.ROUNDING;
      return size > 0 && end >= size ? cell(end - size) + cells : cell(end);
    }

    /** The cell nearest to such a one, among those that many turns round. */
    int clamp(int cell, int turns) {
      return Math.max(0, Math.min(cell - turns * cells, cells - 1));
    }

    /** -1 or 1 for such a cell that is across an edge, and otherwise 0. */
    int turns(int cell) {
      return (cell >> 31) - ((cells - 1 - cell) >> 31);
    }
  }

  private final Axis across = new Axis();
  private final Axis down = new Axis();
  private final double[] position = new double[3];
  private final double[] scratchX = new double[Page.SIZE];
  private final double[] scratchY = new double[Page.SIZE];
  private final int[] liveSlots = new int[Page.SIZE];

  // By page: the arrays of its dense columns of x and y, and when those were looked up.
  private double[][] pageXs = {};
  private double[][] pageYs = {};
  private int[] lookedUpAt = {};

  /**
   * Each row's folded x and y at its {@link #placeOf place}, or NaN. Before them is a point that is
   * infinitely far away, for vacant entries.
   */
  private double[] coordinates = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};

  /** Each row's entry and cell. A row without a position is in no cell. */
  private int[] homes = {};

  private int end;

  /** Each entry's row, if it is not vacant, and the next in its list. They go by their places. */
  private int[] entries = {};

  private int entriesEnd;

  /** Room for the rows of all entries. */
  private int[] gathered = {};

  /** By cell, line by line. */
  private int[] heads = {};

  /** How many entries are vacant. */
  int vacant;

  // Of the latest search: the points in its box and in its circle.
  int boxed;
  int hits;

  /** Its work, in tests of a point. */
  int work;

  /** Where a row's x is among the {@link #coordinates}. */
  static int placeOf(int row) {
    return 2 * row + 2;
  }

  double[] coordinates() {
    return coordinates;
  }

  static boolean serves(Geometry geometry, double radius) {
    return geometry.axes() == 2 && Search.scaleFor(radius) == 1;
  }

  /** Starts again with those rows, for searches of about that radius. */
  void fill(EntityStore store, Geometry geometry, double radius) {
    // The rest is NaN already, and may be left from a far larger world.
    Arrays.fill(coordinates, placeOf(0), placeOf(end), Double.NaN);
    end = 0;
    extendTo(store.end());
    Arrays.fill(pageXs, null);
    if (entries.length < 2 * end) {
      entries = new int[3 * end];
      gathered = new int[entries.length / 2];
    }
    entriesEnd = 0;
    vacant = 0;
    for (int first = 0; first < end; first += Page.SIZE) {
      readPage(store, geometry, first);
    }
    across.begin(geometry.size(0), coordinates, placeOf(0), end);
    down.begin(geometry.size(1), coordinates, placeOf(0) + 1, end);
    int maxCells = CELLS_PER_POINT * store.liveCount() + 1;
    double cellSize = Math.max(radius, Math.sqrt(across.extent() * down.extent() / maxCells));
    across.divide(cellSize, maxCells);
    down.divide(cellSize, maxCells / across.cells);
    if (heads.length < across.cells * down.cells) {
      heads = new int[maxCells + maxCells / 4];
    }
    Arrays.fill(heads, 0, across.cells * down.cells, NONE);
    linkAll();
  }

  /** Takes the positions of a page's rows, and gives an entry to each that has one. */
  private void readPage(Rows rows, Geometry geometry, int first) {
    Page page = rows.page(first >> Page.BITS);
    double[] xs = Column.cellsOf(page.column(geometry.key(0)), page.size(), scratchX);
    double[] ys = Column.cellsOf(page.column(geometry.key(1)), page.size(), scratchY);
    int entry = entriesEnd;
    for (int i = 0, live = page.listLive(liveSlots); i < live; i++) {
      int slot = liveSlots[i];
      if (Cell.isNumber(xs[slot]) && Cell.isNumber(ys[slot])) {
        put(geometry, first + slot, xs[slot], ys[slot]);
      } else if (!locate(rows, geometry, first + slot)) {
        continue;
      }
      entries[entry + ROW] = first + slot;
      entry += 2;
    }
    entriesEnd = entry;
  }

  private void linkAll() {
    for (int entry = 0; entry < entriesEnd; entry += 2) {
      int row = entries[entry + ROW];
      entries[entry + NEXT] = cellAt(coordinates[placeOf(row)], coordinates[placeOf(row) + 1]);
    }
    for (int entry = 0; entry < entriesEnd; entry += 2) {
      link(entry, entries[entry + ROW], entries[entry + NEXT]);
    }
  }

  private boolean locate(Rows rows, Geometry geometry, int row) {
    boolean placed = Layers.isLive(rows, row) && geometry.read(rows, row, position);
    if (placed) {
      put(geometry, row, position[0], position[1]);
    }
    return placed;
  }

  private void put(Geometry geometry, int row, double x, double y) {
    coordinates[placeOf(row)] = geometry.fold(0, x);
    coordinates[placeOf(row) + 1] = geometry.fold(1, y);
  }

  private void extendTo(int rows) {
    if (2 * rows > homes.length) {
      int room = rows + rows / 4;
      int old = coordinates.length;
      coordinates = Arrays.copyOf(coordinates, placeOf(room));
      Arrays.fill(coordinates, old, coordinates.length, Double.NaN);
      homes = Arrays.copyOf(homes, 2 * room);
      pageXs = Arrays.copyOf(pageXs, (room >> Page.BITS) + 1);
      pageYs = Arrays.copyOf(pageYs, pageXs.length);
      lookedUpAt = Arrays.copyOf(lookedUpAt, pageXs.length);
    }
    Arrays.fill(homes, 2 * end, 2 * rows, NONE);
    end = rows;
  }

  /** Reads one row again, which may be new or gone. */
  void update(EntityStore store, Geometry geometry, int row) {
    if (row >= end) {
      OutOfLine.run(() -> extendTo(row + 1));
    }
    int old = homes[2 * row + CELL];
    int cell = NONE;
    if (!Layers.isLive(store, row)
        || !(peek(store, geometry, row) || locate(store, geometry, row))) {
      coordinates[placeOf(row)] = Double.NaN;
    } else {
      cell = cellAt(coordinates[placeOf(row)], coordinates[placeOf(row) + 1]);
    }
    if (cell == old) {
      return;
    }
    if (old != NONE) {
      entries[homes[2 * row + ENTRY] + ROW] = NONE;
      homes[2 * row + CELL] = NONE;
      vacant++;
    }
    if (cell != NONE) {
      if (entriesEnd + 2 > entries.length) {
        entries = Arrays.copyOf(entries, 2 * entriesEnd + 2);
        gathered = new int[entries.length / 2];
      }
      link(entriesEnd, row, cell);
      entriesEnd += 2;
    }
  }

  /** As {@link #locate} for a live row, but false unless it has numbers in dense columns. */
  private boolean peek(EntityStore store, Geometry geometry, int row) {
    int page = row >> Page.BITS;
    if (lookedUpAt[page] != store.tracker.columnChanges || pageXs[page] == null) {
      OutOfLine.run(() -> lookUp(store, geometry, page));
    }
    double[] xs = pageXs[page];
    double[] ys = pageYs[page];
    int slot = row & Page.MASK;
    if (slot >= xs.length || slot >= ys.length) {
      return false;
    }
    double x = xs[slot];
    double y = ys[slot];
    if (!Cell.isNumber(x + y)) {
      return false;
    }
    put(geometry, row, x, y);
    return true;
  }

  private void lookUp(EntityStore store, Geometry geometry, int page) {
    pageXs[page] = denseCells(store.page(page), geometry.key(0));
    pageYs[page] = denseCells(store.page(page), geometry.key(1));
    lookedUpAt[page] = store.tracker.columnChanges;
  }

  private static double[] denseCells(Page page, ColumnKey key) {
    return page.column(key) instanceof DenseColumn dense ? dense.array() : NO_CELLS;
  }

  private int cellAt(double x, double y) {
    return down.cell(y) * across.cells + across.cell(x);
  }

  private void link(int entry, int row, int cell) {
    homes[2 * row + ENTRY] = entry;
    homes[2 * row + CELL] = cell;
    entries[entry + ROW] = row;
    entries[entry + NEXT] = heads[cell];
    heads[cell] = entry;
  }

  /**
   * Finds the rows within a radius of a folded point, for {@link Found#keepAndSort}.
   *
   * @return false, having done nothing, if it would meet a cell twice on its way round a torus
   */
  boolean search(double x, double y, double radius, Found found) {
    double reach = Search.reachOf(radius);
    int left = across.first(x, reach);
    int right = across.last(x, reach);
    int top = down.first(y, reach);
    int bottom = down.last(y, reach);
    if (right - left >= across.cells || bottom - top >= down.cells) {
      return false;
    }
    // A bitmap sorts them for nothing, if there will be about as many as it has words.
    long @Nullable [] marks = hits > end >> 6 ? found.beginMarking(end) : null;
    found.size = 0;
    boxed = 0;
    work = (right - left + 1) * (bottom - top + 1);
    if ((left | top | (across.cells - 1 - right) | (down.cells - 1 - bottom)) >= 0) {
      test(gather(left, right, top, bottom), x, y, 0, 0, radius * radius, marks, found);
    } else {
      for (int turnsDown = down.turns(top); turnsDown <= down.turns(bottom); turnsDown++) {
        for (int turns = across.turns(left); turns <= across.turns(right); turns++) {
          int listed =
              gather(
                  across.clamp(left, turns),
                  across.clamp(right, turns),
                  down.clamp(top, turnsDown),
                  down.clamp(bottom, turnsDown));
          test(
              listed,
              x,
              y,
              turns * across.size,
              turnsDown * down.size,
              radius * radius,
              marks,
              found);
        }
      }
    }
    hits = found.count();
    return true;
  }

  /** Lists the rows in a rectangle of cells, and returns how many they are. */
  private int gather(int left, int right, int top, int bottom) {
    int[] list = entries;
    int[] into = gathered;
    int listed = 0;
    int cell = top * across.cells + left;
    int lineEnd = top * across.cells + right;
    int last = bottom * across.cells + right;
    // One loop for both axes: the JIT's set-up for nested ones costs more than a small search.
    while (true) {
      for (int entry = heads[cell]; entry != NONE; entry = list[entry + NEXT]) {
        into[listed++] = list[entry + ROW];
      }
      if (cell == last) {
        return listed;
      }
      if (cell++ == lineEnd) {
        lineEnd += across.cells;
        cell = lineEnd - (right - left);
      }
    }
  }

  /**
   * Marks those of so many gathered rows that are in range, or without a bitmap adds them to those
   * found. The shifts are what the edges that were crossed add to the direct way to a point.
   */
  private void test(
      int listed,
      double x,
      double y,
      double shiftX,
      double shiftY,
      double limit,
      long @Nullable [] marks,
      Found found) {
    double[] points = coordinates;
    int[] rows = gathered;
    int[] into = found.reserve(marks == null ? listed : 0);
    int count = found.size;
    long outside = 0;
    for (int i = 0; i < listed; i++) {
      int row = rows[i];
      double dx = points[placeOf(row)] - x + shiftX;
      double dy = points[placeOf(row) + 1] - y + shiftY;
      long miss = Double.doubleToRawLongBits(limit - (dx * dx + dy * dy));
      outside +=
          (Double.doubleToRawLongBits(limit - dx * dx)
                  | Double.doubleToRawLongBits(limit - dy * dy))
              >>> (Long.SIZE - 1);
      if (marks != null) {
        marks[(row >> 6) + 1] |= ~miss >>> (Long.SIZE - 1) << row;
      } else {
        into[count] = row;
        count += (int) (~miss >>> (Long.SIZE - 1));
      }
    }
    found.size = count;
    boxed += listed - (int) outside;
    work += listed;
  }
}
