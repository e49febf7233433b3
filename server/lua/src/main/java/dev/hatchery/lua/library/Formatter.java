package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.value.LuaStrings;
import dev.hatchery.lua.value.NumberFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One call of {@code string.format}. */
final class Formatter {
  private static final String FLAGS = "-+ #0";
  private static final int DEFAULT_PRECISION = 6;
  private static final int NO_PRECISION = -1;

  private final LuaState state;
  private final @Nullable Object[] args;
  private final String template;
  private final Buffer out;
  private int position;
  private int argument;

  private int flags;
  private int width;
  private int precision;

  Formatter(LuaState state, @Nullable Object[] args) {
    this.state = state;
    this.args = args;
    this.template = Args.string(args, 0, state);
    this.out = new Buffer(state);
  }

  String format() {
    for (int percent = template.indexOf('%');
        percent >= 0;
        percent = template.indexOf('%', position)) {
      out.add(template, position, percent);
      position = percent + 1;
      if (accept('%')) {
        out.add('%');
      } else {
        item();
      }
    }
    return out.add(template, position, template.length()).finish();
  }

  private void item() {
    if (++argument >= args.length) {
      throw Args.bad(argument, "no value");
    }
    state.charge(Costs.FORMAT_ITEM_STEPS);
    readModifiers();
    char conversion = peek();
    position++;
    switch (conversion) {
      case 'c' -> pad("", LuaStrings.ofByte(Args.integer(args, argument, state) & 0xFF), false);
      case 'd', 'i' -> signed(number());
      case 'o', 'u', 'x', 'X' -> unsigned(number(), conversion);
      case 'a', 'A', 'e', 'E', 'f', 'g', 'G' -> real(number(), conversion);
      case 'q' -> quote(Args.string(args, argument, state));
      case 's' -> string(LuaValues.display(args[argument], state));
      default ->
          throw LuaError.of(
              "invalid option '%" + (conversion == 0 ? "" : conversion) + "' to 'format'", 1);
    }
  }

  private void readModifiers() {
    flags = 0;
    if (LuaStrings.isLetter(peek())) {
      width = 0;
      precision = NO_PRECISION;
      return;
    }
    int start = position;
    for (int flag = FLAGS.indexOf(peek()); flag >= 0; flag = FLAGS.indexOf(peek())) {
      flags |= 1 << flag;
      if (++position - start > FLAGS.length()) {
        throw new LuaError("invalid format (repeated flags)");
      }
    }
    width = twoDigits();
    precision = accept('.') ? twoDigits() : NO_PRECISION;
    if (LuaStrings.isDigit(peek())) {
      throw new LuaError("invalid format (width or precision too long)");
    }
  }

  private int twoDigits() {
    int value = 0;
    for (int i = 0; i < 2 && LuaStrings.isDigit(peek()); i++) {
      value = value * 10 + template.charAt(position++) - '0';
    }
    return value;
  }

  private void signed(double number) {
    if (!(number >= -0x1p63 && number < 0x1p63)) {
      throw Args.bad(argument, "not a number in proper range");
    }
    long whole = (long) number;
    pad(
        sign(whole < 0),
        atLeastPrecision(whole < 0 ? Long.toUnsignedString(-whole) : NumberFormatter.whole(whole)),
        precision == NO_PRECISION);
  }

  private void unsigned(double number, char conversion) {
    if (!(number > -1 && number < 0x1p64)) {
      throw Args.bad(argument, "not a non-negative number in proper range");
    }
    long whole = (long) (number < 0x1p63 ? number : number - 0x1p64);
    int radix = conversion == 'o' ? 8 : conversion == 'u' ? 10 : 16;
    String digits = atLeastPrecision(Long.toUnsignedString(whole, radix));
    if (has('#') && radix == 8 && !digits.startsWith("0")) {
      digits = "0" + digits;
    }
    String prefix = has('#') && radix == 16 && whole != 0 ? "0" + conversion : "";
    pad(prefix, inCaseOf(conversion, digits), precision == NO_PRECISION);
  }

  private String atLeastPrecision(String digits) {
    if (precision == 0 && digits.equals("0")) {
      return "";
    }
    return precision > digits.length() ? "0".repeat(precision - digits.length()) + digits : digits;
  }

  private void real(double number, char conversion) {
    String sign = sign(number < 0 || (number == 0 && 1 / number < 0));
    if (!Double.isFinite(number)) {
      pad(sign, inCaseOf(conversion, NumberFormatter.nonFinite(number)), false);
      return;
    }
    double magnitude = Math.abs(number);
    int digits = precision == NO_PRECISION ? DEFAULT_PRECISION : precision;
    char kind = Character.toLowerCase(conversion);
    state.charge(
        NumberFormatter.steps(number, kind == 'f' ? digits + wholeDigits(magnitude) : digits + 1));
    String text =
        switch (kind) {
          case 'a' -> NumberFormatter.hexadecimal(magnitude, precision);
          case 'e' -> NumberFormatter.scientific(magnitude, digits);
          case 'f' -> NumberFormatter.fixed(magnitude, digits);
          default -> NumberFormatter.general(magnitude, digits, has('#'));
        };
    if (has('#') && text.indexOf('.') < 0) {
      int exponent = text.indexOf(kind == 'a' ? 'p' : 'e');
      text =
          new StringBuilder(text).insert(exponent < 0 ? text.length() : exponent, '.').toString();
    }
    pad(kind == 'a' ? sign + inCaseOf(conversion, "0x") : sign, inCaseOf(conversion, text), true);
  }

  private static int wholeDigits(double magnitude) {
    return 1 + Math.max(0, Math.getExponent(magnitude)) / 3;
  }

  private void string(String text) {
    pad(
        "",
        precision >= 0 && precision < text.length() ? text.substring(0, precision) : text,
        false);
  }

  private void quote(String text) {
    out.add('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\' || c == '\n') {
        out.add('\\').add(c);
      } else if (c < ' ' || c == 0x7F) {
        String code = Integer.toString(c);
        boolean beforeDigit = i + 1 < text.length() && LuaStrings.isDigit(text.charAt(i + 1));
        out.add('\\').add("0".repeat(beforeDigit ? 3 - code.length() : 0)).add(code);
      } else {
        out.add(c);
      }
    }
    out.add('"');
  }

  private void pad(String prefix, String text, boolean zerosAllowed) {
    int missing = width - prefix.length() - text.length();
    if (missing <= 0) {
      out.add(prefix).add(text);
    } else if (has('-')) {
      out.add(prefix).add(text).add(" ".repeat(missing));
    } else if (zerosAllowed && has('0')) {
      out.add(prefix).add("0".repeat(missing)).add(text);
    } else {
      out.add(" ".repeat(missing)).add(prefix).add(text);
    }
  }

  private String sign(boolean negative) {
    return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  }

  private static String inCaseOf(char conversion, String text) {
    return Character.isUpperCase(conversion) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private double number() {
    return Args.number(args, argument, state);
  }

  private boolean has(char flag) {
    return flags != 0 && (flags & (1 << FLAGS.indexOf(flag))) != 0;
  }

  private boolean accept(char expected) {
    boolean found = peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  private char peek() {
    return position < template.length() ? template.charAt(position) : 0;
  }
}
