package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.storage.Cell;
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
  Object load() {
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
  @Nullable Object fit(String member, @Nullable Object stored) {
    ComponentDef component = record();
    try {
      return component == null ? stored : component.fitMember(member, stored);
    } catch (HatcheryException e) {
      throw ScriptErrors.toLua(e);
    }
  }

  @Override
  void changed(long addedBytes) {
    super.changed(addedBytes);
    if (attached) {
      context.views.changed(this, addedBytes);
    }
  }

  @Override
  void moved() {
    if (attached) {
      context.views.moved(field);
    }
  }

  // Until it is loaded the store is the truth, and numbers in columns are used where they lie.

  @Override
  public double getNumber(String name) {
    double cell =
        row == RESOURCE || isLoaded() ? Cell.ABSENT : context.store.cell(row, field, name);
    return Cell.isNumber(cell) ? cell : super.getNumber(name);
  }

  @Override
  public void setNumber(String name, double value) {
    ComponentDef component = record();
    FieldType type = component == null ? FieldType.DOUBLE : component.fields().get(name);
    double stored = type != null && type.isNumber() ? type.fit(value) : Double.NaN;
    if (row == RESOURCE
        || isLoaded()
        || Double.isNaN(stored)
        || !context.store.replaceNumber(row, field, name, stored)) {
      super.setNumber(name, value);
    }
  }
}
