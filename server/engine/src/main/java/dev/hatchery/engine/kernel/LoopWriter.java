package dev.hatchery.engine.kernel;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DALOAD;
import static org.objectweb.asm.Opcodes.DASTORE;
import static org.objectweb.asm.Opcodes.DLOAD;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IFGT;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.LSUB;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.Frame;
import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.ColumnKey;
import dev.hatchery.lua.value.LuaRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes one loop method around a kernel's body. Each iteration loads the entity's cells into
 * registers, runs the body, and stores the written ones; so leaving an entity halfway has changed
 * nothing.
 */
final class LoopWriter {
  private static final String FRAME = Frame.class.getName().replace('.', '/');

  // The method's first locals. Longs take two.
  private static final int FRAME_LOCAL = 1;
  private static final int POSITION = 2;
  private static final int END = 3;
  private static final int INDEX = 4;
  private static final int SLOTS = 5;
  private static final int IDS = 6;
  private static final int STEPS = 7;
  private static final int STEPS_BEFORE = 9;
  private static final int RANDOM_KEY = 11;
  private static final int DRAWS = 13;
  private static final int TEMPORARIES = 15;

  final Inputs inputs;

  private final MethodVisitor method;
  private final Code code;
  private final Map<Code.Register, Integer> locals = new HashMap<>();
  private final Map<Code.Target, Label> labels = new HashMap<>();
  private final Label abort = new Label();
  private int nextLocal;

  LoopWriter(MethodVisitor method, Code code, Inputs inputs) {
    this.method = method;
    this.code = code;
    this.inputs = inputs;
    nextLocal = TEMPORARIES + 2 * code.mostTemporaries();
  }

  /** Writes the body alone, which tells {@link Inputs} what it uses. */
  void writeBody() {
    code.instructions().forEach(instruction -> instruction.writeTo(this));
  }

  /** Writes the whole method, and returns its size in bytes. */
  int writeMethod(boolean bySlots) {
    List<ColumnKey> keys = List.copyOf(inputs.columns.keySet());
    int arrays = nextLocal;
    nextLocal += 2 * keys.size();
    writePrologue(keys, arrays);

    Label top = new Label();
    Label done = new Label();
    method.visitLabel(top);
    method.visitVarInsn(ILOAD, POSITION);
    method.visitVarInsn(ILOAD, END);
    method.visitJumpInsn(IF_ICMPGE, done);
    beginEntity(bySlots);
    for (int use = 0; use < keys.size(); use++) {
      element(arrays + 2 * use);
      method.visitInsn(DALOAD);
      store(inputs.column(keys.get(use)));
    }
    writeBody();
    for (ColumnKey key : inputs.written) {
      element(arrays + 2 * keys.indexOf(key) + 1);
      load(inputs.column(key));
      method.visitInsn(DASTORE);
    }
    method.visitIincInsn(POSITION, 1);
    method.visitJumpInsn(GOTO, top);
    return writeExits(done);
  }

  private void writePrologue(List<ColumnKey> keys, int arrays) {
    for (int use = 0; use < keys.size(); use++) {
      for (int side = 0; side < 2; side++) {
        frameField(side == 0 ? "in" : "out", "[[D");
        method.visitLdcInsn(use);
        method.visitInsn(AALOAD);
        method.visitVarInsn(ASTORE, arrays + 2 * use + side);
      }
    }
    int uniform = 0;
    for (Code.Register register :
        Stream.concat(Stream.of(inputs.dt, inputs.tick), inputs.resources.values().stream())
            .toList()) {
      frameField("uniforms", "[D");
      method.visitLdcInsn(uniform++);
      method.visitInsn(DALOAD);
      store(register);
    }
    frameField("slots", "[I");
    method.visitVarInsn(ASTORE, SLOTS);
    frameField("ids", "[J");
    method.visitVarInsn(ASTORE, IDS);
    frameField("steps", "J");
    method.visitVarInsn(LSTORE, STEPS);
  }

  private void beginEntity(boolean bySlots) {
    if (bySlots) {
      method.visitVarInsn(ALOAD, SLOTS);
    }
    method.visitVarInsn(ILOAD, POSITION);
    if (bySlots) {
      method.visitInsn(IALOAD);
    }
    method.visitVarInsn(ISTORE, INDEX);
    method.visitVarInsn(LLOAD, STEPS);
    method.visitVarInsn(LSTORE, STEPS_BEFORE);
    if (inputs.needsRandom) {
      frameField("randomKey", "J");
      pushId();
      invoke(LuaRandom.class, "key", "(JJ)J");
      method.visitVarInsn(LSTORE, RANDOM_KEY);
      method.visitInsn(LCONST_0);
      method.visitVarInsn(LSTORE, DRAWS);
    }
  }

