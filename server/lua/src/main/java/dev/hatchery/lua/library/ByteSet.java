package dev.hatchery.lua.library;

import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The bytes that one item of a pattern accepts: {@code .}, {@code %a}, {@code [a-z]} or a literal.
 */
final class ByteSet {
  private static final int BYTES = 256;

  static final ByteSet NONE = where(c -> false);
  static final ByteSet ANY = NONE.complement();

  private static final ByteSet[] LITERALS = new ByteSet[BYTES];
  private static final ByteSet[] ESCAPES = new ByteSet[BYTES];

  static {
    Arrays.setAll(LITERALS, c -> range(c, c));
    Arrays.setAll(ESCAPES, ByteSet::makeEscape);
  }

  private final long[] words;

  private ByteSet(long[] words) {
    this.words = words;
  }

  static ByteSet literal(char c) {
    return LITERALS[c];
  }

  /** What a percent sign and this byte stand for. */
  static ByteSet escape(char c) {
    return ESCAPES[c];
  }

  static ByteSet range(int first, int last) {
    long[] words = new long[BYTES / Long.SIZE];
    for (int word = first / Long.SIZE; word <= last / Long.SIZE; word++) {
      long fromFirst = word == first / Long.SIZE ? -1L << first : -1L;
      long upToLast = word == last / Long.SIZE ? -1L >>> ~last : -1L;
      words[word] = fromFirst & upToLast;
    }
    return new ByteSet(words);
  }

  boolean contains(char c) {
    return ((words[c / Long.SIZE] >>> c) & 1) != 0;
  }

  ByteSet union(ByteSet other) {
    long[] union = words.clone();
    for (int i = 0; i < union.length; i++) {
      union[i] |= other.words[i];
    }
    return new ByteSet(union);
  }

  ByteSet complement() {
    return new ByteSet(new long[] {~words[0], ~words[1], ~words[2], ~words[3]});
  }

  /** The first offset, from the given one on, whose byte's membership is not {@code member}. */
  int skip(String subject, int from, boolean member) {
    int at = from;
    while (at < subject.length() && contains(subject.charAt(at)) == member) {
      at++;
    }
    return at;
  }

  private static ByteSet makeEscape(int letter) {
    IntPredicate visible = c -> c > ' ' && c < 0x7F;
    IntPredicate alphanumeric = c -> LuaStrings.isLetter(c) || LuaStrings.isDigit(c);
    IntPredicate members =
        switch (LuaStrings.isLetter(letter) ? Character.toLowerCase(letter) : 0) {
          case 'a' -> LuaStrings::isLetter;
          case 'c' -> c -> c < ' ' || c == 0x7F;
          case 'd' -> LuaStrings::isDigit;
          case 'g' -> visible;
          case 'l' -> c -> c >= 'a' && c <= 'z';
          case 'p' -> visible.and(alphanumeric.negate());
          case 's' -> LuaStrings::isSpace;
          case 'u' -> c -> c >= 'A' && c <= 'Z';
          case 'w' -> alphanumeric;
          case 'x' -> c -> LuaStrings.digit(c, 16) >= 0;
          case 'z' -> c -> c == 0;
          default -> null;
        };
    if (members == null) {
      return LITERALS[letter];
    }
    return where(letter >= 'a' ? members : members.negate());
  }

  private static ByteSet where(IntPredicate member) {
    long[] words = new long[BYTES / Long.SIZE];
    IntStream.range(0, BYTES).filter(member).forEach(c -> words[c / Long.SIZE] |= 1L << c);
    return new ByteSet(words);
  }
}
