package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compiles tests as jumps. A method that returns a truth has found it while compiling, and has made
 * no jump; null means that it has.
 */
final class ConditionCompiler {
  private final Compilation pass;

  ConditionCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Jumps if the condition's truth is {@code when}, known or not. */
  void branch(boolean when, Expr condition, Assembler.Target target, Activation in) {
    if (Objects.equals(jumpIf(when, condition, target, in), when)) {
      pass.code.jump(GOTO, target);
    }
  }

  /** The condition as a boolean. */
  Value truthOf(Expr condition, Activation in) {
    Assembler.Target end = new Assembler.Target();
    pass.code.push(0);
    int local = pass.code.keep(ISTORE);
    Boolean known = jumpIf(false, condition, end, in);
    if (known != null) {
      return new Value.Constant(known);
    }
    pass.code.push(1);
    pass.code.store(ISTORE, local);
    pass.code.place(end);
    return new Value.Truth(local);
  }

  @Nullable Boolean jumpIf(boolean when, Expr condition, Assembler.Target target, Activation in) {
    if (condition instanceof Expr.Not not) {
      return not(jumpIf(!when, not.operand(), target, in));
    } else if (condition instanceof Expr.And and) {
      return either(when, false, and.left(), and.right(), target, in);
    } else if (condition instanceof Expr.Or or) {
      return either(when, true, or.left(), or.right(), target, in);
    } else if (condition instanceof Expr.Binary binary && binary.op().isComparison()) {
      List<Value> both = pass.expressions.operands(binary, in);
      return switch (binary.op()) {
        case EQUAL -> equal(when, both.get(0), both.get(1), binary, target);
        case NOT_EQUAL -> not(equal(!when, both.get(0), both.get(1), binary, target));
        default -> order(when, both.get(0), both.get(1), binary, target);
      };
    }
    return jumpIf(when, pass.expressions.value(condition, in), target);
  }

  @Nullable Boolean jumpIf(boolean when, Value value, Assembler.Target target) {
    Boolean known = Coercions.truth(value);
    if (known != null) {
      return known;
    }
    pass.use(value, Uses.TESTED);
    if (value instanceof Value.Row row) {
      pass.code.load(ILOAD, row.local());
      pass.code.jump(when ? IFGE : IFLT, target);
      return null;
    }
    if (value instanceof Value.Truth truth) {
      pass.code.load(ILOAD, truth.local());
    } else if (value instanceof StoredPath path) {
      pass.code.load(ILOAD, path.present());
    } else {
      pushObject(value);
      pass.code.call(LuaValues.class, "isTruthy");
    }
    return jump(when, target);
  }

  private static @Nullable Boolean not(@Nullable Boolean truth) {
    return truth == null ? null : !truth;
  }

  /** Takes a boolean from the stack. */
  private @Nullable Boolean jump(boolean when, Assembler.Target target) {
    pass.code.jump(when ? IFNE : IFEQ, target);
    return null;
  }

  /** {@code decisive} is the truth of the left side that settles the whole. */
  private @Nullable Boolean either(
      boolean when, boolean decisive, Expr left, Expr right, Assembler.Target to, Activation in) {
    Assembler.Target settled = new Assembler.Target();
    Boolean known = jumpIf(decisive, left, when == decisive ? to : settled, in);
    if (known != null) {
      return known == decisive ? known : jumpIf(when, right, to, in);
    }
    pass.branch(() -> branch(when, right, to, in));
    pass.code.place(settled);
    return null;
  }

  private @Nullable Boolean order(
      boolean when, Value left, Value right, Expr.Binary node, Assembler.Target target) {
    if (pass.operators.takesAsNumber(left, node) && pass.operators.takesAsNumber(right, node)) {
      Value a = pass.coerce.number(left, node);
      return compareNumbers(when, node.op(), a, pass.coerce.number(right, node), target);
    }
    pass.coerce.pushBoxed(left);
    pass.coerce.pushBoxed(right);
    pass.callGeneral(
        Operators.class,
        switch (node.op()) {
          case LESS -> "less";
          case LESS_EQUAL -> "lessEqual";
          case GREATER -> "greater";
          default -> "greaterEqual";
        });
    return jump(when, target);
  }

  /** Always jumps, even between constants, which the JIT folds. */
  @Nullable Boolean compareNumbers(
      boolean when, BinaryOp op, Value a, Value b, Assembler.Target target) {
    pass.coerce.pushNumber(a);
    pass.coerce.pushNumber(b);
    // Each comparison must come out false for NaN.
    pass.code.instruction(op == BinaryOp.LESS || op == BinaryOp.LESS_EQUAL ? DCMPG : DCMPL);
    pass.code.jump(
        switch (op) {
          case LESS -> when ? IFLT : IFGE;
          case LESS_EQUAL -> when ? IFLE : IFGT;
          case GREATER -> when ? IFGT : IFLE;
          case GREATER_EQUAL -> when ? IFGE : IFLT;
          default -> when ? IFEQ : IFNE;
        },
        target);
    return null;
  }