  private int writeExits(Label done) {
    place(code.bail);
    method.visitVarInsn(ALOAD, FRAME_LOCAL);
    frameField("wastedSteps", "J");
    method.visitVarInsn(LLOAD, STEPS);
    method.visitInsn(LADD);
    method.visitVarInsn(LLOAD, STEPS_BEFORE);
    method.visitInsn(LSUB);
    method.visitFieldInsn(PUTFIELD, FRAME, "wastedSteps", "J");
    method.visitVarInsn(LLOAD, STEPS_BEFORE);
    method.visitVarInsn(LSTORE, STEPS);

    method.visitLabel(done);
    method.visitVarInsn(ALOAD, FRAME_LOCAL);
    method.visitVarInsn(LLOAD, STEPS);
    method.visitFieldInsn(PUTFIELD, FRAME, "steps", "J");
    method.visitVarInsn(ILOAD, POSITION);
    method.visitInsn(IRETURN);

    method.visitLabel(abort);
    method.visitLdcInsn(ColumnLoop.ABORT);
    method.visitInsn(IRETURN);
    Label end = new Label();
    method.visitLabel(end);
    return end.getOffset();
  }

  private void frameField(String name, String descriptor) {
    method.visitVarInsn(ALOAD, FRAME_LOCAL);
    method.visitFieldInsn(GETFIELD, FRAME, name, descriptor);
  }

  private void element(int array) {
    method.visitVarInsn(ALOAD, array);
    method.visitVarInsn(ILOAD, INDEX);
  }

  private int local(Code.Register register) {
    return register.temporary >= 0
        ? TEMPORARIES + 2 * register.temporary
        : locals.computeIfAbsent(register, unused -> (nextLocal += 2) - 2);
  }

  void load(Code.Register register) {
    method.visitVarInsn(DLOAD, local(register));
  }

  void store(Code.Register register) {
    method.visitVarInsn(DSTORE, local(register));
  }

  /** Pushes a number or a cell. */
  void push(Operand operand) {
    if (operand instanceof Operand.Held held) {
      load(held.register());
    } else if (operand instanceof Operand.Named named) {
      load(named.register);
    } else if (((Operand.Constant) operand).value() instanceof Double number) {
      method.visitLdcInsn(number);
    } else {
      // A class file need not keep a NaN's bits, so these are read from their fields.
      Object value = ((Operand.Constant) operand).value();
      method.visitFieldInsn(
          Opcodes.GETSTATIC,
          Cell.class.getName().replace('.', '/'),
          value == null ? "ABSENT" : value.equals(true) ? "TRUE" : "FALSE",
          "D");
    }
  }

  void pushId() {
    inputs.needsIds = true;
    element(IDS);
    method.visitInsn(LALOAD);
  }

  /** Pushes the entity's next random number. */
  void pushDraw() {
    inputs.needsIds = true;
    inputs.needsRandom = true;
    method.visitVarInsn(LLOAD, RANDOM_KEY);
    method.visitVarInsn(LLOAD, DRAWS);
    invoke(LuaRandom.class, "draw", "(JJ)D");
    add(DRAWS, 1);
  }

  void operate(int opcode) {
    method.visitInsn(opcode);
  }

  void invoke(Class<?> owner, String name, String descriptor) {
    method.visitMethodInsn(
        INVOKESTATIC, owner.getName().replace('.', '/'), name, descriptor, false);
  }

  void place(Code.Target target) {
    method.visitLabel(label(target));
  }

  void jump(int opcode, Code.Target target) {
    method.visitJumpInsn(opcode, label(target));
  }

  private Label label(Code.Target target) {
    return labels.computeIfAbsent(target, unused -> new Label());
  }

  void charge(int steps, boolean inLoop) {
    add(STEPS, steps);
    if (inLoop) {
      method.visitVarInsn(LLOAD, STEPS);
      frameField("stepLimit", "J");
      method.visitInsn(LCMP);
      method.visitJumpInsn(IFGT, abort);
    }
  }

  private void add(int local, long amount) {
    method.visitVarInsn(LLOAD, local);
    method.visitLdcInsn(amount);
    method.visitInsn(LADD);
    method.visitVarInsn(LSTORE, local);
  }
}
