package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.model.Archetype;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.HeapPrices;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entities to read. A row is a page's index and a slot in one int; rows go in id order, and keep
 * their numbers until the store commits. What {@link EntityStore#freeze} returns never changes, and
 * any thread may read it.
 */
public sealed class Rows permits EntityStore {
  public static final int NONE = -1;

  Page[] pages;
  int pageCount;
  @Nullable Tags[] archetypes;
  int liveCount;
  long bytes;

  /** What deleted rows hold on to, as far as is known. */
  long deadBytes;

  long deadOverhead;

  // The parts of overhead(), which the Census keeps: that of values and of the fields' names, that
  // of the sets of tags, how many names there are, and the sum of their priced holders.
  long overhead;
  long tagSetBytes;
  int fieldNames;
  long fieldHolders;

  long clock;

  /** In a store, the first of those that hear of changes to some columns. Frozen rows have none. */
  @Nullable RowWatch watch;

  Rows() {
    pages = new Page[1];
    archetypes = new Tags[8];
  }

  Rows(Rows other) {
    pages = other.pages;
    pageCount = other.pageCount;
    archetypes = other.archetypes;
    clock = other.clock;
    restore(other.totals());
  }

  /** All that is summed over the rows. */
  record Totals(
      int liveCount,
      long bytes,
      long deadBytes,
      long deadOverhead,
      long overhead,
      long tagSetBytes,
      int fieldNames,
      long fieldHolders) {}

  final Totals totals() {
    return new Totals(
        liveCount, bytes, deadBytes, deadOverhead, overhead, tagSetBytes, fieldNames, fieldHolders);
  }

  final void restore(Totals totals) {
    liveCount = totals.liveCount;
    bytes = totals.bytes;
    deadBytes = totals.deadBytes;
    deadOverhead = totals.deadOverhead;
    overhead = totals.overhead;
    tagSetBytes = totals.tagSetBytes;
    fieldNames = totals.fieldNames;
    fieldHolders = totals.fieldHolders;
  }

  public final int liveCount() {
    return liveCount;
  }

  /** The sum of {@link Entity#bytes}, which does not depend on how they are laid out. */
  public final long bytes() {
    return bytes;
  }

  public final long deadBytes() {
    return deadBytes;
  }

  /** The most heap that the entities take beyond their bytes. No layout changes this either. */
  public final long overhead() {
    return overhead + tagSetBytes + HeapPrices.scatter(fieldNames, fieldHolders, liveCount);
  }

  /** The overhead of the values in deleted rows. */
  public final long deadOverhead() {
    return deadOverhead;
  }

  public final Page page(int index) {
    return pages[index];
  }

  /** One past the last row. */
  public final int end() {
    return pageCount == 0 ? 0 : ((pageCount - 1) << Page.BITS) + pages[pageCount - 1].size();
  }

  public final long id(int row) {
    return pages[row >> Page.BITS].id(row & Page.MASK);
  }

  /** A number for the row's set of tags, which means that set until the store commits. */
  public final int archetype(int row) {
    return pages[row >> Page.BITS].archetypes.index(row & Page.MASK);
  }

  public final boolean isLive(int row) {
    return archetype(row) != ArchetypeTable.DEAD;
  }

  /** The row's tags; none if it is deleted. */
  public final Tags tags(int row) {
    Tags tags = archetypes[archetype(row)];
    return tags == null ? Tags.NONE : tags;
  }

  /** The tags that an archetype's number stands for, if any. */
  public final @Nullable Tags tagSet(int archetype) {
    return archetype < archetypes.length ? archetypes[archetype] : null;
  }

  /** The row of a live entity, or {@link #NONE}. */
  public final int rowOf(long id) {
    // Until an entity is deleted and its page repacked, an id gives its row.
    long guess = id - 1;
    if (guess >= 0 && guess >> Page.BITS < pageCount) {
      Page page = pages[(int) (guess >> Page.BITS)];
      int slot = (int) guess & Page.MASK;
      if (page.archetypes.index(slot) != ArchetypeTable.DEAD && page.id(slot) == id) {
        return (int) guess;
      }
    }
    return search(id);
  }

  /** The same, or that of a deleted entity if the store has not reclaimed it. */
  public final int rowOfEvenDeleted(long id) {
    int row = rowOf(id);
    return row != NONE ? row : slotRow(id);
  }

  private int search(long id) {
    int row = slotRow(id);
    return row != NONE && isLive(row) ? row : NONE;
  }

  private int slotRow(long id) {
    int index = pageOf(id);
    int slot = index < 0 ? NONE : pages[index].slotOf(id);
    return slot >= 0 ? (index << Page.BITS) + slot : NONE;
  }

  /** The first live row with a higher id, or {@link #NONE}. */
  public final int rowAfter(long id) {
    int index = pageOf(id);
    if (index < 0) {
      return nextLive(0);
    }
    int slot = pages[index].slotOf(id);
    return nextLive((index << Page.BITS) + (slot < 0 ? ~slot : slot + 1));
  }

  /** The first live row from this one on, or {@link #NONE}. */
  public final int nextLive(int from) {
    int slot = from & Page.MASK;
    for (int index = from >> Page.BITS; index < pageCount; index++, slot = 0) {
      for (Page page = pages[index]; slot < page.size() && page.archetypes.live() > 0; slot++) {
        if (page.archetypes.index(slot) != ArchetypeTable.DEAD) {
          return (index << Page.BITS) + slot;
        }
      }
    }
    return NONE;
  }

  /** As {@link #nextLive}, after passing over so many live rows. Whole pages go in one step. */
  public final int nextLive(int from, int skipped) {
    int left = skipped;
    int slot = from & Page.MASK;
    for (int index = from >> Page.BITS; index < pageCount; index++, slot = 0) {
      Page page = pages[index];
      int live = page.archetypes.live();
      if (live == page.size()) {
        if (left < live - slot) {
          return (index << Page.BITS) + slot + left;
        }
        left -= Math.max(0, live - slot);
      } else if (slot == 0 && live <= left) {
        left -= live;
      } else {
        for (; slot < page.size(); slot++) {
          if (page.archetypes.index(slot) != ArchetypeTable.DEAD && left-- == 0) {
            return (index << Page.BITS) + slot;
          }
        }
      }
    }
    return NONE;
  }

  /** The last page that starts at or before the id. */
  private int pageOf(long id) {
    if (pageCount == 0 || id < pages[0].firstId) {
      return NONE;
    }
    // Gaps in the ids only move an entity to an earlier page, unless pages are left part-filled.
    int guess = (int) Math.min((id - pages[0].firstId) >> Page.BITS, pageCount - 1);
    if (pages[guess].firstId <= id && (guess + 1 == pageCount || id < pages[guess + 1].firstId)) {
      return guess;
    }
    int low = 0;
    int high = pageCount - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (pages[middle].firstId <= id) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /**
   * The cell in the row's column. An absent cell does not prove an absent value: see {@link #get}.
   */
  public final double cell(int row, String field, @Nullable String member) {
    Column column = pages[row >> Page.BITS].column(field, member);
    return column == null ? Cell.ABSENT : column.cell(row & Page.MASK);
  }

  /** The cells of those rows, which is quickest if they ascend. */
  public final double[] cells(ColumnKey key, int[] rows) {
    double[] cells = new double[rows.length];
    Column column = null;
    for (int i = 0, page = NONE; i < rows.length; i++) {
      if (rows[i] >> Page.BITS != page) {
        page = rows[i] >> Page.BITS;
        column = pages[page].column(key);
      }
      cells[i] = cellIn(column, rows[i]);
    }
    return cells;
  }

  private static double cellIn(@Nullable Column column, int row) {
    return column instanceof DenseColumn dense
        ? dense.cell(row & Page.MASK)
        : column == null ? Cell.ABSENT : column.cell(row & Page.MASK);
  }

  /** As {@link #cell}, and quicker, but absent unless the name is interned ASCII. */
  public final double plainCell(int row, String name) {
    return cellIn(pages[row >> Page.BITS].plainColumn(name), row);
  }

  /** The number at a field or a member, however it is stored, or NaN. */
  public final double number(int row, ColumnKey key) {
    double cell = cell(row, key.field(), key.member());
    if (!Cell.isAbsent(cell)) {
      return cell;
    }
    return key.numberIn(get(row, key.field()));
  }

  /** A field's stored value, or null. */
  public final @Nullable Object get(int row, String field) {
    Object value = peek(row, field);
    return value instanceof Shape shape
        ? assemble(pages[row >> Page.BITS], field, shape, row & Page.MASK)
        : value;
  }

  /** As {@link #get}, but an object that is spread over columns gives only a stand-in. */
  public final @Nullable Object peek(int row, String field) {
    Page page = pages[row >> Page.BITS];
    Column column = page.column(field, null);
    Object value = column == null ? null : column.value(row & Page.MASK);
    return value != null || !page.overflows() ? value : page.overflow(row & Page.MASK).get(field);
  }

  /**
   * As {@link #peek}, and quicker, but null unless it is in a column under an interned ASCII name.
   */
  public final @Nullable Object peekPlain(int row, String name) {
    Column column = pages[row >> Page.BITS].plainColumn(name);
    return column == null ? null : column.value(row & Page.MASK);
  }

  private static JsonObject assemble(Page page, String field, Shape shape, int slot) {
    Object[] members = new Object[shape.members.length];
    for (int i = 0; i < members.length; i++) {
      members[i] = memberValue(page, field, shape.paths[i], slot);
    }
    return ValueInternals.object(shape.members, members);
  }

  /** The stored value of a member that a spread object has. */
  private static Object memberValue(Page page, String field, String path, int slot) {
    Object value = requireNonNull(requireNonNull(page.column(field, path)).value(slot));
    return value instanceof Shape shape ? assemble(page, field, shape, slot) : value;
  }

  public final JsonObject data(int row) {
    Page page = pages[row >> Page.BITS];
    int slot = row & Page.MASK;
    JsonObject overflow = page.overflow(slot);
    String[] fields = new String[page.columnCount()];
    int count = 0;
    for (Column column : page.table()) {
      if (column != null && column.key.member() == null && !Cell.isAbsent(column.cell(slot))) {
        fields[count++] = column.key.field();
      }
    }
    String[] sorted = count == fields.length ? fields : Arrays.copyOf(fields, count);
    Arrays.sort(sorted);
    Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      values[i] = requireNonNull(get(row, sorted[i]));
    }
    return overflow.isEmpty()
        ? ValueInternals.object(sorted, values)
        : ValueInternals.joined(overflow, sorted, values);
  }

  /** An upper bound on the row's number of fields that costs nothing to find. */
  public final int fieldCountBound(int row) {
    Page page = pages[row >> Page.BITS];
    return page.columnCount() + page.overflow(row & Page.MASK).size();
  }

  public final int fieldCount(int row) {
    Page page = pages[row >> Page.BITS];
    int count = page.overflow(row & Page.MASK).size();
    for (Column column : page.table()) {
      count +=
          column != null
                  && column.key.member() == null
                  && !Cell.isAbsent(column.cell(row & Page.MASK))
              ? 1
              : 0;
    }
    return count;
  }

  public final Groups groups(int row) {
    Column column = pages[row >> Page.BITS].column(ColumnKey.GROUPS);
    return column != null && column.reference(row & Page.MASK) instanceof Groups groups
        ? groups
        : Groups.NONE;
  }

  public final Entity entity(int row) {
    return new Entity(id(row), tags(row), data(row), groups(row));
  }

  /** The archetypes that have entities, by their tags. */
  public final List<Archetype> archetypes() {
    int[] counts = new int[archetypes.length];
    for (int row = nextLive(0); row != NONE; row = nextLive(row + 1)) {
      counts[archetype(row)]++;
    }
    return IntStream.range(0, counts.length)
        .filter(index -> counts[index] > 0)
        .mapToObj(index -> new Archetype(requireNonNull(archetypes[index]), counts[index]))
        .sorted(Comparator.comparing(Archetype::tags))
        .toList();
  }

  /** The sets of tags in use, and perhaps some that lately were. */
  public final Stream<Tags> tagSets() {
    return Arrays.stream(archetypes).filter(Objects::nonNull);
  }

  /**
   * The columns that decide which live rows of a page have that field, and any value of it that is
   * not spread; none if no row can have it.
   */
  public final List<Column> columnsBehind(int index, String field) {
    Page page = pages[index];
    Column own = page.column(field, null);
    Column overflow = page.overflows() ? page.column(ColumnKey.OVERFLOW) : null;
    if (overflow == null) {
      return own == null ? List.of() : List.of(page.archetypes, own);
    }
    return own == null
        ? List.of(page.archetypes, overflow)
        : List.of(page.archetypes, own, overflow);
  }

  /** Whether some entity has, or lately had, that field. */
  public final boolean hasColumn(String field) {
    return Arrays.stream(pages, 0, pageCount).anyMatch(page -> page.column(field, null) != null);
  }
}
