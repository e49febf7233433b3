package dev.hatchery.engine.storage;

import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the entities that differ between two frozen sets of rows, skipping what they share. */
public final class RowChanges {
  private final Rows old;
  private final Rows now;
  private final LongArrayList ids = new LongArrayList();
  private final boolean[] differs = new boolean[Page.SIZE];

  private RowChanges(Rows old, Rows now) {
    this.old = old;
    this.now = now;
  }

  /**
   * Ascending ids of all that were spawned, deleted or changed, and perhaps some that only moved.
   */
  public static long[] between(Rows old, Rows now) {
    return new RowChanges(old, now).merge();
  }

  /** Roughly the memory of the columns that one set of rows has and the other does not share. */
  public static long unsharedBytes(Rows rows, Rows other) {
    long total = 8L * rows.pageCount;
    for (int index = 0; index < rows.pageCount; index++) {
      Page page = rows.page(index);
      Page twin = index < other.pageCount ? other.page(index) : null;
      if (page.equals(twin)) {
        continue;
      }
      total += 4L * (page.size() + page.table().length);
      for (Column column : page.table()) {
        Column counterpart = column == null || twin == null ? null : twin.column(column.key);
        for (int slot = 0;
            column != null && !column.equals(counterpart) && slot < page.size();
            slot++) {
          Object reference = column.reference(slot);
          boolean own =
              reference != null
                  && (counterpart == null || !reference.equals(counterpart.reference(slot)));
          total += Double.BYTES + (own ? Values.bytes(reference) : 0);
        }
      }
    }
    return total;
  }

  private long[] merge() {
    int a = 0;
    int b = 0;
    while (a < old.end() || b < now.end()) {
      long oldId = a < old.end() ? old.id(a) : Long.MAX_VALUE;
      long newId = b < now.end() ? now.id(b) : Long.MAX_VALUE;
      int alike = oldId == newId && ((a | b) & Page.MASK) == 0 ? comparePages(a, b) : 0;
      if (alike == 0) {
        boolean wasLive = oldId <= newId && old.isLive(a);
        boolean isLive = newId <= oldId && now.isLive(b);
        if (wasLive != isLive || (isLive && !old.entity(a).equals(now.entity(b)))) {
          ids.add(Math.min(oldId, newId));
        }
      }
      a = oldId <= newId ? advance(old, a, Math.max(alike, 1)) : a;
      b = newId <= oldId ? advance(now, b, Math.max(alike, 1)) : b;
    }
    return ids.toLongArray();
  }

  private static int advance(Rows rows, int row, int by) {
    return (row & Page.MASK) + by < rows.page(row >> Page.BITS).size()
        ? row + by
        : (row | Page.MASK) + 1;
  }

  /**
   * Compares column by column if the pages hold the same ids, and returns how many rows that did.
   */
  private int comparePages(int oldRow, int newRow) {
    Page before = old.page(oldRow >> Page.BITS);
    Page after = now.page(newRow >> Page.BITS);
    int size = Math.min(before.size(), after.size());
    if (before.equals(after)) {
      return size;
    }
    if (!before.alignsWith(after)) {
      return 0;
    }
    Arrays.fill(differs, 0, size, false);
    for (Column column : before.table()) {
      if (column != null) {
        compareColumns(column, after.column(column.key), size);
      }
    }
    for (Column column : after.table()) {
      if (column != null && before.column(column.key) == null) {
        compareColumns(column, null, size);
      }
    }
    boolean sameTags = before.archetypes.equals(after.archetypes);
    for (int slot = 0; slot < size; slot++) {
      boolean isLive = now.isLive(newRow + slot);
      if ((isLive && differs[slot])
          || (!sameTags
              && (isLive != old.isLive(oldRow + slot)
                  || !old.tags(oldRow + slot).equals(now.tags(newRow + slot))))) {
        ids.add(after.id(slot));
      }
    }
    return size;
  }

  private void compareColumns(Column one, @Nullable Column other, int size) {
    if (one.equals(other)) {
      return;
    }
    for (int slot = 0; slot < size; slot++) {
      double cell = one.cell(slot);
      differs[slot] |=
          other == null
              ? !Cell.isAbsent(cell)
              : !Cell.same(cell, other.cell(slot))
                  || (Cell.isReference(cell)
                      && !Objects.equals(one.reference(slot), other.reference(slot)));
    }
  }
}
