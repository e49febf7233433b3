package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.library.Bit32Library;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.value.Distributions;
import dev.hatchery.lua.value.LuaMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the calls of Lua's own library that need no call. It returns null for any other, which
 * then calls the general tier's function.
 */
final class LibraryCompiler {
  private static final String MATH = "math.";
  private static final String BITS = "bit32.";

  private static final Map<String, Integer> BIT_COMBINERS =
      Map.of("band", IAND, "btest", IAND, "bor", IOR, "bxor", IXOR);

  /** The name and number of arguments of each method that is exactly a function of {@code math}. */
  private static final Set<String> MATH_METHODS =
      Arrays.stream(LuaMath.class.getMethods())
          .filter(method -> method.getDeclaringClass() == LuaMath.class)
          .map(method -> method.getName() + "/" + method.getParameterCount())
          .collect(Collectors.toUnmodifiableSet());

  private static final Set<String> OTHERS = Set.of("type", "setmetatable", "getmetatable");

  private final Compilation pass;

  LibraryCompiler(Compilation pass) {
    this.pass = pass;
  }

  @Nullable Results call(String name, Results arguments, int wanted, Object node) {
    if (name.equals("table.insert") || name.equals("table.remove")) {
      return pass.collections.insertOrRemove(name.equals("table.insert"), arguments, wanted, node);
    }
    if (name.equals("assert")) {
      return check(arguments, node);
    }
    if (name.equals("select")) {
      return select(arguments);
    }
    List<Value> values =
        name.startsWith(MATH) || OTHERS.contains(name) ? pass.calls.counted(arguments, node) : null;
    if (!arguments.hasTail() && name.startsWith(StringCompiler.PREFIX)) {
      return of(
          pass.strings.call(
              name.substring(StringCompiler.PREFIX.length()), arguments.values(), node));
    }
    if (!arguments.hasTail() && name.startsWith(BITS)) {
      return of(bits(name.substring(BITS.length()), arguments.values(), node));
    }
    Value result;
    if (values == null) {
      result = null;
    } else if (name.startsWith(MATH)) {
      result = math(name.substring(MATH.length()), values, node);
    } else if (name.equals("setmetatable")) {
      result = values.size() == 2 ? setMetatable(values.get(0), values.get(1)) : null;
    } else if (values.size() == 1) {
      result = name.equals("type") ? type(values.get(0)) : metatableOf(values.get(0));
    } else {
      result = null;
    }
    return of(result);
  }

  private static @Nullable Results of(@Nullable Value result) {
    return result == null ? null : Results.of(result);
  }

  private @Nullable Value bits(String function, List<Value> values, Object node) {
    Integer combiner = BIT_COMBINERS.get(function);
    boolean shifts = function.equals("lshift") || function.equals("rshift");
    if ((combiner == null && !shifts)
        || values.size() != 2
        || !values.stream().allMatch(value -> pass.operators.takesAsNumber(value, node))) {
      return null;
    }
    Assembler code = pass.code;
    Value first = pass.coerce.number(values.get(0), node);
    Value second = pass.coerce.number(values.get(1), node);
    pass.coerce.pushNumber(first);
    code.call(Bit32Library.class, "bitsOf");
    pass.coerce.pushNumber(second);
    if (combiner != null) {
      code.charge(2L * Costs.ARGUMENT_STEPS);
      code.call(Bit32Library.class, "bitsOf");
      code.instruction(combiner);
    } else {
      code.instruction(D2I);
      if (function.equals("rshift")) {
        code.instruction(INEG);
      }
      code.call(Bit32Library.class, "shiftLeft");
    }
    if (function.equals("btest")) {
      code.call(Integer.class, "signum");
      code.push(1);
      code.instruction(IAND);
      return new Value.Truth(code.keep(ISTORE));
    }
    code.call(Bit32Library.class, "unsigned");
    return pass.coerce.keepNumber();
  }

  private static @Nullable Results select(Results arguments) {
    List<Value> values = arguments.values();
    if (arguments.hasTail() || values.isEmpty() || values.size() > Checks.FEW_VALUES) {
      return null;
    }
    Object selector = Coercions.constant(values.get(0));
    if ("#".equals(selector)) {
      return Results.of(new Value.Constant(values.size() - 1.0));
    }
    int from = selector instanceof Double position ? Checks.position(position) : 0;
    return from < 1
        ? null
        : new Results(
            values.subList(Math.min(from, values.size()), values.size()), Results.NO_TAIL);
  }

