package dev.hatchery.engine.lookup;

import dev.hatchery.engine.model.Names;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/**
 * A {@code where} that only compares a top-level field with a constant or with {@code player}.
 *
 * @param value a stored number, string or boolean
 */
public record PlainEquality(String field, Object value) {
  /** What a function of {@code e} and {@code player} compares, or null if it does anything else. */
  public static @Nullable PlainEquality in(FunctionNode where, @Nullable String player) {
    if (!(where.body().get(0) instanceof Stat.Return result
        && result.values().get(0) instanceof Expr.Binary test
        && test.op() == BinaryOp.EQUAL)) {
      return null;
    }
    boolean fieldFirst = test.left() instanceof Expr.Index;
    String field = field(fieldFirst ? test.left() : test.right(), where);
    Expr other = fieldFirst ? test.right() : test.left();
    Object value = isParameter(other, where, 1) ? player : constant(other);
    return field == null || value == null || Names.isId(field)
        ? null
        : new PlainEquality(field, value);
  }

  private static @Nullable String field(Expr expr, FunctionNode where) {
    return expr instanceof Expr.Index index
            && isParameter(index.target(), where, 0)
            && index.key() instanceof Expr.Str name
        ? LuaStrings.toText(name.value())
        : null;
  }

  private static @Nullable Object constant(Expr expr) {
    if (expr instanceof Expr.Num number) {
      return number.value() + 0.0;
    } else if (expr instanceof Expr.Bool truth) {
      return truth.value();
    }
    return expr instanceof Expr.Str text ? LuaStrings.toText(text.value()) : null;
  }

  private static boolean isParameter(Expr expr, FunctionNode where, int index) {
    return expr instanceof Expr.Name name && name.variable().equals(where.parameters().get(index));
  }
}
