package dev.hatchery.engine.kernel;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TableForm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles small tables that never change, such as vectors, to registers, and follows constant
 * metatables. It charges the steps of rules 2.
 */
final class SmallTables {
  private static final int MAX_FIELDS = 16;
  private static final int MAX_CHAIN = 8;

  private final KernelBody code;
  private final Inputs inputs;
  private final Conversions conversions;

  SmallTables(KernelBody code, Inputs inputs, Conversions conversions) {
    this.code = code;
    this.inputs = inputs;
    this.conversions = conversions;
  }

  /** Takes what compiles each field's value. */
  Operand.Made make(Expr.Table table, Scope scope, Function<Expr, Operand> values) {
    if (!inputs.takesTables()
        || TableForm.of(table) != TableForm.NAMES
        || table.fields().size() > MAX_FIELDS) {
      throw new Unsupported(table.line(), "makes a table");
    }
    if (scope.mayRepeat()) {
      throw new Unsupported(table.line(), "makes a table in a loop");
    }
    List<String> names = TableForm.names(table);
    Map<String, Operand> fields = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), notNil(values.apply(table.fields().get(i).value()), table.line()));
    }
    code.tableBytes += Costs.TABLE_BYTES + Costs.SLOT_BYTES * names.size();
    return new Operand.Made(fields, null);
  }

  /** A nil would be no field, and so would be looked for in the metatable. */
  private Operand notNil(Operand value, int line) {
    if (value.equals(new Operand.Constant(null))) {
      throw new Unsupported(line, "makes a table with a nil in it");
    }
    if (value.holder() != null && !conversions.isNumber(value)) {
      code.jumpIf(true, Cell.class, "isAbsent", List.of(conversions.cell(value, line)), code.bail);
    }
    return value;
  }

  /** Whether {@link #read} takes it. */
  boolean reads(Operand target) {
    return target instanceof Operand.Made || metatableOf(target) != null;
  }

  /** Takes a name that the source gives as one. */
  Operand read(Operand target, String name, int line) {
    Operand table = target;
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Operand own = ownField(table, name);
      LuaTable metatable = metatableOf(table);
      if (own != null || metatable == null) {
        return own != null ? own : new Operand.Constant(null);
      }
      code.charge(Costs.LOOKUP_STEPS, false);
      Object parent = metatable.getField("__index");
      if (parent == null) {
        return new Operand.Constant(null);
      }
      if (!(parent instanceof LuaTable)) {
        break;
      }
      table = new Operand.Constant(parent);
    }
    throw new Unsupported(line, "indexes a table whose __index is no table, or is a long chain");
  }

  /** The Lua function that a table has under a method's name. */
  LuaClosure method(Operand receiver, String name, int line) {
    boolean isTable =
        receiver instanceof Operand.Made
            || (receiver instanceof Operand.Constant constant
                && constant.value() instanceof LuaTable);
    if (inputs.takesTables()
        && isTable
        && read(receiver, name, line) instanceof Operand.Constant found
        && found.value() instanceof LuaClosure method) {
      return method;
    }
    throw new Unsupported(line, "calls a method");
  }

  private static @Nullable Operand ownField(Operand table, String name) {
    if (table instanceof Operand.Made made) {
      return made.fields().get(name);
    }
    return table instanceof Operand.Constant constant
            && constant.value() instanceof LuaTable plain
            && plain.getField(name) != null
        ? new Operand.Constant(plain.getField(name))
        : null;
  }

  /** The operand's Lua function for an event such as {@code __add}, whose call is then charged. */
  @Nullable LuaClosure metamethod(Operand operand, String event) {
    LuaTable metatable = metatableOf(operand);
    if (metatable == null || !(metatable.getField(event) instanceof LuaClosure handler)) {
      return null;
    }
    code.charge(Costs.LOOKUP_STEPS + Costs.METAMETHOD_CALL_STEPS, false);
    return handler;
  }

  private @Nullable LuaTable metatableOf(Operand operand) {
    if (operand instanceof Operand.Made made) {
      return made.metatable();
    }
    return inputs.takesTables()
            && operand instanceof Operand.Constant constant
            && constant.value() instanceof LuaTable table
        ? table.metatable()
        : null;
  }

  /**
   * Puts a table in the result registers of a function that returns in several places. Its other
   * returns must give the like.
   */
  void giveBack(Operand.Made table, Scope scope, int line) {
    Operand.Made first = scope.returnedTable;
    if (first == null && !scope.returnsOthers && table.fields().size() <= scope.results.size()) {
      Map<String, Operand> held = new LinkedHashMap<>();
      for (String name : table.fields().keySet()) {
        held.put(name, new Operand.Held(scope.results.get(held.size()), false));
      }
      first = new Operand.Made(held, table.metatable());
      scope.returnedTable = first;
    }
    if (first == null
        || first.metatable() != table.metatable()
        || !first.fields().keySet().equals(table.fields().keySet())) {
      throw unlikeReturns(line);
    }
    for (Map.Entry<String, Operand> field : first.fields().entrySet()) {
      code.move(
          requireNonNull(field.getValue().holder()),
          conversions.cell(requireNonNull(table.fields().get(field.getKey())), line));
    }
  }

  static Unsupported unlikeReturns(int line) {
    return new Unsupported(line, "returns a table that is large, or unlike its other results");
  }
}
