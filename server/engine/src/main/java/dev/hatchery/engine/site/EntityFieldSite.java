package dev.hatchery.engine.site;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.runtime.HostTable;
import org.jspecify.annotations.Nullable;

/** Reads and writes one top-level field of any entity, as a whole. */
public final class EntityFieldSite extends Site {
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

  /** Whether {@link #setNumber} will do, rather than {@link #setTypedNumber}. */
  public boolean takesAnyNumber() {
    return takesAnyNumber;
  }

  public double cell(int row) {
    return column.cell(row);
  }

  public double number(int row, int guess) {
    double cell = column.cell(row);
    if (Double.isNaN(cell)) {
      throw new WrongGuess(guess);
    }
    return cell;
  }

  /** The Lua value of a cell that was just read, and is no number. */
  public @Nullable Object other(int row, double cell) {
    if (!Cell.isReference(cell)) {
      return Cell.isAbsent(cell) ? null : Boolean.valueOf(Cell.isTrue(cell));
    }
    return column.reference(row) instanceof String text
        ? world.toLuaString(text)
        : handle(row).getField(name);
  }

  public void setNumber(int row, double number) {
    if (!(Math.abs(number) <= Double.MAX_VALUE && column.replaceNumberQuickly(row, number + 0.0))) {
      setTypedNumber(row, number);
    }
  }

  public void setTypedNumber(int row, double number) {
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
    } else if (takesAnyNumber) {
      setNumber(row, number);
    } else {
      setTypedNumber(row, number);
    }
  }

  public void set(int row, @Nullable Object value) {
    if (value instanceof Double number) {
      setTypedNumber(row, number);
    } else if (value instanceof Boolean truth) {
      setTruth(row, truth);
    } else if (!(value instanceof String bytes && replaceString(row, bytes))) {
      handle(row).setField(name, value);
    }
  }

  private boolean replaceString(int row, String bytes) {
    if (!takesStrings
        || bytes.length() > WorldCosts.FREE_TEXT
        || !Cell.isReference(column.cell(row))
        || !(column.reference(row) instanceof String old)) {
      return false;
    }
    String text = world.toText(bytes);
    long growth = Values.bytes(text) - Values.bytes(old);
    if (text == null || !column.replaceReference(row, text, growth)) {
      return false;
    }
    world.lua.charge(WorldCosts.WRITE_FIELD);
    if (growth > 0) {
      world.state.checkSize();
    }
    return true;
  }

  private HostTable handle(int row) {
    return world.handle(row, Tags.NONE);
  }
}
