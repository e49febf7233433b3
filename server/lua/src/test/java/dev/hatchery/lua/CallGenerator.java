package dev.hatchery.lua;

import java.util.function.Supplier;

/** Writes programs that make many random library calls, and return one line for each. */
final class CallGenerator {
  private static final int CALLS = 200;
  private static final String PRELUDE =
      """
      local out = {}
      local function try(call, ...)
        local results = table.pack(pcall(function(...) return call(...) end, ...))
        for i = 1, results.n do
          local v = results[i]
          results[i] = type(v) == "number" and (v ~= v and "nan" or ("%.17g"):format(v)) or tostring(v)
        end
        out[#out + 1] = ("%q"):format(table.concat(results, "|")):gsub("\\n", "n")
      end
      local function gmatch(...)
        local found = {}
        for a, b in string.gmatch(...) do found[#found + 1] = a .. "," .. tostring(b) end
        return table.concat(found, ";")
      end
      local function on(name, ...)
        local t = {10, 30, 20, "40"}
        return table.concat({tostring((table[name](t, ...))), table.unpack(t)}, ",")
      end
      """;

  private final Dice dice;

  CallGenerator(long seed) {
    dice = new Dice(seed);
  }

  String program(Supplier<String> call) {
    return PRELUDE
        + dice.several(CALLS, CALLS, "\n", () -> "try(" + call.get() + ")")
        + "\nreturn table.concat(out, '\\n')";
  }

  String patternCall() {
    String arguments = subject() + ", '" + pattern() + "'";
    return switch (dice.below(5)) {
      case 0 ->
          "string.find, "
              + arguments
              + dice.pick("", ", " + position(), ", " + position() + ", true");
      case 1 -> "string.match, " + arguments + dice.pick("", ", " + position());
      case 2 -> "gmatch, " + arguments;
      default ->
          "string.gsub, " + arguments + ", " + replacement() + dice.pick("", "", ", " + position());
    };
  }

  String formatCall() {
    String modifiers =
        dice.several(0, 2, "", () -> dice.pick("-", "+", " ", "#", "0"))
            + dice.pick("", "", "1", "8", "25")
            + dice.pick("", "", ".", ".0", ".1", ".3", ".14", ".17", ".40");
    String conversion =
        dice.pick(
            "d", "i", "u", "o", "x", "X", "e", "E", "f", "f", "g", "g", "G", "a", "A", "s", "q",
            "c");
    String argument =
        conversion.equals("c")
            ? "65"
            : "sq".contains(conversion) && dice.oneIn(2)
                ? subject().replace("\\0", "\\1")
                : number();
    String broken = dice.pick("%", "%y", "%123d", "%.123f", "%------d", "%d%d");
    return "string.format, '<%%"
        + (dice.oneIn(30) ? broken : "%" + modifiers + conversion)
        + ">', "
        + argument;
  }

  String otherCall() {
    String digits =
        dice.several(
            1,
            5,
            "",
            () ->
                dice.pick("0", "1", "9", "25", ".", "e", "E", "-", "+", "0x", "p", "f", " ", "z"));
    return switch (dice.below(8)) {
      case 0 -> "tostring, " + number();
      case 1 -> "tonumber, '" + digits + "'" + dice.pick("", "", ", 2", ", 16", ", 36");
      case 2 ->
          "string."
              + dice.pick("sub", "byte")
              + ", "
              + subject()
              + ", "
              + dice.several(1, 2, ", ", this::position);
      case 3 ->
          "string."
              + dice.pick("upper", "lower", "reverse", "len", "rep")
              + ", "
              + subject()
              + ", "
              + position()
              + ", '-'";
      case 4 ->
          "bit32."
              + dice.pick(
                  "band", "bor", "bxor", "btest", "bnot", "lshift", "rshift", "arshift", "lrotate",
                  "rrotate", "extract", "replace")
              + ", "
              + (int) dice.bits()
              + dice.pick("", ".5")
              + ", "
              + dice.several(1, 3, ", ", () -> Integer.toString(dice.below(50) - 10));
      case 5 ->
          "math."
              + dice.pick(
                  "floor", "ceil", "abs", "modf", "frexp", "deg", "rad", "max", "min", "fmod",
                  "fmod", "fmod")
              + ", "
              + number()
              + ", "
              + number();
      case 6 -> "select, " + position() + ", 'a', 'b', 'c'";
      default ->
          "on, '"
              + dice.pick(
                  "insert', 5",
                  "insert', " + position() + ", 5",
                  "remove'",
                  "remove', " + position(),
                  "concat', '-', " + position(),
                  "unpack', " + position() + ", 4",
                  "maxn'");
    };
  }

  private String subject() {
    return "'"
        + dice.several(
            0,
            10,
            "",
            () ->
                dice.pick(
                    "a", "a", "b", "ab", "B", "1", "23", " ", "(", ")", ".", "-", "%", "]", "\\n",
                    "\\000", "\\200", "\""))
        + "'";
  }

  private String pattern() {
    return dice.pick("", "", "", "^")
        + dice.several(0, 4, "", this::patternItem)
        + dice.pick("", "", "", "$");
  }

  private String patternItem() {
    return switch (dice.below(14)) {
      case 0, 1 -> "(" + dice.several(0, 2, "", this::patternItem) + ")";
      case 2 -> dice.pick("%b()", "%baa", "%f[%w]", "%f[^a]", "%f[%z]", "%1", "%2");
      case 3 ->
          dice.oneIn(3)
              ? dice.pick("(", ")", "[", "%", "%f", "%b", "%0", "*", "^", "$", "[^")
              : "a";
      case 4, 5 ->
          "["
              + dice.pick("", "^")
              + dice.several(
                  1,
                  3,
                  "",
                  () -> dice.pick("a", "a-b", "0-9", "%d", "%S", "-", "]", "%]", "^", "."))
              + "]"
              + repetition();
      case 6, 7, 8 ->
          "%"
              + dice.pick(
                  "a", "c", "d", "g", "l", "p", "s", "u", "w", "x", "A", "S", "W", "P", ".", "%",
                  "(", "y")
              + repetition();
      default -> dice.pick("a", "b", ".", ".", " ", "1", "\\000", "\\200") + repetition();
    };
  }

  private String repetition() {
    return dice.pick("", "", "*", "+", "-", "?");
  }

  private String replacement() {
    return dice.pick(
        "''",
        "'x'",
        "'<%0>'",
        "'%1%1'",
        "'%2'",
        "'%%'",
        "'%'",
        "7",
        "{a = 'A', b = false, [1] = 1.5, B = {}}",
        "function(a, b) return b or a == 'a' and 1 end");
  }

  private String position() {
    return Integer.toString(dice.below(14) - 5);
  }

  private String number() {
    double any = Double.longBitsToDouble(dice.bits());
    return switch (dice.below(6)) {
      case 0 -> Double.isFinite(any) ? Double.toHexString(any) : "0";
      case 1 -> Integer.toString(dice.below(2000) - 500);
      case 2 -> (dice.below(4000) - 500) + " / " + dice.pick("8", "10", "1000", "3", "2");
      case 3 -> dice.bits() % 100_000_000_000_000_000L + "e" + (dice.below(40) - 30);
      case 4 ->
          dice.pick("1", "9.5", "9.9999995", "9.99999999999995", "5") + "e" + (dice.below(40) - 20);
      default ->
          dice.pick(
              "0",
              "-1 / math.huge",
              "math.huge",
              "-math.huge",
              "2 ^ 53",
              "2 ^ 63",
              "5e-324",
              "0.1",
              "'12'");
    };
  }
}
