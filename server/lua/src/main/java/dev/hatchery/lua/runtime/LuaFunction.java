package dev.hatchery.lua.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Anything of the type "function".
 *
 * <p>Every entry point returns <em>results</em>: one value as itself, and any other number of them
 * as an {@code Object[]}. Arrays of arguments and of results are never changed once passed on.
 * These entry points are for use inside a call; a host starts one with {@link LuaState#call}.
 */
public abstract class LuaFunction {
  /** No results, or no arguments. */
  public static final Object[] NONE = {};

  /** The most arguments that can be passed without an array. */
  public static final int MAX_DIRECT_ARGUMENTS = 5;

  LuaFunction() {}

  /** The first of some results, or nil. */
  public static @Nullable Object first(@Nullable Object results) {
    return results instanceof Object[] all ? (all.length == 0 ? null : all[0]) : results;
  }

  /** Results as an array. */
  public static @Nullable Object[] all(@Nullable Object results) {
    return results instanceof Object[] all ? all : new @Nullable Object[] {results};
  }

  /** Several values as results. */
  public static @Nullable Object[] results(@Nullable Object... values) {
    return values;
  }

  /** Calls it with any number of arguments. */
  public abstract @Nullable Object invoke(LuaState state, @Nullable Object[] arguments);

  public @Nullable Object call(LuaState state) {
    return invoke(state, NONE);
  }

  public @Nullable Object call(LuaState state, @Nullable Object a) {
    return invoke(state, new @Nullable Object[] {a});
  }

  public @Nullable Object call(LuaState state, @Nullable Object a, @Nullable Object b) {
    return invoke(state, results(a, b));
  }

  public @Nullable Object call(
      LuaState state, @Nullable Object a, @Nullable Object b, @Nullable Object c) {
    return invoke(state, results(a, b, c));
  }

  public @Nullable Object call(
      LuaState state,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object d) {
    return invoke(state, results(a, b, c, d));
  }

  public @Nullable Object call(
      LuaState state,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object d,
      @Nullable Object e) {
    return invoke(state, results(a, b, c, d, e));
  }

  /**
   * Calls it in {@link Unboxed} form. The last argument and the outcome are results, so either may
   * be a parked array.
   */
  public double callUnboxed(LuaState state, double a) {
    return Unboxed.of(Varargs.spread(this, state, Unboxed.box(a, state)), state);
  }

  public double callUnboxed(LuaState state, double a, double b) {
    Object second = Unboxed.box(b, state);
    return Unboxed.of(Varargs.spread(this, state, Unboxed.box(a, state), second), state);
  }

  public double callUnboxed(LuaState state, double a, double b, double c) {
    Object third = Unboxed.box(c, state);
    Object second = Unboxed.box(b, state);
    return Unboxed.of(Varargs.spread(this, state, Unboxed.box(a, state), second, third), state);
  }
}
