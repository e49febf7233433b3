package dev.hatchery.engine.script;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredAsId;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/** An entity as a Lua table of its fields. Two handles to one entity are equal. */
abstract class EntityHandle extends StoredAsId {
  /**
   * One step through an entity's fields in order of name, found without building or sorting them.
   *
   * @param name null at the end
   * @param fields how many the entity has
   */
  record NextField(@Nullable String name, int fields) {
    /** The first member after that name, or after none. */
    static NextField in(JsonObject data, @Nullable String after) {
      int index = after == null ? -1 : data.indexOf(after);
      int next = index < 0 ? ~index : index + 1;
      return new NextField(next < data.size() ? data.key(next) : null, data.size());
    }

    /** The same among a row's fields. */
    static NextField in(Rows rows, int row, @Nullable String after) {
      Page page = rows.page(row >> Page.BITS);
      NextField inOverflow = in(page.overflow(row & Page.MASK), after);
      String least = inOverflow.name;
      int count = inOverflow.fields;
      for (int i = 0; i < page.columnCount(); i++) {
        String field = page.fieldAt(i, row & Page.MASK);
        if (field != null) {
          count++;
          if ((after == null || field.compareTo(after) > 0)
              && (least == null || field.compareTo(least) < 0)) {
            least = field;
          }
        }
      }
      return new NextField(least, count);
    }
  }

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
