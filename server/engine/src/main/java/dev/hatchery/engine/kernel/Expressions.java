package dev.hatchery.engine.kernel;

import static org.objectweb.asm.Opcodes.DADD;
import static org.objectweb.asm.Opcodes.DDIV;
import static org.objectweb.asm.Opcodes.DMUL;
import static org.objectweb.asm.Opcodes.DNEG;
import static org.objectweb.asm.Opcodes.DSUB;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.script.grids.GridHandle;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Variable;
import dev.hatchery.lua.value.Distributions;
import dev.hatchery.lua.value.LuaMath;
import dev.hatchery.lua.value.LuaRandom;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions. Calls of Lua functions go back to {@link Statements}, to be put in line.
 */
final class Expressions {
  private static final Operand NIL = new Operand.Constant(null);

  /** The name and number of arguments of each method that is exactly a function of {@code math}. */
  private static final Set<String> MATH =
      Arrays.stream(LuaMath.class.getDeclaredMethods())
          .map((Method method) -> "math." + method.getName() + "/" + method.getParameterCount())
          .collect(Collectors.toUnmodifiableSet());

  private final KernelBody code;
  private final Conversions conversions;
  private final Fields fields;
  private final SmallTables tables;
  private final GridCalls grids;
  private final Statements statements;
  private final LuaTable globals;

  Expressions(
      KernelBody code,
      Conversions conversions,
      Fields fields,
      SmallTables tables,
      GridCalls grids,
      Statements statements,
      LuaTable globals) {
    this.code = code;
    this.conversions = conversions;
    this.fields = fields;
    this.tables = tables;
    this.grids = grids;
    this.statements = statements;
    this.globals = globals;
  }

  /** The values of a list, whose last item may give several. */
  List<Operand> values(List<Expr> list, Scope scope) {
    List<Operand> values = new ArrayList<>();
    for (int i = 0; i < list.size(); i++) {
      if (i == list.size() - 1 && list.get(i) instanceof Expr.Call call) {
        values.addAll(call(call, scope));
      } else if (i == list.size() - 1 && list.get(i) instanceof Expr.MethodCall call) {
        values.addAll(callMethod(call, scope));
      } else {
        values.add(value(list.get(i), scope));
      }
    }
    if (!list.isEmpty() && list.get(list.size() - 1).isMultiple()) {
      statements.requireFree(values, list.get(0).line());
    }
    return values;
  }

  static Operand nth(List<Operand> values, int index) {
    return index < values.size() ? values.get(index) : NIL;
  }

  Operand value(Expr expr, Scope scope) {
    int line = expr.line();
    if (expr instanceof Expr.Nil) {
      return NIL;
    } else if (expr instanceof Expr.Bool bool) {
      return new Operand.Constant(bool.value());
    } else if (expr instanceof Expr.Num number) {
      return new Operand.Constant(number.value());
    } else if (expr instanceof Expr.Str string) {
      return new Operand.Constant(string.value());
    } else if (expr instanceof Expr.Name name) {
      return variable(name.variable(), scope);
    } else if (expr instanceof Expr.Global global) {
      return fields.read(new Operand.Constant(globals), global.name(), line);
    } else if (expr instanceof Expr.Index index) {
      Operand target = value(index.target(), scope);
      return index.key() instanceof Expr.Str name && tables.reads(target)
          ? tables.read(target, name.value(), line)
          : fields.read(target, Fields.name(value(index.key(), scope), line), line);
    } else if (expr instanceof Expr.Table table) {
      return tables.make(table, scope, field -> value(field, scope));
    } else if (expr instanceof Expr.Call call) {
      return nth(call(call, scope), 0);
    } else if (expr instanceof Expr.MethodCall call) {
      return nth(callMethod(call, scope), 0);
    } else if (expr instanceof Expr.First first) {
      return value(first.operand(), scope);
    } else if (expr instanceof Expr.Negate negate) {
      return negate(value(negate.operand(), scope), scope, line);
    } else if (expr instanceof Expr.And and) {
      return choose(and.left(), and.right(), false, scope);
    } else if (expr instanceof Expr.Or or) {
      return choose(or.left(), or.right(), true, scope);
    } else if (expr instanceof Expr.Binary binary && !binary.op().isComparison()) {
      return binary(binary, scope);
    } else if (expr instanceof Expr.Binary || expr instanceof Expr.Not) {
      return truthValue(expr, scope);
    }
    throw new Unsupported(
        line,
        expr instanceof Expr.Closure
            ? "makes a function; define it outside the system's function"
            : expr instanceof Expr.Length ? "takes a length" : "uses '...' or _ENV");
  }