  private @Nullable Results check(Results arguments, Object node) {
    if (arguments.values().isEmpty()
        || Boolean.FALSE.equals(Coercions.truth(arguments.values().get(0)))) {
      return null;
    }
    Assembler.Target fine = new Assembler.Target();
    if (pass.conditions.jumpIf(true, arguments.values().get(0), fine) == null) {
      pass.check(Checks.class, "wrong", pass.guess(Guess.NO_ERROR, node));
      pass.code.throwIt();
      pass.code.place(fine);
    }
    return arguments;
  }

  private @Nullable Value math(String function, List<Value> values, Object node) {
    int count = values.size();
    boolean folds = (function.equals("min") || function.equals("max")) && count >= 1;
    boolean random = function.equals("random") && count <= 2;
    List<Double> defaults = Distributions.defaults(function, count);
    if (count > Checks.FEW_VALUES
        || !(folds || random || defaults != null || MATH_METHODS.contains(function + "/" + count))
        || !values.stream().allMatch(value -> pass.operators.takesAsNumber(value, node))) {
      return null;
    }
    List<Value> numbers = new ArrayList<>();
    values.forEach(value -> numbers.add(pass.coerce.number(value, node)));
    if (defaults != null) {
      defaults.forEach(number -> numbers.add(new Value.Constant(number)));
      return draw(function, numbers, node);
    }
    if (random) {
      return random(numbers, node);
    }
    return folds
        ? numbers.stream().reduce((a, b) -> apply(function, List.of(a, b))).orElseThrow()
        : apply(function, numbers);
  }

  private Value apply(String function, List<Value> numbers) {
    return new Value.Num(
        () -> {
          numbers.forEach(pass.coerce::pushNumber);
          pass.code.call(LuaMath.class, function + "/" + numbers.size());
        },
        false,
        function.equals("floor") ? new Value.Floor(numbers.get(0), 0) : null);
  }

  private Value random(List<Value> bounds, Object node) {
    pass.draws = true;
    pass.code.load(ALOAD, Assembler.LUA);
    pass.code.call(LuaState.class, "nextRandom");
    if (!bounds.isEmpty()) {
      pass.coerce.pushNumber(bounds.size() == 1 ? new Value.Constant(1.0) : bounds.get(0));
      pass.coerce.pushNumber(bounds.get(bounds.size() - 1));
      pass.check(Checks.class, "between", pass.guess(Guess.NO_ERROR, node));
    }
    return pass.coerce.keepNumber();
  }

  private Value draw(String distribution, List<Value> parameters, Object node) {
    pass.draws = true;
    pass.code.charge(Costs.DRAW_STEPS);
    pass.code.load(ALOAD, Assembler.LUA);
    pass.code.call(LuaState.class, "nextRandom");
    parameters.forEach(pass.coerce::pushNumber);
    pass.code.call(Distributions.class, distribution);
    pass.check(Checks.class, "drawn", pass.guess(Guess.NO_ERROR, node));
    return pass.coerce.keepNumber();
  }

  private Value type(Value value) {
    if (value instanceof Value.Constant constant) {
      return new Value.Constant(LuaValues.typeName(constant.value()));
    } else if (value instanceof Value.Num || value instanceof Value.Truth) {
      return new Value.Constant(value instanceof Value.Num ? "number" : "boolean");
    } else if (Coercions.truth(value) != null) {
      return new Value.Constant(value instanceof Value.LocalClosure ? "function" : "table");
    }
    pass.use(value, Uses.TESTED);
    pass.coerce.pushBoxed(value);
    pass.code.call(LuaValues.class, "typeName");
    return pass.coerce.keepBoxed();
  }

  private @Nullable Value setMetatable(Value value, Value metatable) {
    if (value instanceof LocalTable table
        && table.isOpen()
        && table.metatable == null
        && table.model != null
        && Coercions.constant(metatable) instanceof LuaTable constant) {
      table.metatable = constant;
      table.model.setMetatable(constant);
      return table;
    }
    return null;
  }

  private @Nullable Value metatableOf(Value value) {
    if (Coercions.isNumber(value)) {
      return Value.NIL;
    }
    if (!(value instanceof LocalTable table)) {
      return null;
    }
    LuaTable metatable = table.metatable;
    if (metatable == null) {
      return Value.NIL;
    }
    if (metatable.getField("__metatable") != null
        || !pass.setting.assumptions().assume(metatable, "__metatable")) {
      return null;
    }
    pass.code.charge(Costs.LOOKUP_STEPS);
    return new Value.Constant(metatable);
  }
}
