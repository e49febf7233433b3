package dev.hatchery.lua.runtime;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lists of arguments and results, for compiled code and the libraries. */
public final class Varargs {
  /** The most arguments that {@link #spread} takes. */
  public static final int MAX_SPREAD = 3;

  private Varargs() {}

  /** An argument, or nil. */
  public static @Nullable Object argument(@Nullable Object[] arguments, int index) {
    return index < arguments.length ? arguments[index] : null;
  }

  /** One of some results, or nil. */
  public static @Nullable Object result(@Nullable Object results, int index) {
    if (results instanceof Object[] all) {
      return argument(all, index);
    }
    return index == 0 ? results : null;
  }

  /** The arguments from an index on. */
  public static @Nullable Object[] from(@Nullable Object[] arguments, int index, LuaState state) {
    if (index == 0) {
      return arguments;
    }
    if (index >= arguments.length) {
      return LuaFunction.NONE;
    }
    state.allocateValues(arguments.length - index);
    return Arrays.copyOfRange(arguments, index, arguments.length);
  }

  /** Calls a function with some results as its last arguments. */
  public static @Nullable Object spread(
      LuaFunction function, LuaState state, @Nullable Object last) {
    return last instanceof Object[] all ? function.invoke(state, all) : function.call(state, last);
  }

  public static @Nullable Object spread(
      LuaFunction function, LuaState state, @Nullable Object a, @Nullable Object last) {
    return last instanceof Object[]
        ? function.invoke(state, prepend(a, last, state))
        : function.call(state, a, last);
  }

  public static @Nullable Object spread(
      LuaFunction function,
      LuaState state,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object last) {
    return last instanceof Object[]
        ? function.invoke(state, join(LuaFunction.results(a, b), last, state))
        : function.call(state, a, b, last);
  }

  /** A new array of one value followed by some results. */
  public static @Nullable Object[] prepend(
      @Nullable Object first, @Nullable Object results, LuaState state) {
    return join(new @Nullable Object[] {first}, results, state);
  }

  /** A new array of some values followed by some results. */
  public static @Nullable Object[] join(
      @Nullable Object[] head, @Nullable Object results, LuaState state) {
    if (!(results instanceof Object[] tail)) {
      @Nullable Object[] joined = new Object[head.length + 1];
      System.arraycopy(head, 0, joined, 0, head.length);
      joined[head.length] = results;
      return joined;
    }
    state.allocateValues((long) head.length + tail.length);
    @Nullable Object[] joined = new Object[head.length + tail.length];
    System.arraycopy(head, 0, joined, 0, head.length);
    System.arraycopy(tail, 0, joined, head.length, tail.length);
    return joined;
  }
}
