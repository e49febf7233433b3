package dev.hatchery.lua.value;

import dev.hatchery.lua.cost.Costs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers as C's {@code printf} does, rounding the exact binary value half to even. All but
 * {@link #format} take a finite number that is not negative.
 */
public final class NumberFormatter {
  private static final int DEFAULT_PRECISION = 14;

  /** The powers of ten that a double holds exactly. */
  private static final double[] POWERS_OF_TEN = new double[23];

  /** The texts of small whole numbers, made at need. Threads may race to make one. */
  private static final @Nullable String[] SMALL = new String[1024];

  static {
    Arrays.setAll(POWERS_OF_TEN, exponent -> Double.parseDouble("1e" + exponent));
  }

  private NumberFormatter() {}

  /** The result of {@code tostring}: {@code %.14g}. */
  public static String format(double x) {
    if (isShortWhole(x)) {
      return x == 0 && 1 / x < 0 ? "-0" : whole((long) x);
    }
    double magnitude = Math.abs(x);
    String digits =
        Double.isFinite(x) ? general(magnitude, DEFAULT_PRECISION, false) : nonFinite(x);
    return x < 0 ? "-" + digits : digits;
  }

  /** {@code %d}. */
  public static String whole(long number) {
    if (number < 0 || number >= SMALL.length) {
      return Long.toString(number);
    }
    String text = SMALL[(int) number];
    if (text == null) {
      text = Long.toString(number);
      SMALL[(int) number] = text;
    }
    return text;
  }

  /** "inf" or "nan". A NaN never shows a sign, which differs between processors. */
  public static String nonFinite(double x) {
    return Double.isNaN(x) ? "nan" : "inf";
  }

  /** The steps that {@link #format} costs. */
  public static int steps(double x) {
    return isShortWhole(x) ? Costs.FORMAT_WHOLE_STEPS : steps(x, DEFAULT_PRECISION);
  }

  /** The steps that writing so many digits costs: many, or far from 1, they need big decimals. */
  public static int steps(double x, int digits) {
    int exponent = x == 0 || !Double.isFinite(x) ? 0 : Math.abs(Math.getExponent(x));
    return exponent <= Costs.FORMAT_SHORT_BINARY_EXPONENT && digits <= Costs.FORMAT_SHORT_DIGITS
        ? Costs.FORMAT_SHORT_STEPS
        : Costs.FORMAT_LONG_STEPS + Costs.FORMAT_LONG_STEPS_PER_DIGIT * (exponent + digits);
  }

  /** {@code %.Nf}. */
  public static String fixed(double x, int decimals) {
    String digits = scale(x, decimals);
    if (decimals == 0) {
      return digits;
    }
    return withPoint(digits, digits.length() - decimals);
  }

  /** {@code %.Ne}. */
  public static String scientific(double x, int decimals) {
    Rounded rounded = round(x, decimals + 1);
    return withExponent(withPoint(rounded.digits, 1), rounded.exponent);
  }

  /** {@code %.Ng}, or {@code %#.Ng} when trailing zeros are kept. */
  public static String general(double x, int precision, boolean keepZeros) {
    int significant = Math.max(precision, 1);
    Rounded rounded = round(x, significant);
    int exponent = rounded.exponent;
    boolean plain = exponent >= -4 && exponent < significant;
    int whole = plain ? exponent + 1 : 1;
    int length = significant;
    while (!keepZeros && length > whole && rounded.digits.charAt(length - 1) == '0') {
      length--;
    }
    String digits = rounded.digits.substring(0, length);
    if (!plain) {
      return withExponent(withPoint(digits, 1), exponent);
    }
    return withPoint(digits, whole);
  }

  /** {@code %.Na} without its "0x"; a negative precision means as many digits as it takes. */
  public static String hexadecimal(double x, int precision) {
    int exponent = x == 0 ? 0 : Math.max(Math.getExponent(x), Double.MIN_EXPONENT);
    long mantissa = (long) Math.scalb(x, 52 - exponent);
    int needed = Math.max(0, 13 - Long.numberOfTrailingZeros(mantissa) / 4);
    int kept = precision < 0 ? needed : Math.min(precision, 13);
    String digits =
        Long.toHexString((long) Math.rint(Math.scalb((double) mantissa, 4 * kept - 52)));
    String padded =
        "0".repeat(kept + 1 - digits.length()) + digits + "0".repeat(Math.max(0, precision - 13));
    return withPoint(padded, 1) + (exponent < 0 ? "p" : "p+") + exponent;
  }

  /** The shortest of 15, 16 or 17 significant digits that reads back as the same number. */
  public static String exact(double x) {
    for (int precision = 15; ; precision++) {
      String digits = general(x, precision, false);
      if (Double.parseDouble(digits) == x) {
        return digits;
      }
    }
  }

  static double powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  private record Rounded(String digits, int exponent) {}

  private static Rounded round(double x, int significant) {
    if (x == 0) {
      return new Rounded("0".repeat(significant), 0);
    }
    // A lower bound, so the digits are never too few; a carry or a low guess gives one too many.
    int exponent =
        x < Double.MIN_NORMAL ? -324 : (int) Math.floor(Math.getExponent(x) * 0.30102999566);
    if (Math.abs(exponent + 1) < POWERS_OF_TEN.length
        && (exponent < 0
            ? x * POWERS_OF_TEN[-exponent - 1] > 1
            : x >= POWERS_OF_TEN[exponent + 1])) {
      exponent++;
    }
    while (true) {
      String digits = scale(x, significant - 1 - exponent);
      if (digits.length() == significant) {
        return new Rounded(digits, exponent);
      }
      exponent += Math.max(1, digits.length() - significant - 1);
    }
  }

  /** The digits of {@code x * 10^power}, rounded to a whole number. */
  private static String scale(double x, int power) {
    if (power >= 0 && power < POWERS_OF_TEN.length && x * POWERS_OF_TEN[power] < 0x1p52) {
      double product = x * POWERS_OF_TEN[power];
      double rounded = Math.rint(product);
      if (Math.abs(product - rounded) == 0.5) {
        // Only the product's own rounding error can break what looks like a tie.
        double error = Math.fma(x, POWERS_OF_TEN[power], -product);
        rounded = error == 0 ? rounded : product + Math.copySign(0.5, error);
      }
      return whole((long) rounded);
    }
    return new BigDecimal(x)
        .scaleByPowerOfTen(power)
        .setScale(0, RoundingMode.HALF_EVEN)
        .toString();
  }

  private static boolean isShortWhole(double x) {
    return Math.abs(x) < 1e14 && x == (double) (long) x;
  }

  /** Puts the point after so many digits; if that is none or fewer, zeros fill the gap. */
  private static String withPoint(String digits, int whole) {
    if (whole == digits.length()) {
      return digits;
    }
    int zeros = Math.max(0, 1 - whole);
    byte[] text = new byte[zeros + digits.length() + 1];
    for (int i = -zeros, next = 0; i < digits.length(); i++) {
      if (i == whole) {
        text[next++] = '.';
      }
      text[next++] = (byte) (i < 0 ? '0' : digits.charAt(i));
    }
    return LuaStrings.ofBytes(text, text.length);
  }

  private static String withExponent(String mantissa, int exponent) {
    int magnitude = Math.abs(exponent);
    return mantissa + (exponent < 0 ? "e-" : "e+") + (magnitude < 10 ? "0" : "") + magnitude;
  }
}
