package dev.hatchery.engine.specializer.operand;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.Varargs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns values from one form into another. */
public final class Coercions {
  private final PassState pass;

  public Coercions(PassState pass) {
    this.pass = pass;
  }

  public static boolean isNumber(Value value) {
    return value instanceof Value.Num || constant(value) instanceof Double;
  }

  public static boolean isTruth(Value value) {
    return value instanceof Value.Truth || constant(value) instanceof Boolean;
  }

  /** Whether it is of a kind that only a run can tell. */
  public static boolean isUnknown(Value value) {
    return value instanceof Value.Boxed || value instanceof Value.Mixed;
  }

  public static Value.@Nullable Floor floorOf(Value value) {
    return value instanceof Value.Num number && number.origin() instanceof Value.Floor floor
        ? floor
        : null;
  }

  public static boolean mayBeNegativeZero(Value number) {
    return constant(number) instanceof Double known
        ? known.equals(-0.0)
        : !(number instanceof Value.Num num
            && (num.origin() instanceof Value.NoNegativeZero
                || num.origin() instanceof Value.Whole));
  }

  public static Value.Num withNoNegativeZero(Value.Num number) {
    return new Value.Num(number.push(), number.settled(), new Value.NoNegativeZero());
  }

  /** Its value if it is a constant, and otherwise null. */
  public static @Nullable Object constant(Value value) {
    return value instanceof Value.Constant constant ? constant.value() : null;
  }

  /** Whether Lua takes it as true, if that is known while compiling. */
  public static @Nullable Boolean truth(Value value) {
    if (value instanceof Value.Constant constant) {
      return constant.value() != null && !constant.value().equals(false);
    }
    boolean open =
        isUnknown(value)
            || value instanceof Value.Truth
            || (value instanceof Value.Row row && row.optional())
            || (value instanceof StoredPath path && path.isOptional());
    return open ? null : true;
  }

  /** Takes a double from the stack. */
  public Value.Num keepNumber() {
    return inLocal(pass.code.keep(DSTORE));
  }

  /** The number as an int, if it is sure to be one; otherwise null. */
  public Value.@Nullable Whole wholeOf(Value number) {
    if (constant(number) instanceof Double known) {
      int whole = known.intValue();
      return known.equals((double) whole) && Math.abs(known) <= Value.Whole.MAX_BOUND
          ? new Value.Whole(() -> pass.code.push(whole), Math.abs(whole))
          : null;
    }
    return number instanceof Value.Num num && num.origin() instanceof Value.Whole whole
        ? whole
        : null;
  }

  /** Takes an int of at most that magnitude from the stack. */
  public Value.Num keepWhole(int bound) {
    int local = pass.code.keep(ISTORE);
    pass.code.load(ILOAD, local);
    pass.code.instruction(I2D);
    return withWhole(keepNumber(), local, bound);
  }

  /** A settled number, which that local also has as an int. */
  public Value.Num withWhole(Value.Num number, int local, int bound) {
    return new Value.Num(
        number.push(), true, new Value.Whole(() -> pass.code.load(ILOAD, local), bound));
  }

  public Value.Num inLocal(int local) {
    return new Value.Num(() -> pass.code.load(DLOAD, local), true);
  }

  /** Takes an object from the stack. */
  public Value.Boxed keepBoxed() {
    return new Value.Boxed(pass.code.keep(ASTORE));
  }

  /** The value in a form that may be used often, and after variables have changed. */
  public Value settle(Value value) {
    if (value instanceof Value.Num number && !number.settled()) {
      number.push().run();
      Value.Num kept = keepNumber();
      if (number.origin() instanceof Value.Whole whole) {
        whole.push().run();
        return withWhole(kept, pass.code.keep(ISTORE), whole.bound());
      }
      Value.Floor floor = floorOf(number);
      if (floor != null) {
        return new Value.Num(kept.push(), true, new Value.Floor(settle(floor.of()), floor.plus()));
      }
      return mayBeNegativeZero(number) ? kept : withNoNegativeZero(kept);
    }
    return value;
  }

  /** A number, or a value of unknown kind that is guessed at that node to be one. */
  public Value number(Value value, Object node) {
    if (isNumber(value)) {
      return value;
    }
    pass.use(value, Uses.AS_NUMBER);
    int guess = pass.guess(Guess.OPERANDS, node);
    if (value instanceof Value.Mixed mixed) {
      pass.code.load(ALOAD, mixed.other());
      pass.check(Checks.class, "requireNumber", guess);
      return inLocal(mixed.number());
    }
    pushBoxed(value);
    pass.check(Checks.class, "number", guess);
    return keepNumber();
  }

  /** Takes a value that {@link #isNumber}. */
  public void pushNumber(Value value) {
    if (constant(value) instanceof Double number) {
      pass.code.push(number.doubleValue());
    } else {
      ((Value.Num) value).push().run();
    }
  }

