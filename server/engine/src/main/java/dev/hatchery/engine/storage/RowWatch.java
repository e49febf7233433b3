package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows that come, go or have one of a few fields written, whichever tier or undo does
 * it. It may name rows that did not change, or that no longer exist. Owned by the writer.
 *
 * <p>A store's watches are chained. It tells the first, which tells them all.
 */
public final class RowWatch {
  private final EntityStore store;
  private final String[] fields;
  private final int[] hashes;
  private final IntArrayList rows = new IntArrayList();
  private long[] listed = {};

  /** Rows from here on are new, and are not listed. */
  private int end;

  private @Nullable RowWatch next;

  /** In the first: a bit for each watched field, which rules most others out at once. */
  private long chainedFields;

  private boolean closed;
  private long noted;

  /** Watches the fields of those keys until it is closed, as it is when the rows are renumbered. */
  public static RowWatch start(EntityStore store, List<ColumnKey> keys) {
    RowWatch watch = new RowWatch(store, keys);
    watch.next = store.watch;
    store.watch = watch;
    watch.summarize();
    // Caches must give up the arrays that they would write to directly.
    for (int page = 0; page < store.pageCount; page++) {
      store.tracker.columnsChanged(page);
    }
    return watch;
  }

  public void close() {
    closed = true;
    store.watch = openFrom(store.watch);
  }

  private static @Nullable RowWatch openFrom(@Nullable RowWatch first) {
    RowWatch head = first != null && first.closed ? first.next : first;
    for (RowWatch watch = head; watch != null; watch = watch.next) {
      if (watch.next != null && watch.next.closed) {
        watch.next = watch.next.next;
      }
    }
    if (head != null) {
      head.summarize();
    }
    return head;
  }

  private void summarize() {
    chainedFields = 0;
    for (RowWatch watch = this; watch != null; watch = watch.next) {
      for (String field : watch.fields) {
        chainedFields |= 1L << field.hashCode();
      }
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /** Goes up with the first change after each {@link #drain}, unless that is a new row. */
  public long noted() {
    return noted;
  }

  /** Whether there has been such a change since the last {@link #drain}. */
  public boolean hasNoted() {
    return !rows.isEmpty();
  }

  /** About how many rows the next {@link #drain} would name. */
  public int pending() {
    return rows.size() + Math.max(0, store.end() - end);
  }

  private RowWatch(EntityStore store, List<ColumnKey> keys) {
    this.store = store;
    // A row's archetype and its overflow object go by one field's name.
    fields =
        Stream.concat(keys.stream(), Stream.of(ColumnKey.ARCHETYPE))
            .map(ColumnKey::field)
            .distinct()
            .toArray(String[]::new);
    hashes = Arrays.stream(fields).mapToInt(String::hashCode).toArray();
    end = store.end();
  }

  boolean covers(ColumnKey key) {
    for (RowWatch watch = firstFor(key); watch != null; watch = watch.next) {
      if (watch.takes(key)) {
        return true;
      }
    }
    return false;
  }

  /** The one watch that covers the key; null if there are none, or several. */
  @Nullable RowWatch soleFor(ColumnKey key) {
    RowWatch sole = null;
    for (RowWatch watch = firstFor(key); watch != null; watch = watch.next) {
      if (watch.takes(key)) {
        if (sole != null) {
          return null;
        }
        sole = watch;
      }
    }
    return sole;
  }

  /** Hears of a write to a field that this very watch covers. */
  void written(int row) {
    if (row < end) {
      note(row);
    }
  }

  private @Nullable RowWatch firstFor(ColumnKey key) {
    return (chainedFields >>> key.field().hashCode() & 1) != 0 ? this : null;
  }

  private boolean takes(ColumnKey key) {
    int hash = key.field().hashCode();
    for (int i = 0; i < hashes.length; i++) {
      if (hashes[i] == hash && fields[i].equals(key.field())) {
        return true;
      }
    }
    return false;
  }

  /** Has the next {@link #drain} name that row. */
  public void note(int row) {
    if (row >> 6 >= listed.length) {
      listed = Arrays.copyOf(listed, 2 * (row >> 6) + 1);
    }
    if ((listed[row >> 6] & (1L << row)) == 0) {
      listed[row >> 6] |= 1L << row;
      rows.add(row);
      noted++;
    }
  }

  void written(int row, ColumnKey key) {
    for (RowWatch watch = firstFor(key); watch != null; watch = watch.next) {
      if (row < watch.end && watch.takes(key)) {
        watch.note(row);
      }
    }
  }

  /** Hears that a row's archetype changed, which concerns every watch. */
  void retagged(int row) {
    for (RowWatch watch = this; watch != null; watch = watch.next) {
      watch.written(row);
    }
  }

  /** Hears that a page's column, or the lack of one, gives way to another. */
  @SuppressWarnings("ReferenceEquality") // A value that is only equal may count as changed.
  void replaced(int page, @Nullable Column one, Column other) {
    int size = covers(other.key) ? store.page(page).size() : 0;
    for (int slot = 0; slot < size; slot++) {
      if (!Cell.same(one == null ? Cell.ABSENT : one.cell(slot), other.cell(slot))
          || (one == null ? null : one.reference(slot)) != other.reference(slot)) {
        written((page << Page.BITS) + slot, other.key);
      }
    }
  }

  /** Hears that the rows from that one on are forgotten. */
  void truncated(int first) {
    for (RowWatch watch = this; watch != null; watch = watch.next) {
      while (watch.end > first) {
        watch.note(--watch.end);
      }
    }
  }

  /** Visits the rows since the last time, in no useful order. */
  public void drain(IntConsumer visitor) {
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.getInt(i);
      listed[row >> 6] = 0;
      visitor.accept(row);
    }
    rows.clear();
    for (int now = store.end(); end < now; end++) {
      visitor.accept(end);
    }
  }
}
