package dev.hatchery.lua.runtime;

import dev.hatchery.lua.error.LuaException;
import org.jspecify.annotations.Nullable;

/**
 * A function written in Java. A subclass may override the fixed-arity entry points with fast paths,
 * and leave the rest to {@code super}. A fast path that can fail or call back must do as {@link
 * #invoke} does: {@link #enter}, then {@link #leave} or {@link #failed}.
 */
public class Builtin extends LuaFunction {
  /** What a built-in function does. {@code Args} checks the arguments. */
  @FunctionalInterface
  public interface Body {
    /** Returns results, as {@link LuaFunction} describes them. */
    @Nullable Object run(LuaState state, @Nullable Object[] arguments);
  }

  private final String name;
  private final Body body;

  /** Makes a function with a full name such as {@code math.floor}. */
  public Builtin(String name, Body body) {
    this.name = name;
    this.body = body;
  }

  /** Its full name, which stays the same whatever variable holds it. */
  public final String name() {
    return name;
  }

  @Override
  public final @Nullable Object invoke(LuaState state, @Nullable Object[] arguments) {
    if (!enter(state)) {
      return Calls.onBigStack(this, arguments, state);
    }
    try {
      Object results = body.run(state, arguments);
      leave(state);
      return results;
    } catch (LuaException error) {
      throw failed(error);
    }
  }

  /**
   * Adds a level to the call depth. If false, it has done nothing, and {@link #invoke} must run.
   */
  protected static boolean enter(LuaState state) {
    return state.enter(0, Meter.SMALL_FRAMES);
  }

  protected static void leave(LuaState state) {
    state.depth--;
  }

  /** Tells an error that it unwinds this function. */
  protected final LuaException failed(LuaException error) {
    error.leaveBuiltin(name);
    return error;
  }
}
