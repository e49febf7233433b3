package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.ValueInternals;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One place that assigns a field a table which is kept in locals, as in {@code e.pos = a + b}. The
 * code gives it the members first, and counts the copying of the table.
 */
public final class RecordSite extends Site {
  private final String field;
  private final String[] keys;
  private final ColumnCache whole;
  private final ColumnCache[] members;

  /** What each member is stored as; null if the field's component has to fit the whole. */
  private final FieldType @Nullable [] types;

  // The members, as mixed values.
  private final double[] numbers;
  private final @Nullable Object[] others;

  /** The latest spread object that was found to have these keys. */
  private @Nullable Object alike;

  /** Takes sorted plain keys, and their columns. */
  public RecordSite(
      String field,
      List<String> keys,
      ColumnCache whole,
      List<ColumnCache> members,
      @Nullable ComponentDef component) {
    this.field = field;
    this.keys = keys.toArray(new String[0]);
    this.whole = whole;
    this.members = members.toArray(new ColumnCache[0]);
    boolean fits =
        component == null
            || (component.fields().keySet().equals(Set.copyOf(keys))
                && component.fields().values().stream().allMatch(FieldType::isNumber));
    types =
        fits
            ? keys.stream()
                .map(key -> component == null ? FieldType.DOUBLE : component.fields().get(key))
                .toArray(FieldType[]::new)
            : null;
    numbers = new double[keys.size()];
    others = new Object[keys.size()];
  }

  /** Takes a mixed value. */
  public RecordSite at(int index, double number, @Nullable Object other) {
    // A store of a reference costs more than this test.
    if (others[index] != other) {
      others[index] = other;
    }
    numbers[index] = number;
    return this;
  }

  @Override
  void end() {
    super.end();
    Arrays.fill(others, null);
  }

  /** Guesses that no member is {@code json.null}. */
  public void assign(int row, int guess) {
    if (replaceNumbers(row)) {
      world.lua.chargeLater(WorldCosts.WRITE_OBJECT_FIELD);
      world.replaced(field);
      return;
    }
    Object[] values = new Object[keys.length];
    for (int i = 0; i < keys.length; i++) {
      Object stored = world.toStored(Checks.box(numbers[i], others[i]), field, 1);
      if (stored == null) {
        throw new WrongGuess(guess);
      }
      values[i] = stored;
    }
    world.assign(row, field, ValueInternals.object(keys, values));
  }

  /** Writes straight to the columns, if only numbers change; otherwise does nothing. */
  private boolean replaceNumbers(int row) {
    if (types == null || world.hasEntityViews() || world.mayBeWide(row) || !holdsAlike(row)) {
      return false;
    }
    for (int i = 0; i < keys.length; i++) {
      if (others[i] != Checks.NUMBER
          || !Cell.isStorable(types[i].fit(numbers[i]))
          || !Cell.isNumber(members[i].cell(row))) {
        return false;
      }
    }
    for (int i = 0; i < keys.length; i++) {
      // A page refuses the first of these or none.
      if (!members[i].replaceScalar(row, types[i].fit(numbers[i]) + 0.0)) {
        return false;
      }
    }
    return true;
  }

  private boolean holdsAlike(int row) {
    Object held = Cell.isContainer(whole.cell(row)) ? whole.reference(row) : null;
    if (held != null
        && held != alike
        && ColumnCache.isSpread(held)
        && Arrays.equals(ColumnCache.membersOf(held), keys)) {
      alike = held;
    }
    return held != null && held == alike;
  }
}
