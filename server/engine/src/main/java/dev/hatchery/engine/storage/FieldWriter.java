package dev.hatchery.engine.storage;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a store keeps each field: in its page's column for that field, or else in the row's
 * overflow object. An object with a few members, some of them numbers, is spread over a column for
 * each member, so that kernels can reach {@code pos.x}. None of this shows in what is read back.
 */
final class FieldWriter {
  private static final int MAX_SPREAD_MEMBERS = 16;

  /** Spread objects leave the last of a page's columns to plain fields. */
  private static final int MAX_COLUMNS_WITH_MEMBERS = Page.MAX_COLUMNS * 3 / 4;

  private final Store store;
  private final Journal journal;
  private final @Nullable Shape[] recentShapes = new Shape[16];

  FieldWriter(Store store, Journal journal) {
    this.store = store;
    this.journal = journal;
  }

  void setGroups(int row, Groups groups) {
    store.grow(row, groups.bytes() - store.groups(row).bytes());
    put(
        row,
        ColumnKey.GROUPS.field(),
        ColumnKey.GROUPS.member(),
        groups.isEmpty() ? null : groups,
        null);
  }

  boolean set(int row, String field, @Nullable Object value, @Nullable ComponentDef component) {
    Object old = store.get(row, field);
    store.grow(row, JsonObject.memberBytes(field, value) - JsonObject.memberBytes(field, old));
    Page page = store.page(row >> Page.BITS);
    Column column = page.column(field, null);
    JsonObject overflow = page.overflow(row & Page.MASK);
    if (overflow.get(field) != null || (column == null && page.columnCount() >= Page.MAX_COLUMNS)) {
      setOverflow(row, overflow.with(field, value));
      return old == null;
    }
    Shape oldShape =
        column != null && column.reference(row & Page.MASK) instanceof Shape shape ? shape : null;
    JsonObject spread =
        value instanceof JsonObject object && spreads(page, field, object, component)
            ? object
            : null;
    if (oldShape != null) {
      for (String member : oldShape.members) {
        if (spread == null || spread.get(member) == null) {
          put(row, field, member, null, null);
        }
      }
    }
    for (int i = 0; spread != null && i < spread.size(); i++) {
      put(
          row,
          field,
          spread.key(i),
          spread.value(i),
          component == null ? null : component.fields().get(spread.key(i)));
    }
    put(
        row,
        field,
        null,
        spread == null ? value : shapeOf(field, spread),
        component == null ? null : component.type());
    return old == null;
  }

  void fill(int row, JsonObject data, Map<String, ComponentDef> components) {
    // One very wide entity must not use up the columns that its neighbours need.
    JsonObject overflow =
        data.size() <= Page.MAX_COLUMNS / 2
            ? JsonObject.EMPTY
            : data.only(field -> store.page(row >> Page.BITS).column(field, null) == null);
    for (int i = 0; i < data.size(); i++) {
      if (overflow.isEmpty() || overflow.get(data.key(i)) == null) {
        fill(row, data.key(i), data.value(i), components);
      }
    }
    if (!overflow.isEmpty()) {
      store.grow(row, Values.bytes(overflow) - Values.bytes(JsonObject.EMPTY));
      setOverflow(row, overflow);
    }
  }

  private void fill(int row, String field, Object value, Map<String, ComponentDef> components) {
    Column column = store.page(row >> Page.BITS).column(field, null);
    if (column instanceof DenseColumn dense
        && value instanceof Double number
        && !journal.isFrozen(dense)
        && dense.tryPut(row & Page.MASK, number, null)) {
      // A new row is undone by forgetting it.
      store.bytes += JsonObject.slotBytes(field);
    } else {
      set(row, field, value, components.get(field));
    }
  }

  private void setOverflow(int row, JsonObject fields) {
    journal.layout++;
    put(
        row,
        ColumnKey.OVERFLOW.field(),
        ColumnKey.OVERFLOW.member(),
        fields.isEmpty() ? null : fields,
        null);
  }

  private static boolean spreads(
      Page page, String field, JsonObject object, @Nullable ComponentDef component) {
    if (object.size() > MAX_SPREAD_MEMBERS && (component == null || component.type() != null)) {
      return false;
    }
    boolean anyScalar = false;
    int newColumns = 0;
    for (int i = 0; i < object.size(); i++) {
      anyScalar |= !Cell.isReference(Cell.of(object.value(i)));
      newColumns += page.column(field, object.key(i)) == null ? 1 : 0;
    }
    return anyScalar
        && (newColumns == 0 || page.columnCount() + newColumns <= MAX_COLUMNS_WITH_MEMBERS);
  }

  private Shape shapeOf(String field, JsonObject object) {
    int bucket = field.hashCode() & (recentShapes.length - 1);
    Shape shape = recentShapes[bucket];
    if (shape == null || !shape.describes(object)) {
      shape = new Shape(object);
      recentShapes[bucket] = shape;
    }
    return shape;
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
      journal.replace(row >> Page.BITS, null, column);
    }
    double cell = Cell.of(value);
    journal.write(row, column, cell, Cell.isReference(cell) ? value : null, type);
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
