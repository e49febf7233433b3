package dev.hatchery.lua.operation;

import dev.hatchery.lua.error.OperandError;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of a {@link Builtin}. Indexes count from 0; messages count from 1, as stock
 * Lua's do. An optional argument takes its default when it is nil or absent.
 */
public final class Args {
  private Args() {}

  /** An argument, or nil. */
  public static @Nullable Object get(@Nullable Object[] arguments, int index) {
    return Varargs.argument(arguments, index);
  }

  /** An argument that may be nil but must be there. */
  public static @Nullable Object any(@Nullable Object[] arguments, int index) {
    if (index >= arguments.length) {
      throw bad(index, "value expected");
    }
    return arguments[index];
  }

  public static double number(@Nullable Object[] arguments, int index, LuaState state) {
    return get(arguments, index) instanceof Double number
        ? number
        : converted(arguments, index, state);
  }

  /** A number cut towards zero, and held within the range of an int. */
  public static int integer(@Nullable Object[] arguments, int index, LuaState state) {
    return (int) number(arguments, index, state);
  }

  public static int integer(@Nullable Object[] arguments, int index, int fallback, LuaState state) {
    return get(arguments, index) == null ? fallback : integer(arguments, index, state);
  }

  /** A Lua string, from a string or a number. */
  public static String string(@Nullable Object[] arguments, int index, LuaState state) {
    String string = LuaValues.toLuaString(get(arguments, index), state);
    if (string == null) {
      throw expected("string", arguments, index);
    }
    return string;
  }

  public static String string(
      @Nullable Object[] arguments, int index, String fallback, LuaState state) {
    return get(arguments, index) == null ? fallback : string(arguments, index, state);
  }

  public static AnyTable table(@Nullable Object[] arguments, int index) {
    if (get(arguments, index) instanceof AnyTable table) {
      return table;
    }
    throw expected("table", arguments, index);
  }

  /** The error for an argument of the wrong type. */
  public static LuaError expected(String type, @Nullable Object[] arguments, int index) {
    String actual = index < arguments.length ? LuaValues.typeName(arguments[index]) : "no value";
    return bad(index, type + " expected, got " + actual);
  }

  /** The error for an argument with any other problem, given as Unicode text. */
  public static LuaError bad(int index, String problem) {
    return new LuaError(new OperandError.BadArgument(index + 1, LuaStrings.fromText(problem)));
  }

  private static double converted(@Nullable Object[] arguments, int index, LuaState state) {
    Double number = LuaValues.toNumber(get(arguments, index), state);
    if (number == null) {
      throw expected("number", arguments, index);
    }
    return number;
  }
}
