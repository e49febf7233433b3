package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entities that differ between two frozen sets of rows, or since a {@link Mark}, skipping
 * the columns that are shared.
 */
public final class RowChanges {
  private static final int SAMPLE_STRIDE = 256;

  private final Rows old;
  private final Rows now;
  private final LongArrayList ids = new LongArrayList();
  private final boolean[] differs = new boolean[Page.SIZE];

  private final @Nullable Set<String> fields;

  private RowChanges(Rows old, Rows now, @Nullable Set<String> fields) {
    this.fields = fields;
    this.old = old;
    this.now = now;
  }

  /**
   * Ascending ids of all that were spawned, deleted or changed, and perhaps some that only moved.
   */
  public static long[] between(Rows old, Rows now) {
    return new RowChanges(old, now, null).merge(Integer.MAX_VALUE);
  }

  /** What {@code between} gives, or null as soon as there prove to be more than {@code most}. */
  public static long @Nullable [] atMost(
      int most, Rows old, Rows now, @Nullable Set<String> fields) {
    long[] ids = new RowChanges(old, now, fields).merge(most);
    return ids.length > most ? null : ids;
  }

  /** The same, but one whose tags and those fields are as they were need not be among them. */
  public static long[] between(Rows old, Rows now, Set<String> fields) {
    return new RowChanges(old, now, fields).merge(Integer.MAX_VALUE);
  }

  /**
   * Roughly the memory of the columns that one set of rows has and the other does not share. It
   * reads no cell of a column of numbers.
   *
   * @param wholeColumns how many columns of strings, arrays or objects to read whole. The rest are
   *     estimated from a few cells each
   */
  public static long unsharedBytes(Rows rows, Rows other, int wholeColumns) {
    long total = 8L * rows.pageCount;
    long inValues = 0;
    int read = 0;
    for (int index = 0; index < rows.pageCount; index++) {
      Page page = rows.page(index);
      Page twin = index < other.pageCount ? other.page(index) : null;
      if (page.equals(twin)) {
        continue;
      }
      total += 4L * (page.size() + page.table().length);
      for (Column column : page.table()) {
        Column counterpart = column == null || twin == null ? null : twin.column(column.key);
        if (column == null || column.equals(counterpart)) {
          continue;
        }
        total += (long) Double.BYTES * Page.capacityFor(page.size());
        if (column.mayHoldValues()) {
          int stride = ++read <= wholeColumns ? 1 : SAMPLE_STRIDE;
          // Other cells each time, so that no large value goes unnoticed for long.
          int first = Math.floorMod(HashCommon.mix(rows.clock + read), stride);
          inValues += stride * ownValueBytes(column, counterpart, first, page.size(), stride);
        }
      }
    }
    return total + Math.min(inValues, rows.bytes + rows.deadBytes);
  }

  private static long ownValueBytes(
      Column column, @Nullable Column other, int first, int end, int stride) {
    long bytes = 0;
    for (int slot = first; slot < end; slot += stride) {
      Object value = column.reference(slot);
      if (value != null && (other == null || !value.equals(other.reference(slot)))) {
        bytes += Values.bytes(value);
      }
    }
    return bytes;
  }

