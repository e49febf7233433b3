package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.OperandError;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.value.LuaMath;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Arithmetic, comparison and length on any values, with their metamethods. */
public final class Operators {
  private Operators() {}

  public static boolean equal(@Nullable Object a, @Nullable Object b, LuaState state) {
    if (a instanceof LuaTable left) {
      return a == b || (left.metatable != null && equalByMetamethod(left, b, state));
    }
    return rawEqual(a, b, state);
  }

  public static boolean rawEqual(@Nullable Object a, @Nullable Object b, LuaState state) {
    if (a instanceof Double left) {
      return b instanceof Double right && left.doubleValue() == right.doubleValue();
    }
    if (a instanceof String left) {
      if (left.length() > Costs.FREE_KEY_LENGTH
          && b instanceof String right
          && left.length() == right.length()) {
        state.charge(left.length() / Costs.COPIED_BYTES_PER_STEP);
      }
      return left.equals(b);
    }
    return Objects.equals(a, b);
  }

  /** {@code ==} with a string literal, whose length is part of the static weight. */
  public static boolean equalsLiteral(@Nullable Object value, String literal) {
    return value instanceof String string
        && string.length() == literal.length()
        && literal.equals(string);
  }

  public static boolean less(@Nullable Object a, @Nullable Object b, LuaState state) {
    if (a instanceof Double left && b instanceof Double right) {
      return left < right;
    }
    if (a instanceof String left && b instanceof String right) {
      return compare(left, right, state) < 0;
    }
    return LuaValues.isTruthy(Metamethods.call(orderHandler(a, b, "__lt", state), a, b, state));
  }

  public static boolean lessEqual(@Nullable Object a, @Nullable Object b, LuaState state) {
    if (a instanceof Double left && b instanceof Double right) {
      return left <= right;
    }
    if (a instanceof String left && b instanceof String right) {
      return compare(left, right, state) <= 0;
    }
    Object handler = Metamethods.ofEither(a, b, "__le", state);
    if (handler != null) {
      return LuaValues.isTruthy(Metamethods.call(handler, a, b, state));
    }
    orderHandler(a, b, "__lt", state);
    return !less(b, a, state);
  }

  public static boolean greater(@Nullable Object a, @Nullable Object b, LuaState state) {
    return less(b, a, state);
  }

  public static boolean greaterEqual(@Nullable Object a, @Nullable Object b, LuaState state) {
    return lessEqual(b, a, state);
  }

  /** {@code #value}, as an {@link Unboxed} value. */
  public static double length(@Nullable Object value, LuaState state) {
    if (value instanceof LuaTable table && table.metatable == null) {
      return table.length;
    }
    return value instanceof String string ? string.length() : otherLength(value, state);
  }

  static @Nullable Object arithmetic(
      BinaryOp op, @Nullable Object a, @Nullable Object b, LuaState state) {
    Double left = LuaValues.toNumber(a, state);
    Double right = left == null ? null : LuaValues.toNumber(b, state);
    if (left != null && right != null) {
      return apply(op, left, right);
    }
    Object handler = Metamethods.ofEither(a, b, event(op), state);
    if (handler == null) {
      throw LuaValues.wrongType(
          "perform arithmetic on", left == null ? a : b, left == null ? 0 : 1);
    }
    return Metamethods.call(handler, a, b, state);
  }

  static @Nullable Object negate(@Nullable Object value, LuaState state) {
    Double number = LuaValues.toNumber(value, state);
    if (number != null) {
      return -number;
    }
    return unary(value, "__unm", "perform arithmetic on", state);
  }

  private static double otherLength(@Nullable Object value, LuaState state) {
    if (value instanceof AnyTable table && Metamethods.of(table, "__len", state) == null) {
      return table.length();
    }
    return Unboxed.of(unary(value, "__len", "get length of", state), state);
  }

  private static @Nullable Object unary(
      @Nullable Object value, String event, String action, LuaState state) {
    Object handler = Metamethods.of(value, event, state);
    if (handler == null) {
      throw LuaValues.wrongType(action, value, 0);
    }
    return Metamethods.call(handler, value, value, state);
  }

  private static boolean equalByMetamethod(LuaTable a, @Nullable Object b, LuaState state) {
    Object handler = b instanceof LuaTable ? Metamethods.of(a, "__eq", state) : null;
    return handler != null
        && rawEqual(handler, Metamethods.of(b, "__eq", state), state)
        && LuaValues.isTruthy(Metamethods.call(handler, a, b, state));
  }

  private static Object orderHandler(
      @Nullable Object a, @Nullable Object b, String event, LuaState state) {
    Object handler = Metamethods.ofEither(a, b, event, state);
    if (handler == null) {
      throw new LuaError(new OperandError.Unordered(LuaValues.typeName(a), LuaValues.typeName(b)));
    }
    return handler;
  }

  private static int compare(String a, String b, LuaState state) {
    state.charge(
        Costs.STRING_ORDER_STEPS + Math.min(a.length(), b.length()) / Costs.COPIED_BYTES_PER_STEP);
    return a.compareTo(b);
  }

  /** An arithmetic operator on numbers. */
  public static double apply(BinaryOp op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case FLOOR_DIVIDE -> LuaMath.floorDivide(a, b);
      case MODULO -> LuaMath.modulo(a, b);
      default -> LuaMath.pow(a, b);
    };
  }

  /** The name of an arithmetic operator's metamethod. */
  public static String event(BinaryOp op) {
    return switch (op) {
      case ADD -> "__add";
      case SUBTRACT -> "__sub";
      case MULTIPLY -> "__mul";
      case DIVIDE -> "__div";
      case FLOOR_DIVIDE -> "__idiv";
      case MODULO -> "__mod";
      default -> "__pow";
    };
  }
}
