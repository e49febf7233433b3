package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;

/** One class being generated. Its constants become static final fields, which the JIT folds. */
final class ClassBuilder {
  private record Constant(Object value, Class<?> type) {}

  final String name;
  private final String parent;
  private final ClassWriter writer =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        /** Generated code casts whatever it needs to be more than an object. */
        @Override
        protected String getCommonSuperClass(String a, String b) {
          return Type.getInternalName(Object.class);
        }
      };
  private final List<Constant> constants = new ArrayList<>();

  ClassBuilder(String name, Class<?> parent) {
    this.name = name;
    this.parent = Type.getInternalName(parent);
    writer.visit(V17, ACC_PUBLIC | ACC_FINAL | ACC_SUPER, name, null, this.parent, null);
  }

  void field(String field, Class<?> type) {
    writer.visitField(0, field, Type.getDescriptor(type), null, null).visitEnd();
  }

  /** Starts a public instance method or constructor. */
  Code method(String method, String descriptor) {
    return new Code(this, writer.visitMethod(ACC_PUBLIC, method, descriptor, null, null));
  }

  /** Starts the override of a method of the parent class. */
  Code override(Class<?> owner, String method, int parameters) {
    return method(method, RuntimeMethods.find(owner, method, parameters).descriptor());
  }

  /** Overrides a method that has no parameters, to return a constant. */
  void getter(Class<?> owner, String method, Object value) {
    Code code = override(owner, method, 0);
    code.constant(value, value.getClass());
    code.finish(ARETURN);
  }

  void emptyConstructor() {
    Code code = method("<init>", "()V");
    code.load(0);
    code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
    code.finish(RETURN);
  }

  /** Adds a constant, and returns the name of its field. */
  String constant(Object value, Class<?> type) {
    constants.add(new Constant(value, type));
    return constantName(constants.size() - 1);
  }

  void finish(ChunkLoader loader) {
    Code code = new Code(this, writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null));
    code.visitLdcInsn(Type.getObjectType(name));
    code.call(ChunkLoader.class, "constantsOf");
    for (int i = 0; i < constants.size(); i++) {
      String descriptor = Type.getDescriptor(constants.get(i).type);
      writer
          .visitField(ACC_PRIVATE | ACC_STATIC | ACC_FINAL, constantName(i), descriptor, null, null)
          .visitEnd();
      code.visitInsn(DUP);
      code.push(i);
      code.visitInsn(AALOAD);
      code.cast(constants.get(i).type);
      code.visitFieldInsn(PUTSTATIC, name, constantName(i), descriptor);
    }
    code.finish(RETURN);
    writer.visitEnd();
    loader.add(name, writer.toByteArray(), constants.stream().map(Constant::value).toArray());
  }

  private static String constantName(int index) {
    return "k" + index;
  }
}
