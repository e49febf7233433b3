package dev.hatchery.lua.library;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.Indexing;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.UpvalueCell;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/** {@code string.find}, {@code match}, {@code gmatch} and {@code gsub}. */
final class PatternFunctions {
  private static final String SPECIALS = "^$*+?.([%-";

  private PatternFunctions() {}

  /** {@code find}, which gives positions, or else {@code match}. */
  static @Nullable Object find(LuaState state, @Nullable Object[] args, boolean positions) {
    String subject = Args.string(args, 0, state);
    String pattern = Args.string(args, 1, state);
    int from = Math.max(StringLibrary.position(Args.integer(args, 2, 1, state), subject), 1) - 1;
    if (from > subject.length()) {
      return null;
    }
    if (positions && (LuaValues.isTruthy(Args.get(args, 3)) || isPlain(pattern, state))) {
      int start = indexOf(subject, pattern, from, state);
      return start < 0 ? null : LuaFunction.results(start + 1.0, (double) start + pattern.length());
    }
    state.charge(Costs.PATTERN_CALL_STEPS);
    PatternMatcher matcher = new PatternMatcher(subject, pattern, state);
    if (!matcher.find(from)) {
      return null;
    }
    if (!positions) {
      return matcher.captures();
    }
    @Nullable Object[] range = LuaFunction.results(matcher.start + 1.0, (double) matcher.end);
    return matcher.captureCount() == 0 ? range : Varargs.join(range, matcher.captures(), state);
  }

  static Object gmatch(LuaState state, @Nullable Object[] args) {
    String subject = Args.string(args, 0, state);
    String pattern = Args.string(args, 1, state);
    state.allocate(Costs.GMATCH_BYTES + (long) Costs.GMATCH_BYTES_PER_BYTE * pattern.length());
    state.charge(Costs.PATTERN_CALL_STEPS);
    // An anchor would stop the iteration, so a leading caret stands for itself.
    PatternMatcher matcher =
        new PatternMatcher(subject, pattern.startsWith("^") ? "%" + pattern : pattern, state);
    // A cell, so that an iterator made at the top level is rewound with everything else.
    UpvalueCell next = UpvalueCell.of(0, state);
    return new Builtin(
        "gmatch iterator",
        (caller, unused) -> {
          if (!matcher.find((Integer) requireNonNull(next.get()))) {
            return LuaFunction.NONE;
          }
          next.set(matcher.following(), "a gmatch iterator", caller);
          return matcher.captures();
        });
  }

  static Object gsub(LuaState state, @Nullable Object[] args) {
    String subject = Args.string(args, 0, state);
    String pattern = Args.string(args, 1, state);
    Object replacement =
        Args.get(args, 2) instanceof Double ? Args.string(args, 2, state) : Args.get(args, 2);
    int limit = Args.integer(args, 3, Integer.MAX_VALUE, state);
    if (!(replacement instanceof String
        || replacement instanceof AnyTable
        || replacement instanceof LuaFunction)) {
      throw Args.bad(2, "string/function/table expected");
    }
    PatternMatcher matcher = new PatternMatcher(subject, pattern, state);
    Buffer out = new Buffer(state);
    int count = 0;
    int copied = 0;
    // Stock Lua reads a negative limit as a huge one.
    for (int from = 0; count != limit && matcher.find(from); from = matcher.following()) {
      count++;
      out.add(subject, copied, matcher.start);
      copied = replace(replacement, matcher, out, state) ? matcher.end : matcher.start;
    }
    return LuaFunction.results(out.add(subject, copied, subject.length()).finish(), (double) count);
  }

  /** Adds what replaces a match; false if the match is to stay. */
  private static boolean replace(
      Object replacement, PatternMatcher matcher, Buffer out, LuaState state) {
    state.charge(
        replacement instanceof String ? Costs.TEMPLATE_STEPS : Costs.REPLACEMENT_CALL_STEPS);
    if (replacement instanceof String template) {
      int position = 0;
      for (int percent = template.indexOf('%');
          percent >= 0;
          percent = template.indexOf('%', position)) {
        char code = percent + 1 < template.length() ? template.charAt(percent + 1) : 0;
        state.charge(Costs.TEMPLATE_ESCAPE_STEPS);
        out.add(template, position, percent);
        position = percent + 2;
        if (code == '0') {
          out.add(matcher.subject, matcher.start, matcher.end);
        } else if (LuaStrings.isDigit(code)) {
          out.add(requireNonNull(LuaValues.toLuaString(matcher.capture(code - '1'), state)));
        } else if (code == '%') {
          out.add(code);
        } else {
          throw new LuaError("invalid use of '%' in replacement string");
        }
      }
      out.add(template, position, template.length());
      return true;
    }
    Object value =
        replacement instanceof LuaFunction function
            ? LuaFunction.first(Varargs.spread(function, state, matcher.captures()))
            : Indexing.get(replacement, matcher.capture(0), state);
    if (!LuaValues.isTruthy(value)) {
      return false;
    }
    String text = LuaValues.toLuaString(value, state);
    if (text == null) {
      throw new LuaError("invalid replacement value (a " + LuaValues.typeName(value) + ")");
    }
    out.add(text);
    return true;
  }

  private static boolean isPlain(String pattern, LuaState state) {
    int plain = 0;
    while (plain < pattern.length() && SPECIALS.indexOf(pattern.charAt(plain)) < 0) {
      plain++;
    }
    state.charge((long) Costs.PLAIN_CHECK_STEPS_PER_BYTE * plain);
    return plain == pattern.length();
  }

  /** The JDK's own search takes quadratic time at worst, and could not be charged for. */
  private static int indexOf(String subject, String text, int from, LuaState state) {
    int start = from;
    while (!text.isEmpty()) {
      int candidate = subject.indexOf(text.charAt(0), start);
      state.charge(
          Costs.PLAIN_CANDIDATE_STEPS
              + ((candidate < 0 ? subject.length() : candidate) - start)
                  / Costs.COPIED_BYTES_PER_STEP);
      if (candidate < 0 || text.length() > subject.length() - candidate) {
        return -1;
      }
      int same = 1;
      while (same < text.length() && text.charAt(same) == subject.charAt(candidate + same)) {
        same++;
      }
      state.charge(same / Costs.HASHED_BYTES_PER_STEP);
      if (same == text.length()) {
        return candidate;
      }
      start = candidate + 1;
    }
    return from;
  }
}
