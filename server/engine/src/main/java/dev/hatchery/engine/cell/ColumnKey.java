package dev.hatchery.engine.cell;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which column: a top-level field, or one member of an object in it.
 *
 * @param member null for the field itself; for one further in, see {@link #child}
 */
public record ColumnKey(String field, @Nullable String member) {
  // No field is named "id" or "eid", which leaves these keys for what a row holds besides fields.
  public static final ColumnKey ARCHETYPE = new ColumnKey("id", "archetype");
  public static final ColumnKey GROUPS = new ColumnKey("id", "groups");
  public static final ColumnKey OVERFLOW = new ColumnKey("id", "overflow");

  /** Joins the names on the way to a nested member. It is half a character, so no text has it. */
  public static final char SEPARATOR = '\uD800';

  /** Reads {@code pos.x} as a member, and anything without a dot as a field. */
  public static ColumnKey parse(String path) {
    int dot = path.indexOf('.');
    return dot < 0
        ? new ColumnKey(path, null)
        : new ColumnKey(path.substring(0, dot), path.substring(dot + 1));
  }

  /** The key of a member of the object that this key reaches. */
  public ColumnKey child(String name) {
    return new ColumnKey(field, member == null ? name : pathTo(member, name));
  }

  static String pathTo(String parent, String name) {
    return parent + SEPARATOR + name;
  }

  public static int hash(String field, @Nullable String member) {
    return member == null ? field.hashCode() : field.hashCode() + 7 * member.hashCode() + 1;
  }

  public boolean is(String otherField, @Nullable String otherMember) {
    return field.equals(otherField) && Objects.equals(member, otherMember);
  }

  /**
   * A top-level field's name if it is ASCII, and so is the very string that a script has for it.
   */
  public @Nullable String plainName() {
    return member == null && LuaStrings.isAscii(field) ? field : null;
  }

  /** Scripts' constants are interned, so a key that is too compares to them by identity. */
  public ColumnKey interned() {
    return new ColumnKey(field.intern(), member == null ? null : member.intern());
  }

  /** The type that a component declares for it, or null. */
  public @Nullable FieldType typeIn(Map<String, ComponentDef> components) {
    ComponentDef component = components.get(field);
    return component == null
        ? null
        : member == null ? component.type() : component.fields().get(member);
  }

  // Written out: each run compares keys, and a record's own are slow until the JIT is done.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnKey key && is(key.field, key.member);
  }

  @Override
  public int hashCode() {
    return 31 * field.hashCode() + Objects.hashCode(member);
  }

  @Override
  public String toString() {
    return member == null ? field : field + "." + member;
  }

  /**
   * The names that lead into the field's value. A member with dots is a path, unless the value has
   * one of that very name: a column would give that one, and no result may depend on having it.
   */
  private String[] stepsIn(@Nullable Object fieldValue) {
    if (member == null || fieldValue == null) {
      return new String[0];
    }
    return fieldValue instanceof JsonObject object && object.get(member) != null
        ? new String[] {member}
        : member.split("\\.", -1);
  }

  /** The cell that this key reaches in its field's value. */
  public double numberIn(@Nullable Object fieldValue) {
    Object value = fieldValue;
    for (String step : stepsIn(fieldValue)) {
      value = value instanceof JsonObject object ? object.get(step) : null;
    }
    return Cell.of(value);
  }

  /** The merge patch of an entity's data that sets what this key reaches in its field's value. */
  public JsonObject patchSetting(@Nullable Object fieldValue, double number) {
    Object value = number;
    String[] steps = stepsIn(fieldValue);
    for (int i = steps.length - 1; i >= 0; i--) {
      value = JsonObject.EMPTY.with(steps[i], value);
    }
    return JsonObject.EMPTY.with(field, value);
  }
}
