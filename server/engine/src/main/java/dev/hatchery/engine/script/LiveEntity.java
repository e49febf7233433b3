package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.ReadOnlyView;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.LuaError;
import org.jspecify.annotations.Nullable;

/** The handle of a row of the world being run. */
final class LiveEntity extends EntityHandle {
  private static final String READ_ONLY =
      "this loop's query takes it as ':in'; use ':update' to write it";

  final int row;
  private final RunContext context;
  final Tags readOnly;

  LiveEntity(RunContext context, int row, Tags readOnly) {
    this.context = context;
    this.row = row;
    this.readOnly = readOnly;
  }

  @Override
  public long id() {
    return context.store.id(row);
  }

  @Override
  StoredValues values() {
    return context.values;
  }

  @Override
  Tags tags() {
    return context.store.tags(row);
  }

  @Override
  Groups groups() {
    return context.store.groups(row);
  }

  @Override
  NextField fieldAfter(@Nullable String name) {
    return NextField.in(context.store, row, name);
  }

  @Override
  @Nullable ComponentDef component(String field) {
    return context.component(field);
  }

  @Override
  @Nullable Object read(String field) {
    return toLua(field, context.store.peek(row, field));
  }

  @Override
  public @Nullable Object getField(String name) {
    Object stored = context.store.peekPlain(row, name);
    return stored == null ? lookUp(name) : toLua(name, stored);
  }

  private @Nullable Object toLua(String field, @Nullable Object stored) {
    if (stored != null && context.references.areIn(field)) {
      return context.references.read(
          row, field, stored, readOnly.contains(field) ? READ_ONLY : null);
    }
    if (stored == null || StoredValues.isScalar(stored)) {
      return stored;
    }
    if (stored instanceof String text) {
      return context.values.toLuaString(text);
    }
    RootView view = context.views.open(row, field);
    return readOnly.contains(field) ? ReadOnlyView.guard(view, READ_ONLY) : view;
  }

  @Override
  public double getNumber(String name) {
    return context.references.areIn(name) ? Double.NaN : context.store.plainCell(row, name);
  }

  @Override
  public void setField(String name, @Nullable Object value) {
    if (value instanceof Double number) {
      setNumber(name, number);
    } else {
      set(name, value);
    }
  }

  @Override
  public void setNumber(String name, double value) {
    if (readOnly.isEmpty() || !readOnly.contains(name)) {
      ComponentDef component = context.component(name);
      FieldType type = component == null ? null : component.type();
      double stored =
          component == null
              ? value + 0.0
              : type != null && type.isNumber() ? type.fit(value) : Double.NaN;
      if (Double.isFinite(stored) && context.store.replacePlainNumber(row, name, stored)) {
        return;
      }
    }
    set(name, value);
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    if (!(key instanceof String name)) {
      throw new LuaError(
          "an entity's field needs a string for its name; keep an array in a field, as in e.items[1]");
    }
    String field = context.values.toStoredText(name, "a field's name");
    if (readOnly.contains(field)) {
      throw ReadOnlyView.refusal(field, READ_ONLY);
    }
    if (context.references.areIn(field)) {
      context.references.assign(row, field, value);
      return;
    }
    RootView old = context.views.find(row, field);
    if (old != null && old.equals(value)) {
      return;
    }
    assign(field, context.values.toStored(value, field, 0), old);
  }

  /** Assigns a stored value to a field that holds no references, and may have that view. */
  void assign(String field, @Nullable Object stored, @Nullable RootView old) {
    boolean anyWidth = StoredValues.isScalar(stored) && !context.values.costs.chargesWideScalars();
    if (anyWidth
        && context.component(field) == null
        && context.store.replaceScalar(row, field, requireNonNull(stored))) {
      return;
    }
    if (!StoredValues.isScalar(stored) || !StoredValues.isScalar(context.store.peek(row, field))) {
      anyWidth = false;
      context.values.lua.charge(
          stored instanceof JsonObject ? WorldCosts.WRITE_OBJECT_FIELD : WorldCosts.WRITE_FIELD);
    }
    int narrow = context.values.costs.narrowFields();
    if (!anyWidth && context.store.fieldCountBound(row) > narrow) {
      int fields = context.store.countFields(row);
      context.values.lua.charge(fields > narrow ? fields : 0);
    }
    if (old != null) {
      old.ensureLoaded();
    }
    context.assignField(row, field, stored);
    context.views.detach(old);
  }
}
