package dev.hatchery.engine.script;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/** An entity as a Lua table of its fields. Two handles to one entity are equal. */
abstract class EntityHandle extends HostTable {
  abstract long id();

  abstract StoredValues values();

  /** Its tags; none once it is deleted, except for a {@code REMOVED} system. */
  abstract Tags tags();

  abstract Groups groups();

  /** The first field whose name comes after that one, or after none. */
  abstract NextField fieldAfter(@Nullable String name);

  abstract @Nullable ComponentDef component(String field);

  /** A field as a Lua value, or null. */
  abstract @Nullable Object read(String field);

  @Override
  public final @Nullable Object get(Object key) {
    String field = key instanceof String name ? values().toText(name) : null;
    return field == null ? null : lookUp(field);
  }

  @Override
  public @Nullable Object getField(String name) {
    return lookUp(name);
  }

  final @Nullable Object lookUp(String field) {
    Object value = read(field);
    if (value != null) {
      return value;
    }
    if (Names.isId(field)) {
      return (double) id();
    }
    ComponentDef component = component(field);
    return (component != null && component.type() == FieldType.TAG) ? tags().contains(field) : null;
  }

  @Override
  public final int length() {
    return 0;
  }

  @Override
  public final @Nullable Object nextKey(@Nullable Object key) {
    NextField next = fieldAfter(key instanceof String name ? LuaStrings.toTextLossy(name) : null);
    values()
        .lua
        .charge(WorldCosts.NEXT_FIELD + (long) WorldCosts.NEXT_FIELD_PER_FIELD * next.fields());
    return next.name() == null ? null : values().toLuaString(next.name());
  }

  @Override
  public final @Nullable Object toJson(@Nullable Object entry) {
    return idIfEntity(entry);
  }

  static @Nullable Object idIfEntity(@Nullable Object value) {
    return value instanceof EntityHandle entity ? (Object) (double) entity.id() : value;
  }

  @Override
  public final String describe() {
    return "entity " + id();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof EntityHandle handle && handle.id() == id();
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(id());
  }
}
