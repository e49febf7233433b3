package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.script.ResourceTable;
import dev.hatchery.engine.script.WorldTable;
import dev.hatchery.engine.script.grids.GridHandle;
import dev.hatchery.engine.script.grids.GridTable;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.ConstantTableSite;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compiles {@code target[key]}, by what is known of the target. */
final class IndexCompiler {
  private static final int MAX_CHAIN = 8;
  private static final int MAX_NAMES = 6;
  private static final int MAX_LIKELY = 32;

  /**
   * One read or write.
   *
   * @param named whether the source gives the key as a name, which is then free however long it is
   */
  record Access(Value target, Value key, boolean named, Object node, Activation in) {
    /** The key, if it is a constant string that costs nothing. */
    @Nullable String name() {
      return Coercions.constant(key) instanceof String name
              && (named || name.length() <= Costs.FREE_KEY_LENGTH)
          ? name
          : null;
    }

    /** The same, if it can also name a field as it is. */
    @Nullable String plainName() {
      String name = name();
      return name != null && HostTable.isPlainName(name) ? name.intern() : null;
    }

    /** A path takes a name that is not plain as a computed key, which costs steps if it is long. */
    boolean fitsPath() {
      String name = name();
      return name == null || name.length() <= Costs.FREE_KEY_LENGTH || HostTable.isPlainName(name);
    }

    /** The key, if it is such a string, or a constant number. */
    @Nullable Object constantKey() {
      return Coercions.constant(key) instanceof Double number && !number.isNaN()
          ? (Object) (number + 0.0)
          : name();
    }
  }

  private final Compilation pass;

  IndexCompiler(Compilation pass) {
    this.pass = pass;
  }

  static Access access(Value target, Value key, Expr.Index index, Activation in) {
    return new Access(target, key, index.key() instanceof Expr.Str, index, in);
  }

  Access global(Expr.Global global, Activation in) {
    Value globals = new Value.Constant(pass.setting.lua().globals());
    return new Access(globals, new Value.Constant(global.name()), true, global, in);
  }

  /** An expression that is about to be indexed. */
  Value table(Expr expr, Activation in) {
    Value value =
        expr instanceof Expr.Index index ? read(index, true, in) : pass.expressions.value(expr, in);
    pass.use(value, Uses.INDEXED);
    return value;
  }

  /** With {@code indexed}, the result is indexed next, which is what checks that it can be. */
  Value read(Expr.Index index, boolean indexed, Activation in) {
    pass.countNode();
    return read(table(index.target(), in), index, indexed, in);
  }

  /** The same, where the target has been evaluated. */
  Value read(Value target, Expr.Index index, boolean indexed, Activation in) {
    return read(access(target, pass.expressions.value(index.key(), in), index, in), indexed);
  }

  Value method(Value receiver, Expr.MethodCall call, Activation in) {
    Value ofString = pass.strings.method(receiver, call.name(), call);
    if (ofString != null) {
      return ofString;
    }
    Access access = new Access(receiver, new Value.Constant(call.name()), true, call, in);
    return receiver instanceof LocalTable || receiver instanceof Value.Constant
        ? read(access, false)
        : pass.tables.read(access, false);
  }

  Value read(Access access, boolean indexed) {
    Value chosen = pass.constants.read(access);
    if (chosen != null) {
      return chosen;
    }
    if (hasFewNames(access)) {
      return pass.coerce.nth(forEachName(access, 1, one -> Results.of(read(one, false))), 0);
    }
    Value target = asEntity(access);
    Object constant = Coercions.constant(target);
    String name = access.plainName();
    Value value = null;
    if (target instanceof StoredPath list && pass.paths.isReferenceList(list)) {
      if (pass.operators.takesAsNumber(access.key, access.node)) {
        value = pass.paths.listed(list, pass.coerce.number(access.key, access.node));
      }
    } else if (target instanceof StoredPath path && access.fitsPath()) {
      value = pass.paths.read(path, access, indexed);
    } else if (target instanceof Value.Row row && name != null) {
      value = pass.fields.read(row, name, access, indexed);
    } else if (constant instanceof ResourceTable resources && name != null) {
      value = pass.resources.read(resources, name, access, indexed);
    } else if (constant instanceof WorldTable world && name != null) {
      value = name.equals("tick") ? pass.world.tick() : new Value.Constant(world.constant(name));
    } else if ((constant instanceof GridTable || constant instanceof GridHandle) && name != null) {
      value = pass.grids.read(constant, name);
    } else if (constant instanceof LuaTable table) {
      value = access.constantKey() != null ? fold(table, access, 0) : lookUp(table, access);
    } else if (target instanceof LocalTable table) {
      value = readLocal(table, access);
    } else if (target instanceof Value.NearRows rows
        && pass.operators.takesAsNumber(access.key, access.node)) {
      Value position = pass.coerce.number(access.key, access.node);
      pass.code.load(ALOAD, rows.local());
      pass.coerce.pushNumber(position);
      pass.code.call(Checks.class, "rowAt");
      value = new Value.Row(pass.code.keep(ISTORE), true, rows.readOnly());
    }
    return value != null ? value : pass.tables.read(access, Coercions.isUnknown(target));
  }

