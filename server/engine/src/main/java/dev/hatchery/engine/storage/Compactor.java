package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Repacks the pages that have deleted rows or few rows, so that memory and loops follow the live
 * entities and not the ids ever given out.
 */
final class Compactor {
  private final List<Page> pages = new ArrayList<>();
  private final long clock;
  private final int[] live = new int[Page.SIZE];

  /** The page being filled, which is the last of {@link #pages}. */
  private @Nullable Page open;

  private Compactor(long clock) {
    this.clock = clock;
  }

  static Page[] compact(Rows rows) {
    // Watches know rows by their numbers.
    while (rows.watch != null) {
      rows.watch.close();
    }
    Compactor compactor = new Compactor(rows.clock);
    for (int index = 0; index < rows.pageCount; index++) {
      compactor.add(rows.pages[index]);
    }
    return compactor.pages.toArray(new Page[0]);
  }

  private void add(Page source) {
    if (source.archetypes.live() == 0) {
      return;
    }
    if (source.archetypes.live() == source.size() && source.size() >= Page.SIZE / 2) {
      pages.add(source);
      open = null;
      return;
    }
    int liveCount = source.archetypes.listLive(live);
    for (int moved = 0; moved < liveCount; ) {
      Page target = open;
      if (target == null
          || target.size() == Page.SIZE
          || target.columnCount() + columnsLacked(target, source) > Page.MAX_COLUMNS) {
        target = new Page(clock, source.id(live[moved]));
        pages.add(target);
        open = target;
      }
      int count = Math.min(liveCount - moved, Page.SIZE - target.size());
      move(source, Arrays.copyOfRange(live, moved, moved + count), target);
      moved += count;
    }
  }

  private static int columnsLacked(Page target, Page source) {
    int lacked = 0;
    for (Column column : source.table()) {
      lacked += column != null && target.column(column.key) == null ? 1 : 0;
    }
    return lacked;
  }

  private void move(Page source, int[] slots, Page target) {
    int first = target.size();
    target.appendFrom(source, slots);
    for (Column from : source.table()) {
      if (from != null
          && !(from instanceof DenseColumn dense && moveDense(dense, slots, target, first))) {
        moveCells(from, slots, target, first);
      }
    }
  }

  /** Moves the cells in one pass, unless the target is better off with another kind of column. */
  private boolean moveDense(DenseColumn from, int[] slots, Page target, int first) {
    Column old = target.column(from.key);
    if (!(old instanceof DenseColumn)
        && (old != null || !from.fills(slots, target.size() / Column.SPARSE_RATIO + 1))) {
      return false;
    }
    int capacity = Page.capacityFor(target.size());
    DenseColumn to =
        old instanceof DenseColumn dense
            ? dense.withCapacity(capacity)
            : new DenseColumn(from.key, capacity);
    to.gather(from, slots, first);
    to.born = clock;
    target.put(to);
    return true;
  }

  private void moveCells(Column from, int[] slots, Page target, int first) {

    Column to = target.column(from.key);
    for (int i = 0; i < slots.length; i++) {
      double cell = from.cell(slots[i]);
      if (Cell.isAbsent(cell)) {
        continue;
      }
      if (to == null) {
        to = new SparseColumn(from.key, 0);
        to.born = clock;
        target.put(to);
      }
      if (!to.tryPut(first + i, cell, from.reference(slots[i]))) {
        to = to.widen(first + i, first + i, cell, from.reference(slots[i]), from.type());
        target.put(to);
      }
    }
  }
}
