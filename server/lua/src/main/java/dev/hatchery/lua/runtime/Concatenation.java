package dev.hatchery.lua.runtime;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The {@code ..} operator. */
public final class Concatenation {
  private Concatenation() {}

  public static @Nullable Object of(@Nullable Object a, @Nullable Object b, LuaState state) {
    return pair(a, b, 0, false, state);
  }

  /** Joins three or more operands, from the right. */
  public static @Nullable Object ofAll(@Nullable Object[] operands, LuaState state) {
    int plain = operands.length;
    while (plain > 0 && isPlain(operands[plain - 1])) {
      plain--;
    }
    int next = Math.min(plain, operands.length - 1);
    Object result = next == operands.length - 1 ? operands[next] : join(operands, next, state);
    while (--next >= 0) {
      result = pair(operands[next], result, next, false, state);
    }
    return result;
  }

  /**
   * {@code s = s .. piece}. If {@code s} alone holds the string that the last such statement made,
   * that string is garbage from here on, and only the growth counts as memory.
   */
  public static @Nullable Object append(
      @Nullable Object s, @Nullable Object piece, boolean soleOwner, LuaState state) {
    return pair(s, piece, 0, soleOwner, state);
  }

  /** Whether joining them makes a string without a metamethod. */
  public static boolean arePlain(@Nullable Object a, @Nullable Object b) {
    return isPlain(a) && isPlain(b);
  }

  private static @Nullable Object pair(
      @Nullable Object a, @Nullable Object b, int operand, boolean replacesLeft, LuaState state) {
    if (arePlain(a, b)) {
      String left = text(a, state);
      String right = text(b, state);
      long length = (long) left.length() + right.length();
      state.allocateString(length, replacesLeft ? right.length() - Costs.STRING_BYTES : length);
      return left.concat(right);
    }
    Object handler = Metamethods.ofEither(a, b, "__concat", state);
    if (handler == null) {
      throw Values.wrongType("concatenate", isPlain(a) ? b : a, isPlain(a) ? operand + 1 : operand);
    }
    return Metamethods.call(handler, a, b, state);
  }

  private static String join(@Nullable Object[] operands, int from, LuaState state) {
    String[] parts = new String[operands.length - from];
    long length = 0;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = text(operands[from + i], state);
      length += parts[i].length();
    }
    state.allocateString(length);
    return String.join("", parts);
  }

  private static String text(@Nullable Object plain, LuaState state) {
    return plain instanceof String string ? string : requireNonNull(Values.toText(plain, state));
  }

  private static boolean isPlain(@Nullable Object value) {
    return value instanceof String || value instanceof Double;
  }
}
