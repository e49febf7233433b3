package dev.hatchery.engine.storage;

import dev.hatchery.engine.model.Query;

/**
 * The rows that match one condition, shared by every system and loop that asks for it. It catches
 * up when it is read, so a retag costs the same however many queries there are. Valid until the
 * store commits; owned by the writer.
 */
public final class Selection {
  private final EntityStore store;
  private final Selections changes;
  private final Matcher matcher;
  private RowSet rows = new RowSet();
  private boolean lent;
  private long seen = -1;

  Selection(EntityStore store, Selections changes, Query.Condition condition) {
    this.store = store;
    this.changes = changes;
    matcher = new Matcher(store, condition);
  }

  /**
   * The matches now. Later changes do not show in the result, which is the same object until one.
   */
  public RowSet members() {
    catchUp();
    lent = true;
    return rows;
  }

  public int count() {
    catchUp();
    return rows.count();
  }

  /** The first match from this row on, or {@link Rows#NONE}. */
  public int next(int from) {
    catchUp();
    return rows.next(from);
  }

  /** The match that has that many before it. */
  public int nth(int rank) {
    catchUp();
    return rows.nth(rank);
  }

  public boolean matches(int row) {
    return matcher.matches(row);
  }

  /** The matches now, which may change with the store. */
  public RowSet current() {
    catchUp();
    return rows;
  }

  private void catchUp() {
    if (seen != changes.count()) {
      changes.replay(seen, this);
      seen = changes.count();
    }
  }

  void review(int row) {
    if (rows.contains(row) != (row < store.end() && matcher.matches(row))) {
      own();
      rows.flip(row);
    }
  }

  void reviewPage(int page) {
    long[] matches = new long[Page.SIZE / Long.SIZE];
    if (page < store.pageCount) {
      matcher.matchPage(page, matches);
    }
    for (int i = 0, word = page * matches.length; i < matches.length; i++, word++) {
      if (matches[i] != rows.word(word)) {
        own();
        rows.setWord(word, matches[i]);
      }
    }
  }

  private void own() {
    if (lent) {
      rows = new RowSet(rows);
      lent = false;
    }
  }
}
