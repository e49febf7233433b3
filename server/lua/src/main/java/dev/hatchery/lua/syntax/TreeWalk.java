package dev.hatchery.lua.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Visits the nodes of a syntax tree. It does not recurse, so any thread's stack will do. */
public final class TreeWalk {
  private TreeWalk() {}

  /**
   * Offers each expression of a function, and of the functions inside it, to a visitor, which says
   * whether to go into it.
   */
  public static void expressions(FunctionNode function, Predicate<Expr> enters) {
    Deque<Stat> stats = new ArrayDeque<>(function.body());
    Deque<Expr> exprs = new ArrayDeque<>();
    while (!stats.isEmpty()) {
      Stat stat = stats.remove();
      if (stat instanceof Stat.LocalFunction local) {
        stats.addAll(local.function().body());
      }
      blocks(stat).forEach(stats::addAll);
      exprs.addAll(operands(stat));
      while (!exprs.isEmpty()) {
        Expr expr = exprs.remove();
        if (enters.test(expr)) {
          if (expr instanceof Expr.Closure closure) {
            stats.addAll(closure.function().body());
          }
          exprs.addAll(children(expr));
        }
      }
    }
  }

  /** The expressions of a statement itself. */
  public static List<Expr> operands(Stat stat) {
    if (stat instanceof Stat.Local local) {
      return local.values();
    } else if (stat instanceof Stat.Assign assign) {
      return Stream.concat(assign.targets().stream(), assign.values().stream()).toList();
    } else if (stat instanceof Stat.CompoundAssign assign) {
      return List.of(assign.target(), assign.value());
    } else if (stat instanceof Stat.Call call) {
      return List.of(call.call());
    } else if (stat instanceof Stat.If choice) {
      return choice.branches().stream().map(Stat.Branch::condition).toList();
    } else if (stat instanceof Stat.While loop) {
      return List.of(loop.condition());
    } else if (stat instanceof Stat.Repeat loop) {
      return List.of(loop.condition());
    } else if (stat instanceof Stat.NumericFor loop) {
      return List.of(loop.start(), loop.limit(), loop.step());
    } else if (stat instanceof Stat.GenericFor loop) {
      return loop.values();
    }
    return stat instanceof Stat.Return result ? result.values() : List.of();
  }

  public static List<Expr> operands(Expr.Field field) {
    return field.key() == null ? List.of(field.value()) : List.of(field.key(), field.value());
  }

  /** The blocks directly inside a statement. */
  public static List<List<Stat>> blocks(Stat stat) {
    if (stat instanceof Stat.If choice) {
      return Stream.concat(
              choice.branches().stream().map(Stat.Branch::body), Stream.of(choice.otherwise()))
          .toList();
    } else if (stat instanceof Stat.While loop) {
      return List.of(loop.body());
    } else if (stat instanceof Stat.Repeat loop) {
      return List.of(loop.body());
    } else if (stat instanceof Stat.NumericFor loop) {
      return List.of(loop.body());
    } else if (stat instanceof Stat.GenericFor loop) {
      return List.of(loop.body());
    }
    return stat instanceof Stat.Do block ? List.of(block.body()) : List.of();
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

  public static List<Expr> prepend(Expr first, List<Expr> rest) {
    List<Expr> all = new ArrayList<>(rest.size() + 1);
    all.add(first);
    all.addAll(rest);
    return all;
  }
}
