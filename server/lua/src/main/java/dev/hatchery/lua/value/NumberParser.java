package dev.hatchery.lua.value;

import dev.hatchery.lua.cost.Costs;

/** Reads numbers as Lua 5.2 does, in source and in {@code tonumber}. */
public final class NumberParser {
  private static final int EXACT_DIGITS = 15;
  private static final int MAX_EXPONENT = 1 << 28;

  private final String text;
  private final int end;
  private int position;

  private NumberParser(String text) {
    this.text = text;
    int last = text.length();
    while (last > 0 && LuaStrings.isSpace(text.charAt(last - 1))) {
      last--;
    }
    end = last;
    while (LuaStrings.isSpace(peek())) {
      position++;
    }
  }

  /** The decimal or hexadecimal number that the string spells, or NaN if it spells none. */
  public static double parse(String text) {
    NumberParser parser = new NumberParser(text);
    int sign = parser.sign();
    boolean hex = text.startsWith("0x", parser.position) || text.startsWith("0X", parser.position);
    return parser.finish(sign * (hex ? parser.hexadecimal() : parser.decimal()));
  }

  /** The whole number that the string spells in a base from 2 to 36, or NaN. */
  public static double parse(String text, int base) {
    NumberParser parser = new NumberParser(text);
    int sign = parser.sign();
    int start = parser.position;
    double value = parser.digits(0, base);
    return parser.position == start ? Double.NaN : parser.finish(sign * value);
  }

  /** The steps that parsing costs: long digit strings and exponents need big integers. */
  public static long steps(String text) {
    boolean simple =
        text.length() <= Costs.PARSE_SHORT_LENGTH && text.indexOf('e') < 0 && text.indexOf('E') < 0;
    return simple
        ? Costs.PARSE_SHORT_STEPS + (long) Costs.PARSE_SHORT_STEPS_PER_BYTE * text.length()
        : Costs.PARSE_LONG_STEPS + (long) Costs.PARSE_LONG_STEPS_PER_BYTE * text.length();
  }

  private double decimal() {
    int start = position;
    double mantissa = digits(0, 10);
    boolean point = accept('.');
    int fractionStart = position;
    mantissa = digits(mantissa, 10);
    int count = position - start - (point ? 1 : 0);
    if (count > 0 && count <= EXACT_DIGITS && position == end) {
      // Both operands are exact, so the quotient is rounded once.
      return mantissa / NumberFormatter.powerOfTen(position - fractionStart);
    }
    if (count == 0 || Double.isNaN(exponent('e'))) {
      return Double.NaN;
    }
    return Double.parseDouble(text.substring(start, position));
  }

  private double hexadecimal() {
    position += 2;
    int start = position;
    double mantissa = digits(0, 16);
    boolean point = accept('.');
    int fractionStart = position;
    mantissa = digits(mantissa, 16);
    if (position - start == (point ? 1 : 0)) {
      return Double.NaN;
    }
    double shift = -4.0 * (position - fractionStart) + exponent('p');
    return Double.isNaN(shift) ? shift : Math.scalb(mantissa, (int) shift);
  }

  /** An optional exponent: 0 if there is none, and NaN if it has no digits. */
  private double exponent(char letter) {
    if (!accept(letter) && !accept(Character.toUpperCase(letter))) {
      return 0;
    }
    int sign = sign();
    int start = position;
    double value = Math.min(digits(0, 10), MAX_EXPONENT);
    return position == start ? Double.NaN : sign * value;
  }

  private double digits(double initial, int base) {
    double value = initial;
    while (position < end && LuaStrings.digit(peek(), base) >= 0) {
      value = value * base + LuaStrings.digit(peek(), base);
      position++;
    }
    return value;
  }

  private int sign() {
    if (accept('-')) {
      return -1;
    }
    accept('+');
    return 1;
  }

  private double finish(double value) {
    return position == end ? value : Double.NaN;
  }

  private boolean accept(char expected) {
    boolean found = peek() == expected;
    if (found) {
      position++;
    }
    return found;
  }

  private int peek() {
    return position < end ? text.charAt(position) : -1;
  }
}
