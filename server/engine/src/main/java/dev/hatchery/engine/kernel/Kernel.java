package dev.hatchery.engine.kernel;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.Frame;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.script.Script;
import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.ColumnKey;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaThreads;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A system compiled to a loop over columns. Immutable; its class unloads with it. */
public final class Kernel implements ColumnLoop {
  /** The JIT leaves longer methods to the interpreter. */
  private static final int MAX_METHOD_BYTES = 7900;

  /** Inlined calls are not counted against the depth limit, so it must be beyond their reach. */
  public static final int MIN_CALL_DEPTH = 16;

  /** What the generated class implements. */
  interface Loops {
    int runRange(Frame frame, int from, int to);

    int runSlots(Frame frame, int from, int to);
  }

  /** A kernel, or what prevents one. */
  public record Attempt(@Nullable Kernel kernel, SystemStatus.@Nullable Obstacle obstacle) {}

  private final Loops loops;
  private final List<Use> uses;
  private final List<ColumnKey> resources;
  private final List<Integer> effectLines;
  private final boolean needsIds;
  private final int weight;

  private Kernel(
      LuaClosure function, LuaTable globals, Query query, Map<String, ComponentDef> components) {
    Code code = new Code();
    Inputs inputs = new Inputs();
    Statements statements = new Statements(code, inputs, globals, query, components);
    int line = function.tree().line();
    statements.inline(
        function, List.of(new Operand.Self(), new Operand.Held(inputs.dt, true)), null, line);
    new LoopWriter(new MethodVisitor(Opcodes.ASM9) {}, code, inputs).writeBody();
    loops = define(write(code, inputs, line));
    uses =
        inputs.columns.keySet().stream()
            .map(key -> Use.of(key.interned(), inputs.written.contains(key), components))
            .toList();
    resources = List.copyOf(inputs.resources.keySet());
    effectLines = List.copyOf(statements.effectLines);
    needsIds = inputs.needsIds;
    weight = function.tree().weight();
  }

  /** Compiles a loaded system's function, for those components. */
  public static Attempt compile(
      Script script, SystemDef system, Map<String, ComponentDef> components, Limits limits) {
    int line = script.function() instanceof LuaClosure closure ? closure.tree().line() : 1;
    try {
      Query query = system.query();
      if (query == null || query.removed() || system.combine() > 1 || system.against() != null) {
        throw new Unsupported(line, "is not called once for each live match of a query");
      }
      if (!(script.function() instanceof LuaClosure function)
          || limits.get(Limit.CALL_DEPTH) < MIN_CALL_DEPTH) {
        throw new Unsupported(
            line, "is a built-in function, or limits.callDepth is under " + MIN_CALL_DEPTH);
      }
      // Compiling recurses as deep as the script's syntax does.
      return new Attempt(
          LuaThreads.call(() -> new Kernel(function, script.lua().globals(), query, components)),
          null);
    } catch (Unsupported e) {
      return new Attempt(null, new SystemStatus.Obstacle(e.line, "the script " + e.getMessage()));
    }
  }

  static Unsupported tooLong(int line) {
    return new Unsupported(line, "is too long for one loop; split it into several systems");
  }

  private static byte[] write(Code code, Inputs inputs, int line) {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    String name = Kernel.class.getName().replace('.', '/');
    type.visit(
        V17, ACC_FINAL, name + "Loops", null, "java/lang/Object", new String[] {name + "$Loops"});
    MethodVisitor constructor = type.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.visitInsn(RETURN);
    constructor.visitMaxs(0, 0);
    String descriptor = "(L" + Frame.class.getName().replace('.', '/') + ";II)I";
    for (String loop : List.of("runRange", "runSlots")) {
      MethodVisitor method = type.visitMethod(ACC_PUBLIC, loop, descriptor, null, null);
      if (new LoopWriter(method, code, inputs).writeMethod(loop.equals("runSlots"))
          > MAX_METHOD_BYTES) {
        throw tooLong(line);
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

  /** The steps charged for each entity, besides those that the loop counts. */
  public int weight() {
    return weight;
  }

  /**
   * The lines that delete, retag, emit and the like, which run in the general tier when reached.
   */
  public List<Integer> effectLines() {
    return effectLines;
  }

  /** The resources that it reads, which must not change while it runs. */
  public Set<String> resourceNames() {
    return resources.stream().map(ColumnKey::field).collect(Collectors.toSet());
  }

  /** The {@link Frame#uniforms} for one run. */
  public double[] uniforms(double dt, long tick, JsonObject values) {
    double[] uniforms = new double[2 + resources.size()];
    uniforms[0] = dt;
    uniforms[1] = (double) tick;
    for (int i = 0; i < resources.size(); i++) {
      ColumnKey key = resources.get(i);
      Object value = values.get(key.field());
      uniforms[2 + i] =
          Cell.of(
              key.member() == null
                  ? value
                  : value instanceof JsonObject object ? object.get(key.member()) : null);
    }
    return uniforms;
  }

  @Override
  public List<Use> uses() {
    return uses;
  }

  @Override
  public boolean needsIds() {
    return needsIds;
  }

  @Override
  public boolean needsWholeBlocks() {
    return false;
  }

  @Override
  public int runRange(Frame frame, int from, int to) {
    return loops.runRange(frame, from, to);
  }

  @Override
  public int runSlots(Frame frame, int from, int to) {
    return loops.runSlots(frame, from, to);
  }
}
