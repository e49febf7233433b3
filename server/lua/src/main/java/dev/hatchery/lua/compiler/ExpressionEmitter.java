package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DADD;
import static org.objectweb.asm.Opcodes.DDIV;
import static org.objectweb.asm.Opcodes.DMUL;
import static org.objectweb.asm.Opcodes.DNEG;
import static org.objectweb.asm.Opcodes.DSUB;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import dev.hatchery.lua.operation.Concatenation;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import dev.hatchery.lua.value.LuaMath;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Emits expressions, each in the form its consumer wants: boxed, unboxed, or as all its results.
 */
final class ExpressionEmitter {
  final Code code;
  final Unit unit;
  final Variables variables;
  final Sites sites;
  final ConditionEmitter conditions = new ConditionEmitter(this);
  final CallEmitter calls = new CallEmitter(this);
  final TableEmitter tables = new TableEmitter(this);

  ExpressionEmitter(Code code, Unit unit, Variables variables, Sites sites) {
    this.code = code;
    this.unit = unit;
    this.variables = variables;
    this.sites = sites;
  }

  /** Whether it is sure to be a number. */
  boolean isNumber(Expr expr) {
    if (expr instanceof Expr.Name name) {
      return unit.analysis().isNumber(name.variable());
    }
    return expr instanceof Expr.Num
        || (Trees.isArithmetic(expr) && TreeWalk.children(expr).stream().allMatch(this::isNumber));
  }

  /** Whether it comes more cheaply unboxed than boxed. */
  boolean isUnboxed(Expr expr) {
    if (expr instanceof Expr.Name name) {
      return variables.isUnboxed(name.variable()) || isNumber(expr);
    }
    return expr instanceof Expr.Num || Trees.computesNumber(expr);
  }

  /** Pushes its first value. */
  void value(Expr expr) {
    if (expr instanceof Expr.Name name) {
      variables.load(name.variable());
    } else if (expr.isLiteral()) {
      literal(expr);
    } else if (Trees.computesNumber(expr)) {
      unboxed(expr);
      if (isNumber(expr)) {
        code.boxNumber();
      } else {
        code.callWithState(Unboxed.class, "box");
      }
    } else if (expr.isMultiple()) {
      results(expr);
      code.call(LuaFunction.class, "first");
    } else if (expr instanceof Expr.Index || expr instanceof Expr.Global) {
      tables.get(expr);
    } else if (expr instanceof Expr.Binary binary && binary.op() == BinaryOp.CONCAT) {
      concatenate(binary, "of", "ofAll");
    } else if (expr instanceof Expr.Binary || expr instanceof Expr.Not) {
      code.either(
          no -> conditions.branch(expr, false, no),
          () -> code.pushBoxed(true),
          () -> code.pushBoxed(false));
    } else if (expr instanceof Expr.And and) {
      and(and);
    } else if (expr instanceof Expr.Or or) {
      or(or, false);
    } else if (expr instanceof Expr.First first) {
      value(first.operand());
    } else if (expr instanceof Expr.Table table) {
      tables.construct(table);
    } else if (expr instanceof Expr.Closure closure) {
      closure(closure);
    } else {
      code.callWithState(LuaState.class, "globals");
    }
  }

  /** Pushes its first value as an {@link Unboxed} double. */
  void unboxed(Expr expr) {
    if (expr instanceof Expr.Num number) {
      code.visitLdcInsn(number.value());
    } else if (expr instanceof Expr.Name name) {
      variables.loadUnboxed(name.variable());
    } else if (expr instanceof Expr.Binary binary && binary.op().isArithmetic()) {
      arithmetic(binary);
    } else if (expr instanceof Expr.Negate negate) {
      negate(negate);
    } else if (expr instanceof Expr.Length length) {
      length(length);
    } else if (expr instanceof Expr.Or or) {
      or(or, true);
    } else if (Trees.isMathCall(expr)) {
      calls.unboxedResults(expr);
      code.callWithState(Unboxed.class, "first");
    } else if (Trees.fieldName(expr) != null) {
      tables.getUnboxed(expr);
    } else {
      value(expr);
      code.callWithState(Unboxed.class, "of");
    }
  }

  /** Pushes all its values, as results. */
  void results(Expr expr) {
    if (expr instanceof Expr.Vararg all) {
      variables.load(unit.body().holderOf(all));
    } else if (expr.isMultiple()) {
      calls.results(expr);
    } else {
      value(expr);
    }
  }

  /** Pushes the values of a list, as results. */
  void results(List<Expr> list) {
    if (list.size() == 1) {
      results(list.get(0));
    } else {
      array(list);
    }
  }

  /** Pushes the values of a list, as a new array. */
  void array(List<Expr> list) {
    boolean open = Trees.endsInMultiple(list);
    code.array(list.size() - (open ? 1 : 0), i -> value(list.get(i)));
    if (open) {
      results(list.get(list.size() - 1));
      code.callWithState(Varargs.class, "join");
    }
  }

