package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.Cell;

/** The small tests and conversions that generated loops call, and the JIT inlines. */
public final class CellOps {
  private CellOps() {}

  /** Whether a write here would leave the entity's fields, tags and size as they are. */
  public static boolean isScalar(double cell) {
    return Cell.isNumber(cell) || Cell.isBoolean(cell);
  }

  /** Whether the cell tells all about its value. */
  public static boolean isKnown(double cell) {
    return Cell.isNumber(cell) || !Cell.isReference(cell);
  }

  public static boolean isStorable(double number) {
    return Math.abs(number) <= Double.MAX_VALUE;
  }

  public static boolean isStorableCell(double cell) {
    return isStorable(cell) || Cell.isBoolean(cell);
  }

  public static double stored(double number) {
    return number + 0.0;
  }

  public static double storedCell(double cell) {
    return Cell.isNumber(cell) ? cell + 0.0 : cell;
  }

  public static boolean fitsFloat(double number) {
    return Math.abs(number) <= Float.MAX_VALUE;
  }

  public static double storedFloat(double number) {
    return (float) number + 0f;
  }

  public static boolean isWholeWithin(double number, double min, double max) {
    return number >= min && number <= max && number == Math.rint(number);
  }

  public static boolean equal(double a, double b) {
    return a == b || (!Cell.isNumber(a) && Cell.same(a, b));
  }

  public static boolean equalNumbers(double a, double b) {
    return a == b;
  }

  public static boolean less(double a, double b) {
    return a < b;
  }

  public static boolean lessOrEqual(double a, double b) {
    return a <= b;
  }

  public static boolean continues(double counter, double limit, double step) {
    return step > 0 ? counter <= limit : counter >= limit;
  }
}
