package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a store keeps each field: in its page's column for that field, or else in the row's
 * overflow object. An object with a few members, some of them numbers, is spread over a column for
 * each member, and so are such objects inside it, so that fast code can reach {@code body.pos.x}.
 * None of this shows in what is read back.
 */
final class FieldWriter {
  private static final int MAX_SPREAD_MEMBERS = 16;

  /** Spread objects leave the last of a page's columns to plain fields. */
  private static final int MAX_COLUMNS_WITH_MEMBERS = Page.MAX_COLUMNS * 3 / 4;

  /** Objects inside others leave room for the members of those around them. */
  private static final int MAX_COLUMNS_WITH_NESTED = Page.MAX_COLUMNS / 2;

  private static final int MAX_SPREAD_DEPTH = 4;

  /** One very wide entity must not use up the columns that its neighbours need. */
  static final int MAX_COLUMNS_OF_ROW = Page.MAX_COLUMNS / 2;

  /** What a column takes apart from its cells. */
  private static final int COLUMN_BYTES = 256;

  /** What a removed cell leaves unused, with its share of the gaps around it. */
  private static final int VACATED_BYTES = 32;

  private static final int OWN_ARRAYS = 64;

  /**
   * Some arrays inside overflow objects, and when they were copied. Each savepoint and freeze moves
   * the store's clock on, so until it moves nothing needs their old values.
   */
  private @Nullable Object[] ownArrays = {};

  private long[] ownSince = {};

  private final EntityStore store;
  private final ColumnUndoLog undoLog;
  private final @Nullable Shape[] recentShapes = new Shape[64];

  /** Scratch for {@link #replaceScalars}, which leaves it empty. */
  private final @Nullable Column[] changedColumns = new Column[EntityStore.MAX_SPREAD_MEMBERS];

  FieldWriter(EntityStore store, ColumnUndoLog undoLog) {
    this.store = store;
    this.undoLog = undoLog;
  }

  void setGroups(int row, Groups groups) {
    store.grow(row, groups.bytes() - store.groups(row).bytes(), 0);
    put(
        row,
        ColumnKey.GROUPS.field(),
        ColumnKey.GROUPS.member(),
        groups.isEmpty() ? null : groups,
        null);
  }

  boolean set(int row, String field, @Nullable Object value, @Nullable ComponentDef component) {
    if ((value instanceof JsonArray || value instanceof JsonObject)
        && replaceAlike(row, field, value, component)) {
      return false;
    }
    Object old = store.get(row, field);
    store.grow(
        row,
        JsonObject.memberBytes(field, value) - JsonObject.memberBytes(field, old),
        ValueInternals.fieldOverhead(value) - ValueInternals.fieldOverhead(old));
    String name = field;
    if ((old == null) != (value == null) && store.isLive(row)) {
      store.census.prepare();
      name = store.census.countField(field, value == null ? -1 : 1);
    }
    Page page = store.page(row >> Page.BITS);
    Column column = page.column(field, null);
    JsonObject overflow = page.overflow(row & Page.MASK);
    if (overflow.get(field) != null || (column == null && page.columnCount() >= Page.MAX_COLUMNS)) {
      setOverflow(row, overflow.with(name, value));
      return old == null;
    }
    place(row, field, null, value, component, component == null ? null : component.type(), 1);
    return old == null;
  }

  /** Replaces an array or an object by one that needs the same columns; or does nothing. */
  private boolean replaceAlike(
      int row, String field, Object value, @Nullable ComponentDef component) {
    Column column = store.page(row >> Page.BITS).column(field, null);
    Object old = column == null ? null : column.reference(row & Page.MASK);
    if (column != null && old instanceof JsonArray && value instanceof JsonArray) {
      store.grow(
          row,
          Values.bytes(value) - Values.bytes(old),
          ValueInternals.fieldOverhead(value) - ValueInternals.fieldOverhead(old));
      undoLog.write(row, column, Cell.REFERENCE, value, null);
      return true;
    }
    return old instanceof Shape shape
        && value instanceof JsonObject object
        && shape.describes(object, null)
        && replaceScalars(row, field, shape, object, component);
  }

  /** False, having done nothing, if any member but a number or a boolean would change. */
  private boolean replaceScalars(
      int row, String field, Shape shape, JsonObject object, @Nullable ComponentDef component) {
    Page page = store.page(row >> Page.BITS);
    int slot = row & Page.MASK;
    int count = shape.paths.length;
    for (int i = 0; i < count; i++) {
      Column column = requireNonNull(page.column(field, shape.paths[i]));
      Object value = object.value(i);
      double old = column.cell(slot);
      if (!Cell.isReference(old) && (value instanceof Double || value instanceof Boolean)) {
        changedColumns[i] = Cell.same(old, Cell.of(value)) ? null : column;
      } else if (column.reference(slot) == value) {
        changedColumns[i] = null;
      } else {
        Arrays.fill(changedColumns, 0, i, null);
        return false;
      }
    }
    for (int i = 0; i < count; i++) {
      Column column = changedColumns[i];
      if (column != null) {
        changedColumns[i] = null;
        FieldType type = component == null ? null : component.fields().get(object.key(i));
        undoLog.write(row, column, Cell.of(object.value(i)), null, type);
      }
    }
    return true;
  }

