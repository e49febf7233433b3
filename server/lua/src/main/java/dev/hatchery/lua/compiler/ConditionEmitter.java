package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.DCMPG;
import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFGE;
import static org.objectweb.asm.Opcodes.IFGT;
import static org.objectweb.asm.Opcodes.IFLE;
import static org.objectweb.asm.Opcodes.IFLT;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;

import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import java.util.Objects;
import org.objectweb.asm.Label;

/** Emits expressions whose truth is all that matters, as jumps. */
final class ConditionEmitter {
  private final ExpressionEmitter emit;

  ConditionEmitter(ExpressionEmitter emit) {
    this.emit = emit;
  }

  /** Jumps if the expression's truth is {@code when}. */
  void branch(Expr expr, boolean when, Label target) {
    if (expr instanceof Expr.Not not) {
      branch(not.operand(), !when, target);
    } else if (expr instanceof Expr.And and) {
      shortCircuit(and.left(), and.right(), false, when, target);
    } else if (expr instanceof Expr.Or or) {
      shortCircuit(or.left(), or.right(), true, when, target);
    } else if (expr instanceof Expr.Binary binary && binary.op().isComparison()) {
      compare(binary, binary.op() == BinaryOp.NOT_EQUAL ? !when : when, target);
    } else {
      emit.value(expr);
      emit.code.call(LuaValues.class, "isTruthy");
      emit.code.jumpIf(when, target);
    }
  }

  /** {@code decisive} is the truth of the left operand that settles the whole. */
  private void shortCircuit(Expr left, Expr right, boolean decisive, boolean when, Label target) {
    Label after = new Label();
    branch(left, decisive, decisive == when ? target : after);
    branch(right, when, target);
    emit.code.visitLabel(after);
  }

  /** Treats {@code ~=} as {@code ==}; the caller has turned {@code when} round. */
  private void compare(Expr.Binary binary, boolean when, Label target) {
    Expr left = binary.left();
    Expr right = binary.right();
    boolean equality = binary.op() == BinaryOp.EQUAL || binary.op() == BinaryOp.NOT_EQUAL;
    if (emit.isNumber(left) && emit.isNumber(right)) {
      compareNumbers(binary, when, target);
    } else if (equality && isPlainLiteral(right)) {
      compareWithLiteral(left, right, when, target);
    } else if (equality && isPlainLiteral(left)) {
      compareWithLiteral(right, left, when, target);
    } else {
      boolean fields = Trees.fieldName(left) != null && Trees.fieldName(right) != null;
      boolean unboxed = emit.isUnboxed(left) || emit.isUnboxed(right) || (fields && !equality);
      boolean swapped = binary.op() == BinaryOp.GREATER || binary.op() == BinaryOp.GREATER_EQUAL;
      emit.operands(binary, unboxed);
      emit.sites.at(binary.line(), swapped ? right : left, swapped ? left : right);
      emit.code.callWithState(unboxed ? Unboxed.class : Operators.class, method(binary.op()));
      emit.code.jumpIf(when, target);
    }
  }

  private void compareNumbers(Expr.Binary binary, boolean when, Label target) {
    emit.operands(binary, true);
    // Each comparison must come out false for NaN.
    boolean upwards = binary.op() == BinaryOp.LESS || binary.op() == BinaryOp.LESS_EQUAL;
    emit.code.visitInsn(upwards ? DCMPG : DCMPL);
    int opcode =
        switch (binary.op()) {
          case LESS -> when ? IFLT : IFGE;
          case LESS_EQUAL -> when ? IFLE : IFGT;
          case GREATER -> when ? IFGT : IFLE;
          case GREATER_EQUAL -> when ? IFGE : IFLT;
          default -> when ? IFEQ : IFNE;
        };
    emit.code.visitJumpInsn(opcode, target);
  }

  private void compareWithLiteral(Expr operand, Expr literal, boolean when, Label target) {
    if (operand instanceof Expr.Name name) {
      emit.variables.peek(name.variable());
    } else {
      emit.value(operand);
    }
    if (literal instanceof Expr.Nil) {
      emit.code.visitJumpInsn(when ? IFNULL : IFNONNULL, target);
      return;
    }
    emit.value(literal);
    if (literal instanceof Expr.Str) {
      emit.code.call(Operators.class, "equalsLiteral");
    } else {
      emit.code.call(Objects.class, "equals");
    }
    emit.code.jumpIf(when, target);
  }

  private static boolean isPlainLiteral(Expr expr) {
    return expr.isLiteral() && !(expr instanceof Expr.Num);
  }

  private static String method(BinaryOp op) {
    return switch (op) {
      case LESS -> "less";
      case LESS_EQUAL -> "lessEqual";
      case GREATER -> "greater";
      case GREATER_EQUAL -> "greaterEqual";
      default -> "equal";
    };
  }
}
