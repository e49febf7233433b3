package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import java.util.Arrays;

/**
 * Searches one string for one pattern, by backtracking, and charges for every attempt. Offsets
 * count from 0.
 */
final class PatternMatcher {
  private static final int NO_MATCH = -1;
  private static final int MAX_CAPTURES = 32;
  private static final int MAX_DEPTH = 200;
  private static final int OPEN = -1;
  private static final int POSITION = -2;
  private static final int[] NO_CAPTURES = {};

  final String subject;
  private final LuaPattern pattern;
  private final LuaState state;

  /** Where the last match starts and ends. */
  int start;

  int end;

  /** The start of each capture, and its length or {@link #OPEN} or {@link #POSITION}. */
  private int[] captures = NO_CAPTURES;

  private int captureCount;

  PatternMatcher(String subject, String pattern, LuaState state) {
    this.subject = subject;
    this.pattern = LuaPattern.of(pattern, state);
    this.state = state;
  }

  /** Finds the first match from an offset on, or just there if the pattern is anchored. */
  boolean find(int from) {
    int last = pattern.anchored ? Math.min(from, subject.length()) : subject.length();
    for (start = from; start <= last; start++) {
      if (pattern.firstByte != null && !pattern.anchored) {
        start = skip(pattern.firstByte, start, false);
      }
      captureCount = 0;
      end = match(start, 0, 1);
      if (end != NO_MATCH) {
        return true;
      }
    }
    return false;
  }

  /** Where to look for the match after the last. */
  int following() {
    return pattern.anchored ? subject.length() + 1 : Math.max(end, start + 1);
  }

  int captureCount() {
    return captureCount;
  }

  /** A capture of the last match; if it had none, capture 0 is the whole match. */
  Object capture(int index) {
    if (index >= captureCount) {
      if (index > 0) {
        throw new LuaError("invalid capture index");
      }
      return StringLibrary.slice(subject, start, end, state);
    }
    int from = captures[2 * index];
    int length = captures[2 * index + 1];
    if (length == OPEN) {
      throw new LuaError("unfinished capture");
    }
    return length == POSITION
        ? (Object) (from + 1.0)
        : StringLibrary.slice(subject, from, from + length, state);
  }

  /** The captures of the last match, or else the whole match, as results. */
  Object captures() {
    if (captureCount <= 1) {
      return capture(0);
    }
    state.charge((long) Costs.CAPTURE_STEPS * captureCount);
    Object[] all = new Object[captureCount];
    Arrays.setAll(all, this::capture);
    return all;
  }

  /** Where the items from an index on, matched from an offset, end. */
  private int match(int from, int firstItem, int depth) {
    if (depth > MAX_DEPTH) {
      throw new LuaError("pattern too complex");
    }
    LuaPattern.Item[] items = pattern.items;
    int at = from;
    for (int next = firstItem + 1; at != NO_MATCH && next <= items.length; next++) {
      state.charge(Costs.PATTERN_ITEM_STEPS);
      LuaPattern.Item item = items[next - 1];
      boolean here = at < subject.length() && item.set().contains(subject.charAt(at));
      switch (item.kind()) {
        case ONE -> at = here ? at + 1 : NO_MATCH;
        case LONGEST_OF_SOME -> {
          return here ? longest(at + 1, item.set(), next, depth) : NO_MATCH;
        }
        case LONGEST, SHORTEST -> {
          if (here) {
            return item.kind() == LuaPattern.Kind.LONGEST
                ? longest(at, item.set(), next, depth)
                : shortest(at, item.set(), next, depth);
          }
        }
        case OPTIONAL -> {
          int with = here ? match(at + 1, next, depth + 1) : NO_MATCH;
          if (with != NO_MATCH) {
            return with;
          }
        }
        case OPEN, POSITION -> {
          return open(at, item.kind() == LuaPattern.Kind.OPEN ? OPEN : POSITION, next, depth);
        }
        case CLOSE -> {
          return close(at, next, depth);
        }
        default -> at = special(item, at);
      }
    }
    return at;
  }

  private int special(LuaPattern.Item item, int at) {
    return switch (item.kind()) {
      case END -> at == subject.length() ? at : NO_MATCH;
      case BALANCED -> balanced(at, item.text().charAt(0), item.text().charAt(1));
      case FRONTIER ->
          !item.set().contains(byteAt(at - 1)) && item.set().contains(byteAt(at)) ? at : NO_MATCH;
      case BACK_REFERENCE -> again(at, item.text().charAt(0) - '1');
      default -> throw new LuaError(item.text());
    };
  }

  private int longest(int from, ByteSet set, int next, int depth) {
    for (int at = skip(set, from, true); at >= from; at--) {
      int result = next == pattern.items.length ? at : match(at, next, depth + 1);
      if (result != NO_MATCH) {
        return result;
      }
    }
    return NO_MATCH;
  }

  private int shortest(int from, ByteSet set, int next, int depth) {
    for (int at = from; ; at++) {
      int result = match(at, next, depth + 1);
      if (result != NO_MATCH || at == subject.length() || !set.contains(subject.charAt(at))) {
        return result;
      }
    }
  }

  private int open(int at, int kind, int next, int depth) {
    if (captureCount == MAX_CAPTURES) {
      throw new LuaError("too many captures");
    }
    if (2 * captureCount == captures.length) {
      captures = Arrays.copyOf(captures, 2 * captures.length + 8);
    }
    captures[2 * captureCount] = at;
    captures[2 * captureCount++ + 1] = kind;
    int result = match(at, next, depth + 1);
    captureCount -= result == NO_MATCH ? 1 : 0;
    return result;
  }

  private int close(int at, int next, int depth) {
    int index = captureCount - 1;
    while (index >= 0 && captures[2 * index + 1] != OPEN) {
      index--;
    }
    if (index < 0) {
      throw new LuaError("invalid pattern capture");
    }
    state.charge((captureCount - index) / Costs.CAPTURES_SEARCHED_PER_STEP);
    captures[2 * index + 1] = at - captures[2 * index];
    int result = match(at, next, depth + 1);
    if (result == NO_MATCH) {
      captures[2 * index + 1] = OPEN;
    }
    return result;
  }

  private int again(int at, int index) {
    if (index < 0 || index >= captureCount || captures[2 * index + 1] == OPEN) {
      throw new LuaError("invalid capture index " + '%' + (index + 1));
    }
    int length = captures[2 * index + 1];
    if (length == POSITION || length > subject.length() - at) {
      return NO_MATCH;
    }
    state.charge(length / Costs.HASHED_BYTES_PER_STEP);
    return subject.regionMatches(at, subject, captures[2 * index], length) ? at + length : NO_MATCH;
  }

  private int balanced(int from, char opening, char closing) {
    if (from == subject.length() || subject.charAt(from) != opening) {
      return NO_MATCH;
    }
    int open = 1;
    int at = from + 1;
    for (; open > 0 && at < subject.length(); at++) {
      char c = subject.charAt(at);
      open += c == closing ? -1 : c == opening ? 1 : 0;
    }
    state.charge((long) Costs.PATTERN_BALANCE_STEPS_PER_BYTE * (at - from));
    return open == 0 ? at : NO_MATCH;
  }

  private int skip(ByteSet set, int from, boolean member) {
    int to = set.skip(subject, from, member);
    state.charge((to - from) / Costs.PATTERN_SCANNED_BYTES_PER_STEP);
    return to;
  }

  /** A frontier sees a zero byte beyond either end. */
  private char byteAt(int offset) {
    return offset >= 0 && offset < subject.length() ? subject.charAt(offset) : 0;
  }
}
