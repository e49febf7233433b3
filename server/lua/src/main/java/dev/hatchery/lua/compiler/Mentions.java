package dev.hatchery.lua.compiler;

import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** Collects the names and strings in a tree. It does not recurse, so any thread's stack will do. */
final class Mentions {
  private final Set<String> names = new HashSet<>();
  private final Deque<Stat> stats = new ArrayDeque<>();
  private final Deque<Expr> exprs = new ArrayDeque<>();

  private Mentions() {}

  static Set<String> in(FunctionNode function) {
    Mentions found = new Mentions();
    found.stats.addAll(function.body());
    while (!found.stats.isEmpty()) {
      found.visit(found.stats.pop());
      while (!found.exprs.isEmpty()) {
        found.visit(found.exprs.pop());
      }
    }
    return found.names;
  }

  private void visit(Expr expr) {
    if (expr instanceof Expr.Str string) {
      names.add(string.value());
    } else if (expr instanceof Expr.Global global) {
      names.add(global.name());
    } else if (expr instanceof Expr.MethodCall call) {
      names.add(call.name());
    } else if (expr instanceof Expr.Closure closure) {
      stats.addAll(closure.function().body());
    }
    exprs.addAll(Trees.children(expr));
  }

  private void visit(Stat stat) {
    if (stat instanceof Stat.Local local) {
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
    } else if (stat instanceof Stat.Return result) {
      exprs.addAll(result.values());
    } else if (stat instanceof Stat.Do block) {
      stats.addAll(block.body());
    } else if (stat instanceof Stat.If choice) {
      for (Stat.Branch branch : choice.branches()) {
        exprs.add(branch.condition());
        stats.addAll(branch.body());
      }
      stats.addAll(choice.otherwise());
    } else if (stat instanceof Stat.While loop) {
      exprs.add(loop.condition());
      stats.addAll(loop.body());
    } else if (stat instanceof Stat.Repeat loop) {
      exprs.add(loop.condition());
      stats.addAll(loop.body());
    } else if (stat instanceof Stat.NumericFor loop) {
      Collections.addAll(exprs, loop.start(), loop.limit(), loop.step());
      stats.addAll(loop.body());
    } else if (stat instanceof Stat.GenericFor loop) {
      exprs.addAll(loop.values());
      stats.addAll(loop.body());
    }
  }
}
