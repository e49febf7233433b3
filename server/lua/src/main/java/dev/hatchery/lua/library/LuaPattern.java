package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A parsed pattern, which is immutable. A malformed part becomes an item that raises its error,
 * because stock Lua only complains when matching gets that far.
 */
final class LuaPattern {

  /** Recent patterns, by hash. Threads may race on it, and a hit is charged as a miss is. */
  private static final @Nullable LuaPattern[] CACHE = new LuaPattern[512];

  enum Kind {
    ONE,
    OPTIONAL,
    LONGEST,
    LONGEST_OF_SOME,
    SHORTEST,
    OPEN,
    POSITION,
    CLOSE,
    BALANCED,
    FRONTIER,
    BACK_REFERENCE,
    END,
    MALFORMED
  }

  /** The text is the delimiters of {@code %b}, the digit of {@code %1}, or an error's message. */
  record Item(Kind kind, ByteSet set, String text) {}

  final Item[] items;
  final boolean anchored;

  /** The bytes that a match can start with, or null if it may be empty or start with any. */
  final @Nullable ByteSet firstByte;

  private final String source;

  private LuaPattern(String source) {
    this.source = source;
    anchored = source.startsWith("^");
    items = new Reader(source, anchored ? 1 : 0).readAll();
    Item first =
        items.length == 0 ? null : items[items[0].kind == Kind.OPEN && items.length > 1 ? 1 : 0];
    firstByte =
        first != null && (first.kind == Kind.ONE || first.kind == Kind.LONGEST_OF_SOME)
            ? first.set
            : null;
  }

  static LuaPattern of(String source, LuaState state) {
    state.charge((long) Costs.PATTERN_PARSE_STEPS_PER_BYTE * source.length());
    if (source.length() > Costs.FREE_PATTERN_LENGTH) {
      state.allocate((long) Costs.PATTERN_BYTES_PER_BYTE * source.length());
      return new LuaPattern(source);
    }
    int slot = source.hashCode() & (CACHE.length - 1);
    LuaPattern pattern = CACHE[slot];
    if (pattern == null || !pattern.source.equals(source)) {
      pattern = new LuaPattern(source);
      CACHE[slot] = pattern;
    }
    return pattern;
  }

  @SuppressWarnings("OrphanedFormatString") // The percent signs in messages quote patterns.
  private static final class Reader {
    private final String source;
    private int position;

    Reader(String source, int position) {
      this.source = source;
      this.position = position;
    }

    Item[] readAll() {
      List<Item> items = new ArrayList<>();
      while (!atEnd()) {
        items.add(item());
      }
      return items.toArray(new Item[0]);
    }

    private Item item() {
      char first = next();
      return switch (first) {
        case '(' -> bare(accept(')') ? Kind.POSITION : Kind.OPEN, "");
        case ')' -> bare(Kind.CLOSE, "");
        case '$' -> atEnd() ? bare(Kind.END, "") : repeated(ByteSet.literal(first));
        case '%' -> escaped();
        case '[' -> bracketed(this::repeated);
        default -> repeated(first == '.' ? ByteSet.ANY : ByteSet.literal(first));
      };
    }

    private Item escaped() {
      if (atEnd()) {
        return malformed("malformed pattern (ends with '%')");
      }
      char code = next();
      if (code == 'b') {
        position += 2;
        return position > source.length()
            ? malformed("malformed pattern (missing arguments to '%b')")
            : bare(Kind.BALANCED, source.substring(position - 2, position));
      } else if (code == 'f') {
        return accept('[')
            ? bracketed(set -> new Item(Kind.FRONTIER, set, ""))
            : malformed("missing '[' after '%f' in pattern");
      }
      return LuaStrings.isDigit(code)
          ? bare(Kind.BACK_REFERENCE, LuaStrings.ofByte(code))
          : repeated(ByteSet.escape(code));
    }

    private Item bracketed(Function<ByteSet, Item> use) {
      boolean negated = accept('^');
      int close = position;
      do {
        close += source.startsWith("%", close) ? 2 : 1;
        if (close >= source.length()) {
          return malformed("malformed pattern (missing ']')");
        }
      } while (source.charAt(close) != ']');
      ByteSet set = ByteSet.NONE;
      while (position < close) {
        char c = next();
        if (c == '%') {
          set = set.union(ByteSet.escape(next()));
        } else {
          set =
              set.union(
                  position + 1 < close && accept('-')
                      ? ByteSet.range(c, next())
                      : ByteSet.literal(c));
        }
      }
      position = close + 1;
      return use.apply(negated ? set.complement() : set);
    }

    private Item repeated(ByteSet set) {
      Kind kind =
          switch (atEnd() ? 0 : source.charAt(position)) {
            case '?' -> Kind.OPTIONAL;
            case '*' -> Kind.LONGEST;
            case '+' -> Kind.LONGEST_OF_SOME;
            case '-' -> Kind.SHORTEST;
            default -> Kind.ONE;
          };
      position += kind == Kind.ONE ? 0 : 1;
      return new Item(kind, set, "");
    }

    private Item malformed(String message) {
      position = source.length();
      return bare(Kind.MALFORMED, message);
    }

    private static Item bare(Kind kind, String text) {
      return new Item(kind, ByteSet.NONE, text);
    }

    private boolean accept(char expected) {
      boolean found = !atEnd() && source.charAt(position) == expected;
      position += found ? 1 : 0;
      return found;
    }

    private char next() {
      return source.charAt(position++);
    }

    private boolean atEnd() {
      return position == source.length();
    }
  }
}
