package dev.hatchery.engine.kernel;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Query;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.BinaryOp;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.Variable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles statements, and the functions that they call, in line. Under a branch, a statement with
 * an effect of its own entity's, such as deleting it, compiles to leaving that entity to the
 * general tier.
 */
final class Statements {
  private static final int MAX_INLINE_DEPTH = 8;
  private static final int MAX_RESULTS = 4;
  private static final int MAX_FUNCTION_SIZE = 1500;
  private static final int MAX_INSTRUCTIONS = 3000;
  private static final Set<String> EFFECTS =
      Set.of(
          "world.del",
          "world.tag",
          "world.unt",
          "world.emit",
          "world.ent",
          "world.spawn",
          "world.stop",
          "world.group_add",
          "world.group_remove",
          "print",
          "error");

  final GridCalls grids;
  private final KernelBody code;
  private final Inputs inputs;
  private final Conversions conversions;
  private final Fields fields;
  private final SmallTables tables;
  private final Expressions expressions;

  Statements(
      KernelBody code,
      Inputs inputs,
      LuaTable globals,
      List<Query> queries,
      Map<String, ComponentDef> components) {
    this.code = code;
    this.inputs = inputs;
    conversions = new Conversions(code);
    fields = new Fields(code, inputs, conversions, queries, components);
    grids = new GridCalls(code, inputs, conversions);
    tables = new SmallTables(code, inputs, conversions);
    expressions = new Expressions(code, conversions, fields, tables, grids, this, globals);
  }

  /**
   * Compiles a call, and returns its results. The outermost has no caller, and is charged by its
   * own.
   */
  List<Operand> inline(
      LuaClosure closure, List<Operand> arguments, @Nullable Scope caller, int line) {
    FunctionNode function = closure.tree();
    Scope scope = new Scope(closure, caller);
    if (scope.depth > MAX_INLINE_DEPTH) {
      throw new Unsupported(
          line, "recurses, or nests calls more than " + MAX_INLINE_DEPTH + " deep");
    }
    if (function.size() > MAX_FUNCTION_SIZE || code.size() > MAX_INSTRUCTIONS) {
      throw Unsupported.tooLong(line);
    }
    requireFree(arguments, line);
    if (caller != null) {
      code.charge(function.weight(), false);
    }
    try {
      declare(function.parameters(), arguments, scope, function.line());
      return body(function.body(), scope);
    } catch (Unsupported e) {
      boolean elsewhere = caller != null && !caller.closure.chunkName().equals(closure.chunkName());
      throw elsewhere
          ? new Unsupported(
              line, e.getMessage() + " (" + closure.chunkName() + ", line " + e.line + ")")
          : e;
    }
  }

  /** Refuses a list that is so long that the general tier may charge for passing it. */
  void requireFree(List<Operand> values, int line) {
    if (values.size() > Costs.FREE_VALUES && !inputs.underRulesOne) {
      throw new Unsupported(line, "passes more than " + Costs.FREE_VALUES + " values");
    }
  }

  private List<Operand> body(List<Stat> body, Scope scope) {
    Stat last = body.isEmpty() ? null : body.get(body.size() - 1);
    if (scope.caller != null
        && last instanceof Stat.Return only
        && body.stream().limit(body.size() - 1L).allMatch(Stat.Local.class::isInstance)) {
      // The only way out: its operands pass as they are, with all that is known of them.
      body.subList(0, body.size() - 1).forEach(stat -> statement(stat, scope));
      return expressions.values(only.values(), scope);
    }
    for (int i = 0; scope.caller != null && i < MAX_RESULTS; i++) {
      KernelBody.Register result = code.temporary();
      int index = i;
      scope.results.add(result);
      code.add(
          out -> {
            if (index < scope.resultCount) {
              out.push(new Operand.Constant(null));
              out.store(result);
            }
          });
    }
    block(body, scope);
    if (scope.returnedTable != null) {
      // Reaching the end would give nil.
      code.jump(code.bail);
      code.place(scope.exit);
      return List.of(scope.returnedTable);
    }
    code.place(scope.exit);
    return scope.results.stream()
        .limit(scope.resultCount)
        .<Operand>map(result -> new Operand.Held(result, false))
        .toList();
  }

  private void block(List<Stat> body, Scope scope) {
    int temporaries = code.temporariesInUse();
    statements(body, scope);
    code.freeTemporariesFrom(temporaries);
  }

