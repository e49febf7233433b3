package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.POP;

import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.operation.Iteration;
import dev.hatchery.lua.operation.TableBuilder;
import dev.hatchery.lua.runtime.Calls;
import dev.hatchery.lua.runtime.Meter;
import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Variable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Emits the operations of one segment, which may be a whole function, as the rest of a method. */
final class OpEmitter {
  /** The slot of the first argument, or of the array of them. */
  static final int FIRST_ARGUMENT = 2;

  /** A frame of this many slots, with its share of the runtime's, stays within two kilobytes. */
  private static final int SMALL_FRAME_SLOTS = 120;

  private static final int CODE_BYTES_PER_STACK_SLOT = 10;

  private final Code code;
  private final Unit unit;
  private final int segment;
  private final Variables variables;
  private final Sites sites;
  private final ExpressionEmitter emit;

  /**
   * By the position of the operation; one outside this segment labels the exit that leads there.
   */
  private final Map<Integer, Label> labels = new TreeMap<>();

  OpEmitter(Code code, Unit unit, int segment, int firstFreeSlot) {
    this.code = code;
    this.unit = unit;
    this.segment = segment;
    variables = new Variables(code, unit, segment, firstFreeSlot + 1);
    sites = new Sites(code, unit.body(), firstFreeSlot, unit.probes());
    emit = new ExpressionEmitter(code, unit, variables, sites);
  }

  boolean hasSmallFrame() {
    return variables.slots() + unit.plan().largestOperation() / CODE_BYTES_PER_STACK_SLOT
        <= SMALL_FRAME_SLOTS;
  }

  void emitAll() {
    Label begin = new Label();
    Label handler = new Label();
    code.visitTryCatchBlock(begin, handler, handler, Type.getInternalName(LuaException.class));
    sites.at(unit.body().function.line());
    code.visitLabel(begin);
    SegmentPlan plan = unit.plan();
    if (plan.isSplit()) {
      int[] entries = plan.entries(segment);
      code.visitVarInsn(ILOAD, Variables.SEGMENT_ENTRY);
      code.visitLookupSwitchInsn(
          label(entries[0]),
          entries,
          Arrays.stream(entries).mapToObj(this::label).toArray(Label[]::new));
    }
    int position = plan.start(segment);
    for (LoweredOp op : unit.ops(segment)) {
      if (op instanceof LoweredOp.Target || position == plan.start(segment)) {
        code.visitLabel(label(position));
      }
      operation(op);
      variables.endOperation();
      position++;
    }
    if (segment + 1 < plan.segments()) {
      code.visitJumpInsn(GOTO, label(position));
    }
    labels.forEach(this::exit);
    code.visitLabel(handler);
    sites.report(unit);
    code.finish(ATHROW);
  }

  private void exit(int position, Label label) {
    int destination = unit.plan().segmentOf(position);
    if (destination != segment) {
      code.visitLabel(label);
      code.constant(new Segment.Exit(destination, position), Object.class);
      code.visitInsn(ARETURN);
    }
  }

  private void operation(LoweredOp op) {
    if (op instanceof LoweredOp.Declare declare) {
      declare(declare.variable(), declare.source());
    } else if (op instanceof LoweredOp.Store store) {
      store(store);
    } else if (op instanceof LoweredOp.Branch branch) {
      emit.conditions.branch(branch.condition(), branch.when(), label(branch.target()));
    } else if (op instanceof LoweredOp.Jump jump) {
      code.visitJumpInsn(GOTO, label(jump.target()));
    } else if (op instanceof LoweredOp.Evaluate evaluate) {
      emit.results(evaluate.expr());
      code.visitInsn(POP);
    } else if (op instanceof LoweredOp.Return result) {
      leave(result.operands());
    } else if (op instanceof LoweredOp.Charge charge) {
      sites.at(charge.line());
      code.state();
      code.visitLdcInsn((long) charge.steps());
      code.call(Meter.class, "charge");
      code.reportCharge(unit.probes(), charge.line(), charge.steps());
    } else if (op instanceof LoweredOp.Advance advance) {
      if (advance.line() == advance.valuesLine()) {
        sites.at(advance.line());
      } else {
        code.byRules(() -> sites.at(advance.line()), () -> sites.at(advance.valuesLine()));
      }
      load(advance.iteration(), Iteration.class);
      code.callWithState(Iteration.class, "next");
      code.jumpIf(false, label(advance.target()));
    } else if (op instanceof LoweredOp.AddField add) {
      load(add.builder(), TableBuilder.class);
      emit.tables.addField(add.field(), add.open());
      code.visitInsn(POP);
    }
  }

