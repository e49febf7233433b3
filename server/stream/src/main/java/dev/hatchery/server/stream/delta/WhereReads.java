package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.model.Filter;
import dev.hatchery.lua.runtime.LuaThreads;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.LuaSyntaxError;
import dev.hatchery.lua.syntax.Parser;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code where} expression can read, from its syntax tree. Its inputs are the parameters
 * {@code e} and {@code player}, which only a use of those variables can reach. It errs only toward
 * more, since players share the results of a filter that does not read {@code player}.
 *
 * @param fields the top-level fields of {@code e}, sorted; null if it may read any
 */
record WhereReads(boolean player, @Nullable List<String> fields) {
  private static final WhereReads NOTHING = new WhereReads(false, List.of());
  private static final WhereReads EVERYTHING = new WhereReads(true, null);

  static WhereReads of(Filter filter) {
    String where = filter.where();
    if (where == null) {
      return NOTHING;
    }
    FunctionNode chunk;
    try {
      chunk = LuaThreads.call(() -> Parser.expression(where, "where", List.of("e", "player")));
    } catch (LuaSyntaxError e) {
      // Compiling the filter reports it.
      return EVERYTHING;
    }
    Stat.Return last = (Stat.Return) chunk.body().get(chunk.body().size() - 1);
    return new Walk(((Expr.Closure) last.values().get(0)).function()).run();
  }

  /** Visits every node, without recursion. A kind that it does not know may read everything. */
  private static final class Walk {
    private final Variable entity;
    private final Variable player;
    private final Deque<Stat> stats = new ArrayDeque<>();
    private final Deque<Expr> exprs = new ArrayDeque<>();
    private final SortedSet<String> fields = new TreeSet<>();
    private boolean readsPlayer;
    private boolean readsAnyField;

    Walk(FunctionNode function) {
      entity = function.parameters().get(0);
      player = function.parameters().get(1);
      stats.addAll(function.body());
    }

    WhereReads run() {
      while (!stats.isEmpty() || !exprs.isEmpty()) {
        boolean known = exprs.isEmpty() ? visit(stats.pop()) : visit(exprs.pop());
        if (!known) {
          return EVERYTHING;
        }
      }
      return new WhereReads(readsPlayer, readsAnyField ? null : List.copyOf(fields));
    }

    private boolean visit(Expr expr) {
      if (expr instanceof Expr.Name name) {
        readsPlayer |= name.variable().equals(player);
        readsAnyField |= name.variable().equals(entity);
      } else if (expr instanceof Expr.Index index) {
        visitIndex(index);
      } else if (expr instanceof Expr.Call call) {
        exprs.add(call.callee());
        exprs.addAll(call.arguments());
      } else if (expr instanceof Expr.MethodCall call) {
        exprs.add(call.receiver());
        exprs.addAll(call.arguments());
      } else if (expr instanceof Expr.Closure closure) {
        stats.addAll(closure.function().body());
      } else if (expr instanceof Expr.Binary binary) {
        Collections.addAll(exprs, binary.left(), binary.right());
      } else if (expr instanceof Expr.And and) {
        Collections.addAll(exprs, and.left(), and.right());
      } else if (expr instanceof Expr.Or or) {
        Collections.addAll(exprs, or.left(), or.right());
      } else if (expr instanceof Expr.Not not) {
        exprs.add(not.operand());
      } else if (expr instanceof Expr.Negate negate) {
        exprs.add(negate.operand());
      } else if (expr instanceof Expr.Length length) {
        exprs.add(length.operand());
      } else if (expr instanceof Expr.First first) {
        exprs.add(first.operand());
      } else if (expr instanceof Expr.Table table) {
        for (Expr.Field field : table.fields()) {
          if (field.key() != null) {
            exprs.add(field.key());
          }
          exprs.add(field.value());
        }
      } else {
        return expr instanceof Expr.Nil
            || expr instanceof Expr.Bool
            || expr instanceof Expr.Num
            || expr instanceof Expr.Str
            || expr instanceof Expr.Vararg
            || expr instanceof Expr.Global
            || expr instanceof Expr.Globals;
      }
      return true;
    }

    private void visitIndex(Expr.Index index) {
      // A literal holds UTF-8 bytes, which equal the field's name only in ASCII.
      if (index.target() instanceof Expr.Name name
          && name.variable().equals(entity)
          && index.key() instanceof Expr.Str key
          && key.value().chars().allMatch(unit -> unit < 0x80)) {
        fields.add(key.value());
      } else {
        Collections.addAll(exprs, index.target(), index.key());
      }
    }

    private boolean visit(Stat stat) {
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
        return stat instanceof Stat.Break
            || stat instanceof Stat.Goto
            || stat instanceof Stat.Label;
      }
      return true;
    }

    private void add(List<Stat> body, Expr... operands) {
      stats.addAll(body);
      Collections.addAll(exprs, operands);
    }
  }
}
