package dev.hatchery.engine.specializer.operand;

import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables and exits of one function, as it is compiled in line. */
public final class Activation {
  public final FunctionNode function;
  public final Facts facts;

  /** The loaded function that it is, or that it was written inside of. */
  public final LuaClosure closure;

  /** Where it was made, unless it is the closure itself. */
  public final @Nullable Activation outer;

  public final @Nullable Activation caller;
  public final int depth;

  /** Variables that are never assigned again stand for their value. */
  public final Map<Variable, Value> fixed = new HashMap<>();

  public final Map<Variable, Join> assigned = new HashMap<>();

  /** The local with the cell of each variable that closures share and assign to. */
  public final Map<Variable, Integer> cells = new HashMap<>();

  public final Deque<Assembler.Target> loopExits = new ArrayDeque<>();
  public final Assembler.Target exit = new Assembler.Target();
  public List<Value> varargs = List.of();

  /** Where each {@code return} puts its values; null while there is none but a last statement. */
  public @Nullable JoinedResults results;

  private final Map<Integer, Assembler.Target> labels = new HashMap<>();

  public Activation(
      FunctionNode function,
      Facts facts,
      LuaClosure closure,
      @Nullable Activation outer,
      @Nullable Activation caller) {
    this.function = function;
    this.facts = facts;
    this.closure = closure;
    this.outer = outer;
    this.caller = caller;
    depth = caller == null ? 0 : caller.depth + 1;
  }

  public Assembler.Target label(int id) {
    return labels.computeIfAbsent(id, unused -> new Assembler.Target());
  }

  /** The activation that declares a variable; null for an upvalue of the loaded function. */
  public @Nullable Activation ownerOf(Variable variable) {
    if (fixed.containsKey(variable)
        || assigned.containsKey(variable)
        || cells.containsKey(variable)) {
      return this;
    }
    return outer == null ? null : outer.ownerOf(variable);
  }

  @SuppressWarnings("ReferenceEquality") // Equal functions may stand in several places.
  public boolean isInside(FunctionNode other) {
    return function == other || (caller != null && caller.isInside(other));
  }
}
