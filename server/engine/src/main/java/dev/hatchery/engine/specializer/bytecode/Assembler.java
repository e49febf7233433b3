package dev.hatchery.engine.specializer.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.code.GeneratedClasses;
import dev.hatchery.engine.site.SpecializedRun;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * The bytecode of one {@link SpecializedCode}. The operand stack is empty at every jump but those
 * inside one short sequence, so that the JIT can enter a running loop.
 *
 * <p>Steps and bytes that are known while compiling are added up here, and go to two JVM locals
 * before each jump. Those go to the state now and then, which is soon enough: only the total
 * matters to a run that is kept.
 */
public final class Assembler {
  static final int RUN = 1;
  public static final int CALLS = 2;
  public static final int LUA = 3;
  public static final int TRACKER = 4;
  private static final int STEPS = 5;
  private static final int BYTES = 6;
  private static final String NAME = Type.getInternalName(SpecializedCode.class) + "Impl";

  /** The JIT leaves longer methods to the interpreter. */
  private static final int MAX_METHOD_BYTES = 7950;

  /** Results that nothing stores take locals but no code, so the method's length is no bound. */
  private static final int MAX_LOCALS = 4000;

  /** Instructions in the second copies of loops, which may take about a quarter of the method. */
  private static final int MAX_SECOND_COPIES = 1000;

  private static final int STEPS_BETWEEN_CHECKS = 30_000;

  /** So many more that the loop around mostly gets there first, and the JIT sees no call. */
  private static final int STEPS_BETWEEN_INNER_CHECKS = 2_000_000;

  /** Keeps the count of a page's worth of calls within an int. */
  private static final int MAX_BYTES_IN_ALL = 1 << 20;

  private record MethodName(Class<?> owner, String name) {}

  private record Callee(int opcode, String owner, String descriptor) {}

  private record Constant(Object value, Class<?> type) {}

  private static final Map<MethodName, Callee> CALLEES = new ConcurrentHashMap<>();

  /** A place to jump to. */
  public static final class Target {
    private final Label label = new Label();
    private boolean used;
  }

  /** It works out no frames, since most code is thrown away or is that of a known class. */
  private final ClassWriter writer = new ClassWriter(0);

  private MethodVisitor method;
  private final List<Constant> constants = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> constantIndexes = new IdentityHashMap<>();

  private int nextLocal = BYTES + 1;

  /** No local below this is freed, whatever scope ends. */
  private int pinned;

  private int roomForCopies = MAX_SECOND_COPIES;
  private int copied;
  private int steps;
  private int bytes;
  private long bytesInAll;
  private boolean reachable = true;

  public Assembler() {
    String[] faces = {Type.getInternalName(SpecializedCode.class)};
    writer.visit(V17, ACC_FINAL, NAME, null, Type.getInternalName(Object.class), faces);
    method =
        writer.visitMethod(
            ACC_PUBLIC, "run", "(" + Type.getDescriptor(SpecializedRun.class) + "I)V", null, null);
    run();
    call(SpecializedRun.class, "begin");
    store(ASTORE, LUA);
    run();
    call(SpecializedRun.class, "tracker");
    store(ASTORE, TRACKER);
    clearCounts();
  }

  public void instruction(int opcode) {
    method.visitInsn(opcode);
  }

  public void load(int opcode, int local) {
    method.visitVarInsn(opcode, local);
  }

  public void store(int opcode, int local) {
    method.visitVarInsn(opcode, local);
  }

  /** Stores the top of the stack in a new local. */
  public int keep(int opcode) {
    int local = newLocals(opcode == DSTORE ? 2 : 1);
    store(opcode, local);
    return local;
  }

  public void increment(int local) {
    method.visitIincInsn(local, 1);
  }

  /**
   * The same by a 1 that the JIT cannot see. For a loop that it can count it writes three, and a
   * preamble that takes longer than a few rounds.
   */
  public void incrementUncounted(int local) {
    load(ILOAD, local);
    run();
    call(SpecializedRun.class, "one");
    instruction(IADD);
    store(ISTORE, local);
  }

  public void run() {
    load(ALOAD, RUN);
  }

  public void push(int value) {
    if (value >= -1 && value <= 5) {
      instruction(ICONST_0 + value);
    } else if (value == (short) value) {
      method.visitIntInsn(value == (byte) value ? BIPUSH : SIPUSH, value);
    } else {
      method.visitLdcInsn(value);
    }
  }