  private Operand negate(Operand operand, Scope scope, int line) {
    LuaClosure handler = tables.metamethod(operand, "__unm");
    return handler != null
        ? nth(statements.inline(handler, List.of(operand, operand), scope, line), 0)
        : operate(DNEG, List.of(conversions.number(operand, line)));
  }

  private Operand binary(Expr.Binary binary, Scope scope) {
    int line = binary.line();
    Operand left = value(binary.left(), scope);
    Operand right = value(binary.right(), scope);
    boolean leftDecides = tables.reads(left);
    LuaClosure handler =
        binary.op() == BinaryOp.CONCAT
            ? null
            : tables.metamethod(leftDecides ? left : right, Operators.event(binary.op()));
    if (handler == null) {
      return arithmetic(binary.op(), left, right, line);
    }
    List<Operand> sides = List.of(leftDecides ? left : conversions.number(left, line), right);
    return nth(statements.inline(handler, sides, scope, line), 0);
  }

  private List<Operand> callMethod(Expr.MethodCall call, Scope scope) {
    Operand receiver = value(call.receiver(), scope);
    if (receiver instanceof Operand.Constant constant
        && constant.value() instanceof GridHandle grid) {
      return List.of(callGrid(grid, call, scope));
    }
    LuaClosure method = tables.method(receiver, call.name(), call.line());
    List<Operand> arguments = new ArrayList<>(List.of(receiver));
    arguments.addAll(values(call.arguments(), scope));
    return statements.inline(method, arguments, scope, call.line());
  }

  private Operand callGrid(GridHandle grid, Expr.MethodCall call, Scope scope) {
    List<Expr> given = call.arguments();
    Boolean diagonal = grids.literalOption(given, scope);
    List<Operand> arguments = new ArrayList<>();
    if (diagonal == null) {
      arguments.addAll(values(given, scope));
    } else {
      given.subList(0, given.size() - 1).forEach(argument -> arguments.add(value(argument, scope)));
    }
    return grids.call(grid, call.name(), arguments, diagonal, call.line());
  }

  private Operand variable(Variable variable, Scope scope) {
    KernelBody.Register register = scope.mutable.get(variable);
    if (register != null) {
      KernelBody.Register copy = code.temporary();
      code.move(copy, new Operand.Held(register, false));
      return new Operand.Held(copy, false);
    }
    Operand fixed = scope.fixed.get(variable);
    // A run that changes an upvalue is done again in the general tier, so here it is a constant.
    return fixed != null ? fixed : new Operand.Constant(scope.closure.upvalue(variable));
  }

  Operand arithmetic(BinaryOp op, Operand left, Operand right, int line) {
    if (op == BinaryOp.CONCAT) {
      throw new Unsupported(line, "joins strings");
    }
    List<Operand> operands =
        List.of(conversions.number(left, line), conversions.number(right, line));
    return switch (op) {
      case ADD -> operate(DADD, operands);
      case SUBTRACT -> operate(DSUB, operands);
      case MULTIPLY -> operate(DMUL, operands);
      case DIVIDE -> operate(DDIV, operands);
      case MODULO -> math("modulo", operands);
      case FLOOR_DIVIDE -> math("floorDivide", operands);
      default -> math("pow", operands);
    };
  }

  private Operand operate(int opcode, List<Operand> operands) {
    KernelBody.Register result = code.temporary();
    operands.forEach(operand -> result.taintedBy.addAll(operand.taintedBy()));
    // Only -0 + -0 and -0 - 0 give -0.
    result.neverNegativeZero =
        opcode == DADD
            ? operands.stream().anyMatch(Operand::neverNegativeZero)
            : opcode == DSUB && operands.get(0).neverNegativeZero();
    if (opcode == DADD || opcode == DSUB) {
      result.offset = offset(operands.get(0), operands.get(1), opcode == DADD ? 1 : -1);
    }
    code.add(
        out -> {
          operands.forEach(out::push);
          out.operate(opcode);
          out.store(result);
        });
    return new Operand.Held(result, true);
  }

