package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.Shape;
import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a new row its fields. Such a row is undone by forgetting it, so a cell that its column
 * takes as it is needs no undo. The rest goes through the {@link FieldWriter}. Owned by the writer.
 */
final class RowFiller {
  private static final double[] NO_CELLS = {};

  private final EntityStore store;
  private final ColumnUndoLog undoLog;
  private final FieldWriter writer;

  RowFiller(EntityStore store, ColumnUndoLog undoLog, FieldWriter writer) {
    this.store = store;
    this.undoLog = undoLog;
    this.writer = writer;
  }

  void fill(int row, JsonObject data, Map<String, ComponentDef> components) {
    JsonObject overflow =
        data.size() <= FieldWriter.MAX_COLUMNS_OF_ROW
            ? JsonObject.EMPTY
            : data.only(field -> store.page(row >> Page.BITS).column(field, null) == null);
    for (int i = 0; i < data.size(); i++) {
      if (overflow.isEmpty() || overflow.get(data.key(i)) == null) {
        fill(row, data.key(i), data.value(i), components);
      }
    }
    if (!overflow.isEmpty()) {
      fillOverflow(row, overflow);
    }
  }

  private void fillOverflow(int row, JsonObject fields) {
    String[] names = new String[fields.size()];
    Object[] values = new Object[names.length];
    long overhead = 0;
    for (int i = 0; i < names.length; i++) {
      names[i] = store.census.countField(fields.key(i), 1);
      values[i] = fields.value(i);
      overhead += ValueInternals.fieldOverhead(values[i]);
    }
    store.grow(row, Values.bytes(fields) - Values.bytes(JsonObject.EMPTY), overhead);
    writer.setOverflow(row, ValueInternals.object(names, values));
  }

  private void fill(int row, String field, Object value, Map<String, ComponentDef> components) {
    Column column = store.page(row >> Page.BITS).column(field, null);
    if (column instanceof DenseColumn dense
        && value instanceof Double number
        && !undoLog.isFrozen(dense)
        && dense.tryPut(row & Page.MASK, number, null)) {
      store.bytes += JsonObject.slotBytes(field);
      store.census.countField(field, 1);
    } else {
      writer.set(row, field, value, components.get(field));
    }
  }

  void fill(int row, SpawnFields fields, Map<String, ComponentDef> components) {
    if (!fields.isPlacedAt(store.tracker.lastPageChanges)) {
      OutOfLine.run(() -> findPlaces(store.page(row >> Page.BITS), fields));
    }
    int slot = row & Page.MASK;
    long uncounted = (1L << fields.size()) - 1;
    for (int i = 0, count = fields.size(); i < count; i++) {
      double[] cells = fields.arrays[i];
      if (slot < cells.length && Cell.isNumber(fields.cell(i))) {
        cells[slot] = fields.cell(i);
      } else if (!tryFillRecord(slot, fields, i) && !tryFill(row, fields, i, components)) {
        String name = fields.name(i);
        Object value = fields.value(i);
        OutOfLine.run(() -> writer.set(row, name, value, components.get(name)));
        uncounted ^= 1L << i;
      }
    }
    long bytes = store.census.countFields(fields.tallies, uncounted, 1);
    store.bytes += bytes;
  }

  /** As {@link #tryFill}, for a record like the last one. */
  @SuppressWarnings("ReferenceEquality") // One that is only equal takes the longer way.
  private boolean tryFillRecord(int slot, SpawnFields fields, int index) {
    double[] numbers = fields.members(index);
    SpawnFields.Spread spread = fields.spreads[index];
    if (numbers == null || spread == null || spread.model != fields.model(index)) {
      return false;
    }
    Column[] members = spread.members;
    int filled = 0;
    while (filled < members.length && tryNumber(slot, members[filled], numbers[filled])) {
      filled++;
    }
    if (!closeSpread(slot, requireNonNull(fields.columns[index]), spread, filled)) {
      return false;
    }
    store.bytes += Values.bytes(spread.model);
    store.overhead += ValueInternals.fieldOverhead(spread.model);
    return true;
  }

