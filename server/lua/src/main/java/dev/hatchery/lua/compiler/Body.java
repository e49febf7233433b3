package dev.hatchery.lua.compiler;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.TableForm;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A function as a flat list of operations, with the stretch of them in which each variable lives.
 * {@link Lowering} fills it in.
 */
final class Body {

  /** The operations from a variable's declaration to the end of its scope. */
  static final class Life {
    final int first;
    int last;

    Life(int first) {
      this.first = first;
    }
  }

  final FunctionNode function;

  /** The variable of a {@code local function}, if that always means the function itself. */
  final @Nullable Variable self;

  final Variable varargs = new Variable("...");
  final List<LoweredOp> ops = new ArrayList<>();

  /** In order of declaration. */
  final Map<Variable, Life> lives = new LinkedHashMap<>();

  /** The sizes of the expressions that are too large for one operation. */
  final IdentityHashMap<Expr, Integer> largeSizes = new IdentityHashMap<>();

  /** Whether any expression was too large for one operation. */
  boolean hasLargeExpression;

  /** The most variables, temporaries included, that are alive at once. */
  int mostHeld;

  /**
   * The temporaries that hold an operand which {@link #isReadLate}; only rules 1 use their value.
   */
  final Set<Variable> readEarly = new HashSet<>();

  private final Map<Variable, Expr> standIns = new HashMap<>();
  private final IdentityHashMap<Expr.Vararg, Variable> heldResults = new IdentityHashMap<>();
  private final IdentityHashMap<Expr.Table, Integer> literalFields = new IdentityHashMap<>();
  private final List<Variable> inScope = new ArrayList<>();

  Body(FunctionNode function, @Nullable Variable self) {
    this.function = function;
    this.self = self;
  }

  void add(LoweredOp op) {
    ops.add(op);
  }

  /** Declares a variable in this scope. Any temporaries that making its source needs end here. */
  void declare(Variable variable, Supplier<Source> source) {
    scoped(
        () -> {
          add(new LoweredOp.Declare(variable, source.get()));
          lives.put(variable, new Life(ops.size() - 1));
        });
    inScope.add(variable);
    mostHeld = Math.max(mostHeld, inScope.size());
  }

  /** Ends the lives of the variables that the work declares. */
  void scoped(Runnable work) {
    int outer = inScope.size();
    work.run();
    while (inScope.size() > outer) {
      requireNonNull(lives.get(inScope.remove(inScope.size() - 1))).last = ops.size() - 1;
    }
  }

  /** An expression for a temporary that holds another's value, and that errors name as that one. */
  Expr standIn(Variable temporary, Expr original) {
    standIns.put(temporary, original(original));
    return new Expr.Name(temporary, original.line());
  }

  /** The source's own expression, given one that may be a stand-in. */
  Expr original(Expr expr) {
    return expr instanceof Expr.Name name ? standIns.getOrDefault(name.variable(), expr) : expr;
  }

  /** An expression for all the results that a temporary holds. */
  Expr allOf(Variable results, int line) {
    Expr.Vararg all = new Expr.Vararg(line);
    heldResults.put(all, results);
    return all;
  }

  /** The variable that holds those results, or the function's own extra arguments. */
  Variable holderOf(Expr.Vararg all) {
    return heldResults.getOrDefault(all, varargs);
  }

  /** The operands that compiled code evaluates. */
  List<Expr> children(Expr expr) {
    return isData(expr) ? List.of() : TreeWalk.children(expr);
  }

  /**
   * Whether it is a local that a call could change. Stock Lua reads such an operand when it
   * operates, after it has evaluated the others, and some programs depend on that.
   */
  boolean isReadLate(Expr expr) {
    return expr instanceof Expr.Name name
        && name.variable().captured()
        && name.variable().reassigned()
        && lives.containsKey(name.variable());
  }

  /** Whether an operator reads its left operand after it has evaluated the right. */
  boolean readsLeftLate(Expr.Binary binary) {
    return binary.op() != BinaryOp.CONCAT
        && isReadLate(binary.left())
        && !TreeWalk.children(binary.right()).isEmpty();
  }

  boolean isData(Expr expr) {
    return expr instanceof Expr.Table table && TableForm.isData(table, literalFields);
  }

  TableForm formOf(Expr.Table table) {
    return TableForm.of(table, literalFields);
  }
}
