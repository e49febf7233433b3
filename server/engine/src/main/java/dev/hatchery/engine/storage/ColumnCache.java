package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One field's column in each page, looked up once, so that a cell of any row is two array reads
 * away. It may be used only while it is {@link Store#attach attached}: the store then tells it of
 * each column that is replaced, frozen or in need of undo again. Owned by the writer.
 */
public final class ColumnCache {
  private static final double[] NO_CELLS = {};

  private final Store store;
  private final Journal journal;
  private final ColumnKey key;

  // By page. The arrays of cells are those of dense columns, and otherwise empty.
  private double[][] readable = {};
  private double[][] writable = {};
  private @Nullable Column[] columns = {};

  private final IntArrayList knownPages = new IntArrayList();

  /** The page after the last one whose column was written often enough to be copied. */
  private int nextBusyPage = Rows.NONE;

  ColumnCache(Store store, Journal journal, ColumnKey key) {
    this.store = store;
    this.journal = journal;
    this.key = key;
  }

  /** The row's {@link Cell}. A member's is absent also if its object is not spread over columns. */
  public double cell(int row) {
    double[] cells = readable[row >> Page.BITS];
    int slot = row & Page.MASK;
    return slot < cells.length ? cells[slot] : otherCell(row);
  }

  private double otherCell(int row) {
    Column column = columns[row >> Page.BITS];
    if (column != null) {
      return column.cell(row & Page.MASK);
    }
    return learn(row >> Page.BITS) ? cell(row) : Cell.of(valueInWidePage(row));
  }

  /** What a {@link Cell#REFERENCE} that was just read refers to; see {@link #isSpread}. */
  public Object reference(int row) {
    Column column = columns[row >> Page.BITS];
    return requireNonNull(
        column instanceof DenseColumn dense
            ? dense.reference(row & Page.MASK)
            : column != null ? column.reference(row & Page.MASK) : valueInWidePage(row));
  }

  /** Whether a reference stands in for an object whose members have columns of their own. */
  public static boolean isSpread(Object reference) {
    return reference instanceof Shape;
  }

  /** The stored value of a member of the spread object that the row holds here, or null. */
  public @Nullable Object member(int row, Object spread, String name) {
    String path = ((Shape) spread).pathOf(name);
    return path == null
        ? null
        : Rows.memberValue(store.page(row >> Page.BITS), key.field(), path, row & Page.MASK);
  }

  /** Replaces such a member's number by another; false if it is no number. */
  public boolean replaceMember(int row, Object spread, String name, double number) {
    String path = ((Shape) spread).pathOf(name);
    return path != null && store.replaceNumber(row, key.field(), path, number);
  }

  /** Replaces a number by another, if that takes no more than a write to an array. */
  public boolean replaceNumberQuickly(int row, double number) {
    double[] cells = writable[row >> Page.BITS];
    int slot = row & Page.MASK;
    if (slot < cells.length && Cell.isNumber(cells[slot])) {
      cells[slot] = number;
      return true;
    }
    return false;
  }

  /** Replaces a number or a boolean by another; false if there is none, or a row nearby is wide. */
  public boolean replaceScalar(int row, double cell) {
    double old = cell(row);
    if (!Cell.isNumber(old) && !Cell.isBoolean(old)) {
      return false;
    }
    double[] cells = writable[row >> Page.BITS];
    if (cells.length == 0) {
      return write(row, cell, null);
    }
    cells[row & Page.MASK] = cell;
    return true;
  }

  /**
   * Replaces a reference that was just read, and is not spread, by a value that needs no spreading;
   * false if a row nearby is wide.
   *
   * @param growth how many more bytes the new value counts as
   */
  public boolean replaceReference(int row, Object value, long growth) {
    if (writable[row >> Page.BITS].length > 0) {
      ((DenseColumn) requireNonNull(columns[row >> Page.BITS]))
          .replaceReference(row & Page.MASK, value);
    } else if (!write(row, Cell.REFERENCE, value)) {
      return false;
    }
    store.grow(row, growth);
    return true;
  }

  private boolean write(int row, double cell, @Nullable Object reference) {
    int page = row >> Page.BITS;
    Column column = columns[page];
    if (column == null) {
      return false;
    }
    // A loop that filled the last page's journal will fill this one's, so skip to the copy.
    Column target =
        page == nextBusyPage && !journal.isSaved(column) ? journal.copy(page, column) : column;
    journal.write(row, target, cell, reference, null);
    if (columns[page] == null) {
      nextBusyPage = page + 1;
      learn(page);
    }
    if (columns[page] instanceof DenseColumn dense && journal.isSaved(dense)) {
      writable[page] = dense.array();
    }
    return true;
  }

  /** Looks the page's column up, unless a row there may keep the field elsewhere. */
  private boolean learn(int index) {
    Page page = store.page(index);
    if (page.overflows()) {
      return false;
    }
    Column column = page.column(key);
    columns[index] = column;
    readable[index] =
        column == null
            ? Cell.absentPage()
            : column instanceof DenseColumn dense ? dense.array() : NO_CELLS;
    if (knownPages.size() < columns.length) {
      knownPages.add(index);
    }
    return true;
  }

  private @Nullable Object valueInWidePage(int row) {
    if (key.member() == null) {
      return store.peek(row, key.field());
    }
    Column column = store.page(row >> Page.BITS).column(key);
    return column == null ? null : column.value(row & Page.MASK);
  }

  void makeRoom(int pages) {
    int known = columns.length;
    if (pages > known) {
      int room = pages + pages / 2;
      forgetAll();
      readable = new double[room][];
      writable = new double[room][];
      columns = new Column[room];
      Arrays.fill(readable, NO_CELLS);
      Arrays.fill(writable, NO_CELLS);
    }
  }

  void forget(int page) {
    readable[page] = NO_CELLS;
    writable[page] = NO_CELLS;
    columns[page] = null;
  }

  /** Costs what was looked up, and not the size of the world. */
  void forgetAll() {
    // A full list has stopped taking pages.
    boolean all = knownPages.size() == columns.length;
    for (int i = 0; i < knownPages.size(); i++) {
      forget(all ? i : knownPages.getInt(i));
    }
    knownPages.clear();
    nextBusyPage = Rows.NONE;
  }
}
