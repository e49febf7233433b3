package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.NamedKeySite;
import dev.hatchery.engine.site.PlainKeySite;
import dev.hatchery.engine.specializer.IndexCompiler.Access;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.FieldSite;
import dev.hatchery.lua.runtime.Indexing;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles reads and writes of what is held as the general tier holds it, which is mostly an
 * ordinary table. The usual case goes in line, as in {@link ShortCuts}.
 */
final class TableCompiler {
  private final Compilation pass;

  TableCompiler(Compilation pass) {
    this.pass = pass;
  }

  boolean takesAsPlain(Value value, Object node) {
    return (Coercions.isUnknown(value)
            || (Coercions.constant(value) instanceof LuaTable table && table.metatable() == null))
        && pass.allows(Guess.PLAIN_TABLE, node);
  }

  void pushPlain(Value value, Object node) {
    pass.coerce.pushBoxed(value);
    pass.check(Checks.class, "plainTable", pass.guess(Guess.PLAIN_TABLE, node));
  }

  /** With {@code watch}, the code notes whether the target is an entity. */
  Value read(Access access, boolean watch) {
    if (access.named() && isLikelyPlain(access)) {
      pass.code.constant(new PlainKeySite(String.valueOf(access.name()).intern()));
      pushPlain(access.target(), access.node());
      pass.code.call(PlainKeySite.class, "get");
    } else if (access.named()) {
      named(access, watch, null);
    } else if (takesAsPlain(access.target(), access.node())) {
      pushComputed(access);
    } else {
      pass.coerce.pushBoxed(access.target());
      pass.coerce.pushBoxed(access.key());
      pass.callGeneral(Indexing.class, "get");
    }
    return pass.indexes.keep(access);
  }

  private boolean isLikelyPlain(Access access) {
    return access.target() instanceof Value.Boxed boxed
        && !boxed.likely().isEmpty()
        && boxed.likely().stream()
            .allMatch(likely -> likely instanceof LuaTable table && table.metatable() == null)
        && pass.allows(Guess.PLAIN_TABLE, access.node());
  }

  private void pushComputed(Access access) {
    Assembler code = pass.code;
    Value key = pass.coerce.settle(access.key());
    Assembler.Target end = new Assembler.Target();
    pushPlain(access.target(), access.node());
    if (mayBePosition(key)) {
      int table = code.keep(ASTORE);
      code.load(ALOAD, table);
      pushPosition(key);
      code.call(LuaTable.class, "peek");
      keepUnlessNull(end);
      code.load(ALOAD, table);
    }
    if (key instanceof Value.Mixed mixed) {
      pass.coerce.pushMixed(mixed);
      code.call(Checks.class, "mixedEntry");
    } else {
      code.call(Checks.class, pass.fields.pushToStore(key) ? "element" : "entry");
    }
    code.place(end);
  }

  void write(Access access, Value value, boolean watch) {
    if (access.named()) {
      named(access, watch, value);
    } else if (takesAsPlain(access.target(), access.node())) {
      writeComputed(access, value);
    } else {
      List.of(access.target(), access.key(), value).forEach(pass.coerce::pushBoxed);
      pass.callGeneral(Indexing.class, "set");
    }
  }

  private void writeComputed(Access access, Value value) {
    Assembler code = pass.code;
    Value key = pass.coerce.settle(access.key());
    Value stored = value;
    Assembler.Target end = new Assembler.Target();
    pushPlain(access.target(), access.node());
    if (mayBePosition(key) && !value.equals(Value.NIL)) {
      int table = code.keep(ASTORE);
      stored = boxedOnce(value);
      code.load(ALOAD, table);
      pushPosition(key);
      pass.coerce.pushBoxed(stored);
      code.call(LuaTable.class, "tryStore");
      code.jump(IFNE, end);
      code.load(ALOAD, table);
    }
    boolean numbered = pass.fields.pushToStore(key);
    pass.coerce.pushBoxed(stored);
    pass.callRuntime(Indexing.class, numbered ? "setNumbered" : "set");
    code.place(end);
  }

  /** {@code table.insert} or {@code table.remove} at the end of a list; null for any other call. */
  @Nullable Results atEnd(Builtin function, Results arguments) {
    List<Value> given = arguments.values();
    boolean inserts = function.name().equals("table.insert");
    if (!(inserts || function.name().equals("table.remove"))
        || given.size() != (inserts ? 2 : 1)
        || arguments.hasTail()
        || !(given.get(0) instanceof Value.Boxed)
        || !pass.shortCuts.areTaken()) {
      return null;
    }
    Assembler code = pass.code;
    Assembler.Target end = new Assembler.Target();
    List<Value> values = given.stream().map(this::boxedOnce).toList();
    values.forEach(pass.coerce::pushBoxed);
    if (inserts) {
      code.call(Checks.class, "tryAppend");
      code.jump(IFNE, end);
    } else {
      code.call(Checks.class, "tryRemoveLast");
      keepUnlessNull(end);
    }
    Results results =
        pass.calls.callGenerally(
            new Value.Constant(function), new Results(values, Results.NO_TAIL), inserts ? 0 : 1);
    results.values().forEach(pass.coerce::pushBoxed);
    code.place(end);
    return inserts ? Results.NONE : Results.of(pass.coerce.keepBoxed());
  }

  /** Reads, or writes if there is a value. */
  private void named(Access access, boolean watch, @Nullable Value value) {
    Assembler code = pass.code;
    FieldSite site = new FieldSite(String.valueOf(access.name()).intern());
    Assembler.Target end = new Assembler.Target();
    List<Value> operands =
        value == null ? List.of(access.target()) : List.of(access.target(), value);
    if (access.target() instanceof Value.Boxed && pass.shortCuts.areTaken()) {
      operands = operands.stream().map(this::boxedOnce).toList();
      code.constant(site);
      operands.forEach(pass.coerce::pushBoxed);
      if (value == null) {
        code.call(FieldSite.class, "peek");
        keepUnlessNull(end);
      } else {
        code.call(FieldSite.class, "tryReplace");
        code.jump(IFNE, end);
      }
    }
    code.constant(watch ? pass.sites.namedKey(site, access.node()) : new NamedKeySite(site));
    operands.forEach(pass.coerce::pushBoxed);
    pass.callGeneral(NamedKeySite.class, value == null ? "get" : "set");
    code.place(end);
  }

  private boolean mayBePosition(Value key) {
    return pass.shortCuts.areTaken() && (Coercions.isNumber(key) || key instanceof Value.Mixed);
  }

  private void pushPosition(Value key) {
    if (key instanceof Value.Mixed mixed) {
      pass.coerce.pushMixed(mixed);
      pass.code.call(Checks.class, "mixedPosition");
    } else {
      pass.coerce.pushPosition(key);
    }
  }

  /** The value in a form that both a short cut and the long way can push without work. */
  private Value boxedOnce(Value value) {
    if (value instanceof Value.Boxed || value instanceof Value.Constant) {
      return value;
    }
    pass.coerce.pushBoxed(value);
    return pass.coerce.keepBoxed();
  }

  /** Jumps with the object on the stack, or drops it if it is null. */
  private void keepUnlessNull(Assembler.Target found) {
    pass.code.instruction(DUP);
    pass.code.jump(IFNONNULL, found);
    pass.code.instruction(POP);
  }
}
