package dev.hatchery.engine.value;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What holds for every stored value. */
public final class Values {
  /** Whole numbers up to this size are exact. */
  public static final long MAX_EXACT = 1L << 53;

  /** Sizes stop here, past any limit: a value that shares its parts can double at each level. */
  static final long MAX_BYTES = 1L << 48;

  private Values() {}

  /**
   * Turns plain Java (maps, collections, numbers, strings, booleans) into a stored value.
   *
   * @throws HatcheryException for anything that JSON cannot hold
   */
  public static @Nullable Object of(@Nullable Object plain) {
    if (plain == null
        || plain instanceof Boolean
        || plain instanceof String
        || plain instanceof JsonObject
        || plain instanceof JsonArray) {
      return plain;
    }
    if (plain instanceof Long whole && (whole > MAX_EXACT || whole < -MAX_EXACT)) {
      throw HatcheryException.invalid(
          whole + " is past 2^53 and would lose digits; store it as a string");
    }
    if (plain instanceof Number number) {
      return number(number.doubleValue());
    }
    if (plain instanceof Map<?, ?> map) {
      return JsonObject.of(map);
    }
    if (plain instanceof Collection<?> items) {
      return JsonArray.of(items);
    }
    throw HatcheryException.invalid("a " + plain.getClass().getName() + " cannot be stored");
  }

  /** Whether it is whole and within ±2^53. Every encoding writes just these as integers. */
  public static boolean isExactWhole(double number) {
    return number == Math.rint(number) && Math.abs(number) <= MAX_EXACT;
  }

  /** The number as it is stored: -0 becomes 0, and NaN and the infinities are refused. */
  public static double number(double value) {
    if (!Double.isFinite(value)) {
      throw HatcheryException.invalid(
          (Double.isNaN(value) ? "NaN" : "an infinite number")
              + " cannot be stored; look for a division by zero, or clamp the value");
    }
    return value + 0.0;
  }

  /** What a value counts toward a world's size, beyond the slot that holds it. */
  public static long bytes(@Nullable Object value) {
    if (value instanceof String text) {
      return 40 + 2L * text.length();
    }
    if (value instanceof JsonObject object) {
      return object.bytes();
    }
    return value instanceof JsonArray array ? array.bytes() : 0;
  }

  /** How many arrays and objects deep a value goes. */
  public static int depth(@Nullable Object value) {
    if (value instanceof JsonObject object) {
      return object.depth();
    }
    return value instanceof JsonArray array ? array.depth() : 0;
  }

  static boolean sameSize(@Nullable Object one, @Nullable Object other) {
    return bytes(one) == bytes(other)
        && depth(one) == depth(other)
        && Overhead.words(one) == Overhead.words(other);
  }

  /** A short form for error messages. */
  public static String describe(@Nullable Object value) {
    if (value instanceof String text) {
      return "the string " + Wording.quote(text);
    }
    if (value instanceof Double number && isExactWhole(number)) {
      return Long.toString(number.longValue());
    }
    return value instanceof JsonObject
        ? "an object"
        : value instanceof JsonArray ? "an array" : String.valueOf(value);
  }
}
