package dev.hatchery.server.rest.routes;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Filter;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The ids of one page of matches. They are found a few at a time, so a slow reader holds few. A
 * {@code where} has one budget and may fail, so its ids are all found before the reply starts.
 */
final class IdPage implements Iterator<Long> {
  private static final int IDS_AT_A_TIME = 4096;

  private final Snapshot state;
  private final Filter filter;
  private long[] found = {};
  private int index;
  private boolean foundAll;
  private long last;
  private long left;

  IdPage(Snapshot state, Filter filter, long after, long limit) {
    this.state = state;
    this.filter = filter;
    last = after;
    left = limit;
    findMore();
  }

  @Override
  public boolean hasNext() {
    return left > 0 && hasMatch();
  }

  @Override
  public Long next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    left--;
    last = found[index++];
    return last;
  }

  /** Once the page has been read: the {@code after} of the following one, or null if none does. */
  @Nullable Long following() {
    return hasMatch() ? last : null;
  }

  private boolean hasMatch() {
    if (index == found.length && !foundAll) {
      findMore();
    }
    return index < found.length;
  }

  private void findMore() {
    // One more than the page holds tells whether another follows.
    long most = filter.where() == null ? IDS_AT_A_TIME : Integer.MAX_VALUE;
    int wanted = (int) Math.min(left + 1, most);
    found = state.ids(filter, last, wanted);
    index = 0;
    foundAll = found.length < wanted;
  }
}
