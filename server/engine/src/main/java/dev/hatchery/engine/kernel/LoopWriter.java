package dev.hatchery.engine.kernel;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.D2F;
import static org.objectweb.asm.Opcodes.DALOAD;
import static org.objectweb.asm.Opcodes.DASTORE;
import static org.objectweb.asm.Opcodes.DLOAD;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.F2D;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFGT;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.LSUB;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.Frame;
import dev.hatchery.engine.columns.GridReads;
import dev.hatchery.engine.grid.Grids;
import dev.hatchery.lua.value.LuaRandom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.LimitExceededException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes one loop method around a kernel's body. Each iteration loads the entity's cells into
 * registers, runs the body, and stores the written ones; so leaving an entity halfway has changed
 * nothing.
 */
final class LoopWriter implements Emitter {
  private static final String FRAME = Type.getInternalName(Frame.class);

  /** The JIT leaves longer methods to the interpreter. */
  private static final int MAX_METHOD_BYTES = 7900;

  // The method's first locals. Longs take two, and the indexes and their lists one for each side.
  private static final int FRAME_LOCAL = 1;
  private static final int POSITION = 2;
  private static final int END = 3;
  private static final int INDEX = 4;
  private static final int SLOTS = 6;
  private static final int IDS = 8;
  private static final int STEPS = 9;
  private static final int STEPS_BEFORE = 11;
  private static final int RANDOM_KEY = 13;
  private static final int DRAWS = 15;
  private static final int TEMPORARIES = 17;

  private final Inputs inputs;
  private final MethodVisitor method;
  private final KernelBody code;
  private final Map<KernelBody.Register, Integer> locals = new HashMap<>();
  private final Map<KernelBody.Target, Label> labels = new HashMap<>();
  private final Label abort = new Label();
  private final Set<Field> tested = new HashSet<>();
  private int nextLocal;
  private boolean jumped;

  private LoopWriter(MethodVisitor method, KernelBody code, Inputs inputs) {
    this.method = method;
    this.code = code;
    this.inputs = inputs;
    nextLocal = TEMPORARIES + 2 * code.mostTemporaries();
  }

  /** Goes through the body without keeping it, which tells its code and its inputs what it does. */
  static void survey(KernelBody code, Inputs inputs) {
    LoopWriter dry = new LoopWriter(new MethodVisitor(Opcodes.ASM9) {}, code, inputs);
    dry.writeBody();
    code.testedByResults.addAll(dry.tested);
  }

  /** Compiles code that has been surveyed, as has all that shares its inputs. */
  static KernelLoops compile(KernelBody code, Inputs inputs, int line) {
    GeneratedClass<KernelLoops> type = new GeneratedClass<>(KernelLoops.class);
    for (String loop : List.of("runRange", "runSlots")) {
      MethodVisitor method = type.method(Opcodes.ACC_PUBLIC, loop, "(L" + FRAME + ";II)I");
      boolean bySlots = loop.equals("runSlots") || inputs.sides > 1;
      if (new LoopWriter(method, code, inputs).writeMethod(bySlots) > MAX_METHOD_BYTES) {
        throw Unsupported.tooLong(line);
      }
      try {
        method.visitMaxs(0, 0);
      } catch (LimitExceededException tooManyFrames) {
        throw Unsupported.tooLong(line);
      }
    }
    return type.instantiate();
  }

  private void writeBody() {
    code.instructions().forEach(instruction -> instruction.writeTo(this));
  }

  /** Writes the whole method, and returns its size in bytes. */
  private int writeMethod(boolean bySlots) {
    List<ColumnLoop.Use> uses = inputs.uses();
    int arrays = nextLocal;
    nextLocal += 2 * uses.size();
    writePrologue(uses, arrays);
    Label top = new Label();
    Label done = new Label();
    method.visitLabel(top);
    method.visitVarInsn(ILOAD, POSITION);
    method.visitVarInsn(ILOAD, END);
    method.visitJumpInsn(IF_ICMPGE, done);
    beginCall(bySlots);
    inputs.fields.forEach(
        (field, register) -> {
          element(arrays + 2 * inputs.useOf(field), field.side());
          loadElement(inputs.takesAsFloats(field.key()));
          store(register);
          if (code.assumesNumbers && !code.testedByResults.contains(field)) {
            require(KernelBody.Demand.NUMBER, new Operand.Held(register, false));
          }
        });
    writeBody();
    for (Field field : inputs.written) {
      element(arrays + 2 * inputs.useOf(field) + 1, field.side());
      load(inputs.field(field));
      storeElement(inputs.takesAsFloats(field.key()));
    }
    method.visitIincInsn(POSITION, 1);
    method.visitJumpInsn(GOTO, top);
    return writeExits(done);
  }

  private void loadElement(boolean asFloat) {
    method.visitInsn(asFloat ? Opcodes.FALOAD : DALOAD);
    if (asFloat && code.assumesNumbers) {
      method.visitInsn(F2D);
    } else if (asFloat) {
      invoke(Cell.class, "ofFloat", "(F)D");
    }
  }

  private void storeElement(boolean asFloat) {
    if (asFloat) {
      method.visitInsn(D2F);
    }
    method.visitInsn(asFloat ? Opcodes.FASTORE : DASTORE);
  }