  /** Stores a value and counts its size, if its columns take it as they are; else does nothing. */
  private boolean tryFill(
      int row, SpawnFields fields, int index, Map<String, ComponentDef> components) {
    Column column = fields.columns[index];
    Object model = fields.members(index) != null ? fields.model(index) : null;
    Object reference = fields.reference(index);
    if (column == null) {
      return false;
    }
    if (reference instanceof JsonObject object
        && FieldWriter.hasScalar(object, EntityStore.MAX_SPREAD_MEMBERS, 1)) {
      SpawnFields.Spread spread = fields.spreads[index];
      if (spread == null || !spread.shape.describes(object, null)) {
        spread = findSpread(row, column.key.field(), object, components.get(column.key.field()));
        fields.spreads[index] = spread;
      }
      if (spread != null) {
        spread.model = model;
      }
      if (spread == null || !trySpread(row & Page.MASK, column, spread, object)) {
        return false;
      }
    } else if (!column.tryPut(row & Page.MASK, fields.cell(index), reference)) {
      return false;
    }
    store.bytes += Values.bytes(reference);
    store.overhead += ValueInternals.fieldOverhead(reference);
    return true;
  }

  /** Null unless each of the object's members has a column that can be written in place. */
  private SpawnFields.@Nullable Spread findSpread(
      int row, String field, JsonObject object, @Nullable ComponentDef component) {
    Page page = store.page(row >> Page.BITS);
    Shape shape = writer.spread(page, field, null, object, component, 1);
    if (shape == null) {
      return null;
    }
    Column[] members = new Column[shape.paths.length];
    for (int i = 0; i < members.length; i++) {
      Column column = page.column(field, shape.paths[i]);
      if (column == null || undoLog.isFrozen(column)) {
        return null;
      }
      members[i] = column;
    }
    return new SpawnFields.Spread(shape, members);
  }

  /** Fills all of an object's columns or none. One with objects inside it takes the long way. */
  private static boolean trySpread(
      int slot, Column whole, SpawnFields.Spread spread, JsonObject object) {
    Column[] members = spread.members;
    int filled = 0;
    while (filled < members.length && tryMember(slot, members[filled], object.value(filled))) {
      filled++;
    }
    return closeSpread(slot, whole, spread, filled);
  }

  /** Marks the object as there if that many are all its members, and else empties those again. */
  private static boolean closeSpread(
      int slot, Column whole, SpawnFields.Spread spread, int filled) {
    if (filled == spread.members.length && whole.tryPut(slot, Cell.REFERENCE, spread.shape)) {
      return true;
    }
    for (int i = 0; i < filled; i++) {
      spread.members[i].tryPut(slot, Cell.ABSENT, null);
    }
    return false;
  }

  private static boolean tryNumber(int slot, Column column, double number) {
    return column instanceof DenseColumn dense
        ? dense.tryPut(slot, number, null)
        : column.tryPut(slot, number, null);
  }

  private static boolean tryMember(int slot, Column column, Object value) {
    if (value instanceof Double number) {
      return tryNumber(slot, column, number);
    }
    double cell = Cell.of(value);
    return !(value instanceof JsonObject)
        && column.tryPut(slot, cell, Cell.isReference(cell) ? value : null);
  }

  private void findPlaces(Page page, SpawnFields fields) {
    for (int i = 0; i < fields.size(); i++) {
      Column column = page.column(fields.name(i), null);
      fields.columns[i] = column == null || undoLog.isFrozen(column) ? null : column;
      fields.arrays[i] = fields.columns[i] instanceof DenseColumn dense ? dense.array() : NO_CELLS;
      fields.spreads[i] = null;
      fields.tallies[i] = store.census.tally(fields.name(i));
    }
    fields.placed(store.tracker.lastPageChanges);
  }
}