  private void declare(Variable variable, Source source) {
    if (source instanceof Source.LoopVariable && !unit.analysis().isUsed(variable)) {
      return;
    }
    if (source instanceof Source.Value value) {
      valueFor(variable, value.expr());
      if (value.expr() instanceof Expr.Table table && unit.analysis().holdsFreeTable(variable)) {
        emit.tables.refund(table, segment == 0);
      }
    } else if (source instanceof Source.Bound bound) {
      emit.unboxed(bound.expr());
      sites.at(bound.expr().line());
      code.push(bound.role());
      code.callWithState(Unboxed.class, "bound");
      if (!variables.isUnboxed(variable)) {
        code.boxNumber();
      }
    } else {
      boxed(source);
      if (variables.isUnboxed(variable)) {
        code.callWithState(Unboxed.class, "of");
      }
    }
    variables.declare(variable);
  }

  private void boxed(Source source) {
    if (source instanceof Source.Argument argument) {
      argument(argument.index());
    } else if (source instanceof Source.Arguments rest) {
      argumentArray();
      code.push(rest.from());
      code.callWithState(Varargs.class, "from");
    } else if (source instanceof Source.Results results) {
      emit.results(results.expr());
    } else if (source instanceof Source.Result result) {
      variables.load(result.results());
      code.push(result.index());
      code.call(Varargs.class, "result");
    } else if (source instanceof Source.Loop loop) {
      emit.results(loop.operands());
      code.call(Iteration.class, "start");
    } else if (source instanceof Source.LoopVariable current) {
      load(current.iteration(), Iteration.class);
      code.push(current.index());
      code.call(Iteration.class, "get");
    } else if (source instanceof Source.Builder builder) {
      emit.tables.startBuilder(builder.table());
    } else {
      load(((Source.Built) source).builder(), TableBuilder.class);
      code.call(TableBuilder.class, "build");
    }
  }

  private void argument(int index) {
    if (unit.takesArray()) {
      argumentArray();
      code.push(index);
      code.call(Varargs.class, "argument");
    } else {
      code.load(FIRST_ARGUMENT + index);
    }
  }

  private void argumentArray() {
    if (unit.plan().isSplit()) {
      variables.loadFromFrame(SegmentPlan.ARGUMENTS, Object[].class);
    } else {
      code.load(FIRST_ARGUMENT);
    }
  }

  private void store(LoweredOp.Store store) {
    Expr piece = Analysis.appendedPiece(store);
    if (!(store.target() instanceof Expr.Name name)) {
      emit.tables.set(store.target(), store.value());
    } else if (piece != null) {
      new AppendEmitter(emit, name, piece, store.value().line()).append();
    } else {
      valueFor(name.variable(), store.value());
      variables.assign(name.variable());
    }
  }

  private void valueFor(Variable variable, Expr value) {
    if (variables.isUnboxed(variable)) {
      emit.unboxed(value);
    } else {
      emit.value(value);
    }
  }

  private void leave(List<Expr> values) {
    if (values.size() == 1
        && values.get(0).isMultiple()
        && !(values.get(0) instanceof Expr.Vararg)) {
      emit.calls.tail(values.get(0));
    } else {
      emit.results(values);
      code.callWithState(Calls.class, "leave");
    }
    code.reportReturn(unit.probes());
    code.visitInsn(ARETURN);
  }

  private void load(Variable variable, Class<?> type) {
    variables.load(variable);
    code.cast(type);
  }

  private Label label(LoweredOp.Target target) {
    return label(unit.plan().position(target));
  }

  private Label label(int position) {
    return labels.computeIfAbsent(position, unused -> new Label());
  }
}
