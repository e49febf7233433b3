package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * An event that clients send, and what it must be like to reach the world.
 *
 * @param fields the members of its data; null takes any data
 * @param maxHz how many one sender may send a second; a host keeps the time
 * @param perTick how many of one sender's a tick handles
 */
public record InputDef(
    String name,
    @Nullable SortedMap<String, Rule> fields,
    @Nullable Double maxHz,
    @Nullable Long perTick)
    implements Definition {
  private static final int MAX_MEMBERS = 64;
  private static final int MAX_RATE = 1_000_000;
  private static final int MAX_PER_TICK = 1000;

  /**
   * What is asked of one member of an input's data.
   *
   * @param maxLength in characters of a string, or elements of an array
   * @param defaultValue null if the member is required
   */
  public record Rule(
      FieldType type,
      @Nullable Double min,
      @Nullable Double max,
      @Nullable Long maxLength,
      @Nullable Object defaultValue) {
    public Rule {
      defaultValue = Values.of(defaultValue);
      require(type != FieldType.TAG, "an input's field cannot be of type 'tag'; use 'bool'");
      require(
          type.isNumber() || (min == null && max == null), "only a number takes 'min' and 'max'");
      require(min == null || max == null || min <= max, "'min' must not be more than 'max'");
      require(
          maxLength == null
              || type == FieldType.STRING
              || type == FieldType.ARRAY
              || type == FieldType.ENTITIES,
          "only the types string, array and entities take 'maxLength'");
      require(maxLength == null || maxLength >= 0, "'maxLength' must not be negative");
    }

    private Object fit(String name, Object given, LongPredicate isLive) {
      Object stored = type.fit(given);
      if (stored == null) {
        throw mismatch(
            name, "is of type " + type.expectation() + ", not " + Values.describe(given));
      }
      // The number as it was given, since rounding to a float may take it past a bound.
      if (min != null && (Double) given < min) {
        throw mismatch(name, "must be at least " + Values.describe(min));
      }
      if (max != null && (Double) given > max) {
        throw mismatch(name, "must be at most " + Values.describe(max));
      }
      if (maxLength != null && length(stored) > maxLength) {
        throw mismatch(name, "is longer than its maxLength of " + maxLength);
      }
      if (type.isReference()) {
        Set<Object> seen = new HashSet<>();
        for (Object id : stored instanceof JsonArray ids ? ids.items() : Set.of(stored)) {
          if (id == null
              || FieldType.ENTITY.fit(id) == null
              || !isLive.test(((Double) id).longValue())) {
            throw mismatch(name, "must name live entities, and has " + Values.describe(id));
          }
          if (!seen.add(id)) {
            throw mismatch(name, "names an entity twice");
          }
        }
      }
      return stored;
    }

    private static int length(Object stored) {
      return stored instanceof String text
          ? text.codePointCount(0, text.length())
          : ((JsonArray) stored).size();
    }
  }

  public InputDef {
    name = Names.event(name);
    require(
        maxHz == null || (maxHz >= 0.001 && maxHz <= MAX_RATE),
        "'maxHz' must be from 0.001 to " + MAX_RATE);
    require(
        perTick == null || (perTick >= 1 && perTick <= MAX_PER_TICK),
        "'perTick' must be from 1 to " + MAX_PER_TICK);
    if (fields != null) {
      if (fields.size() > MAX_MEMBERS) {
        throw new HatcheryException(
            ErrorCode.TOO_LARGE, "an input may have at most " + MAX_MEMBERS + " fields");
      }
      fields = Collections.unmodifiableSortedMap(new TreeMap<>(fields));
      fields.forEach(InputDef::checkDefault);
    }
  }

  private static void checkDefault(String name, Rule member) {
    if (member.defaultValue != null) {
      require(
          !member.type.isReference()
              || JsonArray.EMPTY.equals(member.type.fit(member.defaultValue)),
          "a default cannot name an entity, since any may be deleted");
      try {
        member.fit(name, member.defaultValue, id -> false);
      } catch (HatcheryException e) {
        throw e.with(problem -> problem.as(problem.code(), "the default of " + problem.detail()));
      }
    }
  }

  /**
   * The data as handlers get it: rounded, and with its defaults.
   *
   * @throws HatcheryException {@code type_mismatch}, if it does not fit
   */
  public @Nullable Object fit(@Nullable Object data, LongPredicate isLive) {
    if (fields == null) {
      return data;
    }
    if (!((data == null ? JsonObject.EMPTY : data) instanceof JsonObject given)) {
      throw new HatcheryException(
          ErrorCode.TYPE_MISMATCH,
          "the input '" + name + "' takes an object, not " + Values.describe(data));
    }
    for (String key : given.keys()) {
      if (!fields.containsKey(key)) {
        throw mismatch(
            key,
            "is not a member of the input '"
                + name
                + "'"
                + Wording.didYouMean(key, fields.keySet()));
      }
    }
    Map<String, Object> fitted = new HashMap<>();
    fields.forEach(
        (key, member) -> {
          Object value = given.get(key) != null ? given.get(key) : member.defaultValue;
          if (value == null) {
            throw mismatch(key, "is needed by the input '" + name + "'");
          }
          fitted.put(key, member.fit(key, value, isLive));
        });
    return JsonObject.of(fitted);
  }

  /** How many of one sender's may be pending: what a second of ticks handles, or else one tick. */
  public long maxPending(double hz) {
    return perTick == null ? Long.MAX_VALUE : (long) Math.ceil(perTick * Math.max(1, hz));
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw HatcheryException.invalid(otherwise);
    }
  }

  private static HatcheryException mismatch(String member, String fault) {
    return new HatcheryException(
        new Problem(ErrorCode.TYPE_MISMATCH, Wording.quote(member) + " " + fault)
            .withField(member));
  }

  @Override
  public Kind kind() {
    return Kind.INPUT;
  }

  @Override
  public long bytes() {
    return Definitions.scriptBytes(null)
        + (fields == null
            ? 0
            : fields.entrySet().stream()
                .mapToLong(
                    field ->
                        128
                            + Values.bytes(field.getKey())
                            + Values.bytes(field.getValue().defaultValue))
                .sum());
  }
}