  public void push(double value) {
    method.visitLdcInsn(value);
  }

  public void push(long value) {
    method.visitLdcInsn(value);
  }

  public void getStatic(Class<?> owner, String field, Class<?> type) {
    method.visitFieldInsn(GETSTATIC, Type.getInternalName(owner), field, Type.getDescriptor(type));
  }

  public void getField(Class<?> owner, String field, Class<?> type) {
    method.visitFieldInsn(GETFIELD, Type.getInternalName(owner), field, Type.getDescriptor(type));
  }

  /** Pushes an object of this world's. Each object must always be asked for as the same type. */
  public void constant(Object value, Class<?> type) {
    int index = constantIndexes.computeIfAbsent(value, unused -> constants.size());
    if (index == constants.size()) {
      constants.add(new Constant(value, type));
    }
    load(ALOAD, 0);
    method.visitFieldInsn(
        GETFIELD, NAME, "k" + index, Type.getDescriptor(constants.get(index).type));
  }

  public void constant(Object value) {
    constant(value, value.getClass());
  }

  public void type(int opcode, Class<?> type) {
    method.visitTypeInsn(opcode, Type.getInternalName(type));
  }

  public void boxNumber() {
    method.visitMethodInsn(
        INVOKESTATIC, "java/lang/Double", "valueOf", "(D)Ljava/lang/Double;", false);
  }

  public void boxTruth() {
    method.visitMethodInsn(
        INVOKESTATIC, "java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;", false);
  }

  /** Calls a public method of a class. With overloads, add the count of parameters: "log/2". */
  public void call(Class<?> owner, String name) {
    Callee callee = CALLEES.computeIfAbsent(new MethodName(owner, name), Assembler::find);
    int slash = name.indexOf('/');
    method.visitMethodInsn(
        callee.opcode,
        callee.owner,
        slash < 0 ? name : name.substring(0, slash),
        callee.descriptor,
        false);
  }

  private static Callee find(MethodName wanted) {
    List<Method> matches =
        Arrays.stream(wanted.owner.getMethods())
            .filter(
                found ->
                    wanted.name.equals(found.getName())
                        || wanted.name.equals(found.getName() + "/" + found.getParameterCount()))
            .filter(found -> !found.isBridge())
            .toList();
    if (matches.size() != 1) {
      throw new IllegalArgumentException(matches.size() + " methods match " + wanted);
    }
    boolean apart = OutOfLineCalls.includes(wanted.owner, matches.get(0));
    Method called = apart ? OutOfLineCalls.define(wanted.owner, matches.get(0)) : matches.get(0);
    return new Callee(
        Modifier.isStatic(called.getModifiers()) ? INVOKESTATIC : INVOKEVIRTUAL,
        Type.getInternalName(called.getDeclaringClass()),
        Type.getMethodDescriptor(called));
  }

  public int newLocals(int count) {
    nextLocal += count;
    if (nextLocal > MAX_LOCALS) {
      throw new CannotSpecialize("has too many values at once", true);
    }
    return nextLocal - count;
  }

  public int localsMark() {
    return nextLocal;
  }

  public void freeLocals(int mark) {
    nextLocal = Math.max(mark, pinned);
  }

  /** Keeps the locals in use, until {@link #unpin} is given what {@link #pinMark} said before. */
  public void pin() {
    pinned = nextLocal;
  }

  public int pinMark() {
    return pinned;
  }

  public void unpin(int mark) {
    pinned = mark;
  }

  public boolean isReachable() {
    return reachable;
  }

  public void jump(int opcode, Target target) {
    settleCounts();
    target.used |= reachable;
    method.visitJumpInsn(opcode, target.label);
    reachable &= opcode != GOTO;
  }

  /** Throws what is on the stack. */
  public void throwIt() {
    instruction(ATHROW);
    reachable = false;
    steps = 0;
    bytes = 0;
  }

  /** Returns from the method, after {@link #spendNow}. */
  public void leave() {
    instruction(RETURN);
    reachable = false;
  }

  public void place(Target target) {
    settleCounts();
    method.visitLabel(target.label);
    reachable |= target.used;
  }

  /**
   * Writes a loop whose calls are kept out of it; see {@link LoopBody}.
   *
   * @param onEntry what is done before the first round, and after each that made a call
   * @param round takes where the next starts, and ends with a jump
   */
  public void loopWithoutCalls(Runnable onEntry, Consumer<Target> round) {
    Target entry = new Target();
    Target top = new Target();
    place(entry);
    onEntry.run();
    place(top);
    MethodVisitor outer = method;
    LoopBody body = new LoopBody();
    method = body;
    round.accept(top);
    method = outer;
    copied += body.writeTo(outer, top.label, entry.label, roomForCopies - copied);
  }

