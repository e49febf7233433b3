package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.space.Geometry;
import dev.hatchery.engine.space.LiveSearcher;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.storage.RowWatch;
import org.jspecify.annotations.Nullable;

/**
 * Where entities are now, and the ways between them. Which fields hold a position is a setting,
 * which may change under compiled code, so each run looks their columns up.
 */
@SuppressWarnings("NullAway.Init") // The first run sets them.
public final class PositionSite extends Site {
  private static final double[] NO_COORDINATES = {};

  private Geometry geometry;
  private ColumnCache xs;
  private ColumnCache ys;
  private boolean isFlat;
  private boolean isNested;

  // Infinite on an open axis.
  private double width;
  private double height;

  private final double[] from = new double[3];
  private final double[] to = new double[3];

  // Those of the latest live search, which are right while its watch has noted that many rows.
  private double[] borrowed = NO_COORDINATES;
  private @Nullable RowWatch watch;
  private long noted;

  // The way that was last measured.
  private double dx;
  private double dy;
  private double dz;

  @Override
  void begin(WorldAccess access) {
    if (access.equals(world)) {
      // The run goes on, and its tracker has kept the columns right.
      return;
    }
    super.begin(access);
    if (!access.geometry().equals(geometry)) {
      geometry = access.geometry();
      xs = new ColumnCache(geometry.key(0));
      ys = new ColumnCache(geometry.key(1));
      isFlat = geometry.axes() == 2;
      isNested = geometry.isNested();
      width = geometry.period(0);
      height = geometry.period(1);
    }
    access.store.tracker.attachAlso(xs, ys);
  }

  @Override
  void end() {
    super.end();
    borrowed = NO_COORDINATES;
    watch = null;
  }

  /** Has the ways to the neighbours that a live search found measured by its own coordinates. */
  void borrowCoordinates() {
    LiveSearcher searcher = world.liveSearcher();
    if (searcher != null) {
      if (borrowed != searcher.coordinates() || watch == null) {
        borrowed = searcher.coordinates();
        watch = searcher.watch();
      }
      noted = watch.noted();
    }
  }

  /** Whether the two columns have all there is to say of the rows with numbers in them. */
  private boolean isInColumns() {
    return isFlat && !(isNested && world.hasEntityViews());
  }

  /** Reads a row's position if that is quick. */
  boolean peek(int row, double[] into) {
    into[0] = xs.peek(row);
    into[1] = ys.peek(row);
    return isInColumns() && Cell.isNumber(into[0]) && Cell.isNumber(into[1]);
  }

  /** Begins {@code world.offset} between two rows if that is quick. It calls nothing. */
  public boolean tryMeasure(int fromRow, int toRow) {
    if (watch != null && watch.noted() == noted && tryBorrowed(fromRow, toRow)) {
      return isInColumns();
    }
    double fromX = xs.peek(fromRow);
    double fromY = ys.peek(fromRow);
    double toX = xs.peek(toRow);
    double toY = ys.peek(toRow);
    dx = Geometry.shortest(toX - fromX, width);
    dy = Geometry.shortest(toY - fromY, height);
    return isInColumns() && areFolded(fromX, toX, width) && areFolded(fromY, toY, height);
  }

  private boolean tryBorrowed(int fromRow, int toRow) {
    double[] points = borrowed;
    int one = LiveSearcher.placeOf(fromRow);
    int other = LiveSearcher.placeOf(toRow);
    if (one >= points.length || other >= points.length) {
      return false;
    }
    dx = Geometry.shortest(points[other] - points[one], width);
    dy = Geometry.shortest(points[other + 1] - points[one + 1], height);
    return Cell.isNumber(dx);
  }

  /** False for NaN. */
  private static boolean areFolded(double one, double other, double period) {
    return one < period
        && other < period
        && ((one >= 0 && other >= 0) || period == Double.POSITIVE_INFINITY);
  }

  /** The same in any case. */
  public void measure(int fromRow, int toRow, int guess) {
    // So that the next try knows their pages.
    for (int row : new int[] {fromRow, toRow}) {
      xs.cell(row);
      ys.cell(row);
    }
    Checks.require(world.locate(fromRow, from) && world.locate(toRow, to), guess);
    dx = geometry.offset(0, from[0], to[0]);
    dy = geometry.offset(1, from[1], to[1]);
    dz = geometry.offset(2, from[2], to[2]);
  }

  public double measured(int axis) {
    return axis == 0 ? dx : axis == 1 ? dy : dz;
  }

  /** The object that makes a mixed value of the third number measured. */
  public @Nullable Object thirdAxis() {
    return isFlat ? null : Checks.NUMBER;
  }
}
