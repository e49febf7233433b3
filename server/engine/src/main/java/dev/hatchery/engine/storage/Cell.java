package dev.hatchery.engine.storage;

import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A field's value as one double. NaN is never stored, so its bit patterns are free to mean absent,
 * true, false, and "see the reference beside this cell". One comparison then tells a number from
 * all else.
 */
public final class Cell {
  private static final long ABSENT_BITS = 0x7FF8_0000_0000_0001L;
  private static final long FALSE_BITS = 0x7FF8_0000_0000_0002L;
  private static final long TRUE_BITS = 0x7FF8_0000_0000_0003L;
  private static final long REFERENCE_BITS = 0x7FF8_0000_0000_0004L;

  public static final double ABSENT = Double.longBitsToDouble(ABSENT_BITS);
  public static final double FALSE = Double.longBitsToDouble(FALSE_BITS);
  public static final double TRUE = Double.longBitsToDouble(TRUE_BITS);
  public static final double REFERENCE = Double.longBitsToDouble(REFERENCE_BITS);

  private static final double[] ABSENT_PAGE =
      DoubleStream.generate(() -> ABSENT).limit(Page.SIZE).toArray();

  private Cell() {}

  /** The cells of a column that a page lacks. The array is shared, and must not be changed. */
  public static double[] absentPage() {
    return ABSENT_PAGE;
  }

  public static double of(@Nullable Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (value instanceof Boolean truth) {
      return truth ? TRUE : FALSE;
    }
    return value == null ? ABSENT : REFERENCE;
  }

  /** The cell for an element of a {@link FloatColumn}. */
  public static double ofFloat(float value) {
    return Float.isNaN(value) ? ABSENT : value;
  }

  public static boolean isNumber(double cell) {
    return !Double.isNaN(cell);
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
    return Double.doubleToRawLongBits(cell) == REFERENCE_BITS;
  }

  /** Whether Lua takes it as true. */
  public static boolean isTruthy(double cell) {
    return isNumber(cell) || (!isAbsent(cell) && Double.doubleToRawLongBits(cell) != FALSE_BITS);
  }

  public static boolean same(double a, double b) {
    return Double.doubleToRawLongBits(a) == Double.doubleToRawLongBits(b);
  }
}
