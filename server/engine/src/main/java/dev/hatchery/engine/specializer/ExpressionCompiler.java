package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.bytecode.CannotSpecialize;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Join;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Compiles expressions and lists of them. */
final class ExpressionCompiler {
  private final Compilation pass;

  ExpressionCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Its first value. */
  Value value(Expr expr, Activation in) {
    pass.countNode();
    if (expr instanceof Expr.Nil) {
      return Value.NIL;
    } else if (expr instanceof Expr.Bool bool) {
      return new Value.Constant(bool.value());
    } else if (expr instanceof Expr.Num number) {
      return new Value.Constant(number.value());
    } else if (expr instanceof Expr.Str string) {
      return new Value.Constant(string.value());
    } else if (expr instanceof Expr.Name name) {
      return pass.variables.read(name.variable(), in);
    } else if (expr instanceof Expr.Global global) {
      return pass.indexes.read(pass.indexes.global(global, in), false);
    } else if (expr instanceof Expr.Globals) {
      return new Value.Constant(pass.setting.lua().globals());
    } else if (expr instanceof Expr.Index index) {
      return pass.indexes.read(index, false, in);
    } else if (expr.isMultiple()) {
      return pass.coerce.nth(results(expr, 1, in), 0);
    } else if (expr instanceof Expr.First first) {
      return value(first.operand(), in);
    } else if (expr instanceof Expr.Table table) {
      return pass.constructors.construct(table, in);
    } else if (expr instanceof Expr.Closure closure) {
      return pass.variables.closure(closure.function(), null, in);
    }
    return operation(expr, in);
  }

  private Value operation(Expr expr, Activation in) {
    if (expr instanceof Expr.And and) {
      return and(and, in);
    } else if (expr instanceof Expr.Or or) {
      return or(or, in);
    } else if (expr instanceof Expr.Negate negate) {
      return pass.operators.negate(value(negate.operand(), in), negate, in);
    } else if (expr instanceof Expr.Length length) {
      return pass.operators.length(pass.indexes.table(length.operand(), in), length);
    } else if (expr instanceof Expr.Binary binary && binary.op() == BinaryOp.CONCAT) {
      return pass.operators.concatenate(value(binary.left(), in), binary.right(), in);
    } else if (expr instanceof Expr.Binary binary && binary.op().isArithmetic()) {
      List<Value> both = operands(binary, in);
      return pass.operators.arithmetic(binary.op(), both.get(0), both.get(1), binary, in);
    }
    return pass.conditions.truthOf(expr, in);
  }

  List<Value> operands(Expr.Binary binary, Activation in) {
    if (VariableCompiler.isReadLate(binary.left(), in)) {
      Value right = value(binary.right(), in);
      return List.of(value(binary.left(), in), right);
    }
    Value left = value(binary.left(), in);
    return List.of(left, value(binary.right(), in));
  }

  /** The values of any expression, for a caller that wants so many, or {@link Results#ALL}. */
  Results results(Expr expr, int wanted, Activation in) {
    if (isCall(expr)) {
      return call(expr, wanted, new CallCompiler.Destination(wanted, expr, in), given -> given);
    }
    return expr instanceof Expr.Vararg
        ? new Results(in.varargs, Results.NO_TAIL)
        : Results.of(value(expr, in));
  }

  private static boolean isCall(Expr expr) {
    return expr instanceof Expr.Call || expr instanceof Expr.MethodCall;
  }

  /** Compiles one call of a chain such as {@code a.b():c()}, and then the rest of that chain. */
  private Results call(
      Expr expr, int wanted, CallCompiler.Destination to, UnaryOperator<Results> rest) {
    Activation in = to.in();
    if (expr instanceof Expr.Call call) {
      return link(
          call.callee(),
          false,
          to,
          callee -> rest.apply(invoke(callee, List.of(), call.arguments(), wanted, call, in)));
    }
    Expr.MethodCall call = (Expr.MethodCall) expr;
    return link(
        call.receiver(),
        false,
        to,
        head -> {
          Value receiver = pass.coerce.settle(head);
          Value callee = pass.indexes.method(receiver, call, in);
          int count = 1 + call.arguments().size();
          if (count > Costs.FREE_VALUES) {
            // The general tier makes the list again, with the receiver in front.
            pass.code.charge((long) count * Costs.VALUE_STEPS);
            pass.code.allocate((long) count * Costs.VALUE_BYTES);
          }
          return rest.apply(invoke(callee, List.of(receiver), call.arguments(), wanted, call, in));
        });
  }

