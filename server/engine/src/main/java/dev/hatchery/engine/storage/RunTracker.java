package dev.hatchery.engine.storage;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells the code that runs on a store which of the things that it keeps at hand are still so: the
 * columns, which rows have kept their tags, and where an id's row is. Owned by the store's writer.
 */
public final class RunTracker {
  private static final ColumnCache[] NO_CACHES = {};

  /**
   * Moves on whenever a column is added, replaced, frozen, given another array or in need of undo
   * again. Generated code reads it at each field, where a call would use up what the JIT will
   * inline.
   */
  public int columnChanges;

  /** Goes up whenever new rows may need other columns or tallies than the last did. */
  long lastPageChanges;

  private final EntityStore store;
  private ColumnCache[] caches = NO_CACHES;
  private int lastRetagged;

  /** A bit for each row that was retagged or deleted, which several rows may share. */
  private long @Nullable [] retagged;

  // While caches are attached: how many of the first rows are live with consecutive ids, and from
  // which.
  private int unbrokenRows;
  private long firstId;

  RunTracker(EntityStore store) {
    this.store = store;
  }

  /** Keeps those caches right until {@link #detach}, which must come before the store commits. */
  public void attach(ColumnCache[] inUse) {
    caches = inUse;
    lastRetagged = Rows.NONE;
    int live = store.liveCount;
    firstId = live == 0 ? 0 : store.id(0);
    boolean unbroken = live > 0 && live == store.end() && store.id(live - 1) - firstId == live - 1;
    unbrokenRows = unbroken ? live : 0;
    for (ColumnCache cache : caches) {
      cache.begin(store);
    }
  }

  /** Adds some caches to those attached. */
  public void attachAlso(ColumnCache... more) {
    caches = Arrays.copyOf(caches, caches.length + more.length);
    System.arraycopy(more, 0, caches, caches.length - more.length, more.length);
    for (ColumnCache cache : more) {
      cache.begin(store);
    }
  }

  public void detach() {
    forgetColumns();
    for (ColumnCache cache : caches) {
      cache.end();
    }
    caches = NO_CACHES;
    retagged = null;
    unbrokenRows = 0;
  }

  /**
   * The row of a live entity if that needs no look at its page, and otherwise {@link Rows#NONE}.
   */
  public int peekRowOf(long id) {
    long row = id - firstId;
    return row >= 0 && row < unbrokenRows ? (int) row : Rows.NONE;
  }

  /** The archetypes in the row's page, or numbers that are none, until {@link #columnChanges}. */
  public int[] archetypesAround(int row) {
    return store.pages[row >> Page.BITS].archetypes.wholePage();
  }

  /** The highest row that was retagged or deleted since {@link #attach}. */
  public int lastRetagged() {
    return lastRetagged;
  }

  /**
   * Makes {@link #mayBeRetagged} worth asking of that many rows, from now until {@link #detach}.
   */
  public void trackRetags(int rows) {
    retagged = new long[2 * Integer.highestOneBit(Math.min(rows, store.end() >> 6) + 1)];
  }

  /** False only if the row was neither retagged nor deleted since {@link #trackRetags}. */
  public boolean mayBeRetagged(int row) {
    return retagged == null || (retagged[(row >> 6) & (retagged.length - 1)] & (1L << row)) != 0;
  }

  void retagged(int row) {
    lastRetagged = Math.max(lastRetagged, row);
    if (retagged != null) {
      retagged[(row >> 6) & (retagged.length - 1)] |= 1L << row;
    }
  }

  void deleted(int row) {
    retagged(row);
    unbrokenRows = Math.min(unbrokenRows, row);
  }

  void pageAdded() {
    lastPageChanges++;
    for (ColumnCache cache : caches) {
      cache.makeRoom(store.pageCount);
    }
  }

  void forgetColumns() {
    lastPageChanges++;
    columnChanges++;
    for (ColumnCache cache : caches) {
      cache.forgetAll();
    }
  }

  void columnsChanged(int page) {
    columnReplaced(page, null);
  }

  /** The same when no other column of the page has changed than that one, if it is given. */
  void columnReplaced(int page, @Nullable Column old) {
    lastPageChanges += page == store.pageCount - 1 ? 1 : 0;
    columnChanges++;
    for (ColumnCache cache : caches) {
      cache.refresh(page, old);
    }
  }
}
