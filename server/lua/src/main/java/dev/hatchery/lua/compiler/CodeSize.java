package dev.hatchery.lua.compiler;

import dev.hatchery.lua.syntax.Expr;
import java.util.List;

/**
 * Upper estimates of the bytecode that operations compile to. They must not change: costs under
 * rules 1 depend on where a function is cut, and under any rules on which expressions are evaluated
 * in parts.
 */
final class CodeSize {
  /** HotSpot leaves a larger method to the interpreter. */
  static final int JIT_LIMIT = 8_000;

  /** The most in one segment, which leaves room for entry and exit. */
  static final int SEGMENT = 7_600;

  /** Estimates run high, so a function up to this size is first tried whole. */
  static final int WORTH_TRYING = 3 * SEGMENT;

  /** An operation above this size is evaluated in parts. */
  static final int OPERATION = 2_400;

  private static final int OP = 18;
  private static final int JUMP = 12;
  private static final int LEAF = 9;
  private static final int LIST_ITEM = 5;
  private static final int UPVALUE = 12;
  private static final int OPERATOR = 12;
  private static final int CALL = 30;

  private CodeSize() {}

  static int of(LoweredOp op, Body body) {
    boolean simple =
        op instanceof LoweredOp.Target
            || op instanceof LoweredOp.Jump
            || op instanceof LoweredOp.Evaluate;
    return (simple ? JUMP : OP) + of(op.operands(), body);
  }

  static int of(List<Expr> exprs, Body body) {
    int size = exprs.size() > 2 ? LIST_ITEM * exprs.size() : 0;
    for (Expr expr : exprs) {
      size += of(expr, body);
    }
    return size;
  }

  /** Large sizes are remembered, so that taking a tree apart level by level stays linear. */
  private static int of(Expr expr, Body body) {
    List<Expr> children = body.children(expr);
    if (children.isEmpty()) {
      return expr instanceof Expr.Name ? LEAF : own(expr);
    }
    Integer known = body.largeSizes.get(expr);
    if (known != null) {
      return known;
    }
    int size =
        own(expr) + of(Trees.fieldName(expr) != null ? children.subList(0, 1) : children, body);
    if (size > OPERATION) {
      body.largeSizes.put(expr, size);
    }
    return size;
  }

  private static int own(Expr expr) {
    if (expr instanceof Expr.Closure closure) {
      return OPERATOR + UPVALUE * closure.function().upvalues().size();
    } else if (expr instanceof Expr.Call || expr instanceof Expr.Table) {
      return CALL;
    } else if (expr instanceof Expr.MethodCall) {
      return CALL + OPERATOR;
    } else if (expr instanceof Expr.Index || expr instanceof Expr.Global) {
      return OPERATOR + LIST_ITEM;
    } else if (expr instanceof Expr.Binary binary && !binary.op().isArithmetic()) {
      return 2 * OPERATOR;
    }
    return expr.isLiteral() ? LIST_ITEM : OPERATOR;
  }
}
