package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.ResourceTable;
import dev.hatchery.engine.script.WorldTable;
import dev.hatchery.engine.script.grids.GridHandle;
import dev.hatchery.engine.script.grids.GridTable;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.value.LuaStrings;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compiles reads and writes of {@code a.b}: the entity's fields, resources, and constant tables.
 */
final class Fields {
  private static final int MAX_NAME_BYTES = 64;

  private final KernelBody code;
  private final Inputs inputs;
  private final Conversions conversions;
  private final List<Query> queries;
  private final Map<String, ComponentDef> components;

  private final Set<Field> assigned = new HashSet<>();
  private final Set<Field> viewed = new HashSet<>();

  Fields(
      KernelBody code,
      Inputs inputs,
      Conversions conversions,
      List<Query> queries,
      Map<String, ComponentDef> components) {
    this.code = code;
    this.inputs = inputs;
    this.conversions = conversions;
    this.queries = queries;
    this.components = components;
  }

  /** The Lua string that a key is known to be. */
  static String name(Operand key, int line) {
    if (key instanceof Operand.Constant constant
        && constant.value() instanceof String name
        && name.length() <= MAX_NAME_BYTES
        && LuaStrings.toText(name) != null) {
      return name;
    }
    throw new Unsupported(line, "indexes with something other than a fixed name");
  }

  Operand read(Operand target, String name, int line) {
    String text = LuaStrings.toTextLossy(name);
    if (target instanceof Operand.Self self) {
      return Names.isId(text) ? id(self.side()) : load(self.side(), key(text, null, line));
    }
    if (target instanceof Operand.Named parent && parent.key.member() == null) {
      index(parent);
      return load(parent.side, new ColumnKey(parent.key.field(), text));
    }
    Object table = target instanceof Operand.Constant constant ? constant.value() : null;
    if (table instanceof LuaTable plain && plain.metatable() == null) {
      return new Operand.Constant(plain.getField(name));
    }
    if (table instanceof WorldTable world) {
      return name.equals("tick")
          ? new Operand.Held(inputs.tick, true)
          : new Operand.Constant(world.constant(name));
    }
    if (table instanceof GridTable grids && text.equals(name)) {
      return new Operand.Constant(inputs.hasGrid(name) ? grids.handle(name) : null);
    }
    if (table instanceof GridHandle grid) {
      return new Operand.Constant(GridHandle.member(inputs.shapeOf(grid.name(), line), name));
    }
    if (table instanceof ResourceTable && text.equals(name)) {
      return load(Operand.Named.RESOURCE, new ColumnKey(text, null));
    }
    throw new Unsupported(
        line,
        table instanceof LuaTable
            ? "indexes a table that has a metatable"
            : target instanceof Operand.Named
                ? "reaches more than one level into a stored value"
                : "indexes " + Conversions.describe(target));
  }

  /** Notes that a member of the object is reached, for which the general tier opens a view. */
  private void index(Operand.Named object) {
    object.indexed = true;
    if (viewed.add(new Field(object.side, object.key))) {
      code.viewBytes += WorldCosts.ROOT_VIEW_BYTES;
    }
  }

  private Operand id(int side) {
    KernelBody.Register id = code.temporary();
    code.add(
        out -> {
          out.pushId(side);
          out.store(id);
        });
    return new Operand.Held(id, true);
  }

  private Operand load(int side, ColumnKey key) {
    Operand.Named named = new Operand.Named(side, key, code.temporary());
    Field field = new Field(side, key);
    named.register.neverNegativeZero = true;
    if (!named.isResource() && !assigned.contains(field)) {
      named.register.taintedBy.add(field);
    }
    code.add(
        out -> {
          if (named.isLoaded()) {
            out.load(named.isResource() ? inputs.resource(key) : inputs.field(field));
            out.store(named.register);
          }
          if (named.isLoaded() && !code.assumesNumbers) {
            out.push(named);
            // An absent member may mean that there is no object, which is an error to index.
            out.jumpIf(
                false, CellOps.class, key.member() == null ? "isKnown" : "isScalar", 1, code.bail);
          }
        });
    return named;
  }

  /** Whether an assignment to this reaches only the entity's own data or a resource. */
  static boolean isStored(Operand target) {
    return target instanceof Operand.Self || target instanceof Operand.Named || isResources(target);
  }

  private static boolean isResources(Operand target) {
    return target instanceof Operand.Constant constant && constant.value() instanceof ResourceTable;
  }

