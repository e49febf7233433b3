package dev.hatchery.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.OperandError;
import dev.hatchery.lua.value.NumberFormatter;
import dev.hatchery.lua.value.NumberParser;
import org.jspecify.annotations.Nullable;

/** Questions and conversions that apply to any Lua value. */
public final class LuaValues {

  private LuaValues() {}

  public static boolean isTruthy(@Nullable Object value) {
    return value instanceof Boolean flag ? flag : value != null;
  }

  /** The result of {@code type}. */
  public static String typeName(@Nullable Object value) {
    if (value == null) {
      return "nil";
    } else if (value instanceof Double) {
      return "number";
    } else if (value instanceof String) {
      return "string";
    } else if (value instanceof AnyTable) {
      return "table";
    } else if (value instanceof Boolean) {
      return "boolean";
    }
    return value instanceof LuaFunction ? "function" : "userdata";
  }

  /** A number, or a string that spells one, as a number; otherwise null. */
  public static @Nullable Double toNumber(@Nullable Object value, LuaState state) {
    if (value instanceof String string) {
      state.charge(NumberParser.steps(string));
      double parsed = NumberParser.parse(string);
      return Double.isNaN(parsed) ? null : parsed;
    }
    return value instanceof Double number ? number : null;
  }

  /** A string or a number as a Lua string; otherwise null. */
  public static @Nullable String toLuaString(@Nullable Object value, LuaState state) {
    return value instanceof String string
        ? string
        : value instanceof Double number ? format(number, state) : null;
  }

  /** The result of {@code tostring}, which is whatever a {@code __tostring} returns. */
  public static @Nullable Object tostring(@Nullable Object value, LuaState state) {
    return show(value, state.underRulesOne(), state);
  }

  /** The value as a Lua string, for printing. Tables and functions go by order of birth. */
  public static String display(@Nullable Object value, LuaState state) {
    return (String) requireNonNull(show(value, true, state));
  }

  private static @Nullable Object show(@Nullable Object value, boolean onlyText, LuaState state) {
    Object handler = Metamethods.of(value, "__tostring", state);
    Object shown =
        handler == null ? value : LuaFunction.first(Calls.handler(handler).call(state, value));
    String text = toLuaString(shown, state);
    if (text == null && handler != null) {
      if (onlyText) {
        throw new LuaError("'__tostring' must return a string");
      }
      return shown;
    }
    if (!(shown instanceof String)) {
      state.allocateString(Costs.SHORT_TEXT_LENGTH);
    }
    return text != null ? text : describe(value);
  }

  static @Nullable String toPlainString(@Nullable Object value) {
    if (value instanceof Double number) {
      return NumberFormatter.format(number);
    }
    return value instanceof String string ? string : null;
  }

  public static LuaError wrongType(String action, @Nullable Object value, int operand) {
    return new LuaError(new OperandError.WrongType(action, typeName(value), operand));
  }

  private static String format(double number, LuaState state) {
    state.charge(NumberFormatter.steps(number));
    return NumberFormatter.format(number);
  }

  private static String describe(@Nullable Object value) {
    if (value instanceof LuaTable table) {
      return "table: " + table.birth;
    } else if (value instanceof LuaClosure closure) {
      return "function: " + closure.birth;
    } else if (value instanceof Builtin builtin) {
      return "function: " + builtin.name();
    } else if (value instanceof HostTable table) {
      return table.describe();
    }
    return value == null ? "nil" : value instanceof Boolean ? value.toString() : "null";
  }
}
