package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.MatchCursor;
import dev.hatchery.engine.script.grids.GridFunctions;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.bytecode.CannotSpecialize;
import dev.hatchery.engine.specializer.bytecode.HeldPage;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Constants;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.engine.specializer.speculation.Writes;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Iteration;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles loops. Those over {@code ipairs}, {@code pairs}, {@code world.select} and {@code
 * g:cells} need no iterator function.
 */
final class LoopCompiler {
  private static final Set<String> ITERATORS = Set.of("ipairs", "pairs", "world.select");

  private static final int MAX_COORDINATE = 1 << 26;

  private final Compilation pass;

  /** How many loops are around the code being compiled. */
  int depth;

  /** Whether one has been compiled. */
  boolean any;

  LoopCompiler(Compilation pass) {
    this.pass = pass;
  }

  void loop(Stat stat, Activation in) {
    if (stat instanceof Stat.While loop) {
      repeat(
          loop,
          in,
          exit -> {
            pass.conditions.branch(false, loop.condition(), exit, in);
            pass.code.charge(loop.weight());
            pass.statements.all(loop.body(), in);
          });
    } else if (stat instanceof Stat.Repeat loop) {
      repeat(
          loop,
          in,
          exit -> {
            pass.code.charge(loop.weight());
            pass.statements.all(loop.body(), in);
            pass.conditions.branch(true, loop.condition(), exit, in);
          });
    } else if (stat instanceof Stat.NumericFor loop) {
      count(loop, in);
    } else {
      iterate((Stat.GenericFor) stat, in);
    }
  }

  /** Repeats a round, which is given the way out. */
  private void repeat(Stat loop, Activation in, Consumer<Assembler.Target> round) {
    Assembler.Target top = new Assembler.Target();
    Assembler.Target exit = new Assembler.Target();
    pass.code.place(top);
    in.loopExits.push(exit);
    any = true;
    depth++;
    Writes.InLoop writes = in.facts.at(loop, 0, Writes.InLoop.class, Writes.InLoop::new);
    pass.learnt(pass.writes.loop(writes, () -> pass.branch(() -> round.accept(exit))));
    in.loopExits.pop();
    pass.code.checkBudget(--depth > 0);
    pass.code.jump(GOTO, top);
    pass.code.place(exit);
  }

  private void count(Stat.NumericFor loop, Activation in) {
    Assembler code = pass.code;
    Value start = bound(loop.start(), loop, in);
    Value limit = bound(loop.limit(), loop, in);
    Value step = bound(loop.step(), loop, in);
    pass.coerce.pushNumber(pass.operators.compute(BinaryOp.SUBTRACT, start, step));
    int local = code.keep(DSTORE);
    Value.Num counter = pass.coerce.inLocal(local);
    Value.Whole stride = pass.coerce.wholeOf(step);
    Integer whole = stride == null ? null : countWhole(start, limit, step, loop);
    repeat(
        loop,
        in,
        exit -> {
          pass.coerce.pushNumber(pass.operators.compute(BinaryOp.ADD, counter, step));
          code.store(DSTORE, local);
          if (Coercions.constant(step) instanceof Double known) {
            BinaryOp within = known > 0 ? BinaryOp.LESS_EQUAL : BinaryOp.GREATER_EQUAL;
            pass.conditions.compareNumbers(false, within, counter, limit, exit);
          } else {
            List.of(counter, limit, step).forEach(pass.coerce::pushNumber);
            code.call(Checks.class, "isWithin");
            code.jump(IFEQ, exit);
          }
          code.charge(loop.weight());
          Value variable = counter;
          if (stride != null && whole != null) {
            code.load(ILOAD, whole);
            stride.push().run();
            code.instruction(IADD);
            code.store(ISTORE, whole);
            variable = pass.coerce.withWhole(counter, whole, MAX_COORDINATE);
          }
          pass.variables.declare(loop.variable(), variable, in);
          pass.statements.all(loop.body(), in);
        });
  }

  /**
   * Gives a local that counts the same as an int, and is a step before the start; or else null.
   * Only grids have a use for it.
   */
  private @Nullable Integer countWhole(Value start, Value limit, Value step, Stat loop) {
    Value.Whole before =
        pass.coerce.wholeOf(pass.operators.compute(BinaryOp.SUBTRACT, start, step));
    if (!pass.grids.areInUse()
        || before == null
        || (Coercions.constant(limit) instanceof Double known && Math.abs(known) > MAX_COORDINATE)
        || !pass.allows(Guess.IN_RANGE, loop)) {
      return null;
    }
    pass.coerce.pushNumber(start);
    pass.coerce.pushNumber(limit);
    pass.code.push((double) MAX_COORDINATE);
    pass.check(Checks.class, "requireWithin", pass.guess(Guess.IN_RANGE, loop));
    before.push().run();
    return pass.code.keep(ISTORE);
  }

