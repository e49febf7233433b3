package dev.hatchery.lua.compiler;

import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Variable;
import java.util.List;

/** Where a variable gets its first value. */
sealed interface Source {
  /** The expressions that it evaluates. */
  default List<Expr> operands() {
    return List.of();
  }

  /** An expression's first value. */
  record Value(Expr expr) implements Source {
    @Override
    public List<Expr> operands() {
      return List.of(expr);
    }
  }

  /** All of an expression's values, as results. */
  record Results(Expr expr) implements Source {
    @Override
    public List<Expr> operands() {
      return List.of(expr);
    }
  }

  /** One of the results that a variable holds. */
  record Result(Variable results, int index) implements Source {}

  record Argument(int index) implements Source {}

  /** The array of the arguments from an index on. */
  record Arguments(int from) implements Source {}

  /** A number that a {@code for} loop needs, with what messages call it. */
  record Bound(Expr expr, String role) implements Source {
    @Override
    public List<Expr> operands() {
      return List.of(expr);
    }
  }

  /** The iteration of a generic {@code for} loop. */
  record Loop(List<Expr> operands) implements Source {}

  /** The current value of one of such a loop's variables. */
  record LoopVariable(Variable iteration, int index) implements Source {}

  /** An empty builder for a table. */
  record Builder(Expr.Table table) implements Source {}

  /** The table that a builder has made. */
  record Built(Variable builder) implements Source {}
}
