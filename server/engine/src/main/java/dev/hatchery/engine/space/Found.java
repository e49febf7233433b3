package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Rows;
import java.util.Arrays;

/** The distinct rows that a search found, in a buffer that serves the next search too. */
public final class Found {
  /** Up to this many are sorted by counting, which has no branch to mispredict. */
  private static final int FEW = 16;

  /** Up to this many, even the worst case of an insertion sort is tolerable. */
  private static final int SOME = 128;

  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};

  int[] rows = NO_INTS;
  int size;

  private int[] spare = NO_INTS;
  private int[] starts = NO_INTS;

  /** All zero between sorts. */
  private long[] bitmap = NO_LONGS;

  /** How many of its words stand for the rows; 0 while those are in the list. */
  private int markedWords;

  public int size() {
    return size;
  }

  public int get(int index) {
    return rows[index];
  }

  public int[] toArray() {
    return size == 0 ? NO_INTS : Arrays.copyOf(rows, size);
  }

  public void clear() {
    size = 0;
  }

  /**
   * Keeps the members of a set, but for one row, and puts them in ascending order.
   *
   * @param end no row is as high
   */
  public void keepAndSort(RowSet wanted, int except, int end) {
    int words = (end >> 6) + 1;
    if (markedWords == 0 && words <= size) {
      mark(0, words);
    }
    if (markedWords > 0) {
      if (except != Rows.NONE && except >> 6 < markedWords) {
        bitmap[(except >> 6) + 1] &= ~(1L << except);
      }
      for (int word = 0; word < markedWords; word++) {
        bitmap[word + 1] &= wanted.word(word);
      }
      listMarked(0);
      return;
    }
    int kept = 0;
    for (int i = 0; i < size; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (int) (wanted.word(row >> 6) >>> row) & (row == except ? 0 : 1);
    }
    size = kept;
    sort();
  }

  /** Makes room for that many more, and returns the buffer. */
  int[] reserve(int more) {
    if (rows.length < size + more) {
      rows = Arrays.copyOf(rows, 2 * size + more + FEW);
    }
    return rows;
  }

  void sort() {
    if (size < 2) {
      return;
    }
    if (size <= FEW) {
      sortByRank();
      return;
    }
    int least = rows[0];
    int greatest = least;
    for (int i = 1; i < size; i++) {
      least = Math.min(least, rows[i]);
      greatest = Math.max(greatest, rows[i]);
    }
    int words = ((greatest - least) >> 6) + 1;
    if (words <= (size <= SOME ? size : 8 * size)) {
      mark(least, words);
      listMarked(least);
    } else if (size <= SOME) {
      sortByBuckets(least, greatest - least);
    } else {
      Arrays.sort(rows, 0, size);
    }
  }

  private int[] spare() {
    if (spare.length < size) {
      spare = new int[size <= FEW ? FEW : SOME];
    }
    return spare;
  }

  private void sortByRank() {
    int[] sorted = spare();
    for (int i = 0; i < size; i++) {
      int row = rows[i];
      int rank = 0;
      for (int other = 0; other < size; other++) {
        rank += (rows[other] - row) >>> 31;
      }
      sorted[rank] = row;
    }
    System.arraycopy(sorted, 0, rows, 0, size);
  }

  /**
   * Has the rows under that end marked in a bitmap and not listed, until {@link #keepAndSort}. Its
   * first word is for {@link Rows#NONE}, and must stay zero.
   */
  long[] beginMarking(int end) {
    markedWords = (end >> 6) + 1;
    if (bitmap.length <= markedWords) {
      bitmap = new long[2 * markedWords];
    }
    return bitmap;
  }

  /** How many rows are listed or marked. The list then has room for them. */
  int count() {
    if (markedWords == 0) {
      return size;
    }
    int count = 0;
    for (int word = 1; word <= markedWords; word++) {
      count += Long.bitCount(bitmap[word]);
    }
    reserve(count);
    return count;
  }

  private void mark(int least, int words) {
    beginMarking((words - 1) << 6);
    for (int i = 0; i < size; i++) {
      int offset = rows[i] - least;
      bitmap[(offset >> 6) + 1] |= 1L << offset;
    }
  }

  /** Takes the rows that are marked in the bitmap, and clears it. */
  private void listMarked(int least) {
    int next = 0;
    for (int word = 0; word < markedWords; word++) {
      for (long bits = bitmap[word + 1]; bits != 0; bits &= bits - 1) {
        rows[next++] = least + (word << 6) + Long.numberOfTrailingZeros(bits);
      }
      bitmap[word + 1] = 0;
    }
    size = next;
    markedWords = 0;
  }

  /** Deals the rows out by their leading bits, which leaves an insertion sort little to move. */
  private void sortByBuckets(int least, int range) {
    int shift = Integer.numberOfLeadingZeros(2 * size) - Integer.numberOfLeadingZeros(range);
    int buckets = (range >> shift) + 1;
    if (starts.length <= buckets) {
      starts = new int[2 * buckets];
    }
    Arrays.fill(starts, 0, buckets + 1, 0);
    for (int i = 0; i < size; i++) {
      starts[((rows[i] - least) >> shift) + 1]++;
    }
    for (int bucket = 1, total = 0; bucket < buckets; bucket++) {
      total += starts[bucket];
      starts[bucket] = total;
    }
    int[] dealt = spare();
    for (int i = 0; i < size; i++) {
      dealt[starts[(rows[i] - least) >> shift]++] = rows[i];
    }
    for (int i = 0; i < size; i++) {
      int place = i;
      for (; place > 0 && rows[place - 1] > dealt[i]; place--) {
        rows[place] = rows[place - 1];
      }
      rows[place] = dealt[i];
    }
  }
}
