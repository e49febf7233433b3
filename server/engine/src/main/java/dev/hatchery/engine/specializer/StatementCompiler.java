package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.GOTO;

import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.JoinedResults;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Stat;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Compiles statements, in the general tier's order of evaluation. */
final class StatementCompiler {
  /** The target of an assignment, with its operands evaluated. */
  private record Place(Supplier<Value> read, Consumer<Value> write) {}

  private final Compilation pass;

  StatementCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Compiles statements whose variables stay in scope. */
  void all(List<Stat> body, Activation in) {
    for (Stat stat : body) {
      int locals = pass.code.localsMark();
      statement(stat, in);
      if (!(stat instanceof Stat.Local || stat instanceof Stat.LocalFunction)) {
        pass.code.freeLocals(locals);
      }
    }
  }

  private void statement(Stat stat, Activation in) {
    pass.countNode();
    if (stat instanceof Stat.Local local) {
      bind(
          local.variables().size(),
          local.values(),
          in,
          (index, value) -> pass.variables.declare(local.variables().get(index), value, in));
    } else if (stat instanceof Stat.LocalFunction local) {
      localFunction(local, in);
    } else if (stat instanceof Stat.Assign assign) {
      assign(assign, in);
    } else if (stat instanceof Stat.CompoundAssign compound) {
      compoundAssign(compound, in);
    } else if (stat instanceof Stat.Call call) {
      pass.expressions.results(call.call(), 0, in);
    } else if (stat instanceof Stat.Do block) {
      all(block.body(), in);
    } else if (stat instanceof Stat.If choice) {
      choose(choice, in);
    } else if (stat instanceof Stat.Return exit) {
      leave(exit, in);
    } else if (stat instanceof Stat.Break) {
      pass.code.jump(GOTO, in.loopExits.element());
    } else if (stat instanceof Stat.Goto jump) {
      if (jump.jump().weight() > 0) {
        pass.code.charge(jump.jump().weight());
        pass.code.checkBudget(pass.loops.depth > 0);
      }
      pass.code.jump(GOTO, in.label(jump.jump().labelId()));
      pass.mayJump();
    } else if (stat instanceof Stat.Label label) {
      pass.code.placeLabel(in.label(label.id()));
      pass.mayJump();
      pass.writes.anywhere();
    } else {
      pass.loops.loop(stat, in);
    }
  }

  /** Evaluates a list for so many targets, and hands over each value as soon as it is known. */
  private void bind(int count, List<Expr> values, Activation in, BiConsumer<Integer, Value> take) {
    int last = values.size() - 1;
    boolean spreads = last >= 0 && values.get(last).isMultiple() && count > values.size();
    int single = spreads ? last : values.size();
    for (int i = 0; i < single; i++) {
      Value value = pass.expressions.value(values.get(i), in);
      if (i < count) {
        take.accept(i, value);
      }
    }
    Results rest =
        spreads ? pass.expressions.results(values.get(last), count - last, in) : Results.NONE;
    for (int i = single; i < count; i++) {
      take.accept(i, pass.coerce.nth(rest, i - single));
    }
  }

  private void localFunction(Stat.LocalFunction local, Activation in) {
    VariableCompiler variables = pass.variables;
    if (local.variable().reassigned()) {
      variables.declare(local.variable(), Value.NIL, in);
      variables.write(local.variable(), variables.closure(local.function(), null, in), in);
    } else {
      variables.declare(
          local.variable(), variables.closure(local.function(), local.variable(), in), in);
    }
  }

  private void assign(Stat.Assign assign, Activation in) {
    List<Expr> targets = assign.targets();
    if (targets.size() == 1 && assign.values().size() == 1) {
      Place place = place(targets.get(0), true, in);
      place.write.accept(pass.expressions.value(assign.values().get(0), in));
      return;
    }
    List<Place> places = new ArrayList<>();
    targets.forEach(target -> places.add(place(target, false, in)));
    List<Value> values = new ArrayList<>();
    bind(
        targets.size(),
        assign.values(),
        in,
        (index, value) -> values.add(pass.coerce.settle(value)));
    for (int i = places.size() - 1; i >= 0; i--) {
      places.get(i).write.accept(values.get(i));
    }
  }

  private void compoundAssign(Stat.CompoundAssign assign, Activation in) {
    Place place = place(assign.target(), false, in);
    Value result;
    if (assign.op() == BinaryOp.CONCAT) {
      result = pass.operators.concatenate(place.read.get(), assign.value(), in);
    } else {
      boolean late = VariableCompiler.isReadLate(assign.target(), in);
      Value early = late ? Value.NIL : place.read.get();
      Value right = pass.expressions.value(assign.value(), in);
      result =
          pass.operators.arithmetic(
              assign.op(), late ? place.read.get() : early, right, assign, in);
    }
    place.write.accept(result);
  }

  /** With {@code alone}, it is the only target, and some operands are read after the value. */
  private Place place(Expr target, boolean alone, Activation in) {
    if (target instanceof Expr.Name name) {
      return new Place(
          () -> pass.variables.read(name.variable(), in),
          value -> pass.variables.write(name.variable(), value, in));
    }
    if (target instanceof Expr.Global global) {
      IndexCompiler.Access access = pass.indexes.global(global, in);
      return new Place(
          () -> pass.indexes.read(access, false), value -> pass.indexes.write(access, value));
    }
    Expr.Index index = (Expr.Index) target;
    Supplier<Value> table =
        operand(index.target(), alone, in, () -> pass.indexes.table(index.target(), in));
    Supplier<Value> key =
        operand(index.key(), alone, in, () -> pass.expressions.value(index.key(), in));
    return new Place(
        () -> pass.indexes.read(IndexCompiler.access(table.get(), key.get(), index, in), false),
        value ->
            pass.indexes.write(IndexCompiler.access(table.get(), key.get(), index, in), value));
  }

  private Supplier<Value> operand(Expr expr, boolean alone, Activation in, Supplier<Value> read) {
    if (alone && VariableCompiler.isReadLate(expr, in)) {
      return read;
    }
    Value value = pass.coerce.settle(read.get());
    return () -> value;
  }

  private void choose(Stat.If choice, Activation in) {
    Assembler.Target end = new Assembler.Target();
    choose(choice, 0, end, in);
    pass.code.place(end);
  }

  private void choose(Stat.If choice, int index, Assembler.Target end, Activation in) {
    if (index == choice.branches().size()) {
      all(choice.otherwise(), in);
      return;
    }
    Stat.Branch branch = choice.branches().get(index);
    Assembler.Target next = new Assembler.Target();
    Boolean known = pass.conditions.jumpIf(false, branch.condition(), next, in);
    if (known == null) {
      pass.branch(() -> all(branch.body(), in));
      if (index + 1 < choice.branches().size() || !choice.otherwise().isEmpty()) {
        pass.code.jump(GOTO, end);
      }
      pass.code.place(next);
      pass.branch(() -> choose(choice, index + 1, end, in));
    } else if (known) {
      all(branch.body(), in);
    } else {
      choose(choice, index + 1, end, in);
    }
  }

  private void leave(Stat.Return exit, Activation in) {
    JoinedResults results = in.results;
    if (results == null) {
      pass.raise(in.facts.flag(in.function));
    }
    Results values =
        pass.expressions.returned(exit.values(), results == null ? 1 : results.wanted(), in);
    if (results != null) {
      results.add(values);
    }
    pass.code.jump(GOTO, in.exit);
    pass.mayJump();
  }
}