  /** Evaluates the arguments after any receiver, and makes the call. */
  private Results invoke(
      Value callee, List<Value> receiver, List<Expr> list, int wanted, Expr call, Activation in) {
    // The general tier joins a method's longer list twice, which costs more if there are many.
    boolean joinsOnce = receiver.isEmpty() || list.size() < Varargs.MAX_SPREAD;
    boolean mayBeMany = joinsOnce && !pass.allows(Guess.FEW_RESULTS, call);
    Results given = mayBeMany ? list(receiver, list, in) : arguments(receiver, list, call, in);
    return mayBeMany && given.hasTail()
        ? pass.calls.callGenerally(callee, given, wanted)
        : pass.calls.call(callee, given, wanted, call, in);
  }

  /** Compiles any part of a chain, and then the rest. With {@code indexed}, it is indexed next. */
  private Results link(
      Expr expr, boolean indexed, CallCompiler.Destination to, Function<Value, Results> rest) {
    Activation in = to.in();
    Function<Value, Results> next =
        value -> {
          pass.use(value, indexed ? Uses.INDEXED : 0);
          return pass.calls.forEachClass(value, to, rest);
        };
    if (isCall(expr)) {
      pass.countNode();
      return call(expr, 1, to, results -> next.apply(pass.coerce.nth(results, 0)));
    }
    if (expr instanceof Expr.Index index) {
      pass.countNode();
      return link(
          index.target(),
          true,
          to,
          table -> next.apply(pass.indexes.read(table, index, indexed, in)));
    }
    return next.apply(value(expr, in));
  }

  /** The values of a {@code return}. */
  Results returned(List<Expr> list, int wanted, Activation in) {
    if (list.size() == 1) {
      pass.calls.mayBeTailCall(list.get(0));
      return results(list.get(0), wanted, in);
    }
    return list.isEmpty() ? Results.NONE : arguments(List.of(), list, list, in);
  }

  /** The values of a list after some others. It must cost no steps to join them. */
  Results arguments(List<Value> first, List<Expr> list, Object node, Activation in) {
    Results all = list(first, list, in);
    if (all.hasTail()) {
      if (!pass.allows(Guess.FEW_RESULTS, node)) {
        throw new CannotSpecialize("passes many results on", false);
      }
      pass.code.load(ALOAD, all.tail());
      pass.check(Checks.class, "requireFewResults", pass.guess(Guess.FEW_RESULTS, node));
    }
    return all;
  }

  /** The same, for a caller that joins any tail as the general tier does. */
  Results list(List<Value> first, List<Expr> list, Activation in) {
    List<Value> values = new ArrayList<>(first);
    for (int i = 0; i < list.size(); i++) {
      if (i == list.size() - 1 && list.get(i).isMultiple()) {
        Results rest = results(list.get(i), Results.ALL, in);
        values.addAll(rest.values());
        if (values.size() > Checks.FEW_VALUES) {
          throw new CannotSpecialize("passes many results on", false);
        }
        return new Results(values, rest.tail());
      }
      values.add(value(list.get(i), in));
    }
    return new Results(values, Results.NO_TAIL);
  }

  private Value and(Expr.And and, Activation in) {
    Value left = value(and.left(), in);
    Boolean known = Coercions.truth(left);
    if (known != null) {
      return known ? value(and.right(), in) : left;
    }
    Assembler.Target end = new Assembler.Target();
    Join result = new Join(pass, in.facts.joinType(and, 0));
    result.assign(Coercions.isUnknown(left) || left instanceof Value.Truth ? left : Value.NIL);
    pass.conditions.jumpIf(false, left, end);
    pass.branch(() -> result.assign(value(and.right(), in)));
    pass.code.place(end);
    return result.read(true);
  }

  /** In {@code a and b or c}, a false {@code a} goes straight to {@code c}. */
  private Value or(Expr.Or or, Activation in) {
    Assembler.Target otherwise = new Assembler.Target();
    Assembler.Target end = new Assembler.Target();
    Join result = new Join(pass, in.facts.joinType(or, 0));
    Expr first = or.left() instanceof Expr.And and ? and.right() : or.left();
    Boolean reached =
        or.left() instanceof Expr.And and
            ? pass.conditions.jumpIf(false, and.left(), otherwise, in)
            : Boolean.TRUE;
    if (reached == null) {
      pass.branch(() -> keepIfTrue(value(first, in), result, otherwise, end));
    } else {
      Value left = reached ? value(first, in) : Value.NIL;
      Boolean known = Coercions.truth(left);
      if (known != null) {
        return known ? left : value(or.right(), in);
      }
      keepIfTrue(left, result, otherwise, end);
    }
    pass.code.place(otherwise);
    pass.branch(() -> result.assign(value(or.right(), in)));
    pass.code.place(end);
    return result.read(true);
  }

  private void keepIfTrue(Value value, Join result, Assembler.Target no, Assembler.Target end) {
    if (!Boolean.FALSE.equals(pass.conditions.jumpIf(false, value, no))) {
      result.assign(value);
      pass.code.jump(GOTO, end);
    }
  }
}
