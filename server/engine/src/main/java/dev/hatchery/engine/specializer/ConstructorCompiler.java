package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.DirectSpawns;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Join;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.TableBuilder;
import dev.hatchery.lua.runtime.FieldSite;
import dev.hatchery.lua.runtime.Indexing;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.TableLayout;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TableForm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Compiles table constructors, as a {@link LocalTable} until a pass finds that one escapes. */
final class ConstructorCompiler {
  private static final int MAX_LOCAL_FIELDS = 16;

  private final Compilation pass;

  ConstructorCompiler(Compilation pass) {
    this.pass = pass;
  }

  Value construct(Expr.Table table, Activation in) {
    TableForm form = TableForm.of(table);
    if (form == TableForm.DATA) {
      pass.code.constant(table);
      return finish(TableBuilder.class, "fromLiterals");
    }
    if (form == TableForm.MIXED) {
      return build(table, in);
    }
    List<Expr> exprs = table.fields().stream().map(Expr.Field::value).toList();
    if (form == TableForm.LIST) {
      Results items = pass.expressions.list(List.of(), exprs, in);
      if (!items.hasTail() && staysLocal(table, items.values(), in)) {
        List<Double> keys =
            IntStream.rangeClosed(1, items.values().size()).asDoubleStream().boxed().toList();
        LuaTable model = LuaTable.ofElements(filler(keys), pass.setting.scratch());
        return local(keys, items.values(), model, table, in);
      }
      pass.coerce.pushArray(items);
      return finish(LuaTable.class, "ofElements");
    }
    List<String> names = TableForm.names(table);
    List<Value> values = new ArrayList<>();
    exprs.forEach(expr -> values.add(pass.expressions.value(expr, in)));
    TableLayout layout = new TableLayout(names);
    if (staysLocal(table, values, in)) {
      return local(
          names, values, layout.newTable(filler(names), pass.setting.scratch()), table, in);
    }
    pass.code.constant(layout);
    pass.coerce.pushArray(values);
    return finish(TableLayout.class, "newTable");
  }

  /** Assigns to a local table; false if it has to be a real one for that. */
  boolean write(LocalTable table, IndexCompiler.Access access, Value value) {
    Object key = access.constantKey();
    if (key == null
        || value.equals(Value.NIL)
        || !pass.allows(Guess.NOT_NIL, access.node())
        || (table.metatable != null && !access.named())) {
      return false;
    }
    if (table.has(key)) {
      table.write(key, notNil(value, access.node()));
      return true;
    }
    LuaTable model = table.model;
    LuaTable metatable = table.metatable;
    if (model == null
        || !table.isOpen()
        || table.keys().size() == MAX_LOCAL_FIELDS
        || (key instanceof Double && !key.equals(table.length() + 1.0))
        || (metatable != null
            && (metatable.getField("__newindex") != null
                || !pass.setting.assumptions().assume(metatable, "__newindex")))) {
      return false;
    }
    chargeNewKey(model, key, access.named());
    start(table, key, notNil(value, access.node()));
    pass.code.pin();
    return true;
  }

  /** Counts the general tier's stored copy of a table of named fields, inside so many others. */
  void countCopy(int fields, int depth) {
    pass.code.charge(WorldCosts.COPY_TABLE + depth + DirectSpawns.stepsToCopy(fields));
    pass.code.allocate(
        WorldCosts.COPY_TABLE_BYTES + (long) WorldCosts.COPY_BYTES_PER_ENTRY * fields);
  }

  /** Charges what the general tier does, by doing the same to the model. */
  private void chargeNewKey(LuaTable model, Object key, boolean named) {
    LuaState scratch = pass.setting.scratch();
    long steps = scratch.stepsLeft();
    long bytes = scratch.bytesLeft();
    if (named) {
      FieldSite.set(model, true, new FieldSite((String) key), scratch);
    } else {
      Indexing.set(model, key, true, scratch);
    }
    pass.code.charge(steps - scratch.stepsLeft());
    pass.code.allocate(bytes - scratch.bytesLeft());
  }

  private boolean staysLocal(Expr.Table table, List<Value> values, Activation in) {
    return !in.facts.allocation(table).escapes
        && values.size() <= MAX_LOCAL_FIELDS
        && !values.contains(Value.NIL)
        && pass.allows(Guess.NOT_NIL, table);
  }

  private Value local(
      List<?> keys, List<Value> values, LuaTable model, Expr.Table node, Activation in) {
    LocalTable table = new LocalTable(pass, Set.of(in.facts.allocation(node)), model);
    for (int i = 0; i < keys.size(); i++) {
      start(table, keys.get(i), notNil(values.get(i), node));
    }
    pass.skipBirth(Costs.TABLE_BYTES + (long) Costs.SLOT_BYTES * keys.size());
    return table;
  }

  /** Gives a table a new field, with a settled value that is not nil. */
  void start(LocalTable table, Object key, Value value) {
    table.start(key, value);
    Join.Type varying = table.origins.iterator().next().varying.get(key);
    if (varying != null) {
      table.vary(key, new Join(pass, varying));
    }
  }

  /** The value, settled. Nil is a wrong guess at that node. */
  private Value notNil(Value value, Object node) {
    if (Coercions.truth(value) == null && !(value instanceof Value.Truth)) {
      int guess = pass.guess(Guess.NOT_NIL, node);
      if (value instanceof Value.Row row) {
        pass.code.load(ILOAD, row.local());
        pass.check(Checks.class, "requireRow", guess);
      } else if (value instanceof StoredPath path) {
        pass.code.load(ILOAD, path.present());
        pass.check(Checks.class, "require", guess);
      } else {
        pass.code.load(
            ALOAD,
            value instanceof Value.Mixed mixed ? mixed.other() : ((Value.Boxed) value).local());
        pass.check(Checks.class, "requireNotNil", guess);
      }
    }
    return pass.coerce.settle(value);
  }

  private static Object[] filler(List<?> keys) {
    return Collections.nCopies(keys.size(), (Object) true).toArray();
  }

  private Value build(Expr.Table table, Activation in) {
    Assembler code = pass.code;
    List<Expr.Field> fields = table.fields();
    Expr.Field last = fields.get(fields.size() - 1);
    boolean open = last.key() == null && last.value().isMultiple();
    code.push((int) fields.stream().filter(field -> field.key() == null).count() - (open ? 1 : 0));
    pass.callRuntime(TableBuilder.class, "start");
    int builder = code.keep(ASTORE);
    for (int i = 0; i < fields.size(); i++) {
      Expr.Field field = fields.get(i);
      if (open && i == fields.size() - 1) {
        Results rest = pass.expressions.results(field.value(), Results.ALL, in);
        code.load(ALOAD, builder);
        pass.coerce.pushResults(rest);
        code.call(TableBuilder.class, "addAll");
      } else {
        List<Value> operands = new ArrayList<>();
        if (field.key() != null) {
          operands.add(pass.expressions.value(requireNonNull(field.key()), in));
        }
        operands.add(pass.expressions.value(field.value(), in));
        code.load(ALOAD, builder);
        operands.forEach(pass.coerce::pushBoxed);
        code.call(TableBuilder.class, operands.size() == 1 ? "add" : "put");
      }
      code.instruction(POP);
    }
    code.load(ALOAD, builder);
    code.call(TableBuilder.class, "build");
    return pass.coerce.keepBoxed();
  }

  private Value finish(Class<?> owner, String method) {
    pass.callRuntime(owner, method);
    return pass.coerce.keepBoxed();
  }
}