  private Value bound(Expr expr, Stat loop, Activation in) {
    Value value = pass.expressions.value(expr, in);
    if (!pass.operators.takesAsNumber(value, loop)) {
      throw new CannotSpecialize("counts with something other than numbers", false);
    }
    return pass.coerce.settle(pass.coerce.number(value, loop));
  }

  private void iterate(Stat.GenericFor loop, Activation in) {
    if (loop.values().size() == 1 && loop.values().get(0) instanceof Expr.MethodCall call) {
      overMethod(call, loop, in);
      return;
    }
    if (loop.values().size() != 1 || !(loop.values().get(0) instanceof Expr.Call call)) {
      overIterator(pass.expressions.returned(loop.values(), Results.ALL, in), loop, in);
      return;
    }
    Value callee = pass.expressions.value(call.callee(), in);
    Results arguments = pass.expressions.arguments(List.of(), call.arguments(), call, in);
    String name = Coercions.constant(callee) instanceof Builtin builtin ? builtin.name() : "";
    List<Value> given = ITERATORS.contains(name) ? pass.calls.counted(arguments, call) : null;
    boolean done =
        given != null
            && switch (name) {
              case "ipairs" ->
                  given.size() == 1
                      && (pass.unrolling.loop(given.get(0), false, loop, in)
                          || overList(given.get(0), loop, in));
              case "pairs" ->
                  given.size() == 1
                      && (pass.unrolling.loop(given.get(0), true, loop, in)
                          || overPairs(given.get(0), loop, in));
              default -> overMatches(given, loop, in);
            };
    if (!done) {
      overIterator(pass.calls.call(callee, arguments, Results.ALL, call, in), loop, in);
    }
  }

  private void overMethod(Expr.MethodCall call, Stat.GenericFor loop, Activation in) {
    Value receiver = pass.coerce.settle(pass.expressions.value(call.receiver(), in));
    Value callee = pass.indexes.method(receiver, call, in);
    Results arguments = pass.expressions.arguments(List.of(receiver), call.arguments(), call, in);
    Integer cursor =
        Coercions.constant(callee) instanceof Builtin builtin
                && builtin.name().equals(GridFunctions.PREFIX + "cells")
            ? pass.grids.beginLoop(arguments, call)
            : null;
    if (cursor == null) {
      overIterator(pass.calls.call(callee, arguments, Results.ALL, call, in), loop, in);
    } else {
      rounds(loop, in, exit -> pass.grids.advance(cursor, exit));
    }
  }

  private boolean overPairs(Value table, Stat.GenericFor loop, Activation in) {
    pass.use(table, Uses.INDEXED);
    if (pass.fields.isReferenceList(table)) {
      return false;
    }
    if (table instanceof StoredPath path) {
      CollectionCompiler.Cursor cursor = pass.collections.beginPairs(path);
      rounds(loop, in, exit -> pass.collections.nextPair(cursor, loop, in, exit));
      return true;
    }
    if (!pass.tables.takesAsPlain(table, loop)) {
      return false;
    }
    Assembler code = pass.code;
    pass.tables.pushPlain(table, loop);
    int plain = code.keep(ASTORE);
    code.push(0);
    int cursor = code.keep(ISTORE);
    Consumer<String> atCursor =
        method -> {
          code.load(ALOAD, plain);
          code.load(ILOAD, cursor);
          code.call(LuaTable.class, method);
        };
    rounds(
        loop,
        in,
        exit -> {
          atCursor.accept("advance");
          code.store(ISTORE, cursor);
          code.load(ILOAD, cursor);
          code.jump(IFEQ, exit);
          atCursor.accept("keyAt");
          Value key = pass.coerce.keepBoxed();
          atCursor.accept("valueAtCursor");
          return List.of(
              key,
              new Value.Boxed(code.keep(ASTORE), null, IndexCompiler.likelyValues(table, null)));
        });
    return true;
  }

