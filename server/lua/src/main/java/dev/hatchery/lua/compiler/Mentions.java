package dev.hatchery.lua.compiler;

import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.TreeWalk;
import java.util.HashSet;
import java.util.Set;

/** Collects the names and strings in a tree. */
final class Mentions {
  private Mentions() {}

  static Set<String> in(FunctionNode function) {
    Set<String> names = new HashSet<>();
    TreeWalk.expressions(
        function,
        expr -> {
          if (expr instanceof Expr.Str string) {
            names.add(string.value());
          } else if (expr instanceof Expr.Global global) {
            names.add(global.name());
          } else if (expr instanceof Expr.MethodCall call) {
            names.add(call.name());
          }
          return true;
        });
    return names;
  }
}
