package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import org.jspecify.annotations.Nullable;

/** Finds and calls metamethods. Only ordinary tables and strings have metatables. */
public final class Metamethods {
  static final String INDEX = "__index";
  static final String NEW_INDEX = "__newindex";

  private Metamethods() {}

  public static @Nullable LuaTable metatable(@Nullable Object value, LuaState state) {
    if (value instanceof LuaTable table) {
      return table.metatable;
    }
    return value instanceof String ? state.stringMetatable() : null;
  }

  /** A value's metamethod for an event such as {@code __add}, or null. */
  public static @Nullable Object of(@Nullable Object value, String event, LuaState state) {
    LuaTable metatable = metatable(value, state);
    if (metatable == null) {
      return null;
    }
    state.chargeLater(Costs.LOOKUP_STEPS);
    return metatable.getField(event);
  }

  /** The first operand's metamethod, or else the second's. */
  public static @Nullable Object ofEither(
      @Nullable Object a, @Nullable Object b, String event, LuaState state) {
    Object handler = of(a, event, state);
    return handler != null ? handler : of(b, event, state);
  }

  public static @Nullable Object call(
      Object handler, @Nullable Object a, @Nullable Object b, LuaState state) {
    state.charge(Costs.METAMETHOD_CALL_STEPS);
    return LuaFunction.first(Calls.handler(handler).call(state, a, b));
  }
}
