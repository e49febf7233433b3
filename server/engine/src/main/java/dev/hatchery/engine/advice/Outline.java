package dev.hatchery.engine.advice;

import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function's own statements and calls at any depth, without those of the functions inside it.
 */
record Outline(
    Chunk chunk, FunctionNode function, boolean topLevel, List<Stat> statements, List<Expr> calls) {
  /** Of each function of a chunk, the top level first. */
  static List<Outline> allIn(Chunk chunk) {
    List<Outline> all = new ArrayList<>();
    Deque<FunctionNode> functions = new ArrayDeque<>(List.of(chunk.tree()));
    while (!functions.isEmpty()) {
      Outline outline =
          new Outline(
              chunk, functions.remove(), all.isEmpty(), new ArrayList<>(), new ArrayList<>());
      outline.add(outline.function.body(), functions);
      all.add(outline);
    }
    return all;
  }

  private void add(List<Stat> block, Deque<FunctionNode> inner) {
    for (Stat stat : block) {
      statements.add(stat);
      if (stat instanceof Stat.LocalFunction local) {
        inner.add(local.function());
      }
      Deque<Expr> unvisited = new ArrayDeque<>(TreeWalk.operands(stat));
      while (!unvisited.isEmpty()) {
        Expr expr = unvisited.remove();
        if (expr instanceof Expr.Closure closure) {
          inner.add(closure.function());
        } else if (expr instanceof Expr.Call || expr instanceof Expr.MethodCall) {
          calls.add(expr);
        }
        unvisited.addAll(TreeWalk.children(expr));
      }
      for (List<Stat> nested : TreeWalk.blocks(stat)) {
        add(nested, inner);
      }
    }
  }

  /** A line as messages name it. */
  String place(int line) {
    return chunk.name() + ":" + line;
  }

  /** The text of a string literal; otherwise null. */
  static @Nullable String text(Expr expr) {
    return expr instanceof Expr.Str string ? LuaStrings.toTextLossy(string.value()) : null;
  }

  /** What a chain of indexes starts from. */
  static Expr root(Expr expr) {
    Expr root = expr;
    while (root instanceof Expr.Index index) {
      root = index.target();
    }
    return root;
  }
}
