package dev.hatchery.lua.library;

import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;

/** The single-character items of a pattern: {@code .}, {@code %a}, {@code [a-z]} and literals. */
final class CharacterClasses {
  private static final String LETTERS = "acdglpsuwxz";

  /** For each byte, a bit for each class that holds it, by the class's place in the alphabet. */
  private static final int[] MEMBERSHIP = new int[256];

  private static final int KNOWN = LETTERS.chars().map(CharacterClasses::bit).sum();

  static {
    Arrays.setAll(
        MEMBERSHIP,
        c -> LETTERS.chars().filter(letter -> holds(letter, c)).map(CharacterClasses::bit).sum());
  }

  private CharacterClasses() {}

  /** The offset just after the item that starts at an offset. */
  static int end(String pattern, int start) {
    char first = pattern.charAt(start);
    int next = start + 1;
    if (first == '%') {
      if (next == pattern.length()) {
        throw new LuaError("malformed pattern (ends with '%')");
      }
      return next + 1;
    }
    if (first != '[') {
      return next;
    }
    next += pattern.startsWith("^", next) ? 1 : 0;
    do {
      if (next >= pattern.length()) {
        throw new LuaError("malformed pattern (missing ']')");
      }
      next += pattern.charAt(next) == '%' ? 2 : 1;
    } while (next >= pattern.length() || pattern.charAt(next) != ']');
    return next + 1;
  }

  /** Whether the item from one offset to another matches a byte. */
  static boolean matches(String pattern, int start, int end, char c) {
    char first = pattern.charAt(start);
    return switch (first) {
      case '.' -> true;
      case '%' -> inClass(pattern.charAt(start + 1), c);
      case '[' -> inSet(pattern, start + 1, end - 1, c);
      default -> first == c;
    };
  }

  private static boolean inSet(String pattern, int start, int close, char c) {
    boolean wanted = pattern.charAt(start) != '^';
    for (int i = wanted ? start : start + 1; i < close; i++) {
      char item = pattern.charAt(i);
      boolean found;
      if (item == '%') {
        found = inClass(pattern.charAt(++i), c);
      } else if (i + 2 < close && pattern.charAt(i + 1) == '-') {
        i += 2;
        found = item <= c && c <= pattern.charAt(i);
      } else {
        found = item == c;
      }
      if (found) {
        return wanted;
      }
    }
    return !wanted;
  }

  private static boolean inClass(char letter, char c) {
    if (!LuaStrings.isLetter(letter) || (KNOWN & bit(letter)) == 0) {
      return letter == c;
    }
    return ((MEMBERSHIP[c] & bit(letter)) != 0) == (letter >= 'a');
  }

  private static int bit(int letter) {
    return 1 << ((letter | 0x20) - 'a');
  }

  private static boolean holds(int letter, int c) {
    return switch (letter) {
      case 'a' -> LuaStrings.isLetter(c);
      case 'c' -> c < ' ' || c == 0x7F;
      case 'd' -> LuaStrings.isDigit(c);
      case 'g' -> c > ' ' && c < 0x7F;
      case 'l' -> c >= 'a' && c <= 'z';
      case 'p' -> holds('g', c) && !holds('w', c);
      case 's' -> LuaStrings.isSpace(c);
      case 'u' -> c >= 'A' && c <= 'Z';
      case 'w' -> holds('a', c) || holds('d', c);
      case 'x' -> LuaStrings.digit(c, 16) >= 0;
      default -> c == 0;
    };
  }
}