  /** Pushes a number as {@link Checks#position} gives it. */
  public void pushPosition(Value value) {
    if (value instanceof Value.Num number && number.origin() instanceof Value.Position position) {
      pass.code.load(ILOAD, position.local());
    } else {
      pushNumber(value);
      pass.code.call(Checks.class, "position");
    }
  }

  /** Takes a value that {@link #isTruth}. */
  public void pushTruth(Value value) {
    if (constant(value) instanceof Boolean truth) {
      pass.code.push(truth ? 1 : 0);
    } else {
      pass.code.load(ILOAD, ((Value.Truth) value).local());
    }
  }

  /** Pushes it as the general tier holds it. */
  public void pushBoxed(Value value) {
    Assembler code = pass.code;
    if (value instanceof Value.Constant constant) {
      pushConstant(constant.value());
    } else if (value instanceof Value.Num number) {
      number.push().run();
      code.boxNumber();
    } else if (value instanceof Value.Truth truth) {
      code.load(ILOAD, truth.local());
      code.boxTruth();
    } else if (value instanceof Value.Boxed boxed) {
      code.load(ALOAD, boxed.local());
    } else if (value instanceof Value.Mixed mixed) {
      pushMixed(mixed);
      code.call(Checks.class, "box");
    } else if (value instanceof Value.Row row) {
      code.run();
      code.load(ILOAD, row.local());
      code.constant(row.readOnly());
      code.call(SpecializedRun.class, "handle");
    } else if (value instanceof StoredPath path) {
      pass.pushView(path);
    } else {
      escape(value);
      code.instruction(ACONST_NULL);
    }
  }

  /** Has the next pass make an object of what this one keeps in locals. */
  public void escape(Value value) {
    if (value instanceof LocalTable table) {
      table.origins.forEach(pass::escapes);
    } else if (value instanceof Value.NearRows rows) {
      pass.escapes(rows.allocation());
    } else if (value instanceof Value.LocalClosure closure) {
      pass.escapes(closure.allocation());
    }
  }

  private void pushConstant(@Nullable Object value) {
    if (value == null) {
      pass.code.instruction(ACONST_NULL);
    } else if (value instanceof Boolean truth) {
      pass.code.getStatic(Boolean.class, truth ? "TRUE" : "FALSE", Boolean.class);
    } else if (value instanceof Double number) {
      // A box of its own, so that the code does not depend on which constants share one.
      pass.code.constant(Double.valueOf(number.doubleValue()));
    } else {
      pass.code.constant(
          value,
          value instanceof LuaFunction
              ? (value instanceof Builtin ? Builtin.class : LuaFunction.class)
              : value instanceof AnyTable && !(value instanceof LuaTable)
                  ? HostTable.class
                  : value.getClass());
    }
  }

  public void pushMixed(Value.Mixed mixed) {
    pass.code.load(DLOAD, mixed.number());
    pass.code.load(ALOAD, mixed.other());
  }

  /** Pushes any value as a double and an object. */
  public void pushAsMixed(Value value) {
    Assembler code = pass.code;
    if (isNumber(value)) {
      pushNumber(value);
      pushNumberMark();
    } else if (value instanceof Value.Mixed mixed) {
      pushMixed(mixed);
    } else if (value instanceof Value.Boxed boxed) {
      code.load(ALOAD, boxed.local());
      code.call(Checks.class, "numberPart");
      code.load(ALOAD, boxed.local());
      code.call(Checks.class, "otherPart");
    } else {
      code.instruction(DCONST_0);
      pushBoxed(value);
    }
  }

  public void pushNumberMark() {
    pass.code.getStatic(Checks.class, "NUMBER", Object.class);
  }

  /** Pushes a new array of the values. */
  public void pushArray(List<Value> values) {
    Assembler code = pass.code;
    if (values.isEmpty()) {
      code.getStatic(LuaFunction.class, "NONE", Object[].class);
      return;
    }
    code.push(values.size());
    code.type(ANEWARRAY, Object.class);
    for (int i = 0; i < values.size(); i++) {
      code.instruction(DUP);
      code.push(i);
      pushBoxed(values.get(i));
      code.instruction(AASTORE);
    }
  }

  /** Pushes a new array of all the results. */
  public void pushArray(Results results) {
    pushArray(results.values());
    if (results.hasTail()) {
      pass.code.load(ALOAD, results.tail());
      pass.callRuntime(Varargs.class, "join");
    }
  }

  /** Pushes results as the general tier holds them. */
  public void pushResults(Results results) {
    if (results.hasTail() && results.values().isEmpty()) {
      pass.code.load(ALOAD, results.tail());
    } else if (!results.hasTail() && results.values().size() == 1) {
      pushBoxed(results.values().get(0));
    } else {
      pushArray(results);
    }
  }

  /** One of the results, or nil. */
  public Value nth(Results results, int index) {
    if (index < results.values().size()) {
      return results.values().get(index);
    }
    if (!results.hasTail()) {
      return Value.NIL;
    }
    pass.code.load(ALOAD, results.tail());
    pass.code.push(index - results.values().size());
    pass.code.call(Varargs.class, "result");
    return keepBoxed();
  }
}
