package dev.hatchery.lua.compiler;

import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Evaluates expressions ahead into temporary variables, to fix their order or to keep code small.
 */
final class Temporaries {
  private final Body body;

  Temporaries(Body body) {
    this.body = body;
  }

  /** Declares a variable with an expression of any size as its value. */
  void declare(Variable variable, Expr value) {
    body.declare(variable, () -> new Source.Value(fit(value)));
  }

  Variable temporary(Supplier<Source> source) {
    Variable variable = new Variable("(temporary)");
    body.declare(variable, source);
    return variable;
  }

  /** A temporary with all the results of an expression. */
  Variable results(Expr multiple) {
    return temporary(() -> new Source.Results(fit(multiple)));
  }

  /** Evaluates an expression now, unless it would give the same value later. */
  Expr hold(Expr expr) {
    if (expr instanceof Expr.Name name ? !name.variable().reassigned() : expr.isLiteral()) {
      return expr;
    }
    return body.standIn(temporary(() -> new Source.Value(fit(expr))), expr);
  }

  /** The target of an assignment, with its operands held. */
  Expr holdOperands(Expr target) {
    return target instanceof Expr.Index
        ? Trees.withChildren(target, holdAll(TreeWalk.children(target), false))
        : target;
  }

  /** Evaluates as much of an expression now as leaves the rest small enough for one operation. */
  Expr fit(Expr expr) {
    return fit(List.of(expr), true).get(0);
  }

  /** The same for a list, which is open if its last item gives all of its values. */
  List<Expr> fit(List<Expr> operands, boolean open) {
    if (CodeSize.of(operands, body) <= CodeSize.OPERATION) {
      return operands;
    }
    body.hasLargeExpression = true;
    return operands.size() == 1 ? List.of(takeApart(operands.get(0))) : holdAll(operands, open);
  }

  private List<Expr> holdAll(List<Expr> operands, boolean open) {
    List<Expr> held = new ArrayList<>();
    for (Expr operand : operands) {
      boolean spreads = open && held.size() == operands.size() - 1 && operand.isMultiple();
      held.add(spreads ? body.allOf(results(operand), operand.line()) : hold(operand));
    }
    return held;
  }

  private Expr takeApart(Expr expr) {
    if (expr instanceof Expr.Table table) {
      return build(table);
    }
    List<Expr> children = TreeWalk.children(expr);
    if (expr instanceof Expr.And || expr instanceof Expr.Or) {
      Expr result = body.standIn(temporary(() -> new Source.Value(fit(children.get(0)))), expr);
      LoweredOp.Target end = new LoweredOp.Target();
      body.add(new LoweredOp.Branch(result, expr instanceof Expr.Or, end));
      body.scoped(() -> body.add(new LoweredOp.Store(result, fit(children.get(1)))));
      body.add(end);
      return result;
    }
    if (children.isEmpty()) {
      return expr;
    }
    List<Expr> held = holdAll(children, expr.isMultiple() && children.size() > 1);
    if (expr instanceof Expr.Binary binary && body.readsLeftLate(binary)) {
      body.readEarly.add(((Expr.Name) held.get(0)).variable());
    }
    return Trees.withChildren(expr, held);
  }

  private Expr build(Expr.Table table) {
    Variable builder = temporary(() -> new Source.Builder(table));
    for (int i = 0; i < table.fields().size(); i++) {
      Expr.Field field = table.fields().get(i);
      boolean open = i == table.fields().size() - 1 && Trees.endsInMultiple(table);
      body.scoped(
          () -> {
            List<Expr> ready = fit(TreeWalk.operands(field), open);
            Expr key = field.key() == null ? null : ready.get(0);
            body.add(
                new LoweredOp.AddField(
                    builder, new Expr.Field(key, ready.get(ready.size() - 1)), open));
          });
    }
    return body.standIn(temporary(() -> new Source.Built(builder)), table);
  }
}
