package dev.hatchery.engine.space;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** The ascending rows that a search found, in a buffer that serves the next search too. */
public final class Found {
  /** Up to this many are sorted by counting, which has no branch to mispredict. */
  private static final int FEW = 24;

  int[] rows = new int[2 * FEW];
  int size;

  public int size() {
    return size;
  }

  public int get(int index) {
    return rows[index];
  }

  public void retain(IntPredicate wanted) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (wanted.test(rows[i])) {
        rows[kept++] = rows[i];
      }
    }
    size = kept;
  }

  /** Makes room for that many more, and returns the buffer. */
  int[] reserve(int more) {
    if (rows.length < size + more) {
      rows = Arrays.copyOf(rows, 2 * size + more);
    }
    return rows;
  }

  /** Two lines of cells may share buckets, and so find a point twice. */
  void sortDistinct() {
    if (size <= FEW && sortFew()) {
      return;
    }
    Arrays.sort(rows, 0, size);
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (kept == 0 || rows[i] != rows[kept - 1]) {
        rows[kept++] = rows[i];
      }
    }
    size = kept;
  }

  /** Does nothing, and returns false, if two are equal: their ranks then add up to too little. */
  private boolean sortFew() {
    int ranks = 0;
    for (int i = 0; i < size; i++) {
      int row = rows[i];
      int rank = 0;
      for (int other = 0; other < size; other++) {
        rank += (rows[other] - row) >>> 31;
      }
      rows[FEW + rank] = row;
      ranks += rank;
    }
    if (2 * ranks < size * (size - 1)) {
      return false;
    }
    System.arraycopy(rows, FEW, rows, 0, size);
    return true;
  }
}
