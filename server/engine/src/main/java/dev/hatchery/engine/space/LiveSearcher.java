package dev.hatchery.engine.space;

import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.RowWatch;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The searches of one run among positions as they are now. The store tells it which rows change.
 * Owned by the writer, who must close it before the store commits.
 *
 * <p>In a small world, or once many rows have moved, it keeps all in a {@link PointTable}, for as
 * long as that serves well. Otherwise it has the layers of some earlier instant, and beside them
 * the rows that have changed since. Once searching those has wasted as much as it takes to index
 * them, they become a layer too.
 */
public final class LiveSearcher {
  // Work is counted in tests of a point.
  private static final int USUAL_WORK = 32;
  private static final int WORK_PER_BOXED = 8;
  private static final int LAYER_WORK = 1024;
  private static final int LAYER_WORK_PER_ROW = 128;

  /** Up to this many rows, a table is filled in about the time of a few hundred searches. */
  private static final int FEW_ROWS = 1 << 14;

  private static final int ROWS_PER_MOVE = 8;
  private static final double[] NO_COORDINATES = {};

  private final EntityStore store;
  private final PositionIndex index;
  private final Geometry geometry;
  private final RowWatch watch;
  private final Search search;
  private final IntConsumer update = this::update;
  private final double[] position = new double[3];

  /** The rows of {@link #moved}. */
  private final BitSet outdated = new BitSet();

  // It has one of these, or else makes one at the next search.
  private @Nullable PointTable table;
  private @Nullable Layers layers;

  private boolean triedTable;
  private @Nullable MovedPoints moved;
  private double radius;

  // The work beyond a fair share: among the moved points, and on entries that are out of date.
  private long wastedOnMoved;
  private long wastedOnOutdated;

  public LiveSearcher(EntityStore store, Geometry geometry, PositionIndex index) {
    this.store = store;
    this.geometry = geometry;
    this.index = index;
    search = new Search(geometry);
    search.passOver(outdated);
    watch = RowWatch.start(store, geometry.keys);
  }

  /** Lets the store write positions at full speed again. */
  public void close() {
    watch.close();
  }

  /** As {@link Searcher#search} and then {@link Found#keepAndSort}, and at the same cost. */
  public long search(double[] point, double distance, RowSet wanted, int except, Found found) {
    return OutOfLine.getAsLong(
        () -> {
          long steps = search(point, distance, found);
          found.keepAndSort(wanted, except, store.end());
          return steps;
        });
  }

  /**
   * The folded x and y of the rows, each pair at {@link #placeOf} its row; NaN or nothing where
   * they are not known. They are right until the {@link #watch} next notes a row.
   */
  public double[] coordinates() {
    return table == null || watch.hasNoted() ? NO_COORDINATES : table.coordinates();
  }

  public static int placeOf(int row) {
    return PointTable.placeOf(row);
  }

  public RowWatch watch() {
    return watch;
  }

  private long search(double[] point, double distance, Found found) {
    radius = distance;
    watch.drain(update);
    if (!triedTable && isWorthATable() && PointTable.serves(geometry, distance)) {
      OutOfLine.run(this::tryTable);
    }
    PointTable all = table;
    if (all == null
        || !PointTable.serves(geometry, distance)
        || !all.search(geometry.fold(0, point[0]), geometry.fold(1, point[1]), radius, found)) {
      return searchLayers(point, found);
    }
    wastedOnMoved = Math.max(0, wastedOnMoved + all.work - fairWork(all.boxed));
    long steps = Search.steps(all.boxed, all.hits);
    if (wastedOnMoved > rebuildWork() || all.vacant > store.end() + Page.SIZE) {
      wastedOnMoved = 0;
      // Filling it again is paid for by the moves that left so many entries vacant.
      if (all.vacant > store.end() / ROWS_PER_MOVE) {
        all.fill(store, geometry, distance);
      } else {
        table = null;
      }
    }
    return steps;
  }

  private void tryTable() {
    triedTable = true;
    restartFrom(null);
    table = index.table();
    table.fill(store, geometry, radius);
  }

  private boolean isWorthATable() {
    return store.end() <= FEW_ROWS
        || (moved != null && layers != null && moved.size() > layers.maxChanges());
  }

  private static long fairWork(int boxed) {
    return USUAL_WORK + (long) WORK_PER_BOXED * boxed;
  }

  private long rebuildWork() {
    return LAYER_WORK + (long) Searcher.REBUILD_WORK * store.liveCount();
  }

  private long searchLayers(double[] point, Found found) {
    table = null;
    if (layers == null) {
      layers =
          triedTable || store.liveCount() <= PositionIndex.FEW_ROWS
              ? new Layers(store, geometry)
              : index.at(store.freeze(), geometry);
    }
    search.begin(point, radius, 0, found);
    long work = 0;
    do {
      layers.search(search);
      work += moved == null ? 0 : moved.search(search);
    } while (search.nextImage());
    long fair = fairWork(search.boxed - search.outdated);
    wastedOnMoved = Math.max(0, wastedOnMoved + work - fair);
    wastedOnOutdated = Math.max(0, wastedOnOutdated + search.staleness());
    if (wastedOnOutdated > rebuildWork()) {
      restartFrom(new Layers(store, geometry));
      wastedOnOutdated = 0;
    } else if (moved != null
        && wastedOnMoved > LAYER_WORK + (long) LAYER_WORK_PER_ROW * moved.size()) {
      Layers more = layers.after(moved.rows(), store, geometry);
      restartFrom(more != null ? more : new Layers(store, geometry));
      wastedOnOutdated = more != null ? wastedOnOutdated : 0;
    }
    return search.steps();
  }

  private void update(int row) {
    if (table != null) {
      table.update(store, geometry, row);
    } else if (layers != null) {
      updateMoved(row);
    }
  }

  private void updateMoved(int row) {
    if (moved == null) {
      moved = new MovedPoints(geometry.axes(), radius);
    }
    boolean placed = Layers.isLive(store, row) && geometry.read(store, row, position);
    if (placed) {
      geometry.fold(position, 1);
    }
    moved.put(row, placed ? position : null);
    outdated.set(row);
  }

  /** Goes on from layers that are up to date, or from none. */
  private void restartFrom(@Nullable Layers current) {
    layers = current;
    wastedOnMoved = 0;
    moved = null;
    outdated.clear();
  }
}
