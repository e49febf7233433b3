package dev.hatchery.engine.storage;

import dev.hatchery.engine.model.Query;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** A store's cached queries, and the record of changed rows that they catch up from. */
final class Selections {
  private static final int MIN_RECENT = 1024;

  /** Past a change for every so many rows, going through whole pages is as quick. */
  private static final int ROWS_PER_RECENT = 16;

  private static final int MIN_CACHED = 128;
  private static final int MAX_CACHED = 2048;
  private static final int CACHED_BITS = 1 << 28;

  private final EntityStore store;
  private final Map<Query.Condition, Selection> byRecency = new LinkedHashMap<>(16, 0.75f, true);
  private int[] recentRows = new int[MIN_RECENT];

  /** That array lacks some of the changes up to this count. */
  private long recentFrom;

  private long[] pageChangedAt = new long[1];
  private long count;

  Selections(EntityStore store) {
    this.store = store;
  }

  Selection get(Query.Condition condition) {
    Selection selection = byRecency.get(condition);
    if (selection == null) {
      int room = Math.max(MIN_CACHED, Math.min(MAX_CACHED, CACHED_BITS / (store.end() + 1)));
      while (byRecency.size() >= room) {
        byRecency.remove(byRecency.keySet().iterator().next());
      }
      selection = new Selection(store, this, condition);
      byRecency.put(condition, selection);
    }
    return selection;
  }

  /** Forgets all selections, because rows or archetypes were renumbered. */
  void clear() {
    byRecency.clear();
  }

  long count() {
    return count;
  }

  /** Notes that the row's archetype may have changed. */
  void changed(int row) {
    int page = row >> Page.BITS;
    if (page >= pageChangedAt.length) {
      makeRoom(row);
    }
    int[] recent = recentRows;
    recent[(int) count & (recent.length - 1)] = row;
    pageChangedAt[page] = ++count;
  }

  /** The same for a range of rows in one page. */
  void changed(int from, int to) {
    if (to - from <= Page.SIZE / ROWS_PER_RECENT) {
      for (int row = from; row < to; row++) {
        changed(row);
      }
    } else {
      changed(from);
      recentFrom = count;
    }
  }

  private void makeRoom(int row) {
    pageChangedAt = Arrays.copyOf(pageChangedAt, 2 * (row >> Page.BITS));
    if (row / ROWS_PER_RECENT > recentRows.length) {
      recentRows = new int[2 * Integer.highestOneBit(row / ROWS_PER_RECENT)];
      recentFrom = count;
    }
  }

  /**
   * Has a selection review the rows, or the whole pages, that changed after the count was {@code
   * seen}; all, if that is negative.
   */
  void replay(long seen, Selection selection) {
    if (seen < 0) {
      for (int page = 0; page < store.pageCount; page++) {
        selection.reviewPage(page);
      }
    } else if (seen >= recentFrom
        && count - seen
            <= Math.min(recentRows.length, (store.end() + Page.SIZE) / ROWS_PER_RECENT)) {
      for (long change = seen; change < count; change++) {
        selection.review(recentRows[(int) change & (recentRows.length - 1)]);
      }
    } else {
      for (int page = 0; page < pageChangedAt.length; page++) {
        if (pageChangedAt[page] > seen) {
          selection.reviewPage(page);
        }
      }
    }
  }
}
