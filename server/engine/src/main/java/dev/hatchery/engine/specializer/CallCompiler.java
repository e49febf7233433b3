package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.script.grids.GridFunctions;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.bytecode.CannotSpecialize;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Facts;
import dev.hatchery.engine.specializer.operand.JoinedResults;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.Calls;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compiles calls: in line where the function is known, and otherwise as the general tier does. */
final class CallCompiler {
  static final int MAX_INLINE_DEPTH = 10;

  /** With more functions than this to choose from, a call is left as it is. */
  private static final int MAX_CHOICES = 12;

  private static final int MAX_CLASSES = 6;

  private final Compilation pass;

  /** Whether a {@code pcall} is in line here. The hidden depth of calls has room for one. */
  private boolean isProtecting;

  private final Set<Object> tailCalls = Collections.newSetFromMap(new IdentityHashMap<>());

  /** How many of the calls that are in line here are among those. */
  private int tailCallsInLine;

  CallCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Takes how many results are wanted, or {@link Results#ALL}; it may give more or fewer. */
  Results call(Value callee, Results arguments, int wanted, Object node, Activation in) {
    Object constant = Coercions.constant(callee);
    if (constant instanceof Builtin builtin) {
      pass.writes.called(builtin.name());
    }
    Results results = null;
    if (constant instanceof LuaClosure closure) {
      results = inline(closure.tree(), closure, null, arguments, wanted, node, in);
    } else if (callee instanceof Value.LocalClosure local) {
      Activation outer = local.outer();
      results = inline(local.function(), outer.closure, outer, arguments, wanted, node, in);
    } else if (constant instanceof Builtin builtin && builtin.name().equals("pcall")) {
      results = protect(arguments, node, in);
    } else if (constant instanceof Builtin builtin
        && builtin.name().startsWith(GridFunctions.PREFIX)) {
      results = pass.grids.call(builtin.name(), arguments, node);
    } else if (constant instanceof Builtin builtin) {
      results =
          builtin.name().startsWith("world.")
              ? pass.world.call(builtin.name(), arguments, wanted, node, in)
              : pass.library.call(builtin.name(), arguments, wanted, node);
      results = results != null ? results : pass.tables.atEnd(builtin, arguments);
    } else if (callee instanceof Value.Boxed boxed) {
      results = choose(boxed, arguments, wanted, node, in);
    } else if (arguments.values().size() < Checks.FEW_VALUES) {
      results = throughMetatable(callee, arguments, wanted, node, in);
    }
    return results != null ? results : callGenerally(callee, arguments, wanted);
  }

  /** Compiles {@code pcall} as a plain call. An error then undoes the run, as any other does. */
  private @Nullable Results protect(Results arguments, Object node, Activation in) {
    List<Value> given = arguments.values();
    if (isProtecting
        || given.isEmpty()
        || given.size() > Checks.FEW_VALUES
        || arguments.hasTail()
        || !(given.get(0) instanceof Value.LocalClosure
            || Coercions.constant(given.get(0)) instanceof LuaClosure)
        || !pass.allows(Guess.NOTHING_CAUGHT, node)) {
      return null;
    }
    pass.guess(Guess.NOTHING_CAUGHT, node);
    pass.code.charge(Costs.PROTECT_STEPS);
    isProtecting = true;
    Results rest = new Results(given.subList(1, given.size()), Results.NO_TAIL);
    Results results = call(given.get(0), rest, Results.ALL, node, in);
    isProtecting = false;
    List<Value> all = new ArrayList<>(List.of(new Value.Constant(true)));
    all.addAll(results.values());
    // Passing many results on costs steps.
    if (all.size() > Checks.FEW_VALUES) {
      pass.setting.feedback().wasWrong(Guess.NOTHING_CAUGHT, node);
      pass.learnt(true);
      return Results.NONE;
    }
    if (results.hasTail()) {
      pass.code.load(ALOAD, results.tail());
      pass.check(Checks.class, "requireFewResults", pass.guess(Guess.NOTHING_CAUGHT, node));
    }
    return new Results(all, results.tail());
  }

  void mayBeTailCall(Object node) {
    tailCalls.add(node);
  }

  /**
   * How many calls an error would unwind from here in the general tier. That is not worked out past
   * one tail call, since a chain of them drops frames.
   */
  OptionalInt framesInLine(Activation in) {
    return tailCallsInLine > 1
        ? OptionalInt.empty()
        : OptionalInt.of(in.depth + 1 + (isProtecting ? 1 : 0));
  }

  /** The arguments as a list of known length, guessing that any tail is one value; or null. */
  @Nullable List<Value> counted(Results arguments, Object node) {
    if (!arguments.hasTail()) {
      return arguments.values();
    }
    if (!pass.allows(Guess.OPERANDS, node)) {
      return null;
    }
    List<Value> values = new ArrayList<>(arguments.values());
    pass.code.load(ALOAD, arguments.tail());
    pass.check(Checks.class, "oneResult", pass.guess(Guess.OPERANDS, node));
    values.add(pass.coerce.keepBoxed());
    return values;
  }

  private @Nullable Results throughMetatable(
      Value table, Results arguments, int wanted, Object node, Activation in) {
    LuaClosure handler = pass.operators.metamethod(table, "__call");
    if (handler == null) {
      return null;
    }
    pass.code.charge(Costs.LOOKUP_STEPS);
    List<Value> values = new ArrayList<>(List.of(table));
    values.addAll(arguments.values());
    return call(
        new Value.Constant(handler), new Results(values, arguments.tail()), wanted, node, in);
  }

  /** Tests for each function that the callee is likely to be, and puts that in line. */
  private @Nullable Results choose(
      Value.Boxed callee, Results given, int wanted, Object node, Activation in) {
    List<Object> choices =
        callee.likely().stream()
            .filter(
                likely ->
                    likely instanceof LuaClosure closure
                        ? mayInline(closure.tree(), given, node, in)
                        : likely instanceof Builtin)
            .toList();
    if (choices.isEmpty() || choices.size() > MAX_CHOICES) {
      return null;
    }
    Results arguments =
        new Results(given.values().stream().map(pass.coerce::settle).toList(), given.tail());
    return forEach(
        callee,
        choices,
        new Destination(wanted, node, in),
        function ->
            function instanceof Value.Constant
                ? call(function, arguments, wanted, node, in)
                : callGenerally(function, arguments, wanted));
  }

  /** The call whose results are being worked out, and how many of them are wanted. */
  record Destination(int wanted, Object node, Activation in) {}

  /**
   * Compiles the rest of a chain of calls. If its head is one of a few classes or objects, that is
   * done for each, so that their methods are known.
   */
  Results forEachClass(Value head, Destination to, Function<Value, Results> rest) {
    return head instanceof Value.Boxed boxed
            && boxed.likely().size() <= MAX_CLASSES
            && boxed.likely().stream().allMatch(LuaTable.class::isInstance)
            && boxed.likely().stream().anyMatch(CallCompiler::isClassOrObject)
            && pass.repeatsCode()
        ? forEach(boxed, boxed.likely(), to, rest)
        : rest.apply(head);
  }

  private static boolean isClassOrObject(Object value) {
    return value instanceof LuaTable table
        && (table.metatable() != null || table.getField("__index") != null);
  }

  /** Compiles some code for each constant that a value may be, guessing that it is no other. */
  Results forEach(
      Value.Boxed value, List<Object> choices, Destination to, Function<Value, Results> rest) {
    Assembler code = pass.code;
    Object node = to.node;
    JoinedResults results = new JoinedResults(pass, to.in.facts, node, to.wanted);
    Assembler.Target end = new Assembler.Target();
    for (Object choice : choices) {
      Assembler.Target next = new Assembler.Target();
      Value constant = new Value.Constant(choice);
      code.load(ALOAD, value.local());
      pass.coerce.pushBoxed(constant);
      code.jump(IF_ACMPNE, next);
      pass.branch(() -> results.add(rest.apply(constant)));
      code.jump(GOTO, end);
      code.place(next);
    }
    if (pass.allows(Guess.LIKELY_CONSTANT, node)) {
      pass.check(Checks.class, "wrong", pass.guess(Guess.LIKELY_CONSTANT, node));
      code.throwIt();
    } else {
      pass.branch(() -> results.add(rest.apply(value)));
    }
    code.place(end);
    return results.read();
  }

  private boolean mayInline(FunctionNode function, Results arguments, Object node, Activation in) {
    return !in.facts.callee(node, function).opaque
        && in.depth < MAX_INLINE_DEPTH
        && function.size() <= pass.maxInlineSize
        && !in.isInside(function)
        && !pass.setting.feedback().hasLargeExpression(function)
        && !(function.vararg()
            && (arguments.hasTail() || arguments.values().size() > Checks.FEW_VALUES));
  }

  private @Nullable Results inline(
      FunctionNode function,
      LuaClosure closure,
      @Nullable Activation outer,
      Results arguments,
      int wanted,
      Object node,
      Activation in) {
    if (!mayInline(function, arguments, node, in)) {
      return null;
    }
    Facts facts = in.facts.callee(node, function);
    int tail = tailCalls.contains(node) ? 1 : 0;
    tailCallsInLine += tail;
    try {
      return enter(new Activation(function, facts, closure, outer, in), arguments, wanted);
    } catch (CannotSpecialize e) {
      if (!e.tooLong && !e.isAvoidable) {
        facts.opaque = true;
        e.isAvoidable = true;
      }
      throw e;
    } finally {
      tailCallsInLine -= tail;
    }
  }

  /** Compiles a function's body in line. */
  Results enter(Activation callee, Results arguments, int wanted) {
    FunctionNode function = callee.function;
    pass.code.charge(function.weight());
    List<Variable> parameters = function.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      pass.variables.declare(parameters.get(i), pass.coerce.nth(arguments, i), callee);
    }
    if (function.vararg()) {
      callee.varargs =
          arguments.values().stream().skip(parameters.size()).map(pass.coerce::settle).toList();
    }
    int jumps = pass.jumpsMark();
    Results results =
        callee.facts.flag(function).set ? withReturns(callee, wanted) : straight(callee, wanted);
    pass.restoreJumps(jumps);
    return results;
  }

