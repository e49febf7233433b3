package dev.hatchery.engine.specializer.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.script.DirectSpawns;
import dev.hatchery.engine.script.MatchCursor;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.EmitSite;
import dev.hatchery.engine.site.EntityFieldSite;
import dev.hatchery.engine.site.GridSite;
import dev.hatchery.engine.site.MemberSite;
import dev.hatchery.engine.site.NamedKeySite;
import dev.hatchery.engine.site.NearSite;
import dev.hatchery.engine.site.PathSite;
import dev.hatchery.engine.site.PositionSite;
import dev.hatchery.engine.site.RecordSite;
import dev.hatchery.engine.site.ResourceSite;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.StoredNodes;
import dev.hatchery.engine.site.StoredPairs;
import dev.hatchery.engine.site.TagSite;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.lua.operation.Concatenation;
import dev.hatchery.lua.operation.TableBuilder;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.Indexing;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Keeps the JIT from inlining the long ways of doing things into specialized code. It would inline
 * any that ran a hundred times, use up its allowance on them, and leave the short cuts as calls. No
 * annotation can say so, but it leaves a long method alone: so each is called through a padded one.
 * Java code uses {@code OutOfLine} instead, whose lambda would cost these frequent calls an object.
 */
final class OutOfLineCalls {
  /** More than HotSpot's {@code FreqInlineSize}. */
  private static final int PADDING = 400;

  private static final Map<Class<?>, Set<String>> METHODS =
      Map.ofEntries(
          Map.entry(ColumnCache.class, Set.of("cell", "cellsAround")),
          Map.entry(
              EntityFieldSite.class,
              Set.of(
                  "number",
                  "other",
                  "set",
                  "setNumber",
                  "setString",
                  "setMixed",
                  "setTruth",
                  "setTarget")),
          Map.entry(MemberSite.class, Set.of("number", "set", "setNumber")),
          Map.entry(RecordSite.class, Set.of("assign")),
          Map.entry(PathSite.class, Set.of("view", "set", "setNumber", "insert", "remove")),
          Map.entry(StoredPairs.class, Set.of("value")),
          Map.entry(ResourceSite.class, Set.of("other", "set", "setNumber")),
          Map.entry(
              SpecializedRun.class,
              Set.of(
                  "spendInLoop",
                  "reject",
                  "endCall",
                  "delete",
                  "select",
                  "near",
                  "nearNow",
                  "pick",
                  "find")),
          Map.entry(
              GridSite.class, Set.of("set", "count", "countAround", "sumAround", "pick", "loop")),
          Map.entry(NearSite.class, Set.of("aroundRow", "aroundPoint")),
          Map.entry(PositionSite.class, Set.of("measure")),
          Map.entry(EmitSite.class, Set.of("emit", "emitRecord")),
          Map.entry(MatchCursor.class, Set.of("next", "expectWrites")),
          Map.entry(StoredNodes.class, Set.of("entry")),
          Map.entry(TagSite.class, Set.of("retag", "assign")),
          Map.entry(
              DirectSpawns.class,
              Set.of("set", "object", "finish", "finishAsCopy", "finishFromTemplate")),
          Map.entry(Checks.class, Set.of("element", "entry", "mixedEntry")),
          Map.entry(NamedKeySite.class, Set.of("get", "set")),
          Map.entry(Builtin.class, Set.of("call", "invoke")),
          Map.entry(Concatenation.class, Set.of("of", "ofAll")),
          Map.entry(Indexing.class, Set.of("get", "set", "setNumbered")),
          Map.entry(TableBuilder.class, Set.of("fromLiterals", "put", "addAll", "build")));

  private static final String CLASS_PREFIX = Type.getInternalName(OutOfLineCalls.class) + "To";

  private static int defined;

  private OutOfLineCalls() {}

  static boolean includes(Class<?> owner, Method method) {
    return METHODS.getOrDefault(owner, Set.of()).contains(method.getName());
  }

  /** Whether that is the internal name of a class that {@link #define} made. */
  static boolean isOwner(String className) {
    return className.startsWith(CLASS_PREFIX);
  }

  /** Defines a class with a static method of the same name that calls it, and returns that. */
  static synchronized Method define(Class<?> owner, Method target) {
    boolean isStatic = Modifier.isStatic(target.getModifiers());
    Type[] parameters =
        Stream.concat(
                isStatic ? Stream.empty() : Stream.of(Type.getType(target.getDeclaringClass())),
                Stream.of(Type.getArgumentTypes(target)))
            .toArray(Type[]::new);
    Type result = Type.getReturnType(target);
    String name = CLASS_PREFIX + owner.getSimpleName() + defined++;
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(V17, ACC_FINAL, name, null, Type.getInternalName(Object.class), null);
    MethodVisitor code =
        writer.visitMethod(
            ACC_STATIC, target.getName(), Type.getMethodDescriptor(result, parameters), null, null);
    int local = 0;
    for (Type parameter : parameters) {
      code.visitVarInsn(parameter.getOpcode(ILOAD), local);
      local += parameter.getSize();
    }
    code.visitMethodInsn(
        isStatic ? INVOKESTATIC : INVOKEVIRTUAL,
        Type.getInternalName(target.getDeclaringClass()),
        target.getName(),
        Type.getMethodDescriptor(target),
        false);
    code.visitInsn(result.getOpcode(IRETURN));
    for (int i = 0; i < PADDING; i++) {
      code.visitInsn(NOP);
    }
    code.visitInsn(ATHROW);
    code.visitMaxs(0, 0);
    try {
      return MethodHandles.lookup().defineClass(writer.toByteArray()).getDeclaredMethods()[0];
    } catch (IllegalAccessException e) {
      throw new LinkageError("a class of this package could not be defined", e);
    }
  }
}
