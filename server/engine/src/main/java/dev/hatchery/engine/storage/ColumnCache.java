package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.lua.value.LuaStrings;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * One field's column in each page, looked up once, so that a cell of any row is two array reads
 * away. It may be used only while it is {@link RunTracker#attach attached}: the store then tells it
 * of each column that is replaced, frozen or in need of undo again. Owned by the writer.
 *
 * <p>The methods that {@code peek} and {@code try} call nothing, which lets the JIT keep their
 * arrays in registers, and may give up for any reason. A loop that goes a page at a time can hold
 * that page's arrays itself.
 */
public final class ColumnCache {
  private static final double[] NO_CELLS = {};
  private static final @Nullable Column[] NO_COLUMNS = {};

  /** A NaN that is no {@link Cell}. */
  private static final double UNKNOWN = Double.NaN;

  private static final double[] UNKNOWN_PAGE =
      DoubleStream.generate(() -> UNKNOWN).limit(Page.SIZE).toArray();

  private static final @Nullable Object[] NO_REFERENCES = new Object[Page.SIZE];

  /** With a write in every so many rows, a column is copied for undo before the first. */
  private static final int DENSE_RATIO = 8;

  /** In a world of up to this many pages, all are looked up at once. */
  private static final int FEW_PAGES = 32;

  private static final int MEMBER_SLOTS = 32;

  private final ColumnKey key;

  // Null while it is not attached, so that it holds nothing of a world and may serve another.
  @SuppressWarnings("NullAway.Init")
  private EntityStore store;

  @SuppressWarnings("NullAway.Init")
  private ColumnUndoLog undoLog;

  // By page. The arrays of cells are those of dense columns, and otherwise empty.
  private double[][] readable = {};
  private double[][] writable = {};
  private @Nullable Column[] columns = {};

  // Some columns of spread objects' members in one page, by the hashes of their paths.
  private int memberPage = Rows.NONE;
  private @Nullable Column[] memberColumns = NO_COLUMNS;

  private final IntArrayList knownPages = new IntArrayList();

  /** The page after the last one whose column was written often enough to be copied. */
  private int nextBusyPage = Rows.NONE;

  /** The watch that must hear of each write, if there is just one. */
  private @Nullable RowWatch watch;

  public ColumnCache(ColumnKey key) {
    this.key = key.interned();
  }

  /** Readies a page's column for a loop that may give so many of its rows a new number. */
  public void expectWrites(int page, int rows) {
    if (rows * DENSE_RATIO < store.page(page).size()) {
      return;
    }
    learn(page);
    if (columns[page] instanceof DenseColumn column && !undoLog.isUndoable(column)) {
      undoLog.copy(page, column);
    }
  }

  /** The same for a loop that may write any row of any page. */
  public void expectWritesAnywhere() {
    for (int page = 0; page < store.pageCount; page++) {
      expectWrites(page, Page.SIZE);
    }
  }

  /**
   * The cells of the rows that the row's page has now, or else NaNs that are none. They are good
   * until {@link RunTracker#columnChanges} moves on, as are the next two answers.
   */
  public double[] cellsAround(int row) {
    int page = row >> Page.BITS;
    if (!isKnown(page)) {
      learn(page);
    }
    return readable[page].length >= store.page(page).size() ? readable[page] : UNKNOWN_PAGE;
  }

  /** What those cells refer to. A null says nothing. */
  public @Nullable Object[] referencesAround(int row) {
    @Nullable Object[] references =
        columns[row >> Page.BITS] instanceof DenseColumn dense ? dense.references() : null;
    return references != null ? references : NO_REFERENCES;
  }

  /** Whether a number among those cells may be replaced by {@link #tryStore}. */
  public boolean isWritableAround(int row) {
    return writable[row >> Page.BITS].length >= store.page(row >> Page.BITS).size();
  }

  /** The row's cell, or a NaN that is none. */
  public double peek(int row) {
    double[] cells = readable[row >> Page.BITS];
    int slot = row & Page.MASK;
    return slot < cells.length ? cells[slot] : UNKNOWN;
  }

  /** What a cell that a peek has just given refers to. */
  public @Nullable Object peekReference(int row) {
    return ((DenseColumn) requireNonNull(columns[row >> Page.BITS])).referenceAt(row & Page.MASK);
  }

  /** True only if the row holds an array or an object. */
  public boolean peekContainer(int row) {
    return columns[row >> Page.BITS] instanceof ShapeColumn shapes
        ? shapes.has(row & Page.MASK)
        : Cell.isContainer(peek(row));
  }

  /** The row's array or object, or what {@link #isSpread stands in} for that. */
  public @Nullable Object peekNode(int row) {
    if (columns[row >> Page.BITS] instanceof ShapeColumn shapes) {
      return shapes.reference(row & Page.MASK);
    }
    return Cell.isContainer(peek(row)) ? peekReference(row) : null;
  }

  /** Replaces a number by any that can be stored, other than -0. */
  public boolean tryNumber(int row, double number) {
    double[] cells = writable[row >> Page.BITS];
    int slot = row & Page.MASK;
    return slot < cells.length && Cell.isNumber(cells[slot]) && tryStore(cells, slot, number);
  }

  /** Puts a number other than -0 in a writable cell, unless it cannot be stored. */
  public static boolean tryStore(double[] cells, int slot, double number) {
    if (!Cell.isStorable(number)) {
      return false;
    }
    cells[slot] = number;
    return true;
  }

  /** Replaces a boolean by another. */
  public boolean tryTruth(int row, boolean truth) {
    double[] cells = writable[row >> Page.BITS];
    int slot = row & Page.MASK;
    if (slot >= cells.length || !Cell.isBoolean(cells[slot])) {
      return false;
    }
    cells[slot] = truth ? Cell.TRUE : Cell.FALSE;
    return true;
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

  /** The sorted names of a spread object's members. The array must not be changed. */
  public static String[] membersOf(Object spread) {
    return ((Shape) spread).members;
  }

  /** Whether those names are all short and ASCII. */
  public static boolean hasPlainNames(Object spread) {
    return ((Shape) spread).hasPlainNames;
  }

  /** The index among them of a Lua value; negative if it is none, or they are not all plain. */
  public static int indexOfPlain(Object spread, @Nullable Object key) {
    return hasPlainNames(spread) && key instanceof String name
        ? ((Shape) spread).indexOf(name)
        : -1;
  }

  /**
   * A member of a spread object that the row holds here or further in: a stored value, another
   * stand-in, or null.
   */
  public @Nullable Object member(int row, Object spread, String name) {
    int index = ((Shape) spread).indexOf(name);
    return index < 0 ? null : memberAt(row, spread, index);
  }

  /** The same by its index among {@link #membersOf}. */
  public Object memberAt(int row, Object spread, int index) {
    return requireNonNull(
        memberColumn(row >> Page.BITS, (Shape) spread, index).value(row & Page.MASK));
  }

  /** Its {@link Cell}. */
  public double memberCell(int row, Object spread, int index) {
    return memberColumn(row >> Page.BITS, (Shape) spread, index).cell(row & Page.MASK);
  }

  /** Replaces such a member's number by another; false if it is no number. */
  public boolean replaceMember(int row, Object spread, String name, double number) {
    return replaceMemberAt(row, spread, ((Shape) spread).indexOf(name), number);
  }

  /** The same by its index, which may be negative for none. */
  public boolean replaceMemberAt(int row, Object spread, int index, double number) {
    return index >= 0
        && store.replaceNumber(row, memberColumn(row >> Page.BITS, (Shape) spread, index), number);
  }

  /**
   * Gives the spread object here a number or a boolean under a name that it lacks, or with null
   * takes one away, if that is quick.
   *
   * @return how many members there were from that name's place on; negative if it did nothing
   */
  public int reshape(int row, Object spread, String name, @Nullable Object scalar) {
    Shape shape = (Shape) spread;
    int found = shape.indexOf(name);
    return LuaStrings.isFreeKey(name)
            && (found < 0) == (scalar != null)
            && store.fields.reshape(row, key, shape, found, name, scalar)
        ? shape.members.length - (found < 0 ? ~found : found)
        : -1;
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a look-up.
  private Column memberColumn(int page, Shape shape, int index) {
    String path = shape.paths[index];
    Column known = page == memberPage ? memberColumns[path.hashCode() & (MEMBER_SLOTS - 1)] : null;
    return known != null && known.key.member() == path ? known : findMemberColumn(page, path);
  }

  private Column findMemberColumn(int page, String path) {
    if (page != memberPage) {
      // Storing into an old array would cost the collector's barrier.
      memberColumns = new Column[MEMBER_SLOTS];
      memberPage = page;
    }
    Column column = requireNonNull(store.page(page).column(key.field(), path));
    memberColumns[path.hashCode() & (MEMBER_SLOTS - 1)] = column;
    return column;
  }

  /** Replaces a number or a boolean by another; false if there is none, or a row nearby is wide. */
  public boolean replaceScalar(int row, double cell) {
    double old = cell(row);
    if (!Cell.isNumber(old) && !Cell.isBoolean(old)) {
      return false;
    }
    double[] cells = writable[row >> Page.BITS];
    if (cells.length == 0) {
      if (watch == null
          || !(columns[row >> Page.BITS] instanceof DenseColumn dense)
          || !undoLog.isUndoable(dense)) {
        return write(row, cell, null);
      }
      watch.written(row);
      cells = dense.array();
    }
    cells[row & Page.MASK] = cell;
    return true;
  }

  /**
   * Replaces a reference that was just read, and is not spread, by a value that needs no spreading;
   * false if a row nearby is wide.
   *
   * @param growth how many more bytes the new value counts as; its overhead must be the same
   */
  public boolean replaceReference(int row, double cell, Object value, long growth) {
    if (writable[row >> Page.BITS].length > 0) {
      ((DenseColumn) requireNonNull(columns[row >> Page.BITS]))
          .replaceReference(row & Page.MASK, cell, value);
    } else if (!write(row, cell, value)) {
      return false;
    }
    store.grow(row, growth, 0);
    return true;
  }

  private boolean write(int row, double cell, @Nullable Object reference) {
    int page = row >> Page.BITS;
    Column column = columns[page];
    if (column == null) {
      return false;
    }
    // A loop that filled the last page's undo log will fill this one's, so skip to the copy.
    Column target =
        page == nextBusyPage && !undoLog.isUndoable(column) ? undoLog.copy(page, column) : column;
    undoLog.write(row, target, cell, reference, null);
    if (writable[page].length > 0) {
      nextBusyPage = page + 1;
    }
    return true;
  }

  /** Looks the page's column up, unless a row there may keep the field elsewhere. */
  private boolean learn(int index) {
    Page page = store.page(index);
    if (!isKnown(index) && !page.overflows()) {
      knownPages.add(index);
    }
    Column column = page.overflows() ? null : page.column(key);
    double[] cells = column instanceof DenseColumn dense ? dense.array() : NO_CELLS;
    columns[index] = column;
    watch = store.watch == null ? null : store.watch.soleFor(key);
    readable[index] = column == null && !page.overflows() ? Page.absentCells() : cells;
    writable[index] = column != null && undoLog.isSaved(column) ? cells : NO_CELLS;
    return !page.overflows();
  }

  private @Nullable Object valueInWidePage(int row) {
    if (key.member() == null) {
      return store.peek(row, key.field());
    }
    Column column = store.page(row >> Page.BITS).column(key);
    return column == null ? null : column.value(row & Page.MASK);
  }

  @SuppressWarnings("NullAway")
  void end() {
    store = null;
    undoLog = null;
  }

  void begin(EntityStore attached) {
    store = attached;
    undoLog = attached.undoLog;
    int pages = attached.pageCount;
    makeRoom(pages);
    for (int page = 0; pages <= FEW_PAGES && page < pages; page++) {
      learn(page);
    }
  }

  /** Hears that this column of the page was replaced, or with null that any was or was added. */
  void refresh(int page, @Nullable Column old) {
    memberPage = Rows.NONE;
    if (old == null ? isKnown(page) : old == columns[page]) {
      learn(page);
    }
  }

  void makeRoom(int pages) {
    int known = columns.length;
    if (pages > known) {
      int room = pages + pages / 2;
      readable = Arrays.copyOf(readable, room);
      writable = Arrays.copyOf(writable, room);
      columns = Arrays.copyOf(columns, room);
      Arrays.fill(readable, known, room, NO_CELLS);
      Arrays.fill(writable, known, room, NO_CELLS);
    }
  }

  private boolean isKnown(int page) {
    return readable[page] != NO_CELLS || columns[page] != null;
  }

  /** Costs what was looked up, and not the size of the world. */
  void forgetAll() {
    memberPage = Rows.NONE;
    memberColumns = NO_COLUMNS;
    for (int i = 0; i < knownPages.size(); i++) {
      int page = knownPages.getInt(i);
      readable[page] = NO_CELLS;
      writable[page] = NO_CELLS;
      columns[page] = null;
    }
    knownPages.clear();
    watch = null;
    nextBusyPage = Rows.NONE;
  }
}
