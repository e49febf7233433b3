package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.ResourceTable;
import dev.hatchery.engine.site.ResourceSite;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Compiles reads and writes of resources, by plain names.
 *
 * <p>A resource that a loop writes has its latest number in a JVM local as well. A read only checks
 * that against the site, so the next term of a sum need not wait for the last to reach memory.
 */
final class ResourceCompiler {
  private static final int MAX_IN_LOCALS = 4;

  /** The resources that loops write numbers to. It lasts from pass to pass. */
  static final class Summed {
    private final Map<String, ResourceTable> tables = new LinkedHashMap<>();
  }

  private final Compilation pass;
  private final Map<String, Integer> locals = new HashMap<>();
  private Summed summed = new Summed();

  ResourceCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Comes first in the system's code. */
  void begin(Summed known) {
    summed = known;
    known.tables.forEach(
        (name, table) -> {
          pass.code.constant(pass.sites.resource(name, table));
          pass.code.call(ResourceSite.class, "cell");
          locals.put(name, pass.code.keep(DSTORE));
        });
  }

  Value read(ResourceTable table, String name, IndexCompiler.Access access, boolean indexed) {
    Assembler code = pass.code;
    FieldCompiler.Reading reading = pass.fields.reading(access, indexed);
    ResourceSite site = pass.sites.resource(name, table);
    if (reading == FieldCompiler.Reading.PATH) {
      return pass.paths.start(name, site, StoredPath.NO_LOCAL, access, indexed);
    }
    Assembler.Target end = new Assembler.Target();
    int cell = code.newLocals(2);
    if (reading == FieldCompiler.Reading.NUMBER) {
      jumpIfInLocal(site, name, cell, end);
      code.constant(site);
      pass.check(ResourceSite.class, "number", pass.guess(Guess.NUMBER, access.node()));
      code.store(DSTORE, cell);
      code.place(end);
      return pass.coerce.inLocal(cell);
    }
    pass.coerce.pushNumberMark();
    int other = code.keep(ASTORE);
    jumpIfInLocal(site, name, cell, end);
    code.constant(site);
    code.call(ResourceSite.class, "cell");
    pass.shortCuts.jumpIfNumber(cell, end);
    code.constant(site);
    code.call(ResourceSite.class, "other");
    code.store(ASTORE, other);
    code.place(end);
    return new Value.Mixed(cell, other, access.in().facts.uses(access.node()));
  }

  /** Jumps if the resource has a local with the site's number, which is then the cell too. */
  private void jumpIfInLocal(ResourceSite site, String name, int cell, Assembler.Target found) {
    Integer local = locals.get(name);
    if (local == null) {
      return;
    }
    Assembler code = pass.code;
    code.load(DLOAD, local);
    code.store(DSTORE, cell);
    code.load(DLOAD, local);
    code.constant(site);
    code.call(ResourceSite.class, "cell");
    code.instruction(DCMPL);
    code.jump(IFEQ, found);
  }

  void write(ResourceTable table, String name, Value given) {
    ResourceSite site = pass.sites.resource(name, table);
    Value value = pass.coerce.settle(given);
    Runnable set =
        () -> {
          pass.code.constant(site);
          pass.code.call(ResourceSite.class, pass.fields.pushToStore(value) ? "setNumber" : "set");
        };
    if (Coercions.isNumber(value) && pass.shortCuts.areTaken()) {
      if (locals.containsKey(name)) {
        pass.coerce.pushNumber(value);
        pass.code.call(ResourceSite.class, "asStored");
        pass.code.store(DSTORE, locals.get(name));
      } else if (pass.loops.depth > 0 && summed.tables.size() < MAX_IN_LOCALS) {
        pass.learnt(summed.tables.put(name, table) == null);
      }
      pass.code.constant(site);
      pass.coerce.pushNumber(value);
      pass.code.call(ResourceSite.class, "tryNumber");
      pass.shortCuts.chargeOrElse(WorldCosts.WRITE_RESOURCE, new Assembler.Target(), set);
    } else {
      set.run();
    }
    pass.writes.under(name);
  }
}
