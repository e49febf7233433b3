package dev.hatchery.lua.compiler;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DLOAD;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.runtime.UpvalueCell;
import dev.hatchery.lua.syntax.Variable;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Type;

/** Where each variable lives in one generated method, and the code to read and write it. */
final class Variables {
  /** The slots of a segment's parameters. */
  static final int SEGMENT_CLOSURE = 2;

  static final int SEGMENT_FRAME = 3;
  static final int SEGMENT_ENTRY = 4;

  private enum Kind {
    /** The value, or its cell. */
    OBJECT(1),
    /** The value, and an int: whether it is the only holder of a string that it appended to. */
    ACCUMULATOR(2),
    NUMBER(2),
    /** An {@link Unboxed} double and its companion. */
    MIXED(3);

    final int width;

    Kind(int width) {
      this.width = width;
    }
  }

  private record Local(Kind kind, int slot) {}

  private final Code code;
  private final Body body;
  private final SegmentPlan plan;
  private final Analysis analysis;
  private final Map<Variable, Local> locals = new HashMap<>();
  private final int firstScratch;
  private int nextScratch;

  Variables(Code code, Unit unit, int segment, int firstSlot) {
    this.code = code;
    this.body = unit.body();
    this.plan = unit.plan();
    this.analysis = unit.analysis();
    SlotAllocator allocator = new SlotAllocator(firstSlot);
    for (LoweredOp op : unit.ops(segment)) {
      if (op instanceof LoweredOp.Declare declare && plan.frameIndex(declare.variable()) == null) {
        Kind kind = kindOf(declare.variable());
        int slot =
            allocator.allocate(requireNonNull(body.lives.get(declare.variable())), kind.width);
        locals.put(declare.variable(), new Local(kind, slot));
      }
    }
    firstScratch = allocator.end();
    nextScratch = firstScratch;
  }

  static String upvalueField(int index) {
    return "u" + index;
  }

  static Class<?> rawType(Variable variable) {
    return Analysis.needsCell(variable) ? UpvalueCell.class : Object.class;
  }

  int slots() {
    return firstScratch;
  }

  /** A slot that is free until the end of the operation. */
  int scratch() {
    return nextScratch++;
  }

  void endOperation() {
    nextScratch = firstScratch;
  }

  /** Whether it is kept unboxed, and so must be given unboxed values. */
  boolean isUnboxed(Variable variable) {
    return is(variable, Kind.NUMBER) || is(variable, Kind.MIXED);
  }

  boolean isAccumulator(Variable variable) {
    return is(variable, Kind.ACCUMULATOR);
  }

  /** The slot of an accumulator's flag. */
  int soleOwnerSlot(Variable variable) {
    return slot(variable) + 1;
  }

  /** Pushes the frame, and a variable's index in it. */
  void pushFramePlace(Variable variable) {
    code.load(SEGMENT_FRAME);
    code.push(requireNonNull(plan.frameIndex(variable)));
  }

  void load(Variable variable) {
    if (isFrameAccumulator(variable)) {
      pushFramePlace(variable);
      code.call(FrameAccumulators.class, "share");
    } else {
      peek(variable);
      disown(variable);
    }
  }

  /** Loads it for a use that cannot keep the value. */
  void peek(Variable variable) {
    Double constant = analysis.constant(variable);
    if (constant != null) {
      code.constant(constant, Double.class);
    } else if (is(variable, Kind.NUMBER)) {
      code.visitVarInsn(DLOAD, slot(variable));
      code.boxNumber();
    } else if (is(variable, Kind.MIXED)) {
      loadMixed(variable);
      code.call(Unboxed.class, "readBoxed");
    } else if (isFrameAccumulator(variable)) {
      pushFramePlace(variable);
      code.call(FrameAccumulators.class, "peek");
    } else {
      loadRaw(variable);
      if (Analysis.needsCell(variable)) {
        code.call(UpvalueCell.class, "get");
      }
    }
  }