  /** Returns whether the end is reached without leaving the entity. */
  private boolean statements(List<Stat> body, Scope scope) {
    boolean reached = true;
    for (Stat stat : body) {
      if (!reached && stat instanceof Stat.Label label && !scope.labels.containsKey(label.id())) {
        // No jump leads here yet, and the locals that were skipped may be in scope.
        code.place(scope.label(label.id()));
        code.jump(code.bail);
      } else if (reached || stat instanceof Stat.Label) {
        int temporaries = code.temporariesInUse();
        reached = statementOrEffect(stat, scope);
        if (!(stat instanceof Stat.Local)) {
          code.freeTemporariesFrom(temporaries);
        }
      }
    }
    return reached;
  }

  private boolean statementOrEffect(Stat stat, Scope scope) {
    int start = code.size();
    int tableBytes = code.tableBytes;
    try {
      statement(stat, scope);
      return true;
    } catch (Unsupported e) {
      if (!scope.conditional || !isEffect(stat, scope)) {
        throw e;
      }
      code.truncate(start);
      code.tableBytes = tableBytes;
      code.jump(code.bail);
      code.effectLines.add(stat.line());
      return false;
    }
  }

  private boolean isEffect(Stat stat, Scope scope) {
    if (stat instanceof Stat.Call statement && statement.call() instanceof Expr.Call call) {
      return expressions.value(call.callee(), scope) instanceof Operand.Constant callee
          && callee.value() instanceof Builtin builtin
          && EFFECTS.contains(builtin.name());
    }
    List<Expr> targets =
        stat instanceof Stat.Assign assign
            ? assign.targets()
            : stat instanceof Stat.CompoundAssign compound ? List.of(compound.target()) : List.of();
    return !targets.isEmpty()
        && targets.stream()
            .allMatch(
                target ->
                    target instanceof Expr.Index index
                        && Fields.isStored(expressions.value(index.target(), scope)));
  }

  private void statement(Stat stat, Scope scope) {
    if (stat instanceof Stat.Local local) {
      declare(local.variables(), expressions.values(local.values(), scope), scope, stat.line());
    } else if (stat instanceof Stat.Assign assign) {
      assign(assign, scope);
    } else if (stat instanceof Stat.CompoundAssign compound) {
      Place place = place(compound.target(), scope);
      place.write.accept(
          expressions.arithmetic(
              compound.op(),
              place.read.get(),
              expressions.value(compound.value(), scope),
              stat.line()));
    } else if (stat instanceof Stat.Call call) {
      expressions.values(List.of(call.call()), scope);
    } else if (stat instanceof Stat.Do block) {
      block(block.body(), scope);
    } else if (stat instanceof Stat.If choice) {
      choose(choice, scope);
    } else if (stat instanceof Stat.Return exit) {
      leave(exit, scope);
    } else if (stat instanceof Stat.Break) {
      code.jump(scope.loopExits.element());
      scope.exits++;
    } else if (stat instanceof Stat.Goto jump) {
      code.charge(jump.jump().weight(), true);
      code.jump(scope.label(jump.jump().labelId()));
      scope.exits++;
    } else if (stat instanceof Stat.Label label) {
      code.place(scope.label(label.id()));
    } else {
      loop(stat, scope);
    }
  }

  private void declare(List<Variable> variables, List<Operand> values, Scope scope, int line) {
    for (int i = 0; i < variables.size(); i++) {
      if (variables.get(i).reassigned()) {
        if (variables.get(i).captured() && !inputs.underRulesOne) {
          // Its cell is counted and numbered, even where the function is never made.
          throw new Unsupported(line, "assigns to a local that a function inside it uses");
        }
        KernelBody.Register register = code.temporary();
        code.move(register, conversions.cell(Expressions.nth(values, i), line));
        scope.mutable.put(variables.get(i), register);
      } else {
        scope.fixed.put(variables.get(i), Expressions.nth(values, i));
      }
    }
  }

  /** The target of an assignment, with its operands evaluated. */
  private record Place(Supplier<Operand> read, Consumer<Operand> write) {}

