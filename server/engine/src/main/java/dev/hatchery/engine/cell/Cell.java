package dev.hatchery.engine.cell;

import dev.hatchery.lua.runtime.HostTable;
import org.jspecify.annotations.Nullable;

/**
 * A field's value as one double. NaN is never stored, so its bit patterns are free to mean absent,
 * true, false, and "see the reference beside this cell". One comparison then tells a number from
 * all else.
 *
 * <p>A reference to a string says so. If that is <em>plain</em>, which is short ASCII, the cell
 * also has its length and hash, so most comparisons need not look at the string.
 */
public final class Cell {
  private static final long ABSENT_BITS = 0x7FF8_0000_0000_0001L;
  private static final long FALSE_BITS = 0x7FF8_0000_0000_0002L;
  private static final long TRUE_BITS = 0x7FF8_0000_0000_0003L;
  private static final long REFERENCE_BITS = 0x7FF8_0000_0000_0004L;

  private static final long TEXT_BITS = REFERENCE_BITS | 0x8;
  private static final long PLAIN_TEXT_BITS = TEXT_BITS | 0x10;

  // Eight bits hold the length, which is at most HostTable.MAX_PLAIN_NAME.
  private static final int LENGTH_SHIFT = 8;
  private static final int HASH_SHIFT = 16;

  public static final double ABSENT = Double.longBitsToDouble(ABSENT_BITS);
  public static final double FALSE = Double.longBitsToDouble(FALSE_BITS);
  public static final double TRUE = Double.longBitsToDouble(TRUE_BITS);

  /** A reference to anything but a string. */
  public static final double REFERENCE = Double.longBitsToDouble(REFERENCE_BITS);

  private Cell() {}

  public static double of(@Nullable Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (value instanceof Boolean truth) {
      return truth ? TRUE : FALSE;
    }
    return value == null ? ABSENT : value instanceof String text ? ofText(text) : REFERENCE;
  }

  private static double ofText(String text) {
    return Double.longBitsToDouble(
        HostTable.isPlainName(text)
            ? PLAIN_TEXT_BITS
                | (long) text.length() << LENGTH_SHIFT
                | Integer.toUnsignedLong(text.hashCode()) << HASH_SHIFT
            : TEXT_BITS);
  }

  public static boolean isPlainText(double cell) {
    return (Double.doubleToRawLongBits(cell) & PLAIN_TEXT_BITS) == PLAIN_TEXT_BITS;
  }

  /** The length of a plain string. */
  public static int textLength(double cell) {
    return (int) (Double.doubleToRawLongBits(cell) >>> LENGTH_SHIFT) & 0xFF;
  }

  /** The hash of a plain string. */
  public static int textHash(double cell) {
    return (int) (Double.doubleToRawLongBits(cell) >>> HASH_SHIFT);
  }

  /** Whether it refers to an array or an object. */
  public static boolean isContainer(double cell) {
    return Double.doubleToRawLongBits(cell) == REFERENCE_BITS;
  }

  /** The value of a number or a boolean. */
  public static Object scalar(double cell) {
    return isNumber(cell) ? (Object) cell : Boolean.valueOf(isTrue(cell));
  }

  /** The cell for an element of a column of floats. */
  public static double ofFloat(float value) {
    return Float.isNaN(value) ? ABSENT : value;
  }

  public static boolean isNumber(double cell) {
    return !Double.isNaN(cell);
  }

  /** {@link Double#isFinite}, with one comparison on every JDK. */
  public static boolean isStorable(double number) {
    return Math.abs(number) <= Double.MAX_VALUE;
  }

  public static boolean isAbsent(double cell) {
    return Double.doubleToRawLongBits(cell) == ABSENT_BITS;
  }

  public static boolean isTrue(double cell) {
    return Double.doubleToRawLongBits(cell) == TRUE_BITS;
  }

  public static boolean isBoolean(double cell) {
    return isTrue(cell) || Double.doubleToRawLongBits(cell) == FALSE_BITS;
  }

  public static boolean isReference(double cell) {
    return (Double.doubleToRawLongBits(cell) & REFERENCE_BITS) == REFERENCE_BITS;
  }

  /** Whether Lua takes it as true. */
  public static boolean isTruthy(double cell) {
    return isNumber(cell) || (!isAbsent(cell) && Double.doubleToRawLongBits(cell) != FALSE_BITS);
  }

  public static boolean same(double a, double b) {
    return Double.doubleToRawLongBits(a) == Double.doubleToRawLongBits(b);
  }
}