  /** Whether a loop's body has been written twice. */
  public boolean hasCopiedLoops() {
    return copied > 0;
  }

  /** Has every loop written once, which leaves more room. */
  public void copyNoLoops() {
    roomForCopies = 0;
  }

  /** Places a target that later code may jump back to. */
  public void placeLabel(Target target) {
    target.used = true;
    place(target);
  }

  public void charge(long moreSteps) {
    steps += (int) moreSteps;
  }

  public void allocate(long moreBytes) {
    bytesInAll += moreBytes;
    if (bytesInAll > MAX_BYTES_IN_ALL) {
      throw new CannotSpecialize("allocates too much", true);
    }
    bytes += (int) moreBytes;
  }

  /** Hands the counts to the state once they are large. Every loop must do so. */
  public void checkBudget(boolean inAnotherLoop) {
    Target fine = new Target();
    settleCounts();
    load(ILOAD, STEPS);
    push(inAnotherLoop ? STEPS_BETWEEN_INNER_CHECKS : STEPS_BETWEEN_CHECKS);
    jump(IF_ICMPLT, fine);
    handOver("spendInLoop");
    clearCounts();
    place(fine);
  }

  /** Hands the counts to the state, however small they are. */
  public void spendNow() {
    settleCounts();
    handOver("spend");
    clearCounts();
  }

  private void handOver(String to) {
    run();
    load(ILOAD, STEPS);
    load(ILOAD, BYTES);
    call(SpecializedRun.class, to);
  }

  private void clearCounts() {
    push(0);
    store(ISTORE, STEPS);
    push(0);
    store(ISTORE, BYTES);
  }

  private void settleCounts() {
    add(STEPS, steps);
    add(BYTES, bytes);
    steps = 0;
    bytes = 0;
  }

  private void add(int local, int amount) {
    for (int left = amount; left > 0; left -= Short.MAX_VALUE) {
      method.visitIincInsn(local, Math.min(left, Short.MAX_VALUE));
    }
  }

  /** Ends the method, and makes an instance of its class, which is defined in this package. */
  public SpecializedCode instantiate() {
    byte[] bytecode = finish();
    Object[] values = constants.stream().map(Constant::value).toArray();
    return GeneratedClasses.instantiate(
        MethodHandles.lookup(),
        bytecode,
        Assembler::withFrames,
        SpecializedCode.class,
        (Object) values);
  }

  private static byte[] withFrames(byte[] bytecode) {
    ClassWriter framed =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          /** Two types meet in a local only where it is dead, or is used as an object. */
          @Override
          protected String getCommonSuperClass(String a, String b) {
            return Type.getInternalName(Object.class);
          }
        };
    new ClassReader(bytecode).accept(framed, 0);
    return framed.toByteArray();
  }

  /** Ends the method, and returns the class file. */
  private byte[] finish() {
    settleCounts();
    handOver("spend");
    instruction(RETURN);
    Label end = new Label();
    method.visitLabel(end);
    if (end.getOffset() > MAX_METHOD_BYTES) {
      throw new CannotSpecialize("is too long", true);
    }
    method.visitMaxs(0, 0);
    writeConstructor();
    return writer.toByteArray();
  }

  private void writeConstructor() {
    MethodVisitor init = writer.visitMethod(0, "<init>", "([Ljava/lang/Object;)V", null, null);
    init.visitVarInsn(ALOAD, 0);
    init.visitMethodInsn(INVOKESPECIAL, Type.getInternalName(Object.class), "<init>", "()V", false);
    for (int i = 0; i < constants.size(); i++) {
      Class<?> type = constants.get(i).type;
      writer.visitField(ACC_PRIVATE | ACC_FINAL, "k" + i, Type.getDescriptor(type), null, null);
      init.visitVarInsn(ALOAD, 0);
      init.visitVarInsn(ALOAD, 1);
      init.visitLdcInsn(i);
      init.visitInsn(AALOAD);
      init.visitTypeInsn(CHECKCAST, Type.getInternalName(type));
      init.visitFieldInsn(PUTFIELD, NAME, "k" + i, Type.getDescriptor(type));
    }
    init.visitInsn(RETURN);
    init.visitMaxs(0, 0);
  }
}