  /**
   * Gives a spread object a number or a boolean under a new name, or with null takes one away, and
   * leaves its other members alone. It does nothing unless the object then stays spread.
   *
   * @param found what a search of the shape for that name gave
   */
  boolean reshape(
      int row, ColumnKey key, Shape old, int found, String name, @Nullable Object scalar) {
    Page page = store.page(row >> Page.BITS);
    String field = key.field();
    String[] names = old.namesChangedAt(found, name);
    boolean adds = scalar != null;
    if (names.length > MAX_SPREAD_MEMBERS
        || ValueInternals.mayBeVector(adds ? old.members : names)
        || !(adds || isOneOfSeveralScalars(page, row, field, old, found))) {
      return false;
    }
    Shape shape = shapeOf(field, key.member(), names);
    if (shape == null || !hasRoomFor(page, field, key.member(), shape)) {
      return false;
    }
    int sign = adds ? 1 : -1;
    store.grow(
        row, sign * JsonObject.memberBytes(name, true), sign * ValueInternals.scalarOverhead(name));
    put(row, field, adds ? shape.paths[~found] : old.paths[found], scalar, null);
    put(row, field, key.member(), shape, null);
    return true;
  }

  private static boolean isOneOfSeveralScalars(
      Page page, int row, String field, Shape shape, int index) {
    IntPredicate isScalar =
        i ->
            !Cell.isReference(
                requireNonNull(page.column(field, shape.paths[i])).cell(row & Page.MASK));
    for (int other = 0; other < shape.paths.length; other++) {
      if (other != index && isScalar.test(other)) {
        return isScalar.test(index);
      }
    }
    return false;
  }

  void replaceWhole(int row, String field, JsonObject object) {
    JsonObject overflow = store.page(row >> Page.BITS).overflow(row & Page.MASK);
    if (overflow.get(field) != null) {
      setOverflow(row, overflow.with(field, object));
    } else {
      put(row, field, null, object, null);
    }
  }

  /** Replaces a number or a boolean by another; false, having done nothing, if there is none. */
  boolean replaceScalar(int row, String field, Object scalar) {
    Page page = store.page(row >> Page.BITS);
    Column column = page.column(field, null);
    double old = column == null ? Cell.ABSENT : column.cell(row & Page.MASK);
    if (column == null || Cell.isAbsent(old)) {
      return replaceInOverflow(row, page.overflow(row & Page.MASK), field, scalar);
    }
    if (!Cell.isReference(old)) {
      undoLog.write(row, column, Cell.of(scalar), null, null);
    }
    return !Cell.isReference(old);
  }

  private boolean replaceInOverflow(int row, JsonObject overflow, String field, Object scalar) {
    int index = overflow.indexOf(field);
    if (index < 0) {
      return false;
    }
    @Nullable Object[] array = ValueInternals.arrayOf(overflow, index);
    int place = ValueInternals.placeInArray(overflow, index);
    if (!(array[place] instanceof Double || array[place] instanceof Boolean)) {
      return false;
    }
    if (ownArrays.length == 0) {
      ownArrays = new Object[OWN_ARRAYS];
      ownSince = new long[OWN_ARRAYS];
    }
    int slot = (row + 37 * ((index - place) >> 5)) & (OWN_ARRAYS - 1);
    if (ownArrays[slot] == array && ownSince[slot] == store.clock) {
      array[place] = scalar;
      if (store.watch != null) {
        store.watch.written(row, ColumnKey.OVERFLOW);
      }
    } else {
      JsonObject copy = ValueInternals.withReplaced(overflow, index, scalar);
      setOverflow(row, copy);
      ownArrays[slot] = ValueInternals.arrayOf(copy, index);
      ownSince[slot] = store.clock;
    }
    return true;
  }