  private @Nullable Boolean equal(
      boolean when, Value left, Value right, Expr.Binary node, Assembler.Target target) {
    if (Coercions.isNumber(left) && Coercions.isNumber(right)) {
      return compareNumbers(when, BinaryOp.EQUAL, left, right, target);
    } else if (isSimple(right, node.right())) {
      return equalsSimple(when, left, Coercions.constant(right), target);
    } else if (isSimple(left, node.left())) {
      return equalsSimple(when, right, Coercions.constant(left), target);
    } else if (Coercions.isNumber(left) || Coercions.isNumber(right)) {
      boolean first = Coercions.isNumber(left);
      return equalsNumber(when, first ? right : left, first ? left : right, target);
    } else if (left instanceof Value.Row a && right instanceof Value.Row b) {
      pass.code.load(ILOAD, a.local());
      pass.code.load(ILOAD, b.local());
      pass.code.jump(when ? IF_ICMPEQ : IF_ICMPNE, target);
      return null;
    } else if (isSameTable(left, right)) {
      return true;
    }
    if (left instanceof Value.Row || right instanceof Value.Row) {
      boolean first = left instanceof Value.Row;
      pass.code.load(ILOAD, ((Value.Row) (first ? left : right)).local());
      pass.coerce.pushBoxed(first ? right : left);
      pass.code.call(Checks.class, "isEntity");
    } else if (pass.allows(Guess.OPERANDS, node)) {
      boolean mixed = left instanceof Value.Mixed || right instanceof Value.Mixed;
      List.of(left, right).forEach(mixed ? pass.coerce::pushAsMixed : pass.coerce::pushBoxed);
      pass.code.load(ALOAD, Assembler.LUA);
      pass.check(Checks.class, mixed ? "mixedEqual" : "equal", pass.guess(Guess.OPERANDS, node));
    } else {
      pass.coerce.pushBoxed(left);
      pass.coerce.pushBoxed(right);
      pass.callGeneral(Operators.class, "equal");
    }
    return jump(when, target);
  }

  private static boolean isSameTable(Value left, Value right) {
    return Coercions.constant(left) instanceof AnyTable table && table == Coercions.constant(right);
  }

  /** Whether it is nil, a boolean, or a string that costs nothing to compare with. */
  private static boolean isSimple(Value value, Expr expr) {
    return value instanceof Value.Constant constant
        && (constant.value() == null
            || constant.value() instanceof Boolean
            || (constant.value() instanceof String text
                && (expr instanceof Expr.Str || text.length() <= Costs.FREE_KEY_LENGTH)));
  }

  private @Nullable Boolean equalsSimple(
      boolean when, Value value, @Nullable Object simple, Assembler.Target target) {
    if (value instanceof Value.Constant constant) {
      return Objects.equals(constant.value(), simple);
    }
    pass.use(value, Uses.TESTED);
    if (value instanceof Value.Truth) {
      return simple instanceof Boolean truth ? jumpIf(when == truth, value, target) : Boolean.FALSE;
    } else if (!Coercions.isUnknown(value)) {
      return simple == null ? not(jumpIf(!when, value, target)) : Boolean.FALSE;
    }
    if (value instanceof Value.Mixed mixed
        && mixed.isCell()
        && simple instanceof String text
        && Cell.isPlainText(Cell.of(text))) {
      pass.coerce.pushMixed(mixed);
      pass.code.push(Double.doubleToRawLongBits(Cell.of(text)));
      pass.code.constant(text);
      pass.code.call(Checks.class, "isText");
      return jump(when, target);
    }
    pushObject(value);
    if (simple instanceof String text) {
      pass.code.constant(text);
      pass.code.push(text.hashCode());
      pass.code.call(Checks.class, "equalsString");
    } else if (simple instanceof Boolean truth) {
      pass.code.push(truth ? 1 : 0);
      pass.code.call(Checks.class, "equalsTruth");
    } else {
      pass.code.jump(when ? IFNULL : IFNONNULL, target);
      return null;
    }
    return jump(when, target);
  }

  private @Nullable Boolean equalsNumber(
      boolean when, Value value, Value number, Assembler.Target target) {
    if (!Coercions.isUnknown(value)) {
      return false;
    }
    if (value instanceof Value.Mixed mixed) {
      pass.coerce.pushMixed(mixed);
    } else {
      pass.coerce.pushBoxed(value);
    }
    pass.coerce.pushNumber(number);
    pass.code.call(
        Checks.class, value instanceof Value.Mixed ? "mixedEqualsNumber" : "equalsNumber");
    return jump(when, target);
  }

  /** Pushes a value of unknown kind, with any object that is no Lua value standing for a number. */
  private void pushObject(Value value) {
    pass.code.load(
        ALOAD, value instanceof Value.Mixed mixed ? mixed.other() : ((Value.Boxed) value).local());
  }
}