  /** Pushes both operands, unboxed or not. */
  void operands(Expr.Binary binary, boolean unboxed) {
    Consumer<Expr> push = unboxed ? this::unboxed : this::value;
    if (unit.body().readsLeftLate(binary)) {
      int slot = variables.scratch();
      value(binary.right());
      code.visitVarInsn(ASTORE, slot);
      push.accept(binary.left());
      code.load(slot);
      if (unboxed) {
        code.callWithState(Unboxed.class, "of");
      }
    } else if (binary.left() instanceof Expr.Name held
        && unit.body().readEarly.contains(held.variable())
        && !unit.trial()) {
      code.byRules(() -> push.accept(held), () -> push.accept(unit.body().original(held)));
      push.accept(binary.right());
    } else {
      push.accept(binary.left());
      push.accept(binary.right());
    }
  }

  private void literal(Expr expr) {
    if (expr instanceof Expr.Num number) {
      code.constant(number.value(), Double.class);
    } else if (expr instanceof Expr.Str string) {
      code.push(string.value());
    } else if (expr instanceof Expr.Bool flag) {
      code.pushBoxed(flag.value());
    } else {
      code.visitInsn(ACONST_NULL);
    }
  }

  private void arithmetic(Expr.Binary binary) {
    operands(binary, true);
    String method =
        switch (binary.op()) {
          case FLOOR_DIVIDE -> "floorDivide";
          case POWER -> "pow";
          default -> binary.op().name().toLowerCase(Locale.ROOT);
        };
    if (!isNumber(binary)) {
      sites.at(binary.line(), binary.left(), binary.right());
      code.callWithState(Unboxed.class, method);
      return;
    }
    switch (binary.op()) {
      case ADD -> code.visitInsn(DADD);
      case SUBTRACT -> code.visitInsn(DSUB);
      case MULTIPLY -> code.visitInsn(DMUL);
      case DIVIDE -> code.visitInsn(DDIV);
      default -> code.call(LuaMath.class, method);
    }
  }

  private void negate(Expr.Negate negate) {
    unboxed(negate.operand());
    if (isNumber(negate)) {
      code.visitInsn(DNEG);
    } else {
      sites.at(negate.line(), negate.operand());
      code.callWithState(Unboxed.class, "negate");
    }
  }

  private void length(Expr.Length length) {
    if (length.operand() instanceof Expr.Name name) {
      variables.peek(name.variable());
    } else {
      value(length.operand());
    }
    sites.at(length.line(), length.operand());
    code.callWithState(Operators.class, "length");
  }

  /** Joins a chain, by one method of {@link Concatenation} for two operands and one for more. */
  void concatenate(Expr chain, String ofTwo, String ofMore) {
    List<Expr> operands = Trees.concatenated(chain);
    if (operands.size() == 2) {
      operands.forEach(this::value);
    } else {
      code.array(operands.size(), i -> value(operands.get(i)));
    }
    sites.at(chain.line(), operands);
    code.callWithState(Concatenation.class, operands.size() == 2 ? ofTwo : ofMore);
  }

  private void and(Expr.And and) {
    Label end = new Label();
    value(and.left());
    keepIf(false, end);
    value(and.right());
    code.visitLabel(end);
  }

  /** In {@code a and b or c}, a false {@code a} goes straight to {@code c}. */
  private void or(Expr.Or or, boolean unboxed) {
    Label otherwise = new Label();
    Label end = new Label();
    Expr candidate = or.left();
    if (candidate instanceof Expr.And and) {
      conditions.branch(and.left(), false, otherwise);
      candidate = and.right();
    }
    Consumer<Expr> push = unboxed ? this::unboxed : this::value;
    push.accept(candidate);
    if (unboxed) {
      code.visitInsn(DUP2);
      code.callWithState(Unboxed.class, "keepIfTruthy");
      code.jumpIf(true, end);
      code.visitInsn(POP2);
    } else {
      keepIf(true, end);
    }
    code.visitLabel(otherwise);
    push.accept(or.right());
    code.visitLabel(end);
  }

  /** Jumps with the value on the stack if its truth is {@code when}, and otherwise drops it. */
  private void keepIf(boolean when, Label target) {
    code.visitInsn(DUP);
    code.call(LuaValues.class, "isTruthy");
    code.jumpIf(when, target);
    code.visitInsn(POP);
  }

  private void closure(Expr.Closure closure) {
    Body inner = unit.analysis().bodyOf(closure.function());
    String className = unit.analysis().className(closure.function());
    sites.at(closure.line());
    code.newClosure(className);
    List<Variable> upvalues = closure.function().upvalues();
    for (int i = 0; i < upvalues.size(); i++) {
      Variable upvalue = upvalues.get(i);
      if (!upvalue.equals(inner.self)) {
        code.visitInsn(DUP);
        variables.loadCapture(upvalue);
        code.visitFieldInsn(
            PUTFIELD,
            className,
            Variables.upvalueField(i),
            Type.getDescriptor(Variables.rawType(upvalue)));
      }
    }
  }
}
