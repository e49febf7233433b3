package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.ColumnKey;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a few numbers of every row from one frozen set of rows to the next, and says which rows
 * differ. Rows are compared by their place and not by id, so any two sets will do, in any order. It
 * keeps only the columns that those numbers can lie in. Owned by one thread.
 */
public final class WatchedNumbers {
  /** The numbers' own keys, then those of the values that may hold them. */
  private final ColumnKey[] keys;

  private final int numbers;
  private final double[] oldScratch = new double[Page.SIZE];
  private final double[] newScratch = new double[Page.SIZE];
  private final long[] differing = new long[Page.SIZE / Long.SIZE];

  /** Only a short cut past the pages that are shared, so it need not keep the others alive. */
  private WeakReference<Rows> last;

  private @Nullable ArchetypeColumn[] archetypes = new ArchetypeColumn[0];

  /** For each page in turn, its column of each key. */
  private @Nullable Column[] columns = new Column[0];

  public WatchedNumbers(Rows frozen, List<ColumnKey> numberKeys) {
    Set<ColumnKey> holders = new LinkedHashSet<>(List.of(ColumnKey.OVERFLOW));
    Set<ColumnKey> own = new LinkedHashSet<>(numberKeys);
    for (ColumnKey key : numberKeys) {
      String member = key.member();
      ColumnKey nested = new ColumnKey(key.field(), null);
      for (String name : member == null ? new String[0] : member.split("\\.", -1)) {
        holders.add(nested);
        nested = nested.child(name);
      }
      own.add(nested);
    }
    numbers = own.size();
    keys = Stream.concat(own.stream(), holders.stream()).toArray(ColumnKey[]::new);
    resize(frozen.pageCount);
    for (int index = 0; index < frozen.pageCount; index++) {
      remember(index, frozen.page(index));
    }
    last = new WeakReference<>(frozen);
  }

  /**
   * Moves on to those rows.
   *
   * @return the ascending rows that came, went or had a number changed, and perhaps a few more; or
   *     null if they are more than the limit, after which this is of no further use
   */
  public int @Nullable [] advanceTo(Rows frozen, int limit) {
    Rows old = last.get();
    IntArrayList changed = new IntArrayList();
    resize(Math.max(archetypes.length, frozen.pageCount));
    for (int index = 0; index < archetypes.length; index++) {
      Page page = index < frozen.pageCount ? frozen.page(index) : null;
      if (old != null && index < old.pageCount && old.page(index).equals(page)) {
        continue;
      }
      compare(index, page);
      drainInto(changed, index);
      if (changed.size() > limit) {
        return null;
      }
      if (page != null) {
        remember(index, page);
      }
    }
    resize(frozen.pageCount);
    last = new WeakReference<>(frozen);
    return changed.toIntArray();
  }

  private void resize(int pages) {
    if (pages != archetypes.length) {
      archetypes = Arrays.copyOf(archetypes, pages);
      columns = Arrays.copyOf(columns, pages * keys.length);
    }
  }

  private void remember(int index, Page page) {
    archetypes[index] = page.archetypes;
    for (int key = 0; key < keys.length; key++) {
      columns[index * keys.length + key] = page.column(keys[key]);
    }
  }

  private void compare(int index, @Nullable Page page) {
    ArchetypeColumn before = archetypes[index];
    ArchetypeColumn after = page == null ? null : page.archetypes;
    if (before == null || !before.equals(after)) {
      for (int slot = 0; slot < Page.SIZE; slot++) {
        if (isLive(before, slot) != isLive(after, slot)) {
          mark(slot);
        }
      }
    }
    for (int key = 0; page != null && key < keys.length; key++) {
      Column old = columns[index * keys.length + key];
      Column now = page.column(keys[key]);
      if (old == null ? now == null : old.equals(now)) {
        continue;
      }
      if (key < numbers) {
        compareNumbers(old, now, page.size());
      } else {
        compareHolders(old, now, page.size());
      }
    }
  }

  private static boolean isLive(@Nullable ArchetypeColumn column, int slot) {
    return column != null && column.index(slot) != ArchetypeTable.DEAD;
  }

  /** To {@link Arrays#mismatch} all cells that are not numbers are alike, as they are here. */
  private void compareNumbers(@Nullable Column old, @Nullable Column now, int size) {
    double[] before = Column.cellsOf(old, size, oldScratch);
    double[] after = Column.cellsOf(now, size, newScratch);
    for (int slot = 0; slot < size; slot++) {
      int alike = Arrays.mismatch(before, slot, size, after, slot, size);
      if (alike < 0) {
        return;
      }
      slot += alike;
      mark(slot);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A value that is only equal may count as changed.
  private void compareHolders(@Nullable Column old, @Nullable Column now, int size) {
    for (int slot = 0; slot < size; slot++) {
      if ((old == null ? null : old.reference(slot))
          != (now == null ? null : now.reference(slot))) {
        mark(slot);
      }
    }
  }

  private void mark(int slot) {
    differing[slot >> 6] |= 1L << slot;
  }

  private void drainInto(IntArrayList changed, int page) {
    for (int word = 0; word < differing.length; word++) {
      for (long bits = differing[word]; bits != 0; bits &= bits - 1) {
        changed.add((page << Page.BITS) + (word << 6) + Long.numberOfTrailingZeros(bits));
      }
      differing[word] = 0;
    }
  }
}
