package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A tag that carries typed data in the field of the same name: either one {@code type}, or a record
 * of {@code fields}.
 *
 * @param defaultValue as it was given, or null
 * @param init a Lua function that builds the value from what a caller gives when adding the
 *     component
 */
public record ComponentDef(
    String name,
    @Nullable FieldType type,
    SortedMap<String, FieldType> fields,
    @Nullable Object defaultValue,
    @Nullable String init)
    implements Definition {
  private static final int MAX_MEMBERS = 64;

  public ComponentDef {
    name = Names.tag(name);
    fields = Collections.unmodifiableSortedMap(new TreeMap<>(fields));
    if ((type == null) == fields.isEmpty()) {
      throw HatcheryException.invalid(
          "a component needs either 'type' or 'fields', with at least one field");
    }
    if (fields.size() > MAX_MEMBERS) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE, "a component may have at most " + MAX_MEMBERS + " fields");
    }
    if (fields.containsValue(FieldType.TAG)) {
      throw HatcheryException.invalid("a component's field cannot be of type 'tag'; use 'bool'");
    }
    if (type == FieldType.TAG && (defaultValue != null || init != null)) {
      throw HatcheryException.invalid(
          "a component of type 'tag' stores nothing, so it takes no 'default' or 'init'");
    }
    if (defaultValue != null) {
      fit(name, type, fields, null, defaultValue);
    }
  }

  public static ComponentDef of(String name, FieldType type) {
    return new ComponentDef(name, type, new TreeMap<>(), null, null);
  }

  public static ComponentDef of(String name, Map<String, FieldType> fields) {
    return new ComponentDef(name, null, new TreeMap<>(fields), null, null);
  }

  /** Its tag, as a set of one. */
  public Tags tag() {
    return Tags.ofChecked(name);
  }

  /** The value that an entity gets along with the tag. */
  public Object initial() {
    return fit(defaultValue != null ? defaultValue : type != null ? type.zero() : JsonObject.EMPTY);
  }

  /**
   * The value as this component stores it: rounded, and with the members left out filled in.
   *
   * @throws HatcheryException {@code type_mismatch}, if it does not fit
   */
  public Object fit(Object value) {
    return fit(name, type, fields, defaultValue, value);
  }

  /** One member's value as a record component stores it; null gives the member's default. */
  public Object fitMember(String member, @Nullable Object value) {
    return fitMember(name, fields, defaultValue, member, value);
  }

  private static Object fit(
      String name,
      @Nullable FieldType type,
      SortedMap<String, FieldType> fields,
      @Nullable Object defaults,
      Object value) {
    if (type != null) {
      return fitType(name, name, type, value);
    }
    if (!(value instanceof JsonObject given)) {
      throw mismatch(
          name,
          "'"
              + name
              + "' takes an object with "
              + String.join(", ", fields.keySet())
              + ", not "
              + Values.describe(value));
    }
    given.keys().forEach(member -> typeOf(name, fields, member));
    String[] members = fields.keySet().toArray(new String[0]);
    Object[] values = new Object[members.length];
    Arrays.setAll(
        values, i -> fitMember(name, fields, defaults, members[i], given.get(members[i])));
    return ValueInternals.object(members, values);
  }

  private static Object fitMember(
      String name,
      SortedMap<String, FieldType> fields,
      @Nullable Object defaults,
      String member,
      @Nullable Object value) {
    FieldType type = typeOf(name, fields, member);
    Object chosen =
        value == null && defaults instanceof JsonObject object ? object.get(member) : value;
    return chosen == null ? type.zero() : fitType(name, member, type, chosen);
  }

  private static FieldType typeOf(String name, SortedMap<String, FieldType> fields, String member) {
    FieldType type = fields.get(member);
    if (type == null) {
      throw mismatch(
          name,
          "'"
              + name
              + "' has no member "
              + Wording.quote(member)
              + Wording.didYouMean(member, fields.keySet()));
    }
    return type;
  }

  private static Object fitType(String name, String member, FieldType type, Object value) {
    Object stored = type.fit(value);
    if (stored == null) {
      String path = member.equals(name) ? name : name + "." + member;
      throw mismatch(
          name,
          Wording.quote(path)
              + " is of type "
              + type.expectation()
              + ", and cannot hold "
              + Values.describe(value));
    }
    return stored;
  }

  private static HatcheryException mismatch(String name, String detail) {
    return new HatcheryException(new Problem(ErrorCode.TYPE_MISMATCH, detail).withField(name));
  }

  @Override
  public Kind kind() {
    return Kind.COMPONENT;
  }

  @Override
  public long bytes() {
    return Definitions.scriptBytes(init)
        + Values.bytes(defaultValue)
        + fields.keySet().stream().mapToLong(Values::bytes).sum();
  }
}