  private long[] merge(int most) {
    int a = 0;
    int b = 0;
    while ((a < old.end() || b < now.end()) && ids.size() <= most) {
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
    boolean compared = false;
    for (Column column : before.table()) {
      if (column != null) {
        compared |= compareColumns(column, after.column(column.key), size);
      }
    }
    for (Column column : after.table()) {
      if (column != null && before.column(column.key) == null) {
        compared |= compareColumns(column, null, size);
      }
    }
    boolean sameTags = before.archetypes.equals(after.archetypes);
    for (int slot = 0; (compared || !sameTags) && slot < size; slot++) {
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

  /** False if it had no need to. */
  private boolean compareColumns(Column one, @Nullable Column other, int size) {
    if (one.equals(other)
        || (fields != null
            && !fields.contains(one.key.field())
            && !one.key.equals(ColumnKey.OVERFLOW))) {
      return false;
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
    return true;
  }

  /** Hears of ids that may have changed, and of the rows that there now are among them. */
  public interface RangeVisitor {
    /** Each range leaves out its end. */
    void visit(long fromId, long toId, int fromRow, int toRow);
  }

  /**
   * Which columns held the rows' tags and some of their fields at one time. Those columns alone are
   * frozen, so any write replaces one, whichever tier or undo makes it. They are held weakly, so a
   * mark keeps no old state alive: if one has been collected, its whole page counts as changed.
   * Immutable, and good for any later state of the store, or of a copy of it.
   */
  public static final class Mark {
    /** Since this, everything has changed. */
    public static final Mark NONE = new Mark(new MarkedPage[0], new WeakReference<>(null), null);

    private final MarkedPage[] pages;

    /** The numbers of archetypes keep their meanings for as long as this array is in use. */
    private final WeakReference<@Nullable Tags @Nullable []> archetypes;

    /** That of the store which was marked: it knows which pages have changed since that layout. */
    private final WeakReference<@Nullable ColumnUndoLog> log;

    private final long layout;

    private Mark(
        MarkedPage[] pages,
        WeakReference<@Nullable Tags @Nullable []> archetypes,
        @Nullable ColumnUndoLog log) {
      this.log = new WeakReference<>(log);
      layout = log == null ? 0 : log.layout;
      this.pages = pages;
      this.archetypes = archetypes;
    }

    /**
     * Visits, in ascending order, all that may have changed since, and returns a mark of those
     * rows. It costs a pass over each column that was replaced, and for each other page a
     * comparison of two numbers, or in a copy of the store a look at its columns.
     *
     * @param fields the same on every call, unless this is {@link #NONE}
     */
    public Mark advance(Rows rows, Set<String> fields, Runnable pacer, RangeVisitor visitor) {
      if (rows.pageCount == 0) {
        visitor.visit(0, Long.MAX_VALUE, 0, 0);
        return NONE;
      }
      MarkedPage[] next =
          rows.pageCount == pages.length ? pages : Arrays.copyOf(pages, rows.pageCount);
      boolean sameNumbers = archetypes.refersTo(rows.archetypes);
      ColumnUndoLog live = rows instanceof EntityStore store ? store.undoLog() : null;
      ColumnUndoLog known = log.refersTo(live) ? live : null;
      int lastShared = Math.min(pages.length, rows.pageCount) - 1;
      for (int index = 0; index < rows.pageCount; index++) {
        boolean same =
            known != null && index <= lastShared && !known.pageChangedSince(index, layout);
        // A page stands for the ids up to the next one's first.
        if (same
            && index < lastShared
            && !requireNonNull(known).pageChangedSince(index + 1, layout)) {
          continue;
        }
        long endId = index + 1 < rows.pageCount ? rows.pages[index + 1].firstId : Long.MAX_VALUE;
        MarkedPage old = index < pages.length ? pages[index] : null;
        if (same && old != null && old.endId == endId) {
          continue;
        }
        Page page = rows.pages[index];
        List<Column> columns = columnsOf(page, fields);
        if (live != null) {
          columns.forEach(live::freeze);
        }
        int first = index << Page.BITS;
        if (old == null || !old.visitChanges(page, first, endId, columns, sameNumbers, visitor)) {
          visitor.visit(index == 0 ? 0 : page.firstId, endId, first, first + page.size());
        }
        next = next == pages ? pages.clone() : next;
        next[index] = new MarkedPage(page, endId, columns);
        pacer.run();
      }
      return new Mark(next, sameNumbers ? archetypes : new WeakReference<>(rows.archetypes), live);
    }

    private static List<Column> columnsOf(Page page, Set<String> fields) {
      List<Column> columns = new ArrayList<>();
      columns.add(page.archetypes);
      for (int i = 0; !fields.isEmpty() && i < page.table().length; i++) {
        Column column = page.table()[i];
        if (column != null
            && (fields.contains(column.key.field()) || column.key.equals(ColumnKey.OVERFLOW))) {
          columns.add(column);
        }
      }
      return columns;
    }
  }

  private static final class MarkedPage {
    /** Where the next page began. */
    final long endId;

    private final long firstId;
    private final long lastId;
    private final int size;
    private final List<WeakReference<Column>> columns = new ArrayList<>();

    MarkedPage(Page page, long endId, List<Column> marked) {
      this.endId = endId;
      size = page.size();
      firstId = page.firstId;
      lastId = page.id(size - 1);
      marked.forEach(column -> columns.add(new WeakReference<>(column)));
    }

    /** False, having visited nothing, if it cannot tell which of the page's rows changed. */
    boolean visitChanges(
        Page page,
        int firstRow,
        long newEndId,
        List<Column> newColumns,
        boolean sameNumbers,
        RangeVisitor visitor) {
      // Repacking only takes rows out, so if the ends are in place then all are.
      if (page.firstId != firstId || page.size() < size || page.id(size - 1) != lastId) {
        return false;
      }
      BitSet differs = new BitSet();
      List<Column> added = new ArrayList<>(newColumns);
      for (WeakReference<Column> reference : columns) {
        Column old = reference.get();
        if (old == null) {
          return false;
        }
        Column now = old instanceof ArchetypeColumn ? page.archetypes : page.column(old.key);
        added.remove(now);
        if (!old.equals(now)) {
          if (old instanceof ArchetypeColumn && !sameNumbers) {
            return false;
          }
          findDifferences(old, now, differs);
        }
      }
      added.forEach(column -> findDifferences(column, null, differs));
      for (int from = differs.nextSetBit(0); from >= 0; ) {
        int to = differs.nextClearBit(from);
        visitor.visit(page.id(from), page.id(to - 1) + 1, firstRow + from, firstRow + to);
        from = differs.nextSetBit(to);
      }
      visitor.visit(lastId + 1, newEndId, firstRow + size, firstRow + page.size());
      return true;
    }

    @SuppressWarnings("ReferenceEquality") // A value that is only equal may count as changed.
    private void findDifferences(Column one, @Nullable Column other, BitSet differs) {
      for (int slot = 0; slot < size; slot++) {
        double cell = one.cell(slot);
        if (other == null
            ? !Cell.isAbsent(cell)
            : !Cell.same(cell, other.cell(slot))
                || (Cell.isReference(cell) && one.reference(slot) != other.reference(slot))) {
          differs.set(slot);
        }
      }
    }
  }
}
