package dev.hatchery.engine.advice;

import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.TreeWalk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where a handler raises, with no delay, an event that may come back to it. */
final class HandlerEmits {
  private final Meanings meanings;
  private final List<String> on;

  HandlerEmits(Meanings meanings, List<String> on) {
    this.meanings = meanings;
    this.on = on;
  }

  /** The warning for a handler that raises its own event whatever happens; otherwise null. */
  @Nullable String certain(Outline handler) {
    return certain(handler.function().body(), handler);
  }

  private @Nullable String certain(List<Stat> block, Outline handler) {
    for (Stat stat : block) {
      if (stat instanceof Stat.If || stat instanceof Stat.Do) {
        List<@Nullable String> ways = new ArrayList<>();
        TreeWalk.blocks(stat).forEach(way -> ways.add(certain(way, handler)));
        if (!ways.contains(null)) {
          return ways.get(0);
        }
      } else if (stat instanceof Stat.Call statement
          && statement.call() instanceof Expr.Call call
          && isEmit(call)
          && !mayBeDelayed(call)) {
        Expr name = call.arguments().get(0);
        String event = isEventsName(name, handler.function()) ? on.get(0) : Outline.text(name);
        if (event != null && on.contains(event)) {
          return ScriptAdvice.feedsItself(handler.place(call.line()), event);
        }
      }
      if (mayLeave(stat)) {
        break;
      }
    }
    return null;
  }

  /** The likeliest place to raise an event that some handler takes; null if there is none. */
  @Nullable String likeliest(List<Outline> outlines, Set<String> handled) {
    String best = null;
    int bestRank = 0;
    for (Outline outline : outlines) {
      for (Expr expr : outline.calls()) {
        if (expr instanceof Expr.Call call && isEmit(call) && !isDelayed(call)) {
          String event = Outline.text(call.arguments().get(0));
          int rank = event == null ? 2 : on.contains(event) ? 3 : handled.contains(event) ? 1 : 0;
          if (rank > bestRank) {
            best = outline.place(call.line());
            bestRank = rank;
          }
        }
      }
    }
    return best;
  }

  private boolean isEmit(Expr.Call call) {
    return !call.arguments().isEmpty() && meanings.of(call.callee()).equals("world.emit");
  }

  private static boolean isEventsName(Expr expr, FunctionNode handler) {
    return expr instanceof Expr.Index index
        && "name".equals(Outline.text(index.key()))
        && index.target() instanceof Expr.Name event
        && handler.parameters().indexOf(event.variable()) == 0;
  }

  private static boolean mayBeDelayed(Expr.Call emit) {
    return isDelayed(emit)
        || (emit.arguments().size() > 2 && !(emit.arguments().get(2) instanceof Expr.Table));
  }

  private static boolean isDelayed(Expr.Call emit) {
    return emit.arguments().size() > 2
        && emit.arguments().get(2) instanceof Expr.Table options
        && options.fields().stream()
            .anyMatch(
                field ->
                    field.key() != null
                        && "after".equals(Outline.text(field.key()))
                        && !(field.value() instanceof Expr.Num ticks && ticks.value() == 0));
  }

  private static boolean mayLeave(Stat stat) {
    if (stat instanceof Stat.Return || stat instanceof Stat.Goto) {
      return true;
    }
    for (List<Stat> block : TreeWalk.blocks(stat)) {
      for (Stat inner : block) {
        if (mayLeave(inner)) {
          return true;
        }
      }
    }
    return false;
  }
}
