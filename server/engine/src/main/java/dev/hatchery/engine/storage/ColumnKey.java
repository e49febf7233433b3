package dev.hatchery.engine.storage;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which column: a top-level field, or one member of an object in it.
 *
 * @param member null for the field itself
 */
public record ColumnKey(String field, @Nullable String member) {
  // No field is named "id" or "eid", which leaves these keys for what a row holds besides fields.
  static final ColumnKey ARCHETYPE = new ColumnKey("id", "archetype");
  static final ColumnKey GROUPS = new ColumnKey("id", "groups");
  static final ColumnKey OVERFLOW = new ColumnKey("id", "overflow");

  /** Reads {@code pos.x} as a member, and anything without a dot as a field. */
  public static ColumnKey parse(String path) {
    int dot = path.indexOf('.');
    return dot < 0
        ? new ColumnKey(path, null)
        : new ColumnKey(path.substring(0, dot), path.substring(dot + 1));
  }

  static int hash(String field, @Nullable String member) {
    return member == null ? field.hashCode() : field.hashCode() + 7 * member.hashCode() + 1;
  }

  boolean is(String otherField, @Nullable String otherMember) {
    return field.equals(otherField) && Objects.equals(member, otherMember);
  }

  /** Scripts' constants are interned, so a key that is too compares to them by identity. */
  ColumnKey interned() {
    return new ColumnKey(field.intern(), member == null ? null : member.intern());
  }

  @Override
  public String toString() {
    return member == null ? field : field + "." + member;
  }
}
