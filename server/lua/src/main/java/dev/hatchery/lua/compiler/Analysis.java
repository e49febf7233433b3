package dev.hatchery.lua.compiler;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers every function of a chunk, and works out what its variables can hold. A variable is taken
 * to hold only numbers until an assignment, or a variable that it is computed from, shows
 * otherwise.
 */
final class Analysis {
  /** The main function comes first. */
  final List<Body> bodies = new ArrayList<>();

  private final IdentityHashMap<FunctionNode, Integer> indexes = new IdentityHashMap<>();
  private final Set<Variable> notNumbers = new HashSet<>();
  private final Map<Variable, List<Variable>> computedFrom = new HashMap<>();
  private final Map<Variable, Double> literals = new HashMap<>();
  private final Set<Variable> assigned = new HashSet<>();
  private final Set<Variable> computed = new HashSet<>();
  private final Set<Variable> loadedFromFields = new HashSet<>();
  private final Set<Variable> operands = new HashSet<>();
  private final Set<Variable> read = new HashSet<>();
  private final Set<Variable> passedOn = new HashSet<>();
  private final Set<Variable> appendedTo = new HashSet<>();
  private final Set<Variable> freeTables = new HashSet<>();

  Analysis(FunctionNode main) {
    discover(main, null);
    for (int i = 0; i < bodies.size(); i++) {
      Body body = bodies.get(i);
      body.ops.forEach(op -> inspect(op, body));
    }
    bodies.forEach(this::findFreeTables);
    Deque<Variable> spreading = new ArrayDeque<>(notNumbers);
    while (!spreading.isEmpty()) {
      for (Variable dependent : computedFrom.getOrDefault(spreading.pop(), List.of())) {
        if (notNumbers.add(dependent)) {
          spreading.push(dependent);
        }
      }
    }
  }

  Body bodyOf(FunctionNode function) {
    return bodies.get(requireNonNull(indexes.get(function)));
  }

  String className(FunctionNode function) {
    return "LuaFunction" + indexes.get(function) + "Line" + function.line();
  }

  /** Whether closures share it and someone assigns to it. */
  static boolean needsCell(Variable variable) {
    return variable.captured() && variable.reassigned();
  }

  /** The piece in {@code s = s .. piece}, or null if the store is anything else. */
  static @Nullable Expr appendedPiece(LoweredOp.Store store) {
    return store.target() instanceof Expr.Name target
            && !target.variable().captured()
            && store.value() instanceof Expr.Binary binary
            && binary.op() == BinaryOp.CONCAT
            && binary.left() instanceof Expr.Name left
            && left.variable().equals(target.variable())
        ? binary.right()
        : null;
  }

  boolean isNumber(Variable variable) {
    return !notNumbers.contains(variable);
  }

  /** Whether it is worth keeping unboxed, although it may hold anything. */
  boolean isProbablyNumber(Variable variable) {
    return computed.contains(variable)
        || (loadedFromFields.contains(variable) && operands.contains(variable));
  }

  boolean isAppendedTo(Variable variable) {
    return appendedTo.contains(variable);
  }

  /** Whether it is declared with one of its function's {@link Costs#FREE_TABLES}. */
  boolean holdsFreeTable(Variable variable) {
    return freeTables.contains(variable);
  }

  boolean isUsed(Variable variable) {
    return read.contains(variable) || variable.captured() || variable.reassigned();
  }

  /** The number that it always holds, or null. */
  @Nullable Double constant(Variable variable) {
    return assigned.contains(variable) ? null : literals.get(variable);
  }

  private void findFreeTables(Body body) {
    int found = 0;
    for (LoweredOp op : body.ops) {
      if (op instanceof LoweredOp.Declare declare
          && declare.source() instanceof Source.Value value
          && value.expr() instanceof Expr.Table table
          && table.fields().size() <= Costs.FREE_TABLE_FIELDS
          && !Trees.endsInMultiple(table)
          && isConfined(declare.variable())
          && found++ < Costs.FREE_TABLES) {
        freeTables.add(declare.variable());
      }
    }
  }

  /** Whether its value is only ever indexed or measured, and so dies with it. */
  private boolean isConfined(Variable variable) {
    return !passedOn.contains(variable) && !variable.captured() && !assigned.contains(variable);
  }

  private void discover(FunctionNode function, @Nullable Variable self) {
    indexes.put(function, bodies.size());
    bodies.add(Lowering.lower(function, self));
  }

  private void inspect(LoweredOp op, Body body) {
    if (op instanceof LoweredOp.Declare declare) {
      declared(declare.variable(), declare.source());
    } else if (op instanceof LoweredOp.Store store && store.target() instanceof Expr.Name name) {
      assigned.add(name.variable());
      flows(store.value(), name.variable());
      if (appendedPiece(store) != null) {
        appendedTo.add(name.variable());
      }
    }
    op.operands().forEach(operand -> visit(operand, false, body));
  }

  private void declared(Variable variable, Source source) {
    if (source instanceof Source.Value value) {
      if (value.expr() instanceof Expr.Num number) {
        literals.put(variable, number.value());
      } else if (value.expr() instanceof Expr.Closure closure
          && closure.function().upvalues().contains(variable)) {
        discover(closure.function(), variable);
      }
      flows(value.expr(), variable);
    } else if (!(source instanceof Source.Bound)) {
      notNumbers.add(variable);
    }
  }

  private void flows(Expr value, Variable into) {
    if (Trees.computesNumber(value)) {
      computed.add(into);
    } else if (value instanceof Expr.Index && Trees.fieldName(value) != null) {
      loadedFromFields.add(into);
    }
    requireNumber(value, into);
  }

  private void requireNumber(Expr value, Variable into) {
    if (value instanceof Expr.Name source) {
      computedFrom.computeIfAbsent(source.variable(), unused -> new ArrayList<>()).add(into);
    } else if (Trees.isArithmetic(value)) {
      TreeWalk.children(value).forEach(child -> requireNumber(child, into));
    } else if (!(value instanceof Expr.Num)) {
      notNumbers.add(into);
    }
  }

  private void visit(Expr expr, boolean onlyInspected, Body body) {
    if (expr instanceof Expr.Name name) {
      read.add(name.variable());
      if (!onlyInspected) {
        passedOn.add(name.variable());
      }
    } else if (expr instanceof Expr.Closure closure && !indexes.containsKey(closure.function())) {
      discover(closure.function(), null);
    }
    List<Expr> children = body.children(expr);
    for (int i = 0; i < children.size(); i++) {
      if (Trees.isArithmetic(expr) && children.get(i) instanceof Expr.Name name) {
        operands.add(name.variable());
      }
      visit(
          children.get(i),
          i == 0 && (expr instanceof Expr.Index || expr instanceof Expr.Length),
          body);
    }
  }
}