  private Place place(Expr target, Scope scope) {
    int line = target.line();
    if (target instanceof Expr.Index index) {
      Operand table = expressions.value(index.target(), scope);
      String name = Fields.name(expressions.value(index.key(), scope), line);
      Field field = fields.writable(table, name, line);
      return new Place(
          () -> fields.read(table, name, line), value -> fields.write(field, value, line));
    }
    KernelBody.Register register =
        target instanceof Expr.Name name ? scope.mutable.get(name.variable()) : null;
    if (register == null) {
      String name =
          target instanceof Expr.Name outer
              ? outer.variable().name()
              : ((Expr.Global) target).name();
      throw new Unsupported(
          line, "assigns to '" + name + "', which is not a local of the function");
    }
    return new Place(
        () -> expressions.value(target, scope),
        value -> code.move(register, conversions.cell(value, line)));
  }

  private void assign(Stat.Assign assign, Scope scope) {
    List<Place> places = assign.targets().stream().map(target -> place(target, scope)).toList();
    List<Operand> values = expressions.values(assign.values(), scope);
    for (int i = places.size() - 1; i >= 0; i--) {
      places.get(i).write.accept(Expressions.nth(values, i));
    }
  }

  private void choose(Stat.If choice, Scope scope) {
    boolean wasConditional = scope.conditional;
    int exits = scope.exits;
    KernelBody.Target end = new KernelBody.Target();
    for (Stat.Branch branch : choice.branches()) {
      KernelBody.Target next = new KernelBody.Target();
      expressions.jumpIf(false, branch.condition(), next, scope);
      scope.conditional = true;
      block(branch.body(), scope);
      code.jump(end);
      code.place(next);
    }
    block(choice.otherwise(), scope);
    code.place(end);
    scope.conditional = wasConditional || scope.exits > exits;
  }

  private void leave(Stat.Return exit, Scope scope) {
    List<Operand> values = expressions.values(exit.values(), scope);
    if (scope.caller != null && values.size() == 1 && values.get(0) instanceof Operand.Made table) {
      tables.giveBack(table, scope, exit.line());
    } else if (scope.caller != null) {
      if (scope.returnedTable != null) {
        throw SmallTables.unlikeReturns(exit.line());
      }
      scope.returnsOthers = true;
      if (values.size() > MAX_RESULTS) {
        throw new Unsupported(exit.line(), "returns more than " + MAX_RESULTS + " values");
      }
      scope.resultCount = Math.max(scope.resultCount, values.size());
      for (int i = 0; i < values.size(); i++) {
        code.move(scope.results.get(i), conversions.cell(values.get(i), exit.line()));
      }
    } else {
      fields.returnCell(Expressions.nth(values, 0), exit.line());
    }
    code.jump(scope.exit);
    scope.exits++;
  }

  private void loop(Stat stat, Scope scope) {
    KernelBody.Target top = new KernelBody.Target();
    KernelBody.Target end = new KernelBody.Target();
    scope.loopExits.push(end);
    if (stat instanceof Stat.While loop) {
      code.place(top);
      expressions.jumpIf(false, loop.condition(), end, scope);
      code.charge(loop.weight(), true);
      block(loop.body(), scope);
    } else if (stat instanceof Stat.Repeat loop) {
      code.place(top);
      code.charge(loop.weight(), true);
      if (!statements(loop.body(), scope)) {
        throw new Unsupported(stat.line(), "has an effect in every round of a loop");
      }
      expressions.jumpIf(true, loop.condition(), end, scope);
    } else if (stat instanceof Stat.NumericFor loop) {
      count(loop, top, end, scope);
    } else {
      throw new Unsupported(
          stat.line(),
          stat instanceof Stat.GenericFor
              ? "has a for ... in loop"
              : "makes a function; define it outside the system's function");
    }
    code.jump(top);
    code.place(end);
    scope.loopExits.pop();
  }

  private void count(
      Stat.NumericFor loop, KernelBody.Target top, KernelBody.Target end, Scope scope) {
    int line = loop.line();
    List<Operand> bounds =
        Stream.of(loop.start(), loop.limit(), loop.step())
            .map(bound -> conversions.number(expressions.value(bound, scope), line))
            .toList();
    Operand step = bounds.get(2);
    Operand.Held counter = new Operand.Held(code.temporary(), true);
    code.move(
        counter.register(), expressions.arithmetic(BinaryOp.SUBTRACT, bounds.get(0), step, line));
    code.place(top);
    code.move(counter.register(), expressions.arithmetic(BinaryOp.ADD, counter, step, line));
    code.jumpIf(false, CellOps.class, "continues", List.of(counter, bounds.get(1), step), end);
    code.charge(loop.weight(), true);
    declare(List.of(loop.variable()), List.of(counter), scope, line);
    block(loop.body(), scope);
  }
}