  /** The field that an assignment writes. */
  Field writable(Operand target, String name, int line) {
    String text = LuaStrings.toTextLossy(name);
    if (isResources(target) || (target instanceof Operand.Named named && named.isResource())) {
      throw new Unsupported(line, "writes a resource");
    }
    Field field;
    if (target instanceof Operand.Self self && !Names.isId(text)) {
      field = new Field(self.side(), key(text, null, line));
    } else if (target instanceof Operand.Named parent && parent.key.member() == null) {
      index(parent);
      field = new Field(parent.side, key(parent.key.field(), text, line));
    } else {
      throw new Unsupported(line, "writes to something other than a field of its own entity");
    }
    String written = field.key().field();
    if (queries.get(field.side()).readOnly().contains(written)) {
      throw new Unsupported(line, "writes '" + written + "', which its query takes as ':in'");
    }
    return field;
  }

  /** Writes a number or a boolean over another. Any other write changes more than a cell. */
  void write(Field field, Operand value, int line) {
    ColumnKey key = field.key();
    if (value instanceof Operand.Constant constant
        && !(constant.value() instanceof Double || constant.value() instanceof Boolean)) {
      throw new Unsupported(
          line,
          constant.value() == null
              ? "removes the field '" + key + "'"
              : "stores " + Conversions.describe(value) + " in '" + key + "'");
    }
    assigned.add(field);
    Operand stored = fit(value, key.typeIn(components), key, line);
    code.add(
        out -> {
          inputs.written.add(field);
          if (!code.assumesNumbers) {
            out.load(inputs.field(field));
            out.jumpIf(false, CellOps.class, "isScalar", 1, code.bail);
          }
          out.push(stored);
          out.store(inputs.field(field));
        });
  }

  /** Keeps what a system over cells returns; nil leaves the cell as it is. */
  void returnCell(Operand value, int line) {
    if (inputs.cellGrid == null || value.equals(new Operand.Constant(null))) {
      return;
    }
    KernelBody.Target kept = new KernelBody.Target();
    if (!conversions.isNumber(value) && !(value instanceof Operand.Constant)) {
      code.jumpIf(
          true,
          CellOps.class,
          "equal",
          List.of(conversions.cell(value, line), new Operand.Constant(null)),
          kept);
    }
    Field own = inputs.ownCell();
    code.move(
        inputs.field(own),
        fit(value, inputs.shapeOf(inputs.cellGrid, line).type(), own.key(), line));
    code.place(kept);
  }

  private Operand fit(Operand value, @Nullable FieldType type, ColumnKey key, int line) {
    if (type == FieldType.BOOL && !code.assumesNumbers) {
      Operand cell = conversions.cell(value, line);
      code.bailUnless(Cell.class, "isBoolean", cell);
      return cell;
    }
    if (type != null && !type.isNumber() && type != FieldType.ANY) {
      throw new Unsupported(line, "writes '" + key + "', which is of type " + type.word());
    }
    if ((type == null || type == FieldType.ANY)
        && !code.assumesNumbers
        && !conversions.isNumber(value)) {
      Operand cell = conversions.cell(value, line);
      code.bailUnless(CellOps.class, "isStorableCell", cell);
      return new Operand.Held(code.call(CellOps.class, "storedCell", List.of(cell)), false);
    }
    Operand number = conversions.number(value, line);
    if (type == FieldType.FLOAT) {
      code.require(KernelBody.Demand.FLOAT, number);
      return new Operand.Held(code.call(CellOps.class, "storedFloat", List.of(number)), true);
    }
    if (type != null && type.isWhole()) {
      code.bailUnless(
          CellOps.class,
          "isWholeWithin",
          number,
          new Operand.Constant(type.min()),
          new Operand.Constant(type.max()));
    } else {
      code.require(KernelBody.Demand.FINITE, number);
    }
    return number.neverNegativeZero()
        ? number
        : new Operand.Held(code.call(CellOps.class, "stored", List.of(number)), true);
  }

  private ColumnKey key(String field, @Nullable String member, int line) {
    ComponentDef component = components.get(field);
    if (component != null && component.type() == FieldType.TAG) {
      throw new Unsupported(
          line, "uses the tag '" + field + "' as a field; put it in the query instead");
    }
    if (component != null && component.isReference()) {
      throw new Unsupported(line, "uses '" + field + "', which refers to other entities");
    }
    return new ColumnKey(field, member);
  }
}