  private boolean overList(Value list, Stat.GenericFor loop, Activation in) {
    Assembler code = pass.code;
    pass.use(list, Uses.INDEXED);
    Constants elements = pass.constants.elementsOf(list);
    if (elements != null) {
      overPositions(
          loop,
          in,
          (position, key, exit) -> {
            code.load(ILOAD, position);
            code.push(elements.size());
            code.jump(IF_ICMPGT, exit);
            return pass.constants.element(
                elements, position, new IndexCompiler.Access(list, key, false, loop, in));
          });
    } else if (pass.fields.isReferenceList(list)) {
      overReferences(list, loop, in);
    } else if (list instanceof StoredPath path) {
      overStored(pass.paths.withNode(path), loop, in);
    } else if (list instanceof Value.NearRows rows) {
      overPositions(
          loop,
          in,
          (position, key, exit) -> {
            code.load(ILOAD, position);
            code.load(ALOAD, rows.local());
            code.instruction(ARRAYLENGTH);
            code.jump(IF_ICMPGT, exit);
            code.load(ALOAD, rows.local());
            code.load(ILOAD, position);
            code.push(1);
            code.instruction(ISUB);
            code.instruction(IALOAD);
            return new Value.Row(code.keep(ISTORE), false, rows.readOnly());
          });
    } else if (pass.tables.takesAsPlain(list, loop)) {
      pass.tables.pushPlain(list, loop);
      int table = code.keep(ASTORE);
      overPositions(
          loop,
          in,
          (position, key, exit) -> {
            code.load(ALOAD, table);
            code.load(ILOAD, position);
            code.call(Checks.class, "listed");
            int element = code.keep(ASTORE);
            code.load(ALOAD, element);
            code.jump(IFNULL, exit);
            return new Value.Boxed(element, null, IndexCompiler.likelyValues(list, null));
          });
    } else {
      return false;
    }
    return true;
  }

  private void overReferences(Value list, Stat.GenericFor loop, Activation in) {
    Assembler code = pass.code;
    overPositions(
        loop,
        in,
        (position, key, exit) -> {
          code.charge(Costs.LOOKUP_STEPS);
          int row;
          if (list instanceof StoredPath path) {
            row = pass.paths.listed(path, key).local();
          } else {
            code.run();
            pass.coerce.pushBoxed(list);
            code.load(ILOAD, position);
            pass.check(SpecializedRun.class, "listedRow", pass.guess(Guess.NO_ERROR, loop));
            row = code.keep(ISTORE);
          }
          code.load(ILOAD, row);
          code.jump(IFLT, exit);
          return new Value.Row(row, false, Tags.NONE);
        });
  }

  private void overStored(StoredPath path, Stat.GenericFor loop, Activation in) {
    Assembler code = pass.code;
    overPositions(
        loop,
        in,
        (position, key, exit) -> {
          code.charge(Costs.LOOKUP_STEPS);
          StoredPath current = pass.paths.withNode(path);
          code.load(ILOAD, position);
          pass.paths.pushLength(current);
          code.jump(IF_ICMPGT, exit);
          return pass.paths.read(
              current, new IndexCompiler.Access(current, key, false, loop, in), false);
        });
  }

  /** Gives the element at the position in a local, or jumps to the exit at the end. */
  private interface Elements {
    Value at(int position, Value key, Assembler.Target exit);
  }

  /**
   * It counts twice over, since converting an int on each round would make it wait for the last.
   */
  private void overPositions(Stat.GenericFor loop, Activation in, Elements elements) {
    Assembler code = pass.code;
    code.push(0);
    int position = code.keep(ISTORE);
    code.push(0.0);
    int number = code.keep(DSTORE);
    Value key = new Value.Num(() -> code.load(DLOAD, number), true, new Value.Position(position));
    rounds(
        loop,
        in,
        exit -> {
          code.incrementUncounted(position);
          pass.coerce.pushNumber(
              pass.operators.compute(BinaryOp.ADD, key, new Value.Constant(1.0)));
          code.store(DSTORE, number);
          return List.of(key, elements.at(position, key, exit));
        });
  }

  private boolean overMatches(List<Value> arguments, Stat.GenericFor loop, Activation in) {
    Tags readOnly = WorldCompiler.readOnlyFields(arguments, 0);
    if (readOnly == null) {
      return false;
    }
    Assembler code = pass.code;
    // Options may ask for a random order.
    pass.draws |= arguments.size() > 1;
    code.charge(WorldCosts.WORLD_CALL);
    code.run();
    pass.coerce.pushArray(arguments);
    code.call(SpecializedRun.class, "select");
    int cursor = code.keep(ASTORE);
    if (arguments.size() <= 1) {
      HeldPage page = pass.shortCuts.pageOf(loop, in.facts);
      page.holdNothing();
      Value entity = new Value.Row(page.row, false, readOnly);
      pass.shortCuts.inPage(
          page,
          () ->
              repeat(
                  loop,
                  in,
                  exit -> overWord(cursor, page, exit, () -> round(loop, List.of(entity), in))));
      return true;
    }
    rounds(
        loop,
        in,
        exit -> {
          code.charge(Costs.ITERATOR_CALL_STEPS);
          code.load(ALOAD, cursor);
          pass.callRuntime(MatchCursor.class, "next");
          int row = code.keep(ISTORE);
          code.load(ILOAD, row);
          code.jump(IFLT, exit);
          return List.of(new Value.Row(row, false, readOnly));
        });
    return true;
  }

