package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.script.DirectSpawns;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.EntityFieldSite;
import dev.hatchery.engine.site.RecordSite;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.TagSite;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.engine.storage.ColumnCache;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles reads and writes of entities' fields, by plain names. */
final class FieldCompiler {
  /** How a stored value is read. */
  enum Reading {
    NUMBER,
    PATH,
    ANY
  }

  /** Past this, instructions that name a local would soon be twice as long. */
  private static final int MAX_LOCALS_TO_KEEP = 160;

  private final Compilation pass;
  private final Set<Value> referenceLists = Collections.newSetFromMap(new IdentityHashMap<>());

  FieldCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Chooses by what is done with the value, and by what runs have shown. */
  Reading reading(IndexCompiler.Access access, boolean indexed) {
    Uses uses = access.in().facts.uses(access.node());
    if (indexed || uses.has(Uses.INDEXED)) {
      return pass.allows(Guess.CONTAINER, access.node()) ? Reading.PATH : Reading.ANY;
    }
    return uses.kinds() == Uses.AS_NUMBER && pass.allows(Guess.NUMBER, access.node())
        ? Reading.NUMBER
        : Reading.ANY;
  }

  /** The row, for a use that is an error on nil. */
  Value.Row required(Value.Row row, Object node) {
    if (row.optional()) {
      pass.code.load(ILOAD, row.local());
      pass.check(Checks.class, "requireRow", pass.guess(Guess.NO_ERROR, node));
    }
    return new Value.Row(row.local(), false, row.readOnly());
  }

  /** Null leaves it to the entity's handle. */
  @Nullable Value read(
      Value.Row entity, String name, IndexCompiler.Access access, boolean indexed) {
    Assembler code = pass.code;
    Reading reading = reading(access, indexed);
    int row = required(entity, access.node()).local();
    if (Names.isId(name)) {
      code.run();
      code.load(ILOAD, row);
      code.call(SpecializedRun.class, "id");
      return pass.coerce.keepNumber();
    }
    if (isTag(name)) {
      return pass.world.has(pass.sites.tagComponent(name), row, access.node());
    }
    FieldType type = typeOf(name);
    if (type == FieldType.ENTITY) {
      pushSite(name, row);
      code.call(EntityFieldSite.class, "target");
      return new Value.Row(code.keep(ISTORE), true, Tags.NONE);
    }
    if (type == FieldType.ENTITIES
        && (reading != Reading.PATH || entity.readOnly().contains(name))) {
      Value list = readThroughHandle(entity, name, access.in().facts.uses(access.node()));
      referenceLists.add(list);
      return list;
    }
    if (reading != Reading.NUMBER && entity.readOnly().contains(name)) {
      // Only a handle guards what is inside the field.
      return readThroughHandle(entity, name, access.in().facts.uses(access.node()));
    }
    if (reading == Reading.PATH) {
      return pass.paths.start(name, null, row, access, indexed);
    }
    Value known = pass.numbers.get(row, name);
    if (known != null) {
      return known;
    }
    ColumnKey key = new ColumnKey(name, null);
    if (reading == Reading.ANY) {
      return readMixed(key, row, access.in().facts.uses(access.node()));
    }
    Value number =
        pass.shortCuts.readNumber(
            key,
            row,
            () -> {
              pushSite(name, row);
              pass.check(EntityFieldSite.class, "number", pass.guess(Guess.NUMBER, access.node()));
            });
    remember(row, name, number);
    return number;
  }

  private void remember(int row, String name, Value number) {
    if (pass.code.localsMark() < MAX_LOCALS_TO_KEEP) {
      pass.code.pin();
      pass.numbers.put(row, name, number);
    }
  }

  private Value readThroughHandle(Value.Row entity, String name, @Nullable Uses uses) {
    pass.coerce.pushBoxed(entity);
    pass.code.constant(name);
    pass.code.call(Checks.class, "field");
    return new Value.Boxed(pass.code.keep(ASTORE), uses, List.of());
  }

  /** Whether that very value was read from an {@code entities} component. It may be nil. */
  boolean isReferenceList(Value value) {
    return value instanceof StoredPath path
        ? pass.paths.isReferenceList(path)
        : referenceLists.contains(value);
  }

  private Value readMixed(ColumnKey key, int row, Uses uses) {
    Assembler code = pass.code;
    Assembler.Target end = new Assembler.Target();
    int cell = code.newLocals(2);
    int other = code.newLocals(1);
    if (pass.shortCuts.areTaken()) {
      pass.shortCuts.peekMixed(key, row, cell, other, end);
    }
    pass.shortCuts.pushColumn(key, row);
    code.call(ColumnCache.class, "cell");
    code.store(DSTORE, cell);
    pushSite(key.field(), row);
    code.load(DLOAD, cell);
    code.call(EntityFieldSite.class, "other");
    code.store(ASTORE, other);
    code.place(end);
    return new Value.Mixed(cell, other, uses, true);
  }

