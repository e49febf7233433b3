package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.script.ResourceTable;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.EntityFieldSite;
import dev.hatchery.engine.site.ResourceSite;
import dev.hatchery.engine.site.SpecializedRun;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Compiles reads and writes of entities' fields and of resources, by plain names. */
final class FieldCompiler {
  /** How a stored value is read. */
  enum Reading {
    NUMBER,
    PATH,
    ANY
  }

  private final Compilation pass;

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
      return null;
    }
    if (reading != Reading.NUMBER && entity.readOnly().contains(name)) {
      // Only a handle guards what is inside the field.
      pass.coerce.pushBoxed(entity);
      code.constant(name);
      code.call(Checks.class, "field");
      return new Value.Boxed(code.keep(ASTORE), access.in().facts.uses(access.node()), List.of());
    }
    if (reading == Reading.PATH) {
      return pass.paths.start(name, null, row, access, indexed);
    }
    EntityFieldSite site = pass.sites.field(name);
    code.constant(site);
    code.load(ILOAD, row);
    return finishRead(
        EntityFieldSite.class,
        reading,
        access,
        cell -> {
          code.constant(site);
          code.load(ILOAD, row);
          code.load(DLOAD, cell);
        });
  }

  Value read(ResourceTable table, String name, IndexCompiler.Access access, boolean indexed) {
    Reading reading = reading(access, indexed);
    ResourceSite site = pass.sites.resource(name, table);
    if (reading == Reading.PATH) {
      return pass.paths.start(name, site, StoredPath.NO_LOCAL, access, indexed);
    }
    pass.code.constant(site);
    return finishRead(ResourceSite.class, reading, access, cell -> pass.code.constant(site));
  }

  /**
   * Reads a number or a mixed value from the site on the stack. The test for a number is made here
   * and not in the site, so that the JIT learns how it goes at each place.
   */
  private Value finishRead(
      Class<?> site, Reading reading, IndexCompiler.Access access, IntConsumer pushForOther) {
    Assembler code = pass.code;
    if (reading == Reading.NUMBER) {
      pass.check(site, "number", pass.guess(Guess.NUMBER, access.node()));
      return pass.coerce.keepNumber();
    }
    code.call(site, "cell");
    int cell = code.keep(DSTORE);
    pass.coerce.pushNumberMark();
    int other = code.keep(ASTORE);
    Assembler.Target end = new Assembler.Target();
    code.load(DLOAD, cell);
    code.instruction(DUP2);
    code.instruction(DCMPL);
    code.jump(IFEQ, end);
    pushForOther.accept(cell);
    code.call(site, "other");
    code.store(ASTORE, other);
    code.place(end);
    return new Value.Mixed(cell, other, access.in().facts.uses(access.node()));
  }

  /** False leaves it to the entity's handle. */
  boolean write(Value.Row entity, String name, Value value, Object node) {
    if (Names.isId(name) || isTag(name) || entity.readOnly().contains(name)) {
      return false;
    }
    Assembler code = pass.code;
    int row = required(entity, node).local();
    EntityFieldSite site = pass.sites.field(name);
    code.constant(site);
    code.load(ILOAD, row);
    String method = "set";
    if (Coercions.isNumber(value)) {
      pass.coerce.pushNumber(value);
      method = site.takesAnyNumber() ? "setNumber" : "setTypedNumber";
    } else if (value instanceof Value.Mixed mixed) {
      pass.coerce.pushMixed(mixed);
      method = "setMixed";
    } else if (value instanceof Value.Truth truth) {
      code.load(ILOAD, truth.local());
      method = "setTruth";
    } else {
      pass.coerce.pushBoxed(value);
    }
    code.call(EntityFieldSite.class, method);
    pass.writes.under(name);
    return true;
  }

  void write(ResourceTable table, String name, Value value) {
    pass.code.constant(pass.sites.resource(name, table));
    pass.code.call(ResourceSite.class, pushToStore(value) ? "setNumber" : "set");
    pass.writes.under(name);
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
    ComponentDef component = pass.setting.components().get(name);
    return component != null && component.type() == FieldType.TAG;
  }
}
