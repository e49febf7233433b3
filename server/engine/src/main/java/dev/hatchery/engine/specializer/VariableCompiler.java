package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Allocation;
import dev.hatchery.engine.specializer.operand.Join;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.ClosureFactory;
import dev.hatchery.lua.runtime.UpvalueCell;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles variables, and the functions that capture them. */
final class VariableCompiler {
  private final Compilation pass;

  VariableCompiler(Compilation pass) {
    this.pass = pass;
  }

  void declare(Variable variable, Value value, Activation in) {
    if (!variable.reassigned()) {
      in.fixed.put(variable, pass.coerce.settle(value));
    } else if (variable.captured()) {
      pass.coerce.pushBoxed(value);
      pass.callRuntime(UpvalueCell.class, "of");
      in.cells.put(variable, pass.code.keep(ASTORE));
    } else {
      Join join = new Join(pass, in.facts.joinType(variable, 0));
      join.assign(value);
      in.assigned.put(variable, join);
    }
  }

  Value read(Variable variable, Activation in) {
    Activation owner = in.ownerOf(variable);
    if (owner == null) {
      Object capture = in.closure.capture(variable);
      if (!(capture instanceof UpvalueCell cell)) {
        return new Value.Constant(capture);
      }
      if (pass.setting.assumptions().assume(cell, null)) {
        return new Value.Constant(cell.get());
      }
    } else if (!owner.cells.containsKey(variable)) {
      Join join = owner.assigned.get(variable);
      return join != null ? join.read(false) : requireNonNull(owner.fixed.get(variable));
    }
    pushCell(variable, in);
    pass.code.call(UpvalueCell.class, "get");
    return pass.coerce.keepBoxed();
  }

  void write(Variable variable, Value value, Activation in) {
    Join join = in.assigned.get(variable);
    if (join != null) {
      join.assign(value);
      return;
    }
    if (in.ownerOf(variable) == null) {
      Object cell = requireNonNull(in.closure.capture(variable));
      pass.learnt(pass.setting.assumptions().isWritten(cell, null));
    }
    pushCell(variable, in);
    pass.coerce.pushBoxed(value);
    pass.code.constant(variable.name());
    pass.callRuntime(UpvalueCell.class, "set");
    pass.writes.other();
  }

  /** Whether the general tier reads it only after the other operands, as stock Lua does. */
  static boolean isReadLate(Expr expr, Activation in) {
    return expr instanceof Expr.Name name && in.cells.containsKey(name.variable());
  }

  /** Makes a function; {@code self} is its own name, if it is a {@code local function}. */
  Value closure(FunctionNode function, @Nullable Variable self, Activation in) {
    List<Variable> upvalues = function.upvalues();
    Allocation allocation = in.facts.allocation(function);
    if (!allocation.escapes) {
      pass.skipBirth(Costs.CLOSURE_BYTES + (long) Costs.SLOT_BYTES * upvalues.size());
      return new Value.LocalClosure(function, in, allocation);
    }
    Assembler code = pass.code;
    code.constant(in.closure.factoryOf(function), ClosureFactory.class);
    code.load(ALOAD, Assembler.LUA);
    code.push(upvalues.size());
    code.type(ANEWARRAY, Object.class);
    for (int i = 0; i < upvalues.size(); i++) {
      Variable upvalue = upvalues.get(i);
      if (!upvalue.equals(self)) {
        code.instruction(DUP);
        code.push(i);
        if (upvalue.reassigned()) {
          pushCell(upvalue, in);
        } else {
          pass.coerce.pushBoxed(read(upvalue, in));
        }
        code.instruction(AASTORE);
      }
    }
    code.call(ClosureFactory.class, "create");
    return pass.coerce.keepBoxed();
  }

  private void pushCell(Variable variable, Activation in) {
    Activation owner = in.ownerOf(variable);
    if (owner == null) {
      pass.code.constant(requireNonNull(in.closure.capture(variable)));
    } else {
      pass.code.load(ALOAD, requireNonNull(owner.cells.get(variable)));
    }
  }
}
