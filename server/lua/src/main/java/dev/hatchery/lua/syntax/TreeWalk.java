package dev.hatchery.lua.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Visits the nodes of a syntax tree. It does not recurse, so any thread's stack will do. */
public final class TreeWalk {
  private final Deque<Stat> stats = new ArrayDeque<>();
  private final Deque<Expr> exprs = new ArrayDeque<>();

  private TreeWalk() {}

  /**
   * Offers each expression of a function, and of the functions inside it, to a visitor, which says
   * whether to go into it.
   *
   * @return false if it met a kind of node that it does not know, and so may have missed some
   */
  public static boolean expressions(FunctionNode function, Predicate<Expr> enters) {
    TreeWalk walk = new TreeWalk();
    walk.stats.addAll(function.body());
    boolean known = true;
    while (!walk.stats.isEmpty() || !walk.exprs.isEmpty()) {
      if (walk.exprs.isEmpty()) {
        known &= walk.enter(walk.stats.pop());
      } else {
        Expr expr = walk.exprs.pop();
        known &= !enters.test(expr) || walk.enter(expr);
      }
    }
    return known;
  }

  private boolean enter(Expr expr) {
    if (expr instanceof Expr.Closure closure) {
      stats.addAll(closure.function().body());
      return true;
    }
    List<Expr> children = children(expr);
    exprs.addAll(children);
    return !children.isEmpty()
        || expr instanceof Expr.Table
        || expr instanceof Expr.Name
        || expr instanceof Expr.Nil
        || expr instanceof Expr.Bool
        || expr instanceof Expr.Num
        || expr instanceof Expr.Str
        || expr instanceof Expr.Vararg
        || expr instanceof Expr.Global
        || expr instanceof Expr.Globals;
  }

  private boolean enter(Stat stat) {
    if (stat instanceof Stat.Return result) {
      exprs.addAll(result.values());
    } else if (stat instanceof Stat.Local local) {
      exprs.addAll(local.values());
    } else if (stat instanceof Stat.LocalFunction local) {
      stats.addAll(local.function().body());
    } else if (stat instanceof Stat.Assign assign) {
      exprs.addAll(assign.targets());
      exprs.addAll(assign.values());
    } else if (stat instanceof Stat.CompoundAssign assign) {
      Collections.addAll(exprs, assign.target(), assign.value());
    } else if (stat instanceof Stat.Call call) {
      exprs.add(call.call());
    } else if (stat instanceof Stat.Do block) {
      stats.addAll(block.body());
    } else if (stat instanceof Stat.If choice) {
      choice.branches().forEach(branch -> add(branch.body(), branch.condition()));
      stats.addAll(choice.otherwise());
    } else if (stat instanceof Stat.While loop) {
      add(loop.body(), loop.condition());
    } else if (stat instanceof Stat.Repeat loop) {
      add(loop.body(), loop.condition());
    } else if (stat instanceof Stat.NumericFor loop) {
      add(loop.body(), loop.start(), loop.limit(), loop.step());
    } else if (stat instanceof Stat.GenericFor loop) {
      stats.addAll(loop.body());
      exprs.addAll(loop.values());
    } else {
      return stat instanceof Stat.Break || stat instanceof Stat.Goto || stat instanceof Stat.Label;
    }
    return true;
  }

  private void add(List<Stat> body, Expr... operands) {
    stats.addAll(body);
    Collections.addAll(exprs, operands);
  }

  /** Its operands, in the order they are evaluated. */
  public static List<Expr> children(Expr expr) {
    if (expr instanceof Expr.Binary binary) {
      return List.of(binary.left(), binary.right());
    } else if (expr instanceof Expr.Index index) {
      return List.of(index.target(), index.key());
    } else if (expr instanceof Expr.Call call) {
      return prepend(call.callee(), call.arguments());
    } else if (expr instanceof Expr.MethodCall call) {
      return prepend(call.receiver(), call.arguments());
    } else if (expr instanceof Expr.And and) {
      return List.of(and.left(), and.right());
    } else if (expr instanceof Expr.Or or) {
      return List.of(or.left(), or.right());
    } else if (expr instanceof Expr.Not not) {
      return List.of(not.operand());
    } else if (expr instanceof Expr.Negate negate) {
      return List.of(negate.operand());
    } else if (expr instanceof Expr.Length length) {
      return List.of(length.operand());
    } else if (expr instanceof Expr.First first) {
      return List.of(first.operand());
    } else if (expr instanceof Expr.Table table) {
      List<Expr> all = new ArrayList<>();
      table.fields().forEach(field -> all.addAll(operands(field)));
      return all;
    }
    return List.of();
  }

  public static List<Expr> operands(Expr.Field field) {
    return field.key() == null ? List.of(field.value()) : List.of(field.key(), field.value());
  }

  public static List<Expr> prepend(Expr first, List<Expr> rest) {
    List<Expr> all = new ArrayList<>(rest.size() + 1);
    all.add(first);
    all.addAll(rest);
    return all;
  }
}
