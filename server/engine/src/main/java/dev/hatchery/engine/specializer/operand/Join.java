package dev.hatchery.engine.specializer.operand;

import static java.util.Objects.requireNonNullElse;
import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * JVM locals that take values from several places: an assigned variable, or a result that depends
 * on a branch. They have the narrowest form that holds all that passes have seen go in.
 */
public final class Join {
  private enum Form {
    UNSET,
    NIL,
    NUMBER,
    TRUTH,
    ROW,
    BOXED,
    MIXED,
    TABLE
  }

  /** What goes into one join. It lasts from pass to pass. */
  public static final class Type {
    private final Uses uses = new Uses();
    private Form form = Form.UNSET;

    /** The constant functions and strings that go in; null once any other such value may. */
    private @Nullable List<Object> likely = List.of();

    // Of rows.
    private boolean optional;
    private Tags readOnly = Tags.NONE;

    // Of tables, which are all alike.
    private List<Object> keys = List.of();
    private @Nullable LuaTable metatable;
    private final List<Type> fields = new ArrayList<>();
    private final Set<Allocation> origins = new HashSet<>();
  }

  private final PassState pass;
  private final Type type;

  /** A double or an int, and then an object. */
  private final int local;

  private final List<Join> fields = new ArrayList<>();

  public Join(PassState pass, Type type) {
    this.pass = pass;
    this.type = type;
    if (type.origins.stream().anyMatch(origin -> origin.escapes)) {
      giveUpTables();
    }
    local = pass.code.newLocals(3);
    type.fields.forEach(field -> fields.add(new Join(pass, field)));
  }

  /** Its tables will be objects from now on. */
  private void giveUpTables() {
    type.origins.forEach(pass::escapes);
    type.origins.clear();
    type.fields.clear();
    type.form = Form.BOXED;
  }

  public void assign(Value value) {
    pass.use(value, type.uses.kinds());
    noteLikely(value);
    if (value instanceof LocalTable table && admits(table)) {
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).assign(table.read(type.keys.get(i)));
      }
      return;
    }
    if (type.form == Form.TABLE) {
      giveUpTables();
    }
    widen(value);
    Assembler code = pass.code;
    switch (type.form) {
      case NUMBER -> {
        pass.coerce.pushNumber(value);
        code.store(DSTORE, local);
      }
      case TRUTH, ROW -> {
        pushInt(value);
        code.store(ISTORE, local);
      }
      case BOXED -> {
        pass.coerce.pushBoxed(value);
        code.store(ASTORE, local + 2);
      }
      case MIXED -> {
        pass.coerce.pushAsMixed(value);
        code.store(ASTORE, local + 2);
        code.store(DSTORE, local);
      }
      default -> {}
    }
  }

  /** Strings are not worth another pass. */
  private void noteLikely(Value value) {
    List<Object> known = type.likely;
    if (known == null || formOf(value) == Form.NIL || formOf(value) == Form.TRUTH) {
      return;
    }
    Object constant = Coercions.constant(value);
    if (!(constant instanceof LuaFunction || constant instanceof String)) {
      type.likely = null;
      pass.learnt(known.stream().anyMatch(LuaFunction.class::isInstance));
    } else if (!known.contains(constant)) {
      type.likely = Stream.concat(known.stream(), Stream.of(constant)).toList();
      pass.learnt(constant instanceof LuaFunction);
    }
  }

  /** Whether it can hold a copy of the table, which is sound if neither is written again. */
  private boolean admits(LocalTable table) {
    if (!table.canBeCopied()) {
      return false;
    }
    if (type.form == Form.UNSET) {
      type.form = Form.TABLE;
      type.keys = table.keys();
      type.metatable = table.metatable;
      type.keys.forEach(key -> type.fields.add(new Type()));
      pass.learnt(true);
    }
    if (type.form != Form.TABLE
        || !type.keys.equals(table.keys())
        || type.metatable != table.metatable) {
      return false;
    }
    pass.learnt(type.origins.addAll(table.origins));
    table.freeze();
    return true;
  }

  private void widen(Value value) {
    Form old = type.form;
    Form added = formOf(value);
    boolean optional = type.optional;
    if (value instanceof Value.Row row && old != Form.ROW) {
      type.readOnly = row.readOnly();
    }
    if (isEither(Form.ROW, Form.NIL, old, added)) {
      type.form = Form.ROW;
      type.optional = true;
    } else if (old == Form.UNSET || old == added) {
      boolean fits = !(value instanceof Value.Row row) || row.readOnly().equals(type.readOnly);
      type.form = fits ? added : Form.BOXED;
      type.optional |= value instanceof Value.Row row && row.optional();
    } else {
      boolean numbers =
          old == Form.NUMBER || old == Form.MIXED || added == Form.NUMBER || added == Form.MIXED;
      type.form = numbers ? Form.MIXED : Form.BOXED;
    }
    pass.learnt(old != Form.UNSET && (type.form != old || type.optional != optional));
  }

  private static boolean isEither(Form one, Form other, Form a, Form b) {
    return (a == one && b == other) || (a == other && b == one);
  }

  private static Form formOf(Value value) {
    if (Coercions.isNumber(value)) {
      return Form.NUMBER;
    } else if (Coercions.isTruth(value)) {
      return Form.TRUTH;
    } else if (value instanceof Value.Row) {
      return Form.ROW;
    }
    return value instanceof Value.Mixed
        ? Form.MIXED
        : value.equals(Value.NIL) ? Form.NIL : Form.BOXED;
  }

  private void pushInt(Value value) {
    if (value instanceof Value.Constant constant) {
      pass.code.push(constant.value() == null ? -1 : constant.value().equals(true) ? 1 : 0);
    } else {
      pass.code.load(
          ILOAD, value instanceof Value.Row row ? row.local() : ((Value.Truth) value).local());
    }
  }

  /**
   * What it holds.
   *
   * @param stays whether it is not assigned again while that is in use; if not, this copies it
   */
  public Value read(boolean stays) {
    Assembler code = pass.code;
    return switch (type.form) {
      case UNSET, NIL -> Value.NIL;
      case NUMBER -> new Value.Num(() -> code.load(DLOAD, local), stays);
      case TRUTH -> new Value.Truth(held(ILOAD, ISTORE, local, stays));
      case ROW -> new Value.Row(held(ILOAD, ISTORE, local, stays), type.optional, type.readOnly);
      case BOXED ->
          new Value.Boxed(
              held(ALOAD, ASTORE, local + 2, stays),
              type.uses,
              requireNonNullElse(type.likely, List.of()));
      case MIXED ->
          new Value.Mixed(
              held(DLOAD, DSTORE, local, stays), held(ALOAD, ASTORE, local + 2, stays), type.uses);
      case TABLE -> readTable(stays);
    };
  }

  private Value readTable(boolean stays) {
    LocalTable copy = LocalTable.copyFrom(pass, Set.copyOf(type.origins), type.metatable);
    for (int i = 0; i < type.keys.size(); i++) {
      // A pass that has only just learnt of the tables has no locals for them.
      Value field = i < fields.size() ? fields.get(i).read(stays) : new Value.Constant(0.0);
      copy.start(type.keys.get(i), pass.coerce.settle(field));
    }
    return copy;
  }

  private int held(int load, int store, int from, boolean stays) {
    if (stays) {
      return from;
    }
    pass.code.load(load, from);
    return pass.code.keep(store);
  }
}
