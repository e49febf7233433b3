package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.site.PathSite;
import dev.hatchery.engine.site.StoredPairs;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.syntax.Stat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles {@code pairs}, {@code table.insert} and {@code table.remove} on a {@link StoredPath}.
 */
final class CollectionCompiler {
  private final Compilation pass;

  CollectionCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** A {@code pairs} loop over a path, and the locals with its latest index and key. */
  record Cursor(StoredPairs site, StoredPath path, int index, int key) {}

  Cursor beginPairs(StoredPath path) {
    StoredPath held = pass.paths.withNode(path);
    pass.code.push(-1);
    int index = pass.code.keep(ISTORE);
    pass.code.instruction(ACONST_NULL);
    return new Cursor(pass.sites.add(new StoredPairs()), held, index, pass.code.keep(ASTORE));
  }

  /** The next key, and its value if the loop has a variable for it; or a jump to the exit. */
  List<Value> nextPair(Cursor at, Stat.GenericFor loop, Activation in, Assembler.Target exit) {
    Assembler code = pass.code;
    code.charge(Costs.ITERATOR_CALL_STEPS);
    StoredPath path = pass.paths.withNode(at.path);
    int guess = path.root().guess();
    Runnable pushPlace =
        () -> {
          code.constant(at.site);
          code.load(ALOAD, path.node());
          code.load(ILOAD, at.index);
        };
    pushPlace.run();
    code.load(ALOAD, at.key);
    pass.check(StoredPairs.class, "next", guess);
    code.instruction(DUP);
    code.store(ISTORE, at.index);
    code.jump(IFLT, exit);
    pushPlace.run();
    pass.check(StoredPairs.class, "key", guess);
    code.instruction(DUP);
    code.store(ASTORE, at.key);
    int name = code.keep(ASTORE);
    code.load(ILOAD, at.index);
    code.push(1);
    code.instruction(IADD);
    code.instruction(I2D);
    Value key = new Value.Mixed(code.keep(DSTORE), name, null);
    Runnable pushValue =
        () -> {
          pushPlace.run();
          code.load(ALOAD, name);
          pass.check(StoredPairs.class, "value", guess);
        };
    if (loop.variables().size() == 1) {
      // The general tier reads the value all the same, and a long string costs steps.
      code.allocate(WorldCosts.CHILD_VIEW_BYTES);
      pushValue.run();
      code.instruction(POP);
      return List.of(key);
    }
    IndexCompiler.Access access = new IndexCompiler.Access(path, key, false, loop, in);
    StoredPath child = pass.paths.extend(path, access);
    FieldCompiler.Reading reading = pass.fields.reading(access, false);
    if (reading == FieldCompiler.Reading.PATH) {
      return List.of(key, pass.paths.hold(child, pushValue, access, false));
    }
    PathCompiler.Peek peek =
        (local, found) -> {
          code.load(ALOAD, path.node());
          code.load(ILOAD, at.index);
          code.call(StoredPairs.class, "peek");
          pass.shortCuts.jumpIfNumber(local, found);
          return pushValue;
        };
    return List.of(key, pass.paths.readPeeking(child, peek, reading, access));
  }

  /**
   * Compiles {@code table.insert} or {@code table.remove} on a stored array; null leaves the call
   * to the general tier's function.
   */
  @Nullable Results insertOrRemove(boolean inserts, Results arguments, int wanted, Object node) {
    if (arguments.values().isEmpty() || !pass.allows(Guess.OPERANDS, node)) {
      return null;
    }
    pass.use(arguments.values().get(0), Uses.INDEXED);
    if (!(arguments.values().get(0) instanceof StoredPath path)
        || pass.paths.isReferenceList(path)) {
      return null;
    }
    List<Value> given = pass.calls.counted(arguments, node);
    int positions = given == null ? -1 : given.size() - (inserts ? 2 : 1);
    if (given == null
        || (positions != 0
            && (positions != 1 || !pass.operators.takesAsNumber(given.get(1), node)))) {
      return null;
    }
    Assembler code = pass.code;
    Value position = positions == 0 ? null : pass.coerce.number(given.get(1), node);
    Value item = null;
    if (inserts) {
      pass.coerce.pushBoxed(given.get(given.size() - 1));
      item = pass.coerce.keepBoxed();
    }
    pass.paths.prepare(path);
    pass.paths.pushPathSite(path);
    if (position == null) {
      code.push(PathSite.AT_END);
    } else {
      pass.coerce.pushPosition(position);
    }
    if (item != null) {
      pass.coerce.pushBoxed(item);
    } else {
      code.allocate(WorldCosts.CHILD_VIEW_BYTES);
      code.push(wanted == 0 ? 0 : 1);
    }
    code.push(path.root().guess());
    pass.check(PathSite.class, inserts ? "insert" : "remove", pass.guess(Guess.OPERANDS, node));
    pass.writes.under(path.root().name());
    return inserts ? Results.NONE : Results.of(pass.coerce.keepBoxed());
  }
}
