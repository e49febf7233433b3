package dev.hatchery.lua.runtime;

import dev.hatchery.lua.error.OperandError;
import org.jspecify.annotations.Nullable;

/**
 * Calling, for compiled code and the libraries.
 *
 * <p>A tail call is first made as a plain JVM call, which is fast, with the caller's depth given
 * back. If the function so reached makes a tail call in turn, it returns that call as a {@link
 * Pending} result for the first caller to make. A chain thus holds two frames, and no other call
 * site has to look for pending results.
 */
public final class Calls {
  private Calls() {}

  /** How a protected call ended: with its results, or with the error's value as the only one. */
  public record Outcome(boolean succeeded, @Nullable Object results) {}

  private static final class Pending {
    final LuaFunction function;
    final @Nullable Object[] arguments;

    Pending(LuaFunction function, @Nullable Object[] arguments) {
      this.function = function;
      this.arguments = arguments;
    }
  }

  /** Enters a compiled function; if this is false, it must call {@link #onBigStack} instead. */
  public static boolean enter(LuaState state, int weight, int safeDepth) {
    return state.enter(weight, safeDepth);
  }

  /** Leaves a compiled function. */
  public static void leave(LuaState state) {
    state.depth--;
  }

  public static @Nullable Object onBigStack(
      LuaFunction function, @Nullable Object[] arguments, LuaState state) {
    return LuaThreads.<@Nullable Object>call(() -> function.invoke(state, arguments));
  }

  /** What calling a value calls. If it cannot be called, the error waits for the call. */
  public static LuaFunction callable(@Nullable Object value) {
    return value instanceof LuaFunction function ? function : new ThroughMetatable(value, 0);
  }

  /** {@link #callable} for a value that the source does not name. */
  public static LuaFunction handler(@Nullable Object value) {
    return value instanceof LuaFunction function
        ? function
        : new ThroughMetatable(value, OperandError.HIDDEN);
  }

  /** Calls a value as {@code pcall} does. */
  public static Outcome protect(
      @Nullable Object value, @Nullable Object[] arguments, LuaState state) {
    int depth = state.depth;
    int trampoline = state.trampoline;
    int parkedCount = state.parkedCount;
    try {
      return new Outcome(true, handler(value).invoke(state, arguments));
    } catch (LuaError error) {
      state.depth = depth;
      state.trampoline = trampoline;
      state.parkedCount = parkedCount;
      state.charge(error.steps());
      if (error.value() instanceof String message) {
        state.allocateString(message.length());
      }
      return new Outcome(false, error.value());
    }
  }

  /** {@link #callable} for a tail call. */
  public static LuaFunction tailTarget(@Nullable Object value, LuaState state) {
    LuaFunction function = callable(value);
    return state.trampoline == state.depth && runsLua(function, state)
        ? new Deferred(function)
        : function;
  }

  /** Leaves a function for its tail call; the result is for {@link #endTail}. */
  public static int beginTail(LuaState state) {
    int outer = state.trampoline;
    state.trampoline = state.depth--;
    return outer;
  }

  /** Completes a tail call, and those that it leads to. */
  public static @Nullable Object endTail(@Nullable Object results, int outer, LuaState state) {
    Object finished =
        results instanceof Pending pending && outer != state.trampoline
            ? bounce(pending, state)
            : results;
    state.trampoline = outer;
    return finished;
  }

  private static @Nullable Object bounce(Pending first, LuaState state) {
    Object results = first;
    while (results instanceof Pending pending) {
      results = pending.function.invoke(state, pending.arguments);
    }
    return results;
  }

  /** Other calls are made at once, so that their errors get the caller's line. */
  private static boolean runsLua(LuaFunction function, LuaState state) {
    return function instanceof LuaClosure
        || (function instanceof ThroughMetatable object && object.callsLua(state));
  }

  private static final class Deferred extends LuaFunction {
    private final LuaFunction function;

    Deferred(LuaFunction function) {
      this.function = function;
    }

    @Override
    public Object invoke(LuaState state, @Nullable Object[] arguments) {
      return new Pending(function, arguments);
    }
  }

  private static final class ThroughMetatable extends LuaFunction {
    private final @Nullable Object value;
    private final int operand;

    ThroughMetatable(@Nullable Object value, int operand) {
      this.value = value;
      this.operand = operand;
    }

    /** Only rules 1 charge for this, since whether it is asked depends on the caller's caller. */
    boolean callsLua(LuaState state) {
      LuaTable metatable = Metamethods.metatable(value, state);
      Object handler =
          state.underRulesOne() || metatable == null
              ? handler(state)
              : metatable.getField("__call");
      return handler instanceof LuaClosure;
    }

    @Nullable Object handler(LuaState state) {
      return Metamethods.of(value, "__call", state);
    }

    @Override
    public @Nullable Object invoke(LuaState state, @Nullable Object[] arguments) {
      if (handler(state) instanceof LuaFunction handler) {
        return handler.invoke(state, Varargs.prepend(value, arguments, state));
      }
      throw value == null && !state.underRulesOne()
          ? new LuaError(new OperandError.NilCalled(operand))
          : LuaValues.wrongType("call", value, operand);
    }
  }
}
