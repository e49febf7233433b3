package dev.hatchery.lua.library;

import dev.hatchery.lua.runtime.Costs;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;

/**
 * Matches one pattern against one string, by backtracking, and charges for every attempt. Offsets
 * count from 0, and a failed match ends at {@link #NO_MATCH}.
 */
@SuppressWarnings("OrphanedFormatString") // The percent signs in messages quote patterns.
final class PatternMatcher {
  static final int NO_MATCH = -1;

  private static final int MAX_CAPTURES = 32;
  private static final int MAX_DEPTH = 200;
  private static final int OPEN = -1;
  private static final int POSITION = -2;
  private static final int[] NO_CAPTURES = {};

  private final String subject;
  private final String pattern;
  private final LuaState state;

  /** The start of each capture, and its length or {@link #OPEN} or {@link #POSITION}. */
  private int[] captures = NO_CAPTURES;

  private int captureCount;

  PatternMatcher(String subject, String pattern, LuaState state) {
    this.subject = subject;
    this.pattern = pattern;
    this.state = state;
  }

  /** Where a match of the pattern from one offset, starting in the subject at another, ends. */
  int matchAt(int start, int patternStart) {
    captureCount = 0;
    return match(start, patternStart, 1);
  }

  int captureCount() {
    return captureCount;
  }

  /** A capture of the last match; if it had none, capture 0 is the whole match. */
  Object capture(int index, int start, int end) {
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
  Object captures(int start, int end) {
    if (captureCount <= 1) {
      return capture(0, start, end);
    }
    Object[] all = new Object[captureCount];
    for (int i = 0; i < all.length; i++) {
      all[i] = capture(i, start, end);
    }
    return all;
  }

  private int match(int start, int patternStart, int depth) {
    if (depth > MAX_DEPTH) {
      throw new LuaError("pattern too complex");
    }
    int at = start;
    int item = patternStart;
    while (at != NO_MATCH && item < pattern.length()) {
      char first = pattern.charAt(item);
      char second = patternAt(item + 1);
      if (first == '(') {
        return second == ')'
            ? open(at, item + 2, POSITION, depth)
            : open(at, item + 1, OPEN, depth);
      } else if (first == ')') {
        return close(at, item + 1, depth);
      } else if (first == '$' && item + 1 == pattern.length()) {
        state.charge(1);
        return at == subject.length() ? at : NO_MATCH;
      } else if (first == '%' && second == 'b') {
        at = balanced(at, item + 2);
        item += 4;
      } else if (first == '%' && second == 'f') {
        int end = frontierEnd(item + 2);
        at = atFrontier(at, item + 2, end) ? at : NO_MATCH;
        item = end;
      } else if (first == '%' && LuaStrings.isDigit(second)) {
        at = again(at, second - '1');
        item += 2;
      } else {
        int end = CharacterClasses.end(pattern, item);
        char repeat = patternAt(end);
        boolean optional = repeat == '*' || repeat == '-' || repeat == '?';
        if (!matchesOne(at, item, end)) {
          at = optional ? at : NO_MATCH;
          item = end + 1;
        } else if (repeat == '*' || repeat == '+') {
          return longest(repeat == '+' ? at + 1 : at, item, end, depth);
        } else if (repeat == '-') {
          return shortest(at, item, end, depth);
        } else if (repeat == '?') {
          int with = match(at + 1, end + 1, depth + 1);
          if (with != NO_MATCH) {
            return with;
          }
          item = end + 1;
        } else {
          at++;
          item = end;
        }
      }
    }
    return at;
  }

  private int longest(int start, int item, int end, int depth) {
    int at = start;
    while (matchesOne(at, item, end)) {
      at++;
    }
    for (; at >= start; at--) {
      int result = match(at, end + 1, depth + 1);
      if (result != NO_MATCH) {
        return result;
      }
    }
    return NO_MATCH;
  }

  private int shortest(int start, int item, int end, int depth) {
    for (int at = start; ; at++) {
      int result = match(at, end + 1, depth + 1);
      if (result != NO_MATCH || !matchesOne(at, item, end)) {
        return result;
      }
    }
  }

  private int open(int at, int next, int kind, int depth) {
    if (captureCount == MAX_CAPTURES) {
      throw new LuaError("too many captures");
    }
    state.charge(2);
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
    state.charge(2 + (captureCount - index) / 4);
    captures[2 * index + 1] = at - captures[2 * index];
    int result = match(at, next, depth + 1);
    if (result == NO_MATCH) {
      captures[2 * index + 1] = OPEN;
    }
    return result;
  }

  /** {@code %1} and so on. */
  private int again(int at, int index) {
    if (index < 0 || index >= captureCount || captures[2 * index + 1] == OPEN) {
      throw new LuaError("invalid capture index %" + (index + 1));
    }
    int length = captures[2 * index + 1];
    state.charge(2 + Math.max(0, length) / Costs.HASHED_BYTES_PER_STEP);
    return length >= 0 && subject.regionMatches(at, subject, captures[2 * index], length)
        ? at + length
        : NO_MATCH;
  }

  /** {@code %bxy}, given the offset of x. */
  private int balanced(int start, int item) {
    if (item + 1 >= pattern.length()) {
      throw new LuaError("malformed pattern (missing arguments to '%b')");
    }
    state.charge(2);
    char opening = pattern.charAt(item);
    if (start == subject.length() || subject.charAt(start) != opening) {
      return NO_MATCH;
    }
    int open = 1;
    int at = start + 1;
    for (; open > 0 && at < subject.length(); at++) {
      char c = subject.charAt(at);
      open += c == pattern.charAt(item + 1) ? -1 : c == opening ? 1 : 0;
    }
    state.charge(at - start);
    return open == 0 ? at : NO_MATCH;
  }

  private int frontierEnd(int set) {
    if (patternAt(set) != '[') {
      throw new LuaError("missing '[' after '%f' in pattern");
    }
    return CharacterClasses.end(pattern, set);
  }

  private boolean atFrontier(int at, int set, int end) {
    state.charge(2L * (end - set));
    char previous = at == 0 ? 0 : subject.charAt(at - 1);
    char current = at == subject.length() ? 0 : subject.charAt(at);
    return !CharacterClasses.matches(pattern, set, end, previous)
        && CharacterClasses.matches(pattern, set, end, current);
  }

  private boolean matchesOne(int at, int item, int end) {
    state.charge(1 + end - item);
    return at < subject.length()
        && CharacterClasses.matches(pattern, item, end, subject.charAt(at));
  }

  private char patternAt(int offset) {
    return offset < pattern.length() ? pattern.charAt(offset) : 0;
  }
}
