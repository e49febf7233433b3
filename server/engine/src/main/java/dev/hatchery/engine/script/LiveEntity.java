package dev.hatchery.engine.script;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.LuaError;
import org.jspecify.annotations.Nullable;

/** The handle of a row of the world being run. */
final class LiveEntity extends EntityHandle {
  private static final String READ_ONLY =
      "this loop's query takes it as ':in'; use ':update' to write it";

  final int row;
  private final Session session;
  final Tags readOnly;

  LiveEntity(Session session, int row, Tags readOnly) {
    this.session = session;
    this.row = row;
    this.readOnly = readOnly;
  }

  @Override
  long id() {
    return session.store.id(row);
  }

  @Override
  StoredValues values() {
    return session.values;
  }

  @Override
  Tags tags() {
    return session.store.tags(row);
  }

  @Override
  Groups groups() {
    return session.store.groups(row);
  }

  @Override
  JsonObject data() {
    return session.store.data(row);
  }

  @Override
  @Nullable ComponentDef component(String field) {
    return session.component(field);
  }

  @Override
  @Nullable Object read(String field) {
    return toLua(field, session.store.peek(row, field));
  }

  @Override
  public @Nullable Object getField(String name) {
    Object stored = session.store.peekPlain(row, name);
    return stored == null ? lookUp(name) : toLua(name, stored);
  }

  private @Nullable Object toLua(String field, @Nullable Object stored) {
    if (stored == null || StoredValues.isScalar(stored)) {
      return stored;
    }
    if (stored instanceof String text) {
      return session.values.toLuaString(text);
    }
    RootView view = session.views.open(row, field);
    return readOnly.contains(field) ? ReadOnlyView.guard(view, READ_ONLY) : view;
  }

  @Override
  public double getNumber(String name) {
    return session.store.plainCell(row, name);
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
      ComponentDef component = session.component(name);
      FieldType type = component == null ? null : component.type();
      double stored =
          component == null
              ? value + 0.0
              : type != null && type.isNumber() ? type.fit(value) : Double.NaN;
      if (Double.isFinite(stored) && session.store.replacePlainNumber(row, name, stored)) {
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
    String field = session.values.toStoredText(name, "a field's name");
    if (readOnly.contains(field)) {
      throw ReadOnlyView.refusal(field, READ_ONLY);
    }
    RootView old = session.views.find(row, field);
    if (old != null && old.equals(value)) {
      return;
    }
    Object stored = session.values.toStored(value, field, 0);
    if (!StoredValues.isScalar(stored) || !StoredValues.isScalar(session.store.peek(row, field))) {
      session.values.lua.charge(
          stored instanceof JsonObject ? WorldCosts.WRITE_OBJECT_FIELD : WorldCosts.WRITE_FIELD);
    }
    if (session.store.fieldCountBound(row) > WorldCosts.WIDE_FIELDS) {
      int fields = session.store.fieldCount(row);
      session.values.lua.charge(fields > WorldCosts.WIDE_FIELDS ? fields : 0);
    }
    if (old != null) {
      old.ensureLoaded();
    }
    session.assignField(row, field, stored);
    session.views.detach(old);
  }
}
