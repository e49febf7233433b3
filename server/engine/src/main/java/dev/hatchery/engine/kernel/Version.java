package dev.hatchery.engine.kernel;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.Frame;
import dev.hatchery.engine.storage.Page;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** One version of a kernel's code, as a hidden class. */
final class Version {
  /** The JIT leaves longer methods to the interpreter. */
  private static final int MAX_METHOD_BYTES = 7900;

  private static final double[] ZEROS = new double[Page.SIZE];

  /** What the generated class implements; see {@link ColumnLoop}. */
  interface Loops {
    int runRange(Frame frame, int from, int to);

    int runSlots(Frame frame, int from, int to);
  }

  private final Loops loops;
  private final boolean isStraight;
  private final int straightSteps;

  /** Writes code that has been surveyed, as has all that shares its inputs. */
  Version(Code code, Inputs inputs, int line) {
    loops = define(write(code, inputs, line));
    isStraight = code.isStraight;
    straightSteps = code.straightSteps;
  }

  int run(Frame frame, int from, int to, boolean bySlots) {
    if (bySlots) {
      return loops.runSlots(frame, from, to);
    }
    int stop = loops.runRange(frame, from, to);
    if (isStraight) {
      int firstBad = Arrays.mismatch(frame.sums, from, to, ZEROS, from, to);
      stop = firstBad < 0 ? to : from + firstBad;
      frame.steps += (long) straightSteps * (stop - from);
    }
    return stop;
  }

  private static byte[] write(Code code, Inputs inputs, int line) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    String loops = Type.getInternalName(Loops.class);
    type.visit(V17, ACC_FINAL, loops + "Generated", null, "java/lang/Object", new String[] {loops});
    MethodVisitor constructor = type.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.visitInsn(RETURN);
    constructor.visitMaxs(0, 0);
    String descriptor = "(" + Type.getDescriptor(Frame.class) + "II)I";
    for (String loop : List.of("runRange", "runSlots")) {
      MethodVisitor method = type.visitMethod(ACC_PUBLIC, loop, descriptor, null, null);
      if (new LoopWriter(method, code, inputs).writeMethod(loop.equals("runSlots"))
          > MAX_METHOD_BYTES) {
        throw Unsupported.tooLong(line);
      }
      method.visitMaxs(0, 0);
    }
    return type.toByteArray();
  }

  private static Loops define(byte[] bytes) {
    try {
      return (Loops)
          MethodHandles.lookup()
              .defineHiddenClass(bytes, true)
              .lookupClass()
              .getDeclaredConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a kernel could not be defined", e);
    }
  }
}
