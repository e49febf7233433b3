package dev.hatchery.lua.compiler;

import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Questions about the shape of an expression. */
final class Trees {
  /** Calls of these names pass numbers unboxed, since they probably reach {@code math}. */
  private static final Set<String> MATH_NAMES =
      Set.of(
          "abs", "acos", "asin", "atan", "atan2", "ceil", "clamp", "cos", "exp", "floor", "fmod",
          "log", "max", "min", "pow", "random", "round", "sign", "sin", "sqrt", "tan");

  private static final int MAX_UNBOXED_ARGUMENTS = 3;

  private Trees() {}

  /** The same index, call or eager operator with other operands. */
  static Expr withChildren(Expr expr, List<Expr> children) {
    Expr first = children.get(0);
    List<Expr> rest = children.subList(1, children.size());
    int line = expr.line();
    if (expr instanceof Expr.Binary binary) {
      return new Expr.Binary(binary.op(), first, rest.get(0), line);
    } else if (expr instanceof Expr.Index) {
      return new Expr.Index(first, rest.get(0), line);
    } else if (expr instanceof Expr.Call) {
      return new Expr.Call(first, rest, line);
    } else if (expr instanceof Expr.MethodCall call) {
      return new Expr.MethodCall(first, call.name(), rest, line);
    } else if (expr instanceof Expr.Not) {
      return new Expr.Not(first, line);
    } else if (expr instanceof Expr.Negate) {
      return new Expr.Negate(first, line);
    }
    return expr instanceof Expr.Length ? new Expr.Length(first, line) : new Expr.First(first, line);
  }

  /** The operands of a chain of {@code ..}; any other expression is a chain of one. */
  static List<Expr> concatenated(Expr chain) {
    List<Expr> operands = new ArrayList<>();
    Expr rest = chain;
    while (rest instanceof Expr.Binary binary && binary.op() == BinaryOp.CONCAT) {
      operands.add(binary.left());
      rest = binary.right();
    }
    operands.add(rest);
    return operands;
  }

  /** Whether it is {@code + - * / // % ^} or a negation. */
  static boolean isArithmetic(Expr expr) {
    return expr instanceof Expr.Negate
        || (expr instanceof Expr.Binary binary && binary.op().isArithmetic());
  }

  /** Whether it computes what is very likely a number. */
  static boolean computesNumber(Expr expr) {
    return isArithmetic(expr) || expr instanceof Expr.Length || isMathCall(expr);
  }

  static boolean isMathCall(Expr expr) {
    return expr instanceof Expr.Call call
        && !call.arguments().isEmpty()
        && call.arguments().size() <= MAX_UNBOXED_ARGUMENTS
        && MATH_NAMES.contains(nameOf(call.callee()));
  }

  /** The constant name of a field or a global, or null. */
  static @Nullable String fieldName(Expr expr) {
    if (expr instanceof Expr.Index index && index.key() instanceof Expr.Str key) {
      return key.value();
    }
    return expr instanceof Expr.Global global ? global.name() : null;
  }

  /** The name of a variable or a field, or "?". */
  static String nameOf(Expr expr) {
    return expr instanceof Expr.Name name
        ? name.variable().name()
        : Objects.requireNonNullElse(fieldName(expr), "?");
  }

  static boolean endsInMultiple(List<Expr> list) {
    return !list.isEmpty() && list.get(list.size() - 1).isMultiple();
  }

  /** Whether a constructor's last item gives all of its values. */
  static boolean endsInMultiple(Expr.Table table) {
    Expr.Field last =
        table.fields().isEmpty() ? null : table.fields().get(table.fields().size() - 1);
    return last != null && last.key() == null && last.value().isMultiple();
  }
}