  private static KernelBody.@Nullable Offset offset(Operand from, Operand by, int sign) {
    KernelBody.Register register = from.holder();
    Double cells = Operand.number(by);
    return register == null || register.offset == null || cells == null
        ? null
        : register.offset.plus(sign * cells);
  }

  private Operand math(String method, List<Operand> numbers) {
    return new Operand.Held(code.call(LuaMath.class, method, numbers), true);
  }

  /** {@code left or right} keeps a true left side, and {@code left and right} a false one. */
  private Operand choose(Expr left, Expr right, boolean keeps, Scope scope) {
    Operand first = value(left, scope);
    Boolean known = conversions.truth(first);
    if (known != null) {
      return known == keeps ? first : value(right, scope);
    }
    KernelBody.Register result = code.temporary();
    KernelBody.Target end = new KernelBody.Target();
    Operand cell = conversions.cell(first, left.line());
    code.move(result, cell);
    code.jumpIf(keeps, Cell.class, "isTruthy", List.of(cell), end);
    code.move(result, conversions.cell(value(right, scope), right.line()));
    code.place(end);
    return new Operand.Held(result, false);
  }

  private Operand truthValue(Expr condition, Scope scope) {
    KernelBody.Register result = code.temporary();
    KernelBody.Target end = new KernelBody.Target();
    code.move(result, new Operand.Constant(false));
    jumpIf(false, condition, end, scope);
    code.move(result, new Operand.Constant(true));
    code.place(end);
    return new Operand.Held(result, false);
  }

  /** Jumps if the condition's truth is that answer. */
  void jumpIf(boolean answer, Expr condition, KernelBody.Target target, Scope scope) {
    if (condition instanceof Expr.Not not) {
      jumpIf(!answer, not.operand(), target, scope);
    } else if (condition instanceof Expr.And and) {
      jumpIfEither(answer, false, and.left(), and.right(), target, scope);
    } else if (condition instanceof Expr.Or or) {
      jumpIfEither(answer, true, or.left(), or.right(), target, scope);
    } else if (condition instanceof Expr.Binary binary && binary.op().isComparison()) {
      compare(answer, binary, target, scope);
    } else {
      Operand operand = value(condition, scope);
      Boolean known = conversions.truth(operand);
      if (known == null) {
        code.jumpIf(
            answer,
            Cell.class,
            "isTruthy",
            List.of(conversions.cell(operand, condition.line())),
            target);
      } else if (known == answer) {
        code.jump(target);
      }
    }
  }

  /** {@code deciding} is the truth of the left side that settles the whole. */
  private void jumpIfEither(
      boolean answer,
      boolean deciding,
      Expr left,
      Expr right,
      KernelBody.Target target,
      Scope scope) {
    KernelBody.Target settled = new KernelBody.Target();
    jumpIf(deciding, left, answer == deciding ? target : settled, scope);
    jumpIf(answer, right, target, scope);
    code.place(settled);
  }

  private void compare(
      boolean answer, Expr.Binary comparison, KernelBody.Target target, Scope scope) {
    int line = comparison.line();
    BinaryOp op = comparison.op();
    Operand left = value(comparison.left(), scope);
    Operand right = value(comparison.right(), scope);
    if (op == BinaryOp.EQUAL || op == BinaryOp.NOT_EQUAL) {
      boolean numbers = conversions.isNumber(left) && conversions.isNumber(right);
      List<Operand> sides =
          numbers
              ? List.of(left, right)
              : List.of(conversions.cell(left, line), conversions.cell(right, line));
      code.jumpIf(
          answer == (op == BinaryOp.EQUAL),
          CellOps.class,
          numbers ? "equalNumbers" : "equal",
          sides,
          target);
      return;
    }
    Operand a = conversions.number(left, line);
    Operand b = conversions.number(right, line);
    boolean flipped = op == BinaryOp.GREATER || op == BinaryOp.GREATER_EQUAL;
    boolean strict = op == BinaryOp.LESS || op == BinaryOp.GREATER;
    code.jumpIf(
        answer,
        CellOps.class,
        strict ? "less" : "lessOrEqual",
        flipped ? List.of(b, a) : List.of(a, b),
        target);
  }

