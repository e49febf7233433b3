package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Assumptions;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Concatenation;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.value.LuaMath;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compiles arithmetic, {@code #} and {@code ..}. A known table's metamethod is a known call. */
final class OperatorCompiler {
  private final Compilation pass;

  OperatorCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Whether the value is a number, or may be guessed to be one at that node. */
  boolean takesAsNumber(Value value, Object node) {
    return Coercions.isNumber(value)
        || (Coercions.isUnknown(value) && pass.allows(Guess.OPERANDS, node));
  }

  Value arithmetic(BinaryOp op, Value left, Value right, Object node, Activation in) {
    boolean leftIsNumber = takesAsNumber(left, node);
    if (leftIsNumber && takesAsNumber(right, node)) {
      Value a = pass.coerce.number(left, node);
      return compute(op, a, pass.coerce.number(right, node));
    }
    LuaClosure handler = metamethod(leftIsNumber ? right : left, Operators.event(op));
    if (handler != null) {
      Value first = leftIsNumber ? pass.coerce.number(left, node) : left;
      return callMetamethod(handler, first, right, node, in);
    }
    pushUnboxed(left);
    pushUnboxed(right);
    return finish(methodOf(op));
  }

  /** Arithmetic on numbers. */
  Value compute(BinaryOp op, Value a, Value b) {
    if (Coercions.constant(a) instanceof Double x && Coercions.constant(b) instanceof Double y) {
      return new Value.Constant(Operators.apply(op, x, y));
    }
    return new Value.Num(
        () -> {
          pass.coerce.pushNumber(a);
          pass.coerce.pushNumber(b);
          switch (op) {
            case ADD -> pass.code.instruction(DADD);
            case SUBTRACT -> pass.code.instruction(DSUB);
            case MULTIPLY -> pass.code.instruction(DMUL);
            case DIVIDE -> pass.code.instruction(DDIV);
            default -> pass.code.call(LuaMath.class, methodOf(op));
          }
        },
        false,
        originOf(op, a, b));
  }

  /** The number as a write stores it, with no sign if it is zero. */
  Value asStored(Value number) {
    return Coercions.mayBeNegativeZero(number)
        ? compute(BinaryOp.ADD, number, new Value.Constant(0.0))
        : number;
  }

  private Value.@Nullable Origin originOf(BinaryOp op, Value a, Value b) {
    Value.Whole left = pass.coerce.wholeOf(a);
    Value.Whole right = pass.coerce.wholeOf(b);
    if ((op == BinaryOp.ADD || op == BinaryOp.SUBTRACT)
        && left != null
        && right != null
        && left.bound() + right.bound() <= Value.Whole.MAX_BOUND) {
      return new Value.Whole(
          () -> {
            left.push().run();
            right.push().run();
            pass.code.instruction(op == BinaryOp.ADD ? IADD : ISUB);
          },
          left.bound() + right.bound());
    }
    Value.Floor floor = floorOf(op, a, b);
    // Only -0 + -0 and -0 - 0 give -0.
    boolean signless =
        op == BinaryOp.ADD
            ? !Coercions.mayBeNegativeZero(a) || !Coercions.mayBeNegativeZero(b)
            : op == BinaryOp.SUBTRACT && !Coercions.mayBeNegativeZero(a);
    return floor == null && signless ? new Value.NoNegativeZero() : floor;
  }

  private Value.@Nullable Floor floorOf(BinaryOp op, Value a, Value b) {
    if (op == BinaryOp.FLOOR_DIVIDE) {
      return new Value.Floor(compute(BinaryOp.DIVIDE, a, b), 0);
    }
    Value.Floor floor = Coercions.floorOf(a);
    return op == BinaryOp.ADD
            && floor != null
            && Coercions.constant(b) instanceof Double more
            && more == more.byteValue()
        ? new Value.Floor(floor.of(), floor.plus() + more.byteValue())
        : null;
  }

  Value negate(Value operand, Object node, Activation in) {
    if (takesAsNumber(operand, node)) {
      Value number = pass.coerce.number(operand, node);
      return new Value.Num(
          () -> {
            pass.coerce.pushNumber(number);
            pass.code.instruction(DNEG);
          },
          false);
    }
    LuaClosure handler = metamethod(operand, "__unm");
    if (handler != null) {
      return callMetamethod(handler, operand, operand, node, in);
    }
    pushUnboxed(operand);
    return finish("negate");
  }

  Value length(Value operand, Object node) {
    Assembler code = pass.code;
    if (operand instanceof LocalTable table && table.metatable == null) {
      return new Value.Constant((double) table.length());
    } else if (operand instanceof StoredPath path) {
      pass.paths.pushLength(path);
    } else if (operand instanceof Value.NearRows rows) {
      code.load(ALOAD, rows.local());
      code.instruction(ARRAYLENGTH);
    } else if (pass.allows(Guess.OPERANDS, node)) {
      pass.coerce.pushBoxed(operand);
      pass.check(Checks.class, "length", pass.guess(Guess.OPERANDS, node));
    } else {
      pass.coerce.pushBoxed(operand);
      pass.callGeneral(Operators.class, "length");
      pass.callRuntime(Unboxed.class, "box");
      return pass.coerce.keepBoxed();
    }
    code.instruction(I2D);
    return pass.coerce.keepNumber();
  }

  /** {@code first .. rest}, where the rest may be a chain that is joined in the same act. */
  Value concatenate(Value first, Expr rest, Activation in) {
    List<Value> operands = new ArrayList<>(List.of(first));
    Expr next = rest;
    while (next instanceof Expr.Binary binary && binary.op() == BinaryOp.CONCAT) {
      operands.add(pass.expressions.value(binary.left(), in));
      next = binary.right();
    }
    operands.add(pass.expressions.value(next, in));

    if (operands.size() == 2) {
      operands.forEach(pass.coerce::pushBoxed);
    } else {
      pass.coerce.pushArray(operands);
    }
    pass.callGeneral(Concatenation.class, operands.size() == 2 ? "of" : "ofAll");
    return pass.coerce.keepBoxed();
  }

  /** The Lua function that a known table has for an event, if that stays so. */
  @Nullable LuaClosure metamethod(Value value, String event) {
    Assumptions assumptions = pass.setting.assumptions();
    LuaTable metatable =
        value instanceof LocalTable local
            ? local.metatable
            : Coercions.constant(value) instanceof LuaTable table
                    && assumptions.assume(table, event)
                ? table.metatable()
                : null;
    return metatable != null
            && metatable.getField(event) instanceof LuaClosure handler
            && assumptions.assume(metatable, event)
        ? handler
        : null;
  }

  private Value callMetamethod(LuaClosure handler, Value a, Value b, Object node, Activation in) {
    pass.code.charge(Costs.LOOKUP_STEPS + Costs.METAMETHOD_CALL_STEPS);
    Results arguments = new Results(List.of(a, b), Results.NO_TAIL);
    return pass.coerce.nth(pass.calls.call(new Value.Constant(handler), arguments, 1, node, in), 0);
  }

  private void pushUnboxed(Value value) {
    pass.coerce.pushBoxed(value);
    pass.callRuntime(Unboxed.class, "of");
  }

  private Value finish(String method) {
    pass.callGeneral(Unboxed.class, method);
    pass.callRuntime(Unboxed.class, "box");
    return pass.coerce.keepBoxed();
  }

  /** The method of that operator, in {@link Unboxed} and in {@link LuaMath}. */
  private static String methodOf(BinaryOp op) {
    return switch (op) {
      case FLOOR_DIVIDE -> "floorDivide";
      case POWER -> "pow";
      default -> op.name().toLowerCase(Locale.ROOT);
    };
  }
}
