package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.cost.RulesOneCosts;
import dev.hatchery.lua.error.OperandError;
import org.jspecify.annotations.Nullable;

/** {@code target[key]} with computed keys, and with {@code __index} and {@code __newindex}. */
public final class Indexing {
  static final int MAX_CHAIN = 100;

  private Indexing() {}

  public static @Nullable Object get(
      @Nullable Object target, @Nullable Object key, LuaState state) {
    if (target instanceof LuaTable table) {
      Object value = key == null ? null : table.get(key);
      if (value != null || table.metatable == null) {
        return value;
      }
    }
    return target instanceof HostTable host
        ? rawGet(host, key, state)
        : getThroughMetatable(target, key, state);
  }

  /** {@link #get}, with an {@link Unboxed} key. */
  public static @Nullable Object getNumbered(@Nullable Object target, double key, LuaState state) {
    if (target instanceof LuaTable table && !Double.isNaN(key)) {
      Object value = table.getNumbered(key);
      if (value != null || table.metatable == null) {
        return value;
      }
    }
    return get(target, Unboxed.box(key, state), state);
  }

  public static void set(
      @Nullable Object target, @Nullable Object key, @Nullable Object value, LuaState state) {
    if (target instanceof LuaTable table && table.metatable == null) {
      table.set(checkKey(key), value);
    } else {
      setThroughMetatable(target, key, value, state);
    }
  }

  /** {@link #set}, with an {@link Unboxed} key. */
  public static void setNumbered(
      @Nullable Object target, double key, @Nullable Object value, LuaState state) {
    if (target instanceof LuaTable table && table.metatable == null && !Double.isNaN(key)) {
      table.setNumbered(key, value);
    } else {
      set(target, Unboxed.box(key, state), value, state);
    }
  }

  public static @Nullable Object rawGet(AnyTable table, @Nullable Object key, LuaState state) {
    chargeHostKey(table, key, state);
    return key == null ? null : table.get(key);
  }

  public static void rawSet(
      AnyTable table, @Nullable Object key, @Nullable Object value, LuaState state) {
    chargeHostKey(table, key, state);
    table.set(checkKey(key), value);
  }

  /** Goes on from a table that lacks the key, or from a value that is not a table. */
  static @Nullable Object getThroughMetatable(
      @Nullable Object first, @Nullable Object key, LuaState state) {
    Object target = first;
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Object handler = handler(target, Metamethods.INDEX, hops, state);
      if (handler == null || handler instanceof LuaFunction) {
        return handler == null ? null : Metamethods.call(handler, target, key, state);
      }
      target = handler;
      Object value = target instanceof AnyTable table ? rawGet(table, key, state) : null;
      if (value != null) {
        return value;
      }
    }
    throw new LuaError("loop in gettable");
  }

  static void setThroughMetatable(
      @Nullable Object first, @Nullable Object key, @Nullable Object value, LuaState state) {
    Object target = first;
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Object handler = handler(target, Metamethods.NEW_INDEX, hops, state);
      if (target instanceof AnyTable table
          && (handler == null || rawGet(table, key, state) != null)) {
        rawSet(table, key, value, state);
        return;
      }
      if (handler instanceof LuaFunction function) {
        state.charge(Costs.METAMETHOD_CALL_STEPS);
        function.call(state, target, key, value);
        return;
      }
      target = handler;
    }
    throw new LuaError("loop in settable");
  }

  public static Object checkKey(@Nullable Object key) {
    if (key == null || (key instanceof Double number && number.isNaN())) {
      throw new LuaError(key == null ? "table index is nil" : "table index is NaN");
    }
    return key;
  }

  /** The metamethod, which only a table may lack. */
  private static @Nullable Object handler(
      @Nullable Object target, String event, int hops, LuaState state) {
    Object handler = Metamethods.of(target, event, state);
    if (handler == null && !(target instanceof AnyTable)) {
      throw LuaValues.wrongType("index", target, hops == 0 ? 0 : OperandError.HIDDEN);
    }
    return handler;
  }

  private static void chargeHostKey(AnyTable table, @Nullable Object key, LuaState state) {
    if (table instanceof HostTable && key instanceof String name) {
      if (name.length() > Costs.FREE_KEY_LENGTH) {
        state.charge(name.length() / Costs.HASHED_BYTES_PER_STEP);
      } else if (state.underRulesOne()) {
        state.charge(RulesOneCosts.shortHostKeySteps(name.length()));
      }
    }
  }
}