  /** Puts a field's value, or that of the member at a path, in its column or columns. */
  private void place(
      int row,
      String field,
      @Nullable String path,
      @Nullable Object value,
      @Nullable ComponentDef component,
      @Nullable FieldType type,
      int depth) {
    Page page = store.page(row >> Page.BITS);
    Column column = page.column(field, path);
    Shape shape =
        value instanceof JsonObject object
            ? spread(page, field, path, object, component, depth)
            : null;
    if (column != null
        && column.reference(row & Page.MASK) instanceof Shape old
        && !old.equals(shape)) {
      for (int i = 0; i < old.members.length; i++) {
        if (shape == null || shape.pathOf(old.members[i]) == null) {
          place(row, field, old.paths[i], null, null, null, depth + 1);
        }
      }
    }
    if (shape != null && value instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        FieldType memberType = component == null ? null : component.fields().get(object.key(i));
        place(row, field, shape.paths[i], object.value(i), null, memberType, depth + 1);
      }
    }
    put(row, field, path, shape == null ? value : shape, type);
  }

  /** Gives columns to the fields that found a page full, if it has since been cleared. */
  void moveOverflowToColumns(int index) {
    for (int slot = 0; slot < store.page(index).size(); slot++) {
      Page page = store.page(index);
      JsonObject overflow = page.overflow(slot);
      if (!overflow.isEmpty() && page.columnCount() + overflow.size() <= MAX_COLUMNS_OF_ROW) {
        int row = (index << Page.BITS) + slot;
        setOverflow(row, JsonObject.EMPTY);
        overflow.forEach((field, value) -> place(row, field, null, value, null, null, 1));
      }
    }
    Page page = store.page(index);
    if (requireNonNull(page.column(ColumnKey.OVERFLOW)).filled(page.size()) == 0) {
      undoLog.ownPage(index).remove(ColumnKey.OVERFLOW);
    }
  }

  void setOverflow(int row, JsonObject fields) {
    undoLog.layout++;
    put(
        row,
        ColumnKey.OVERFLOW.field(),
        ColumnKey.OVERFLOW.member(),
        fields.isEmpty() ? null : fields,
        null);
  }

  /** The shape under which to spread the object, or null to keep it whole. */
  @Nullable Shape spread(
      Page page,
      String field,
      @Nullable String path,
      JsonObject object,
      @Nullable ComponentDef component,
      int depth) {
    boolean isRecord = component != null && component.type() == null;
    if (!hasScalar(object, isRecord ? EntityStore.MAX_SPREAD_MEMBERS : MAX_SPREAD_MEMBERS, depth)) {
      return null;
    }
    Shape shape = shapeOf(field, path, ValueInternals.keysOf(object));
    return shape != null && hasRoomFor(page, field, path, shape) ? shape : null;
  }

  /** Null if a name cannot be part of a column's. */
  private @Nullable Shape shapeOf(String field, @Nullable String path, String[] names) {
    // One field often has several shapes, as a bag has one for each set of items.
    int hash = ColumnKey.hash(field, path);
    for (String name : names) {
      hash = 31 * hash + name.hashCode();
    }
    int bucket = (hash ^ (hash >>> 16)) & (recentShapes.length - 1);
    Shape shape = recentShapes[bucket];
    if (shape == null || !shape.describes(names, path)) {
      if (Arrays.stream(names).anyMatch(name -> name.indexOf(ColumnKey.SEPARATOR) >= 0)) {
        return null;
      }
      shape = new Shape(names, path);
      recentShapes[bucket] = shape;
    }
    return shape;
  }

  private static boolean hasRoomFor(Page page, String field, @Nullable String path, Shape shape) {
    int room = path == null ? MAX_COLUMNS_WITH_MEMBERS : MAX_COLUMNS_WITH_NESTED;
    if (page.columnCount() + shape.paths.length <= room) {
      return true;
    }
    int newColumns = 0;
    for (String member : shape.paths) {
      newColumns += page.column(field, member) == null ? 1 : 0;
    }
    return newColumns == 0 || page.columnCount() + newColumns <= room;
  }

  /** Whether spreading the object would give a number or a boolean a column. */
  static boolean hasScalar(JsonObject object, int maxMembers, int depth) {
    for (int i = 0;
        depth <= MAX_SPREAD_DEPTH && object.size() <= maxMembers && i < object.size();
        i++) {
      Object value = object.value(i);
      if (value instanceof JsonObject inner
          ? hasScalar(inner, MAX_SPREAD_MEMBERS, depth + 1)
          : !Cell.isReference(Cell.of(value))) {
        return true;
      }
    }
    return false;
  }

  private void put(
      int row,
      String field,
      @Nullable String member,
      @Nullable Object value,
      @Nullable FieldType type) {
    Column column = store.page(row >> Page.BITS).column(field, member);
    if (column == null) {
      if (value == null) {
        return;
      }
      column = newColumn(row, field, member, type);
      undoLog.replace(row >> Page.BITS, null, column);
      store.slackBytes += COLUMN_BYTES + column.bytes();
    } else if (value == null) {
      store.slackBytes +=
          column instanceof SparseColumn sparse && sparse.filled(Page.SIZE) == 1
              ? COLUMN_BYTES
              : VACATED_BYTES;
    }
    double cell = Cell.of(value);
    undoLog.write(row, column, cell, Cell.isReference(cell) ? value : null, type);
  }

  /** A field that ended the last page and begins this one is likely to fill it. */
  private Column newColumn(
      int row, String field, @Nullable String member, @Nullable FieldType type) {
    Column before =
        row > 0 && (row & Page.MASK) == 0
            ? store.page((row >> Page.BITS) - 1).column(field, member)
            : null;
    if (type == null
        && before instanceof DenseColumn
        && !Cell.isAbsent(before.cell(Page.MASK))
        && !Cell.isAbsent(before.cell(Page.SIZE / 2))) {
      return new DenseColumn(before.key, Page.SIZE);
    }
    return new SparseColumn(new ColumnKey(field, member).interned(), 0);
  }
}