  List<Operand> call(Expr.Call call, Scope scope) {
    int line = call.line();
    Operand callee = value(call.callee(), scope);
    Object function = callee instanceof Operand.Constant constant ? constant.value() : null;
    if (function instanceof LuaClosure closure) {
      return statements.inline(closure, values(call.arguments(), scope), scope, line);
    }
    if (!(function instanceof Builtin builtin)) {
      throw new Unsupported(line, "calls something that is not a fixed function");
    }
    String name = builtin.name();
    if (name.equals("assert") && !call.arguments().isEmpty()) {
      return assertion(values(call.arguments(), scope), line);
    }
    // A table that is written in place has no other name, which would have to see the change.
    if (name.equals("setmetatable")
        && call.arguments().size() == 2
        && call.arguments().get(0) instanceof Expr.Table literal
        && value(literal, scope) instanceof Operand.Made table
        && value(call.arguments().get(1), scope) instanceof Operand.Constant second
        && second.value() instanceof LuaTable metatable) {
      return List.of(new Operand.Made(table.fields(), metatable));
    }
    if (!name.startsWith("math.")) {
      throw new Unsupported(line, "calls " + name);
    }
    List<Operand> numbers = new ArrayList<>();
    values(call.arguments(), scope)
        .forEach(argument -> numbers.add(conversions.number(argument, line)));
    return List.of(callMath(name, numbers, line));
  }

  private List<Operand> assertion(List<Operand> arguments, int line) {
    if (!Boolean.TRUE.equals(conversions.truth(nth(arguments, 0)))) {
      code.bailUnless(Cell.class, "isTruthy", conversions.cell(nth(arguments, 0), line));
    }
    return arguments;
  }

  private Operand callMath(String name, List<Operand> numbers, int line) {
    String method = name.substring("math.".length());
    if (method.equals("random") && numbers.size() <= 2) {
      return random(numbers);
    }
    List<Double> defaults = Distributions.defaults(method, numbers.size());
    if (defaults != null) {
      return fromDistribution(method, numbers, defaults);
    }
    if ((method.equals("min") || method.equals("max"))
        && !numbers.isEmpty()
        && numbers.size() <= Costs.FREE_VALUES) {
      return numbers.stream().reduce((a, b) -> math(method, List.of(a, b))).orElseThrow();
    }
    if (!MATH.contains(name + "/" + numbers.size())) {
      throw new Unsupported(line, "calls " + name + " with " + numbers.size() + " arguments");
    }
    return math(method, numbers);
  }

  private Operand fromDistribution(String name, List<Operand> given, List<Double> defaults) {
    List<Operand> arguments = new ArrayList<>(List.of(draw()));
    arguments.addAll(given);
    defaults.forEach(number -> arguments.add(new Operand.Constant(number)));
    code.charge(Costs.DRAW_STEPS, false);
    Operand drawn = new Operand.Held(code.call(Distributions.class, name, arguments), true);
    code.bailUnless(Cell.class, "isNumber", drawn);
    return drawn;
  }

  private Operand draw() {
    Operand.Held draw = new Operand.Held(code.temporary(), true);
    code.add(
        out -> {
          out.pushDraw();
          out.store(draw.register());
        });
    return draw;
  }

  private Operand random(List<Operand> bounds) {
    Operand draw = draw();
    if (bounds.isEmpty()) {
      return draw;
    }
    Operand low = bounds.size() == 1 ? new Operand.Constant(1.0) : bounds.get(0);
    Operand high = bounds.get(bounds.size() - 1);
    code.bailUnless(CellOps.class, "lessOrEqual", low, high);
    return new Operand.Held(code.call(LuaRandom.class, "between", List.of(draw, low, high)), true);
  }
}