  void loadUnboxed(Variable variable) {
    Double constant = analysis.constant(variable);
    if (constant != null) {
      code.visitLdcInsn(constant);
    } else if (is(variable, Kind.NUMBER)) {
      code.visitVarInsn(DLOAD, slot(variable));
    } else if (is(variable, Kind.MIXED)) {
      loadMixed(variable);
      code.callWithState(Unboxed.class, "read");
    } else {
      load(variable);
      code.callWithState(Unboxed.class, "of");
    }
  }

  /** Loads what a closure keeps of it: its cell if it has one, or else its value. */
  void loadCapture(Variable variable) {
    if (Analysis.needsCell(variable)) {
      loadRaw(variable);
    } else {
      load(variable);
    }
  }

  /** Takes a value and starts a new instance of the variable with it. */
  void declare(Variable variable) {
    if (Analysis.needsCell(variable)) {
      code.callWithState(UpvalueCell.class, "of");
    }
    storeRaw(variable);
  }

  /** Takes a value and assigns it. */
  void assign(Variable variable) {
    if (Analysis.needsCell(variable)) {
      loadRaw(variable);
      code.visitInsn(SWAP);
      code.push(variable.name());
      code.callWithState(UpvalueCell.class, "set");
    } else {
      storeRaw(variable);
    }
  }

  void loadFromFrame(int index, Class<?> type) {
    code.load(SEGMENT_FRAME);
    code.push(index);
    code.visitInsn(AALOAD);
    code.cast(type);
  }

  private void loadRaw(Variable variable) {
    Integer inFrame = plan.frameIndex(variable);
    if (inFrame != null) {
      loadFromFrame(inFrame, rawType(variable));
    } else if (locals.containsKey(variable)) {
      code.load(slot(variable));
    } else {
      code.load(plan.isSplit() ? SEGMENT_CLOSURE : 0);
      if (!variable.equals(body.self)) {
        String field = upvalueField(body.function.upvalues().indexOf(variable));
        code.visitFieldInsn(
            GETFIELD,
            analysis.className(body.function),
            field,
            Type.getDescriptor(rawType(variable)));
      }
    }
  }

  private void storeRaw(Variable variable) {
    Integer inFrame = plan.frameIndex(variable);
    if (inFrame != null) {
      code.load(SEGMENT_FRAME);
      code.visitInsn(SWAP);
      code.push(inFrame);
      code.visitInsn(SWAP);
      code.visitInsn(AASTORE);
      return;
    }
    if (is(variable, Kind.MIXED)) {
      code.visitInsn(DUP2);
      code.callWithState(Unboxed.class, "companion");
      code.visitVarInsn(ASTORE, slot(variable) + 2);
    }
    code.visitVarInsn(isUnboxed(variable) ? DSTORE : ASTORE, slot(variable));
    disown(variable);
  }

  private void loadMixed(Variable variable) {
    code.visitVarInsn(DLOAD, slot(variable));
    code.load(slot(variable) + 2);
  }

  private void disown(Variable variable) {
    if (isAccumulator(variable)) {
      code.push(0);
      code.visitVarInsn(ISTORE, soleOwnerSlot(variable));
    }
  }

  private Kind kindOf(Variable variable) {
    if (Analysis.needsCell(variable)) {
      return Kind.OBJECT;
    } else if (analysis.isAppendedTo(variable)) {
      return Kind.ACCUMULATOR;
    } else if (analysis.isNumber(variable)) {
      return Kind.NUMBER;
    }
    return analysis.isProbablyNumber(variable) ? Kind.MIXED : Kind.OBJECT;
  }

  private boolean isFrameAccumulator(Variable variable) {
    return analysis.isAppendedTo(variable) && plan.frameIndex(variable) != null;
  }

  private boolean is(Variable variable, Kind kind) {
    Local local = locals.get(variable);
    return local != null && local.kind == kind;
  }

  private int slot(Variable variable) {
    return requireNonNull(locals.get(variable)).slot;
  }
}