  private void writePrologue(List<ColumnLoop.Use> uses, int arrays) {
    for (int use = 0; use < uses.size(); use++) {
      for (int side = 0; side < (uses.get(use).written() ? 2 : 1); side++) {
        frameField(side == 0 ? "in" : "out", "[Ljava/lang/Object;");
        method.visitLdcInsn(use);
        method.visitInsn(AALOAD);
        method.visitTypeInsn(Opcodes.CHECKCAST, uses.get(use).asFloats() ? "[F" : "[D");
        method.visitVarInsn(ASTORE, arrays + 2 * use + side);
      }
    }
    int uniform = 0;
    for (KernelBody.Register register : inputs.uniforms()) {
      frameField("uniforms", "[D");
      method.visitLdcInsn(uniform++);
      method.visitInsn(DALOAD);
      store(register);
    }
    frameField("partners", "[I");
    method.visitVarInsn(ASTORE, SLOTS + 1);
    frameField("slots", "[I");
    method.visitVarInsn(ASTORE, SLOTS);
    frameField("ids", "[D");
    method.visitVarInsn(ASTORE, IDS);
    frameField("steps", "J");
    method.visitVarInsn(LSTORE, STEPS);
  }

  private void beginCall(boolean bySlots) {
    for (int side = 0; side < inputs.sides; side++) {
      if (bySlots) {
        method.visitVarInsn(ALOAD, SLOTS + side);
      }
      method.visitVarInsn(ILOAD, POSITION);
      if (bySlots) {
        method.visitInsn(IALOAD);
      }
      method.visitVarInsn(ISTORE, INDEX + side);
    }
    method.visitVarInsn(LLOAD, STEPS);
    method.visitVarInsn(LSTORE, STEPS_BEFORE);
    if (inputs.needsRandom) {
      frameField("randomKey", "J");
      for (int side = 0; side < inputs.sides; side++) {
        pushId(side);
        method.visitInsn(Opcodes.D2L);
        invoke(LuaRandom.class, "key", "(JJ)J");
      }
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

  private void element(int array, int side) {
    method.visitVarInsn(ALOAD, array);
    method.visitVarInsn(ILOAD, INDEX + side);
  }

  private int local(KernelBody.Register register) {
    return register.temporary >= 0
        ? TEMPORARIES + 2 * register.temporary
        : locals.computeIfAbsent(register, unused -> (nextLocal += 2) - 2);
  }

  @Override
  public void load(KernelBody.Register register) {
    inputs.loaded(register);
    method.visitVarInsn(DLOAD, local(register));
  }

  @Override
  public void store(KernelBody.Register register) {
    method.visitVarInsn(DSTORE, local(register));
  }

  @Override
  public void push(Operand operand) {
    KernelBody.Register register = operand.holder();
    if (register != null) {
      load(register);
    } else if (((Operand.Constant) operand).value() instanceof Double number) {
      method.visitLdcInsn(number);
    } else {
      // A class file need not keep a NaN's bits, so these are read from their fields.
      Object value = ((Operand.Constant) operand).value();
      method.visitFieldInsn(
          Opcodes.GETSTATIC,
          Type.getInternalName(Cell.class),
          value == null ? "ABSENT" : value.equals(true) ? "TRUE" : "FALSE",
          "D");
    }
  }

  @Override
  public void pushId(int side) {
    inputs.needsIds = true;
    element(IDS, side);
    method.visitInsn(DALOAD);
  }

  @Override
  public void pushDraw() {
    inputs.needsIds = true;
    inputs.needsRandom = true;
    method.visitVarInsn(LLOAD, RANDOM_KEY);
    method.visitVarInsn(LLOAD, DRAWS);
    invoke(LuaRandom.class, "draw", "(JJ)D");
    add(DRAWS, 1);
  }

  @Override
  public void operate(int opcode) {
    method.visitInsn(opcode);
  }

  @Override
  public void call(Class<?> owner, String name, int arguments) {
    invoke(owner, name, "(" + "D".repeat(arguments) + ")D");
  }

  @Override
  public void readGrid(int grid, String name, int arguments) {
    String grids = Type.getDescriptor(Grids.class);
    frameField("grids", grids);
    method.visitLdcInsn(grid);
    invoke(GridReads.class, name, "(" + "D".repeat(arguments) + grids + "I)D");
  }

  private void invoke(Class<?> owner, String name, String descriptor) {
    method.visitMethodInsn(INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  @Override
  public void place(KernelBody.Target target) {
    method.visitLabel(label(target));
  }

  @Override
  public void jump(KernelBody.Target target) {
    jumped = true;
    method.visitJumpInsn(GOTO, label(target));
  }

  @Override
  public void jumpIf(
      boolean answer, Class<?> owner, String test, int arguments, KernelBody.Target target) {
    jumped = true;
    invoke(owner, test, "(" + "D".repeat(arguments) + ")Z");
    method.visitJumpInsn(answer ? Opcodes.IFNE : IFEQ, label(target));
  }

  @Override
  public void require(KernelBody.Demand demand, Operand operand) {
    if (!jumped) {
      tested.addAll(operand.taintedBy());
    }
    push(operand);
    invoke(demand.owner, demand.test, "(D)Z");
    method.visitJumpInsn(IFEQ, label(code.bail));
  }

  private Label label(KernelBody.Target target) {
    return labels.computeIfAbsent(target, unused -> new Label());
  }

  @Override
  public void charge(int steps, boolean inLoop) {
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
