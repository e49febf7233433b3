package dev.hatchery.lua.runtime;

import org.jspecify.annotations.Nullable;

/** Makes closures of one function. The compiler generates the subclasses; they have no state. */
public abstract class ClosureFactory {
  /**
   * Makes a closure as compiled code would, with the same bytes and birth.
   *
   * @param captures the {@link LuaClosure#capture} of each upvalue, in order. The one for a local
   *     function's own name is ignored, unless that is reassigned. The array is not kept.
   */
  public abstract LuaClosure create(LuaState state, @Nullable Object[] captures);
}
