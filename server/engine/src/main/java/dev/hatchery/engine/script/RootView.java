package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.script.stored.StoredView;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.value.JsonObject;
import org.jspecify.annotations.Nullable;

/** The view of a whole field or resource, which answers for storing what changes inside it. */
final class RootView extends StoredView {
  /** The row of a resource's view. */
  static final int RESOURCE = -1;

  final int row;

  /** The next root in its chain of the {@link RootIndex}. */
  @Nullable RootView sibling;

  boolean attached;
  boolean dirty;

  private final RunContext context;

  /** Its component, if that is a record; looked up by the first write. */
  private @Nullable ComponentDef record;

  private boolean recordKnown;

  RootView(RunContext context, int row, String field) {
    super(context.values, field, null, null);
    this.context = context;
    this.row = row;
  }

  private @Nullable ComponentDef record() {
    if (!recordKnown) {
      ComponentDef component = row == RESOURCE ? null : context.component(field);
      record = component != null && component.type() == null ? component : null;
      recordKnown = true;
    }
    return record;
  }

  @Override
  protected Object load() {
    if (context.values.undoable()) {
      // What it reads may be this call's own doing.
      context.values.onUndo(
          () -> {
            unload();
            dirty = false;
          });
    }
    return requireNonNull(
        row == RESOURCE
            ? context.state.properties().resources().get(field)
            : context.store.get(row, field));
  }

  @Override
  protected @Nullable Object fit(String member, @Nullable Object stored) {
    ComponentDef component = record();
    try {
      return component == null ? stored : component.fitMember(member, stored);
    } catch (HatcheryException e) {
      throw ScriptErrors.toLua(e);
    }
  }

  @Override
  protected void changed(long addedBytes) {
    super.changed(addedBytes);
    if (attached) {
      context.views.changed(this, addedBytes);
    }
  }

  @Override
  protected void moved(int level) {
    if (attached) {
      context.views.moved(field, level);
    }
  }

  // Until it is loaded the store is the truth, and numbers are used where they lie. Loading shows
  // in the bytes that a script pays, so from rules 2 on it must not depend on whether an object
  // happens to be spread over columns: any that could be is used in the store too.

  @Override
  public double getNumber(String name) {
    if (row == RESOURCE || isLoaded()) {
      return super.getNumber(name);
    }
    double cell = context.store.cell(row, field, name);
    if (Cell.isNumber(cell)) {
      return cell;
    }
    JsonObject whole = wholeWithNumber(name);
    return whole != null ? Cell.of(whole.get(name)) : super.getNumber(name);
  }

  @Override
  public void setNumber(String name, double value) {
    ComponentDef component = record();
    FieldType type = component == null ? FieldType.DOUBLE : component.fields().get(name);
    double stored = type != null && type.isNumber() ? type.fit(value) : Double.NaN;
    if (row == RESOURCE || isLoaded() || Double.isNaN(stored) || !replaceInStore(name, stored)) {
      super.setNumber(name, value);
    }
  }

  private boolean replaceInStore(String name, double number) {
    if (context.store.replaceNumber(row, field, name, number)) {
      return true;
    }
    JsonObject whole = wholeWithNumber(name);
    if (whole != null) {
      context.store.replaceWhole(row, field, whole.with(name, number));
    }
    return whole != null;
  }

  /** The field's object, if it has that number and could have been spread, but is not. */
  private @Nullable JsonObject wholeWithNumber(String name) {
    return context.state.properties().rules() > RulesVersion.FIRST
            && context.store.peek(row, field) instanceof JsonObject object
            && object.size() <= EntityStore.MAX_SPREAD_MEMBERS
            && object.get(name) instanceof Double
        ? object
        : null;
  }
}
