package dev.hatchery.engine.kernel;

import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables and exits of one function as it is compiled in line. */
final class Scope {
  final LuaClosure closure;
  final @Nullable Scope caller;
  final int depth;
  final KernelBody.Target exit = new KernelBody.Target();

  /**
   * Variables that are never assigned again stand for their operand; the others have a register.
   */
  final Map<Variable, Operand> fixed = new HashMap<>();

  final Map<Variable, KernelBody.Register> mutable = new HashMap<>();
  final Map<Integer, KernelBody.Target> labels = new HashMap<>();
  final Deque<KernelBody.Target> loopExits = new ArrayDeque<>();

  /** Where each {@code return} puts its values. */
  final List<KernelBody.Register> results = new ArrayList<>();

  /** The most values that any {@code return} gives. */
  int resultCount;

  /** What every {@code return} gives, in those registers, if that is a table. */
  Operand.@Nullable Made returnedTable;

  /** Whether some {@code return} gives anything but such a table. */
  boolean returnsOthers;

  /** Whether the code being compiled is reached only by some entities. */
  boolean conditional;

  /**
   * How many returns and jumps have been compiled; what follows one in a branch is conditional too.
   */
  int exits;

  Scope(LuaClosure closure, @Nullable Scope caller) {
    this.closure = closure;
    this.caller = caller;
    depth = caller == null ? 0 : caller.depth + 1;
    conditional = caller != null && caller.conditional;
  }

  /** Whether the code being compiled may run more than once in a call of the system. */
  boolean mayRepeat() {
    return !loopExits.isEmpty() || !labels.isEmpty() || (caller != null && caller.mayRepeat());
  }

  KernelBody.Target label(int id) {
    return labels.computeIfAbsent(id, unused -> new KernelBody.Target());
  }
}