  void write(Access access, Value value) {
    if (hasFewNames(access)) {
      Value settled = pass.coerce.settle(value);
      forEachName(
          access,
          0,
          one -> {
            write(one, settled);
            return Results.NONE;
          });
      return;
    }
    Value target = asEntity(access);
    Object constant = Coercions.constant(target);
    String name = access.plainName();
    boolean done = false;
    if (target instanceof StoredPath path
        && access.fitsPath()
        && !pass.paths.isReferenceList(path)) {
      pass.paths.write(path, access, value);
      done = true;
    } else if (target instanceof Value.Row row && name != null) {
      done = pass.fields.write(row, name, value, access.node);
    } else if (constant instanceof ResourceTable resources && name != null) {
      pass.resources.write(resources, name, value);
      done = true;
    } else if (target instanceof LocalTable table) {
      done = pass.constructors.write(table, access, value);
    } else if (constant instanceof LuaTable table) {
      pass.learnt(pass.setting.assumptions().isWritten(table, access.named ? access.name() : null));
    }
    if (!(done && target instanceof LocalTable)) {
      pass.writes.other();
    }
    if (!done) {
      pass.constants.written(access);
      pass.tables.write(access, value, Coercions.isUnknown(target));
    }
  }

  /** Whether it reaches a field or a resource by a key that is one of a few constant strings. */
  private boolean hasFewNames(Access access) {
    return (access.target instanceof Value.Row
            || Coercions.constant(access.target) instanceof ResourceTable)
        && access.key instanceof Value.Boxed key
        && !key.likely().isEmpty()
        && key.likely().size() <= MAX_NAMES
        && key.likely().stream().allMatch(String.class::isInstance)
        && pass.repeatsCode();
  }

  private Results forEachName(Access access, int wanted, Function<Access, Results> rest) {
    Value.Boxed key = (Value.Boxed) access.key;
    return pass.calls.forEach(
        key,
        key.likely(),
        new CallCompiler.Destination(wanted, access.node, access.in),
        name -> {
          Value known = name instanceof Value.Constant ? name : new Value.Boxed(key.local());
          return rest.apply(new Access(access.target, known, false, access.node, access.in));
        });
  }

  /** The target, as a row if runs have seen an entity there. */
  private Value asEntity(Access access) {
    if (!Coercions.isUnknown(access.target)
        || !access.named
        || !pass.allows(Guess.ENTITY, access.node)) {
      return access.target;
    }
    pass.coerce.pushBoxed(access.target);
    pass.check(Checks.class, "entity", pass.guess(Guess.ENTITY, access.node));
    return new Value.Row(pass.code.keep(ISTORE), false, Tags.NONE);
  }

  private @Nullable Value readLocal(LocalTable table, Access access) {
    Object key = access.constantKey();
    if (key == null) {
      return null;
    }
    return table.has(key) || table.metatable == null
        ? table.read(key)
        : inherit(table.metatable, access, 0);
  }

  /** A constant key's value in a constant table, so many tables down a chain; or null. */
  private @Nullable Value fold(LuaTable table, Access access, int hops) {
    String name = access.name();
    // What a computed key costs depends on the size of the table, and so on all of it.
    if ((!access.named && table.entryCount() > Costs.LARGE_TABLE_ENTRIES)
        || !pass.setting.assumptions().assume(table, access.named ? name : null)) {
      return null;
    }
    Object value =
        name != null
            ? table.getField(name)
            : Coercions.constant(access.key) instanceof Double key ? table.getNumbered(key) : null;
    LuaTable metatable = table.metatable();
    if (value == null && metatable != null) {
      return inherit(metatable, access, hops);
    }
    pass.code.charge((long) hops * Costs.LOOKUP_STEPS);
    return new Value.Constant(value);
  }

  private @Nullable Value inherit(LuaTable metatable, Access access, int hops) {
    if (hops == MAX_CHAIN || !pass.setting.assumptions().assume(metatable, "__index")) {
      return null;
    }
    Object handler = metatable.getField("__index");
    if (handler == null) {
      pass.code.charge((hops + 1L) * Costs.LOOKUP_STEPS);
      return Value.NIL;
    }
    return handler instanceof LuaTable parent ? fold(parent, access, hops + 1) : null;
  }

  /** A computed key's value in a constant table; null where that is no quicker than usual. */
  private @Nullable Value lookUp(LuaTable table, Access access) {
    if (Coercions.isNumber(access.key)
        || table.metatable() != null
        || table.entryCount() > Costs.LARGE_TABLE_ENTRIES
        || !pass.setting.assumptions().assume(table, null)) {
      return null;
    }
    if (table.entryCount() == 0) {
      pass.use(access.key, Uses.AS_NUMBER);
    }
    pass.code.constant(new ConstantTableSite(table));
    pass.coerce.pushBoxed(access.key);
    pass.code.call(ConstantTableSite.class, "get");
    return keep(access);
  }

  /** Takes what the read gave from the stack. */
  Value keep(Access access) {
    return new Value.Boxed(
        pass.code.keep(ASTORE), null, likelyValues(access.target, access.name()));
  }

  /** The tables and functions that a value's likely tables hold, under one name or under any. */
  static List<Object> likelyValues(Value target, @Nullable String name) {
    Object constant = Coercions.constant(target);
    List<Object> tables =
        target instanceof Value.Boxed boxed
            ? boxed.likely()
            : constant == null ? List.of() : List.of(constant);
    List<Object> found = new ArrayList<>();
    int seen = 0;
    for (Object candidate : tables) {
      if (candidate instanceof LuaTable table) {
        if (name == null && table.length() + table.entryCount() > MAX_LIKELY) {
          return List.of();
        }
        Object key = name != null ? name : table.nextKey(null);
        for (; key != null; key = name != null ? null : table.nextKey(key)) {
          if (++seen > MAX_LIKELY) {
            return List.of();
          }
          Object value = table.get(key);
          if ((value instanceof LuaTable || value instanceof LuaClosure)
              && !found.contains(value)) {
            found.add(value);
          }
        }
      }
    }
    return found;
  }
}
