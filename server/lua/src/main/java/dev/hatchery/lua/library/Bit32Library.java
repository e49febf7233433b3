package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaMath;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code bit32}. */
public final class Bit32Library {
  private static final int BITS = 32;

  private Bit32Library() {}

  static Library create() {
    return new Library("bit32")
        .function(
            "arshift",
            displacing(
                (bits, by) -> by < 0 ? shiftLeft(bits, -by) : bits >> Math.min(by, BITS - 1)))
        .function("band", (state, args) -> unsigned(fold(args, -1, (a, b) -> a & b, state)))
        .function("bnot", (state, args) -> unsigned(~bits(args, 0, state)))
        .function("bor", (state, args) -> unsigned(fold(args, 0, (a, b) -> a | b, state)))
        .function("btest", (state, args) -> fold(args, -1, (a, b) -> a & b, state) != 0)
        .function("bxor", (state, args) -> unsigned(fold(args, 0, (a, b) -> a ^ b, state)))
        .function("extract", Bit32Library::extract)
        .function("lrotate", displacing(Integer::rotateLeft))
        .function("lshift", displacing(Bit32Library::shiftLeft))
        .function("replace", Bit32Library::replace)
        .function("rrotate", displacing(Integer::rotateRight))
        .function("rshift", displacing((bits, by) -> shiftLeft(bits, -by)));
  }

  private static Builtin.Body displacing(IntBinaryOperator operator) {
    return (state, args) ->
        unsigned(operator.applyAsInt(bits(args, 0, state), Args.integer(args, 1, state)));
  }

  /** A negative distance shifts to the right. */
  public static int shiftLeft(int bits, int by) {
    return by <= -BITS || by >= BITS ? 0 : by < 0 ? bits >>> -by : bits << by;
  }

  private static int fold(
      @Nullable Object[] args, int identity, IntBinaryOperator operator, LuaState state) {
    state.charge((long) Costs.ARGUMENT_STEPS * args.length);
    int result = identity;
    for (int i = 0; i < args.length; i++) {
      result = operator.applyAsInt(result, bits(args, i, state));
    }
    return result;
  }

  private static Object extract(LuaState state, @Nullable Object[] args) {
    int bits = bits(args, 0, state);
    int mask = field(args, 1, state);
    return unsigned((bits & mask) >>> Integer.numberOfTrailingZeros(mask));
  }

  private static Object replace(LuaState state, @Nullable Object[] args) {
    int bits = bits(args, 0, state);
    int value = bits(args, 1, state);
    int mask = field(args, 2, state);
    return unsigned((bits & ~mask) | ((value << Integer.numberOfTrailingZeros(mask)) & mask));
  }

  /** The mask of the field given by a position and an optional width. */
  private static int field(@Nullable Object[] args, int index, LuaState state) {
    int position = Args.integer(args, index, state);
    int width = Args.integer(args, index + 1, 1, state);
    if (position < 0) {
      throw Args.bad(index, "field cannot be negative");
    }
    if (width <= 0) {
      throw Args.bad(index + 1, "width must be positive");
    }
    if (width > BITS - position) {
      throw new LuaError("trying to access non-existent bits");
    }
    return (-1 >>> (BITS - width)) << position;
  }

  private static int bits(@Nullable Object[] args, int index, LuaState state) {
    return bitsOf(Args.number(args, index, state));
  }

  /** A number as an operand. */
  public static int bitsOf(double operand) {
    double number = Math.rint(operand);
    return (int) (long) (Math.abs(number) < 0x1p63 ? number : LuaMath.modulo(number, 0x1p32));
  }

  /** Bits as a result. */
  public static double unsigned(int bits) {
    return (double) Integer.toUnsignedLong(bits);
  }
}
