package dev.hatchery.lua.value;

/**
 * Lua's arithmetic, for every tier to call. {@code math.NAME} with number arguments is the method
 * of that name and arity here, and never raises an error; {@code min} and {@code max} fold further
 * arguments from the left. The operators {@code + - * /} and negation are Java's own.
 */
public final class LuaMath {
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private static final int FRACTION_BITS = 52;

  private LuaMath() {}

  /** {@code a % b}. */
  public static double modulo(double a, double b) {
    return a - Math.floor(a / b) * b;
  }

  /** {@code a // b}. */
  public static double floorDivide(double a, double b) {
    return Math.floor(a / b);
  }

  /** {@code a ^ b} and {@code math.pow}. */
  public static double pow(double a, double b) {
    if (b == 2) {
      return a * a;
    }
    // C answers 1 in these cases, where Java answers NaN.
    return a == 1 || (a == -1 && Double.isInfinite(b)) ? 1 : StrictMath.pow(a, b);
  }

  public static double fmod(double a, double b) {
    long wholeA = (long) a;
    long wholeB = (long) b;
    if (wholeA == a && wholeB == b && wholeB != 0 && Math.abs(a) + Math.abs(b) < 0x1p62) {
      return Math.copySign((double) (wholeA % wholeB), a);
    }
    int gap = Math.getExponent(a) - Math.getExponent(b);
    boolean farApart = gap > Long.SIZE && Double.isFinite(a) && b != 0;
    return farApart ? Math.copySign(farRemainder(Math.abs(a), Math.abs(b)), a) : a % b;
  }

  /**
   * The JVM's remainder takes time in proportion to the gap between the exponents, which no static
   * weight could cover. This takes its logarithm, by raising 2 to the gap modulo the mantissa.
   */
  private static double farRemainder(double a, double b) {
    int unitA = Math.getExponent(a) - FRACTION_BITS;
    int unitB = Math.max(Math.getExponent(b), Double.MIN_EXPONENT) - FRACTION_BITS;
    long modulus = mantissa(b);
    double inverse = 1.0 / modulus;
    int gap = unitA - unitB;
    int bit = Integer.SIZE - Integer.numberOfLeadingZeros(gap) - 5;
    long power = (1L << (gap >> bit)) % modulus;
    while (--bit >= 0) {
      power = nearProduct(power, power << ((gap >> bit) & 1), modulus, inverse);
    }
    long remainder =
        Math.floorMod(nearProduct(power, mantissa(a) % modulus, modulus, inverse), modulus);
    return (double) remainder * Math.scalb(1.0, unitB);
  }

  /** A number within one modulus of zero that is congruent to a product. Overflows cancel out. */
  private static long nearProduct(long x, long y, long modulus, double inverse) {
    long rough = x * y - ((long) ((double) x * (double) y * inverse)) * modulus;
    return rough - ((long) ((double) rough * inverse)) * modulus;
  }

  private static long mantissa(double x) {
    long fraction = Double.doubleToRawLongBits(x) & ((1L << FRACTION_BITS) - 1);
    return x < Double.MIN_NORMAL ? fraction : fraction | (1L << FRACTION_BITS);
  }

  public static double abs(double x) {
    return Math.abs(x);
  }

  public static double floor(double x) {
    return Math.floor(x);
  }

  public static double ceil(double x) {
    return Math.ceil(x);
  }

  /** The nearest whole number, with halves going away from zero. */
  public static double round(double x) {
    return Math.copySign(Math.floor(Math.abs(x) + 0.49999999999999994), x);
  }

  /** -1, 0 or 1. */
  public static double sign(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : 0;
  }

  /** {@code min(max(x, low), high)}. */
  public static double clamp(double x, double low, double high) {
    return min(max(x, low), high);
  }

  public static double min(double a, double b) {
    return b < a ? b : a;
  }

  public static double max(double a, double b) {
    return b > a ? b : a;
  }

  public static double sqrt(double x) {
    return Math.sqrt(x);
  }

  public static double exp(double x) {
    return StrictMath.exp(x);
  }

  public static double log(double x) {
    return StrictMath.log(x);
  }

  public static double log(double x, double base) {
    return base == 10 ? log10(x) : log(x) / log(base);
  }

  public static double log10(double x) {
    return StrictMath.log10(x);
  }

  public static double sin(double x) {
    return StrictMath.sin(x);
  }

  public static double cos(double x) {
    return StrictMath.cos(x);
  }

  public static double tan(double x) {
    return StrictMath.tan(x);
  }

  public static double asin(double x) {
    return StrictMath.asin(x);
  }

  public static double acos(double x) {
    return StrictMath.acos(x);
  }

  public static double atan(double x) {
    return StrictMath.atan(x);
  }

  public static double atan2(double y, double x) {
    return StrictMath.atan2(y, x);
  }

  public static double sinh(double x) {
    return StrictMath.sinh(x);
  }

  public static double cosh(double x) {
    return StrictMath.cosh(x);
  }

  public static double tanh(double x) {
    return StrictMath.tanh(x);
  }

  public static double deg(double radians) {
    return radians / RADIANS_PER_DEGREE;
  }

  public static double rad(double degrees) {
    return degrees * RADIANS_PER_DEGREE;
  }

  public static double ldexp(double mantissa, double exponent) {
    return Math.scalb(mantissa, (int) exponent);
  }
}