  /** With no {@code return} but a last one, values go back with all that is known of them. */
  private Results straight(Activation callee, int wanted) {
    List<Stat> body = callee.function.body();
    Stat last = body.isEmpty() ? null : body.get(body.size() - 1);
    Results results = Results.NONE;
    if (last instanceof Stat.Return exit) {
      pass.statements.all(body.subList(0, body.size() - 1), callee);
      results = pass.expressions.returned(exit.values(), wanted, callee);
    } else {
      pass.statements.all(body, callee);
    }
    pass.code.place(callee.exit);
    return results;
  }

  private Results withReturns(Activation callee, int wanted) {
    JoinedResults results = new JoinedResults(pass, callee.facts, callee.function, wanted);
    callee.results = results;
    int locals = pass.code.localsMark();
    int known = pass.numbers.mark();
    pass.statements.all(callee.function.body(), callee);
    pass.numbers.forgetSince(known);
    if (pass.code.isReachable()) {
      results.add(Results.NONE);
    }
    pass.code.freeLocals(locals);
    pass.code.place(callee.exit);
    return results.read();
  }

  Results callGenerally(Value callee, Results arguments, int wanted) {
    Assembler code = pass.code;
    pass.coerce.pushBoxed(callee);
    if (!(Coercions.constant(callee) instanceof LuaFunction)) {
      code.call(Calls.class, "callable");
    }
    code.load(ALOAD, Assembler.LUA);
    Class<?> type =
        Coercions.constant(callee) instanceof Builtin ? Builtin.class : LuaFunction.class;
    int count = arguments.values().size();
    if (arguments.hasTail() && count == 0) {
      // Results are passed on as they are, which costs nothing however many they are.
      code.load(ALOAD, arguments.tail());
      code.call(LuaFunction.class, "all");
      code.call(type, "invoke");
    } else if (arguments.hasTail() || count > LuaFunction.MAX_DIRECT_ARGUMENTS) {
      pass.coerce.pushArray(arguments);
      code.call(type, "invoke");
    } else {
      arguments.values().forEach(pass.coerce::pushBoxed);
      code.call(type, "call/" + (1 + count));
    }
    pass.mayRunLua();
    if (wanted == 0) {
      code.instruction(POP);
      return Results.NONE;
    }
    if (wanted == 1) {
      code.call(LuaFunction.class, "first");
      return Results.of(pass.coerce.keepBoxed());
    }
    return new Results(List.of(), code.keep(ASTORE));
  }
}
