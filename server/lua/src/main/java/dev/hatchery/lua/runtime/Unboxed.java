package dev.hatchery.lua.runtime;

import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.value.LuaMath;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Any Lua value as a double, so that compiled arithmetic allocates nothing.
 *
 * <p>A number is itself. Any other value is <em>parked</em> on a stack in the state, and a NaN that
 * arithmetic never produces stands in for it. Each such double must be used exactly once, latest
 * first, as operands naturally are. NaN spreads through arithmetic, so one test of the result tells
 * whether either operand needs a closer look.
 */
public final class Unboxed {
  private static final long PARKED_BITS = 0x7FF8_0000_4C75_6121L;
  private static final double PARKED = Double.longBitsToDouble(PARKED_BITS);

  private Unboxed() {}

  public static double of(@Nullable Object value, LuaState state) {
    return value instanceof Double number ? number : park(value, state);
  }

  public static @Nullable Object box(double value, LuaState state) {
    return isParked(value) ? unpark(state) : Double.valueOf(value);
  }

  /** The first of some unboxed results. */
  public static double first(double results, LuaState state) {
    return isParked(results) ? of(LuaFunction.first(unpark(state)), state) : results;
  }

  /** Turns the start, limit or step of a {@code for} loop into a number. */
  public static double bound(double value, String role, LuaState state) {
    return isParked(value) ? convertBound(role, state) : value;
  }

  /** For a variable kept as a double and an object: the object to store beside the double. */
  public static @Nullable Object companion(double value, LuaState state) {
    return isParked(value) ? unpark(state) : null;
  }

  /** Reads such a variable. */
  public static double read(double value, @Nullable Object companion, LuaState state) {
    return isParked(value) ? park(companion, state) : value;
  }

  /** Reads such a variable as a Lua value. */
  public static @Nullable Object readBoxed(double value, @Nullable Object companion) {
    return isParked(value) ? companion : Double.valueOf(value);
  }

  /** Whether the value is truthy. If it is not, this uses it up. */
  public static boolean keepIfTruthy(double value, LuaState state) {
    if (!isParked(value) || LuaValues.isTruthy(state.parked[state.parkedCount - 1])) {
      return true;
    }
    unpark(state);
    return false;
  }

  public static double add(double a, double b, LuaState state) {
    double result = a + b;
    return Double.isNaN(result) ? slowly(BinaryOp.ADD, a, b, state) : result;
  }

  public static double subtract(double a, double b, LuaState state) {
    double result = a - b;
    return Double.isNaN(result) ? slowly(BinaryOp.SUBTRACT, a, b, state) : result;
  }

  public static double multiply(double a, double b, LuaState state) {
    double result = a * b;
    return Double.isNaN(result) ? slowly(BinaryOp.MULTIPLY, a, b, state) : result;
  }

  public static double divide(double a, double b, LuaState state) {
    double result = a / b;
    return Double.isNaN(result) ? slowly(BinaryOp.DIVIDE, a, b, state) : result;
  }

  public static double floorDivide(double a, double b, LuaState state) {
    double result = LuaMath.floorDivide(a, b);
    return Double.isNaN(result) ? slowly(BinaryOp.FLOOR_DIVIDE, a, b, state) : result;
  }

  public static double modulo(double a, double b, LuaState state) {
    double result = LuaMath.modulo(a, b);
    return Double.isNaN(result) ? slowly(BinaryOp.MODULO, a, b, state) : result;
  }

  public static double pow(double a, double b, LuaState state) {
    return Double.isNaN(a + b) ? slowly(BinaryOp.POWER, a, b, state) : LuaMath.pow(a, b);
  }

  public static double negate(double a, LuaState state) {
    return isParked(a) ? of(Operators.negate(unpark(state), state), state) : -a;
  }

  public static boolean less(double a, double b, LuaState state) {
    return Double.isNaN(a - b) ? compareSlowly(BinaryOp.LESS, a, b, state) : a < b;
  }

  public static boolean lessEqual(double a, double b, LuaState state) {
    return Double.isNaN(a - b) ? compareSlowly(BinaryOp.LESS_EQUAL, a, b, state) : a <= b;
  }

  public static boolean greater(double a, double b, LuaState state) {
    return Double.isNaN(a - b) ? compareSlowly(BinaryOp.GREATER, a, b, state) : a > b;
  }

  public static boolean greaterEqual(double a, double b, LuaState state) {
    return Double.isNaN(a - b) ? compareSlowly(BinaryOp.GREATER_EQUAL, a, b, state) : a >= b;
  }

  public static boolean equal(double a, double b, LuaState state) {
    return Double.isNaN(a - b) ? compareSlowly(BinaryOp.EQUAL, a, b, state) : a == b;
  }

  private static double convertBound(String role, LuaState state) {
    Double number = LuaValues.toNumber(unpark(state), state);
    if (number == null) {
      throw new LuaError("'for' " + role + " must be a number");
    }
    return number;
  }

  private static double slowly(BinaryOp op, double a, double b, LuaState state) {
    Object right = box(b, state);
    return of(Operators.arithmetic(op, box(a, state), right, state), state);
  }

  private static boolean compareSlowly(BinaryOp op, double a, double b, LuaState state) {
    Object right = box(b, state);
    Object left = box(a, state);
    return switch (op) {
      case LESS -> Operators.less(left, right, state);
      case LESS_EQUAL -> Operators.lessEqual(left, right, state);
      case GREATER -> Operators.greater(left, right, state);
      case GREATER_EQUAL -> Operators.greaterEqual(left, right, state);
      default -> Operators.equal(left, right, state);
    };
  }

  private static boolean isParked(double value) {
    return Double.isNaN(value) && Double.doubleToRawLongBits(value) == PARKED_BITS;
  }

  private static double park(@Nullable Object value, LuaState state) {
    if (state.parkedCount == state.parked.length) {
      state.parked = Arrays.copyOf(state.parked, 8 + 2 * state.parkedCount);
    }
    state.parked[state.parkedCount++] = value;
    return PARKED;
  }

  private static @Nullable Object unpark(LuaState state) {
    return state.parked[--state.parkedCount];
  }
}
