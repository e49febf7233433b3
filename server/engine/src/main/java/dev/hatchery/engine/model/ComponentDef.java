package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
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
 * @param onDelete what happens to the holder of a reference when its target is deleted; null unless
 *     the type is {@code entity} or {@code entities}
 * @param migrate a Lua function from each old value to the new, which runs when this replaces a
 *     definition with another type or other fields, or none, unless it is the text that ran last
 */
public record ComponentDef(
    String name,
    @Nullable FieldType type,
    SortedMap<String, FieldType> fields,
    @Nullable Object defaultValue,
    @Nullable String init,
    @Nullable OnDelete onDelete,
    @Nullable String migrate)
    implements Definition {

  /** What the deletion of a reference's target does. */
  public enum OnDelete {
    /** Removes the field, or that element. */
    CLEAR,
    /** Deletes the holder too. */
    CASCADE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static OnDelete parse(String word) {
      return Names.choice("onDelete", word, values());
    }
  }

  private static final int MAX_MEMBERS = 64;

  public ComponentDef {
    name = Names.tag(name);
    defaultValue = Values.of(defaultValue);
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
    if (fields.values().stream().anyMatch(FieldType::isReference)) {
      throw HatcheryException.invalid(
          "a component's field cannot be of type 'entity' or 'entities'; make the reference a component of its own");
    }
    if (type != null && type.isReference()) {
      onDelete = onDelete == null ? OnDelete.CLEAR : onDelete;
      checkReference(type, defaultValue, onDelete);
    } else if (onDelete != null) {
      throw HatcheryException.invalid(
          "only a component of type 'entity' or 'entities' takes 'onDelete'");
    }
    if (defaultValue != null) {
      fit(name, type, fields, null, defaultValue);
    }
  }

  /** One with the default {@code onDelete}, and no {@code migrate}. */
  public ComponentDef(
      String name,
      @Nullable FieldType type,
      SortedMap<String, FieldType> fields,
      @Nullable Object defaultValue,
      @Nullable String init) {
    this(name, type, fields, defaultValue, init, null, null);
  }

  private static void checkReference(
      FieldType type, @Nullable Object defaultValue, OnDelete onDelete) {
    if (defaultValue != null
        && !(type == FieldType.ENTITIES && defaultValue.equals(JsonArray.EMPTY))) {
      throw HatcheryException.invalid(
          "a component of type '"
              + type.word()
              + "' takes no 'default', since any entity may be deleted");
    }
    if (type == FieldType.ENTITIES && onDelete == OnDelete.CASCADE) {
      throw HatcheryException.invalid(
          "'onDelete' can be cascade only for the type 'entity'; give each member an 'entity' that refers to its owner");
    }
  }

  public static Builder builder(String name) {
    return new Builder(name);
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

  /** Whether its type is {@code entity} or {@code entities}. */
  public boolean isReference() {
    return onDelete != null;
  }

  /**
   * The value that an entity gets along with the tag.
   *
   * @throws HatcheryException {@code type_mismatch} for the type {@code entity}, which has none
   */
  public Object initial() {
    if (type == FieldType.ENTITY) {
      throw mismatch(
          name,
          Wording.quote(name)
              + " is of type entity, which has no default; set the field instead of adding the tag");
    }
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
    if (type == FieldType.ENTITIES) {
      return checkIds(name, (JsonArray) fitType(name, name, type, value));
    }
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

  private static JsonArray checkIds(String name, JsonArray ids) {
    @Nullable Object[] items = ValueInternals.copyOfItems(ids);
    long[] sorted = new long[items.length];
    for (int i = 0; i < items.length; i++) {
      if (!(items[i] instanceof Double id) || FieldType.ENTITY.fit((Object) id) == null) {
        throw mismatch(
            name,
            Wording.quote(name)
                + " holds entities' ids, and cannot hold "
                + Values.describe(items[i]));
      }
      sorted[i] = id.longValue();
    }
    Arrays.sort(sorted);
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        throw mismatch(name, Wording.quote(name) + " cannot hold entity " + sorted[i] + " twice");
      }
    }
    return ids;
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
        + (migrate == null ? 0 : Definitions.scriptBytes(migrate))
        + Values.bytes(defaultValue)
        + fields.keySet().stream().mapToLong(Values::bytes).sum();
  }

  /** Needs either a type or at least one field. */
  public static final class Builder {
    private final String name;
    private final SortedMap<String, FieldType> fields = new TreeMap<>();
    private @Nullable FieldType type;
    private @Nullable Object defaultValue;
    private @Nullable String init;
    private @Nullable OnDelete onDelete;
    private @Nullable String migrate;

    private Builder(String name) {
      this.name = name;
    }

    public Builder type(FieldType value) {
      type = value;
      return this;
    }

    public Builder field(String member, FieldType memberType) {
      fields.put(member, memberType);
      return this;
    }

    public Builder defaultValue(Object value) {
      defaultValue = value;
      return this;
    }

    public Builder init(String function) {
      init = function;
      return this;
    }

    public Builder onDelete(OnDelete value) {
      onDelete = value;
      return this;
    }

    public Builder migrate(String function) {
      migrate = function;
      return this;
    }

    public ComponentDef build() {
      return new ComponentDef(name, type, fields, defaultValue, init, onDelete, migrate);
    }
  }
}
