package dev.hatchery.engine.space;

import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.WatchedNumbers;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The index that a world's scripts last searched, kept so that the next run pays only for what has
 * moved. It is told of no change: it compares the rows that it is asked about with those that it
 * last saw, so undo and compaction need no care. Nothing that a script can observe depends on it.
 * Owned by the writer.
 */
public final class PositionIndex {
  /** A world of up to this many is indexed as quickly as it is compared. */
  static final int FEW_ROWS = Page.SIZE / 2;

  private static final int MAX_IDLE_TICKS = 128;

  private record Kept(Layers layers, WatchedNumbers watched, Geometry geometry) {}

  private @Nullable Kept kept;
  private int idleTicks;
  private @Nullable Geometry geometry;
  private @Nullable Settings geometryOf;

  /** Weak, since no world's size counts it. */
  private WeakReference<@Nullable PointTable> lastTable = new WeakReference<>(null);

  /** The tests spent on replaced entries, beyond a fair share, since the last fresh start. */
  private long wasted;

  /** The geometry of a world's settings, which every run that searches asks for. */
  @SuppressWarnings("ReferenceEquality") // Comparing them would cost as much as making it.
  public Geometry geometry(Settings settings) {
    if (geometry == null || settings != geometryOf) {
      geometry = new Geometry(settings);
      geometryOf = settings;
    }
    return geometry;
  }

  /** The positions in those frozen rows. */
  Layers at(Rows rows, Geometry geometry) {
    Kept last = kept;
    // A failure part of the way must not leave the layers and the watch out of step.
    kept = null;
    idleTicks = 0;
    if (last != null && last.geometry.equals(geometry)) {
      int[] changed = last.watched.advanceTo(rows, last.layers.maxChanges());
      Layers layers = changed == null ? null : last.layers.after(changed, rows, geometry);
      if (layers != null) {
        kept = new Kept(layers, last.watched, geometry);
        return layers;
      }
    }
    return afresh(rows, geometry);
  }

  /** The same in one layer. */
  Layers afresh(Rows rows, Geometry geometry) {
    kept = null;
    wasted = 0;
    Layers layers = new Layers(rows, geometry);
    if (rows.liveCount() > FEW_ROWS) {
      kept = new Kept(layers, new WatchedNumbers(rows, geometry.keys), geometry);
    }
    return layers;
  }

  /** A table to fill, for one run at a time. It reuses the arrays of the last if they are left. */
  PointTable table() {
    PointTable table = lastTable.get();
    if (table == null) {
      table = new PointTable();
      lastTable = new WeakReference<>(table);
    }
    return table;
  }

  /** Notes how much of a search went on replaced entries, and returns the total so far. */
  long waste(Search search) {
    wasted = Math.max(0, wasted + search.staleness());
    return wasted;
  }

  /** Lets go of an index that scripts have stopped using. */
  public void countTick() {
    if (kept != null && ++idleTicks > MAX_IDLE_TICKS) {
      kept = null;
    }
  }

  /** Lets go of an index that is mostly of entities which are gone. */
  public void trimTo(int liveCount) {
    if (kept != null && liveCount < kept.layers.baseRows / 2) {
      kept = null;
    }
  }
}
