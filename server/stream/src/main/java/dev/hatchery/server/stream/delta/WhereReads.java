package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.model.Names;
import dev.hatchery.lua.runtime.LuaThreads;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.LuaSyntaxError;
import dev.hatchery.lua.syntax.Parser;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code where} expression can read, from its syntax tree. Its inputs are the parameters
 * {@code e}, {@code player} and {@code viewer}, which only a use of those variables can reach. It
 * errs only toward more, since players who agree in all that it reads share its results.
 *
 * @param fields the top-level fields of {@code e}, sorted; null if it may read any
 * @param viewerFields the same of {@code viewer}; empty only if it does not name it
 * @param equality a test that every match passes, if it has one
 */
record WhereReads(
    boolean player,
    @Nullable List<String> fields,
    @Nullable List<String> viewerFields,
    @Nullable Equality equality) {
  static final String ID = "id";

  private static final WhereReads NOTHING = new WhereReads(false, List.of(), List.of(), null);
  private static final WhereReads EVERYTHING = new WhereReads(true, null, null, null);

  /** That a field of {@code e} equals a field of {@code viewer}, or with null {@code player}. */
  record Equality(String field, @Nullable String viewerField) {}

  static WhereReads of(@Nullable String where) {
    if (where == null) {
      return NOTHING;
    }
    FunctionNode chunk;
    try {
      chunk =
          LuaThreads.call(
              () -> Parser.expression(where, "where", List.of("e", "player", "viewer"), () -> {}));
    } catch (LuaSyntaxError e) {
      // Compiling the filter reports it.
      return EVERYTHING;
    }
    return new Walk(((Expr.Closure) returned(chunk)).function()).run();
  }

  boolean namesViewer() {
    return viewerFields == null || !viewerFields.isEmpty();
  }

  private static Expr returned(FunctionNode function) {
    return ((Stat.Return) function.body().get(function.body().size() - 1)).values().get(0);
  }

  /** The uses of a parameter that is an entity. */
  private static final class Uses {
    private final Variable variable;
    private final SortedSet<String> fields = new TreeSet<>();
    private boolean readsAny;

    Uses(Variable variable) {
      this.variable = variable;
    }

    /** The field that the expression is, if it is just that. */
    @Nullable String fieldIn(Expr expr) {
      // A literal holds UTF-8 bytes, which equal the field's name only in ASCII.
      if (expr instanceof Expr.Index index
          && isName(index.target(), variable)
          && index.key() instanceof Expr.Str key
          && LuaStrings.isAscii(key.value())) {
        return Names.isId(key.value()) ? ID : key.value();
      }
      return null;
    }

    /** Notes a use, and tells whether that was all of the expression. */
    boolean note(Expr expr) {
      String field = fieldIn(expr);
      if (field != null) {
        fields.add(field);
      }
      readsAny |= isName(expr, variable);
      return field != null;
    }

    @Nullable List<String> result() {
      return readsAny ? null : List.copyOf(fields);
    }
  }

  private static boolean isName(Expr expr, Variable variable) {
    return expr instanceof Expr.Name name && name.variable().equals(variable);
  }

  /** Gathers the uses of the parameters. A tree that it cannot follow may read everything. */
  private static final class Walk {
    private final FunctionNode function;
    private final Uses entity;
    private final Variable player;
    private final Uses viewer;
    private boolean readsPlayer;
    private boolean hasFunction;

    Walk(FunctionNode function) {
      this.function = function;
      entity = new Uses(function.parameters().get(0));
      player = function.parameters().get(1);
      viewer = new Uses(function.parameters().get(2));
    }

    WhereReads run() {
      TreeWalk.expressions(function, this::enters);
      // A function inside it could assign to a parameter before the test.
      Equality equality = hasFunction ? null : equalityIn(returned(function));
      return new WhereReads(readsPlayer, entity.result(), viewer.result(), equality);
    }

    private boolean enters(Expr expr) {
      if (expr instanceof Expr.Binary test && comparesIds(test) && !hasFunction) {
        entity.fields.add(ID);
        viewer.fields.add(ID);
        return false;
      }
      hasFunction |= expr instanceof Expr.Closure;
      readsPlayer |= isName(expr, player);
      return !entity.note(expr) && !viewer.note(expr);
    }

    /** Whether it is {@code e == viewer} or its like. Handles are equal when their ids are. */
    private boolean comparesIds(Expr.Binary test) {
      return (test.op() == BinaryOp.EQUAL || test.op() == BinaryOp.NOT_EQUAL)
          && ((isName(test.left(), entity.variable) && isName(test.right(), viewer.variable))
              || (isName(test.left(), viewer.variable) && isName(test.right(), entity.variable)));
    }

    private @Nullable Equality equalityIn(Expr whole) {
      Deque<Expr> terms = new ArrayDeque<>(List.of(whole));
      while (!terms.isEmpty()) {
        Expr term = terms.pop();
        if (term instanceof Expr.And both) {
          terms.push(both.right());
          terms.push(both.left());
        } else if (term instanceof Expr.Binary test && test.op() == BinaryOp.EQUAL) {
          Equality found =
              comparesIds(test) ? new Equality(ID, ID) : equality(test.left(), test.right());
          found = found != null ? found : equality(test.right(), test.left());
          if (found != null) {
            return found;
          }
        }
      }
      return null;
    }

    private @Nullable Equality equality(Expr ofEntity, Expr other) {
      String field = entity.fieldIn(ofEntity);
      String viewerField = viewer.fieldIn(other);
      return field != null && (viewerField != null || isName(other, player))
          ? new Equality(field, viewerField)
          : null;
    }
  }
}