  /** Does the matches among the next 64 rows, in an inner loop that needs no call of its own. */
  private void overWord(int cursor, HeldPage page, Assembler.Target exit, Runnable round) {
    Assembler code = pass.code;
    Assembler.Target found = new Assembler.Target();
    Assembler.Target follow = new Assembler.Target();
    Assembler.Target matches = new Assembler.Target();
    Assembler.Target done = new Assembler.Target();
    code.load(ALOAD, cursor);
    code.call(MatchCursor.class, "nextWord");
    int first = code.keep(ISTORE);
    code.load(ILOAD, first);
    code.jump(IFGE, found);
    code.charge(Costs.ITERATOR_CALL_STEPS);
    code.jump(GOTO, exit);

    code.place(found);
    code.load(ALOAD, cursor);
    code.load(ILOAD, first);
    code.call(MatchCursor.class, "word");
    int ahead = code.newLocals(2);
    code.store(LSTORE, ahead);
    code.place(follow);
    code.load(ILOAD, first);
    code.store(ISTORE, page.row);
    page.follow(cursor);

    code.loopWithoutCalls(
        () -> page.jumpIfStale(follow),
        next -> {
          code.load(LLOAD, ahead);
          code.instruction(LCONST_0);
          code.instruction(LCMP);
          code.jump(IFEQ, done);
          page.jumpIfStale(follow);
          takeLowest(ahead, first, page.row);
          page.advance();
          code.charge(WorldCosts.SELECT_PER_MEMBER);
          page.jumpIfNotRetagged(matches);
          code.load(ALOAD, cursor);
          code.load(ILOAD, page.row);
          code.call(MatchCursor.class, "stillMatches");
          code.jump(IFEQ, next);

          code.place(matches);
          code.charge(Costs.ITERATOR_CALL_STEPS);
          round.run();
          code.jump(GOTO, next);
        });
    code.place(done);
  }

  /** Clears the lowest bit, and works out the row that it stood for. */
  private void takeLowest(int bits, int first, int row) {
    Assembler code = pass.code;
    code.load(LLOAD, bits);
    code.call(Long.class, "numberOfTrailingZeros");
    code.load(ILOAD, first);
    code.instruction(IADD);
    code.store(ISTORE, row);
    code.load(LLOAD, bits);
    code.instruction(DUP2);
    code.instruction(LCONST_1);
    code.instruction(LSUB);
    code.instruction(LAND);
    code.store(LSTORE, bits);
  }

  private void overIterator(Results start, Stat.GenericFor loop, Activation in) {
    Assembler code = pass.code;
    pass.coerce.pushResults(start);
    code.call(Iteration.class, "start");
    int iteration = code.keep(ASTORE);
    rounds(
        loop,
        in,
        exit -> {
          code.load(ALOAD, iteration);
          pass.callGeneral(Iteration.class, "next");
          code.jump(IFEQ, exit);
          List<Value> values = new ArrayList<>();
          for (int i = 0; i < loop.variables().size(); i++) {
            code.load(ALOAD, iteration);
            code.push(i);
            code.call(Iteration.class, "get");
            values.add(pass.coerce.keepBoxed());
          }
          return values;
        });
  }

  /** Takes what moves the loop on and gives its variables' values, or jumps to the exit. */
  private void rounds(
      Stat.GenericFor loop, Activation in, Function<Assembler.Target, List<Value>> advance) {
    repeat(loop, in, exit -> round(loop, advance.apply(exit), in));
  }

  void round(Stat.GenericFor loop, List<Value> values, Activation in) {
    pass.code.charge(loop.weight());
    List<Variable> variables = loop.variables();
    for (int i = 0; i < variables.size(); i++) {
      pass.variables.declare(variables.get(i), i < values.size() ? values.get(i) : Value.NIL, in);
    }
    pass.statements.all(loop.body(), in);
  }
}
