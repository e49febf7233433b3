package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.D2I;
import static org.objectweb.asm.Opcodes.I2D;
import static org.objectweb.asm.Opcodes.POP;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Assumptions;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.library.StringLibrary;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles strings' methods, and those of their functions that do less work than a call. */
final class StringCompiler {
  static final String PREFIX = "string.";

  private final Compilation pass;

  StringCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** If strings have a method of that name, guesses that the receiver is one; otherwise null. */
  @Nullable Value method(Value receiver, String name, Object node) {
    LuaTable metatable = pass.setting.lua().stringMetatable();
    Assumptions assumptions = pass.setting.assumptions();
    if (!takesAsString(receiver, node)
        || !(metatable.getField("__index") instanceof LuaTable library)
        || !(library.getField(name) instanceof Builtin function)
        || !assumptions.assume(metatable, "__index")
        || !assumptions.assume(library, name)) {
      return null;
    }
    pushString(receiver, node);
    pass.code.instruction(POP);
    return new Value.Constant(function);
  }

  /** Null leaves it to the general tier's function. */
  @Nullable Value call(String function, List<Value> values, Object node) {
    int numbers = values.size() - 1;
    boolean known =
        switch (function) {
          case "len" -> numbers == 0;
          case "byte" -> (numbers == 0 || numbers == 1) && pass.allows(Guess.IN_RANGE, node);
          case "sub" -> numbers == 1 || numbers == 2;
          default -> false;
        };
    if (!known
        || !takesAsString(values.get(0), node)
        || !values.stream().skip(1).allMatch(value -> pass.operators.takesAsNumber(value, node))) {
      return null;
    }
    List<Value> positions =
        values.stream().skip(1).map(value -> pass.coerce.number(value, node)).toList();
    pushString(values.get(0), node);
    for (Value position : positions) {
      pass.coerce.pushNumber(position);
      pass.code.instruction(D2I);
    }
    if (function.equals("sub")) {
      if (numbers == 1) {
        pass.code.push(-1);
      }
      pass.callRuntime(StringLibrary.class, "part");
      return pass.coerce.keepBoxed();
    }
    if (function.equals("len")) {
      pass.code.call(String.class, "length");
      pass.code.instruction(I2D);
    } else {
      if (numbers == 0) {
        pass.code.push(1);
      }
      pass.check(Checks.class, "byteAt", pass.guess(Guess.IN_RANGE, node));
    }
    return pass.coerce.keepNumber();
  }

  private boolean takesAsString(Value value, Object node) {
    return (Coercions.isUnknown(value) || Coercions.constant(value) instanceof String)
        && pass.allows(Guess.STRING, node);
  }

  private void pushString(Value value, Object node) {
    pass.coerce.pushBoxed(value);
    pass.check(Checks.class, "string", pass.guess(Guess.STRING, node));
  }
}
