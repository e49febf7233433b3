package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.ReferenceCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.runtime.HostTable;
import org.jspecify.annotations.Nullable;

/** Reads and writes one top-level field of any entity, as a whole. */
public final class EntityFieldSite extends Site {
  private static final long BYTES_PER_CHAR = Values.bytes("x") - Values.bytes("");

  private final String name;
  private final ColumnCache column;

  /** The component's numeric type, if it has one. */
  private final @Nullable FieldType numberType;

  private final boolean takesAnyNumber;
  private final boolean takesBooleans;
  private final boolean takesStrings;

  /** The name is plain, and the component is not of type tag. */
  public EntityFieldSite(String name, ColumnCache column, @Nullable ComponentDef component) {
    this.name = name;
    this.column = column;
    FieldType type = component == null ? FieldType.ANY : component.type();
    numberType = type != null && type.isNumber() ? type : null;
    takesAnyNumber = type == FieldType.ANY || type == FieldType.DOUBLE;
    takesBooleans = type == FieldType.ANY || type == FieldType.BOOL;
    takesStrings = type == FieldType.ANY || type == FieldType.STRING;
  }

  /** Whether its component, if it has one, stores every number as it is. */
  public boolean takesAnyNumber() {
    return takesAnyNumber;
  }

  public boolean takesBooleans() {
    return takesBooleans;
  }

  public double number(int row, int guess) {
    double cell = column.cell(row);
    if (Double.isNaN(cell)) {
      throw new WrongGuess(guess);
    }
    return cell;
  }

  /** The row that an {@code entity} component refers to, or {@link Rows#NONE} if it is absent. */
  public int target(int row) {
    double id = column.cell(row);
    return Double.isNaN(id) ? Rows.NONE : world.store.rowOfEvenDeleted((long) id);
  }

  /** Assigns an {@code entity} component another row, or {@link Rows#NONE} for nil. */
  public void setTarget(int row, int target) {
    if (target != Rows.NONE
        && world.store.isLive(target)
        && column.replaceScalar(row, (double) world.store.id(target))) {
      world.lua.chargeLater(ReferenceCosts.WRITE);
    } else {
      handle(row).setField(name, target == Rows.NONE ? null : handle(target));
    }
  }

  /** The length of an {@code entities} component. */
  public int listLength(int row, int guess) {
    return ids(row, guess).size();
  }

  /** The row at a position from 1 in an {@code entities} component, or {@link Rows#NONE}. */
  public int listedRow(int row, int position, int guess) {
    JsonArray ids = ids(row, guess);
    if (position < 1 || position > ids.size() || !(ids.get(position - 1) instanceof Double id)) {
      return Rows.NONE;
    }
    int listed = world.store.tracker.peekRowOf(Checks.position(id));
    return listed != Rows.NONE ? listed : world.store.rowOfEvenDeleted(id.longValue());
  }

  private JsonArray ids(int row, int guess) {
    Checks.require(Cell.isContainer(column.cell(row)), guess);
    return (JsonArray) column.reference(row);
  }

  /** The object of a cell that was just read, as a mixed value. */
  public @Nullable Object other(int row, double cell) {
    if (Cell.isNumber(cell)) {
      return Checks.NUMBER;
    }
    if (!Cell.isReference(cell)) {
      return Cell.isAbsent(cell) ? null : Boolean.valueOf(Cell.isTrue(cell));
    }
    return column.reference(row) instanceof String text
        ? world.toLuaString(text)
        : handle(row).getField(name);
  }

  public void setNumber(int row, double number) {
    double stored =
        numberType != null ? numberType.fit(number) : takesAnyNumber ? number + 0.0 : Double.NaN;
    if (!(Double.isFinite(stored) && column.replaceScalar(row, stored))) {
      handle(row).setField(name, number);
    }
  }

  public void setTruth(int row, boolean truth) {
    if (!(takesBooleans && column.replaceScalar(row, truth ? Cell.TRUE : Cell.FALSE))) {
      handle(row).setField(name, truth);
    }
  }

  public void setMixed(int row, double number, @Nullable Object other) {
    if (other != Checks.NUMBER) {
      set(row, other);
    } else {
      setNumber(row, number);
    }
  }

  public void set(int row, @Nullable Object value) {
    if (value instanceof Double number) {
      setNumber(row, number);
    } else if (value instanceof Boolean truth) {
      setTruth(row, truth);
    } else if (value instanceof String bytes) {
      setString(row, bytes, Double.doubleToRawLongBits(Cell.of(bytes)));
    } else {
      handle(row).setField(name, value);
    }
  }

  /** Takes the bits of the cell that the string would have as text. */
  public void setString(int row, String bytes, long cellBits) {
    double cell = Double.longBitsToDouble(cellBits);
    double old = column.cell(row);
    long growth = BYTES_PER_CHAR * (bytes.length() - Cell.textLength(old));
    if (!takesStrings
        || !Cell.isPlainText(cell)
        || !Cell.isPlainText(old)
        || !column.replaceReference(row, cell, bytes, growth)) {
      handle(row).setField(name, bytes);
      return;
    }
    world.lua.chargeLater(WorldCosts.WRITE_FIELD);
    if (growth > 0) {
      world.state.checkSize();
    }
  }

  private HostTable handle(int row) {
    return world.handle(row, Tags.NONE);
  }
}