  /** False leaves it to the entity's handle. */
  boolean write(Value.Row entity, String name, Value value, Object node) {
    if (Names.isId(name) || entity.readOnly().contains(name)) {
      return false;
    }
    if (isTag(name)) {
      return writeTag(entity, name, value, node);
    }
    int row = required(entity, node).local();
    ColumnKey key = new ColumnKey(name, null);
    EntityFieldSite site = pass.sites.field(name);
    if ((Coercions.isNumber(value) || value instanceof Value.Mixed) && site.takesAnyNumber()) {
      Value settled = pass.coerce.settle(value);
      pass.shortCuts.writeNumber(key, row, settled, 0, () -> callSetter(name, row, settled));
      pass.writes.under(name);
      if (Coercions.isNumber(settled)) {
        remember(row, name, pass.operators.asStored(settled));
      }
      return true;
    }
    if (value instanceof LocalTable table && isRecord(table, name, node)) {
      writeRecord(name, row, table, node);
    } else if (value instanceof Value.Row target && typeOf(name) == FieldType.ENTITY) {
      pushSite(name, row);
      pass.code.load(ILOAD, target.local());
      pass.code.call(EntityFieldSite.class, "setTarget");
    } else if (Coercions.isTruth(value) && site.takesBooleans() && pass.shortCuts.areTaken()) {
      pass.shortCuts.expectWrite(key, row);
      pass.shortCuts.pushColumn(key, row);
      pass.coerce.pushTruth(value);
      pass.code.call(ColumnCache.class, "tryTruth");
      pass.shortCuts.chargeOrElse(0, new Assembler.Target(), () -> callSetter(name, row, value));
    } else {
      callSetter(name, row, value);
    }
    pass.writes.under(name);
    return true;
  }

  private boolean isRecord(LocalTable table, String field, Object node) {
    return (typeOf(field) == null || typeOf(field) == FieldType.ANY)
        && !table.keys().isEmpty()
        && table.keys().stream().allMatch(DirectSpawns::isFreeKey)
        && pass.allows(Guess.NOT_NIL, node);
  }

  private void writeRecord(String field, int row, LocalTable table, Object node) {
    Assembler code = pass.code;
    List<String> keys = table.sortedNames();
    List<Value> values = keys.stream().map(table::read).toList();
    pass.constructors.countCopy(keys.size(), 0);
    code.constant(pass.sites.record(field, keys));
    for (int i = 0; i < keys.size(); i++) {
      code.push(i);
      pass.coerce.pushAsMixed(values.get(i));
      code.call(RecordSite.class, "at");
    }
    code.load(ILOAD, row);
    pass.check(RecordSite.class, "assign", pass.guess(Guess.NOT_NIL, node));
  }

  private boolean writeTag(Value.Row entity, String name, Value value, Object node) {
    if (!Coercions.isTruth(value)) {
      return false;
    }
    pushTagSite(name, required(entity, node).local());
    pass.coerce.pushTruth(value);
    pass.code.call(TagSite.class, "assign");
    return true;
  }

  private void pushTagSite(String name, int row) {
    pass.code.constant(pass.sites.tagComponent(name));
    pass.code.load(ILOAD, row);
  }

  private void callSetter(String name, int row, Value value) {
    Assembler code = pass.code;
    pushSite(name, row);
    String method;
    if (value instanceof Value.Mixed mixed) {
      pass.coerce.pushMixed(mixed);
      method = "setMixed";
    } else if (Coercions.isTruth(value)) {
      pass.coerce.pushTruth(value);
      method = "setTruth";
    } else if (Coercions.constant(value) instanceof String text) {
      code.constant(text);
      code.push(Double.doubleToRawLongBits(Cell.of(text)));
      method = "setString";
    } else {
      method = pushToStore(value) ? "setNumber" : "set";
    }
    code.call(EntityFieldSite.class, method);
  }

  private void pushSite(String name, int row) {
    pass.code.constant(pass.sites.field(name));
    pass.code.load(ILOAD, row);
  }

  /** Pushes a value as a double if it is a number, and says whether it is. */
  boolean pushToStore(Value value) {
    if (Coercions.isNumber(value)) {
      pass.coerce.pushNumber(value);
      return true;
    }
    pass.coerce.pushBoxed(value);
    return false;
  }

  private boolean isTag(String name) {
    return typeOf(name) == FieldType.TAG;
  }

  private @Nullable FieldType typeOf(String name) {
    return new ColumnKey(name, null).typeIn(pass.setting.components());
  }
}
