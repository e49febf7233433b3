package dev.hatchery.lua.operation;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Metamethods;
import org.jspecify.annotations.Nullable;

/** The {@code ..} operator. */
public final class Concatenation {
  private Concatenation() {}

  public static @Nullable Object of(@Nullable Object a, @Nullable Object b, LuaState state) {
    return pair(a, b, 0, false, state);
  }

  /** Joins three or more operands, from the right. */
  public static @Nullable Object ofAll(@Nullable Object[] operands, LuaState state) {
    int next = Math.min(plainFrom(operands), operands.length - 1);
    Object result = next == operands.length - 1 ? operands[next] : join(operands, next, state);
    while (--next >= 0) {
      result = pair(operands[next], result, next, false, state);
    }
    return result;
  }

  /**
   * The piece in {@code s = s .. a .. b}, for {@link #append} alone. Strings and numbers are left
   * as an array, so that the statement makes one string, as any other chain does.
   */
  public static @Nullable Object piece(@Nullable Object a, @Nullable Object b, LuaState state) {
    return arePlain(a, b) && !state.underRulesOne() ? LuaFunction.results(a, b) : of(a, b, state);
  }

  /** {@link #piece} for any number of operands. */
  public static @Nullable Object pieceOfAll(@Nullable Object[] operands, LuaState state) {
    return plainFrom(operands) == 0 && !state.underRulesOne() ? operands : ofAll(operands, state);
  }

  /**
   * {@code s = s .. piece}. If {@code s} alone holds the string that the last such statement made,
   * that string is garbage from here on, and only the growth counts as memory.
   */
  public static @Nullable Object append(
      @Nullable Object s, @Nullable Object piece, boolean soleOwner, LuaState state) {
    if (!(piece instanceof Object[] pieces)) {
      return pair(s, piece, 0, soleOwner, state);
    }
    if (!isPlain(s)) {
      return pair(s, join(pieces, 0, state), 0, false, state);
    }
    String[] parts = new String[1 + pieces.length];
    parts[0] = text(s, state);
    long growth = 0;
    for (int i = 0; i < pieces.length; i++) {
      parts[i + 1] = text(pieces[i], state);
      growth += parts[i + 1].length();
    }
    long length = parts[0].length() + growth;
    state.allocateString(length, soleOwner ? growth - Costs.STRING_BYTES : length);
    return String.join("", parts);
  }

  /**
   * Whether joining them makes a string without a metamethod; {@code b} may be a {@link #piece}.
   */
  public static boolean arePlain(@Nullable Object a, @Nullable Object b) {
    return isPlain(a) && (isPlain(b) || b instanceof Object[]);
  }

  /** Where the strings and numbers at the end begin. */
  private static int plainFrom(@Nullable Object[] operands) {
    int plain = operands.length;
    while (plain > 0 && isPlain(operands[plain - 1])) {
      plain--;
    }
    return plain;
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
      throw LuaValues.wrongType(
          "concatenate", isPlain(a) ? b : a, isPlain(a) ? operand + 1 : operand);
    }
    return Metamethods.call(handler, a, b, state);
  }

  private static String join(@Nullable Object[] operands, int from, LuaState state) {
    if (operands.length - from == 3) {
      // The commonest chain, which Java's own operator joins more quickly.
      String first = text(operands[from], state);
      String second = text(operands[from + 1], state);
      String third = text(operands[from + 2], state);
      state.allocateString((long) first.length() + second.length() + third.length());
      return first + second + third;
    }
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
    return plain instanceof String string
        ? string
        : requireNonNull(LuaValues.toLuaString(plain, state));
  }

  private static boolean isPlain(@Nullable Object value) {
    return value instanceof String || value instanceof Double;
  }
}
