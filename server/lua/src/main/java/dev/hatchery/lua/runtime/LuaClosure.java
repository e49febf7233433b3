package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Variable;
import org.jspecify.annotations.Nullable;

/** A function written in Lua, with its upvalues. The compiler generates the subclasses. */
public abstract class LuaClosure extends LuaFunction {
  final long birth;

  protected LuaClosure(LuaState state, int upvalues) {
    state.allocate(Costs.CLOSURE_BYTES + (long) upvalues * Costs.SLOT_BYTES);
    birth = state.undoLog.nextBirth();
  }

  /** What all closures of this function share. */
  protected abstract Prototype prototype();

  /** The value or {@link UpvalueCell} of each of the tree's upvalues, in order. */
  protected abstract @Nullable Object[] captures();

  public final FunctionNode tree() {
    return prototype().tree();
  }

  /** The name of the chunk that it was written in. */
  public final String chunkName() {
    return prototype().chunkName();
  }

  /** The current value of one of its tree's {@link FunctionNode#upvalues}. */
  public final @Nullable Object upvalue(Variable variable) {
    Object capture = capture(variable);
    return capture instanceof UpvalueCell cell ? cell.get() : capture;
  }

  /**
   * What it keeps of an upvalue: an {@link UpvalueCell} if the variable is reassigned, else the
   * value.
   */
  public final @Nullable Object capture(Variable variable) {
    return captures()[tree().upvalues().indexOf(variable)];
  }

  /**
   * The factory for any function of the same chunk.
   *
   * @throws IllegalArgumentException if the function is from another chunk
   */
  public final ClosureFactory factoryOf(FunctionNode nested) {
    return prototype().factories().apply(nested);
  }
}
