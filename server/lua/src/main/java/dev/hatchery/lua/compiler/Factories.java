package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import dev.hatchery.lua.runtime.ClosureFactory;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.Variable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * The {@link ClosureFactory} of each function in a chunk. Most are never wanted, so each is
 * generated on first use. Any thread may ask.
 */
final class Factories implements Function<FunctionNode, ClosureFactory> {
  private static final int CAPTURES_SLOT = 2;

  private record Target(String className, @Nullable Variable self) {}

  private final ChunkLoader loader;
  private final IdentityHashMap<FunctionNode, Target> targets = new IdentityHashMap<>();
  private final IdentityHashMap<FunctionNode, ClosureFactory> generated = new IdentityHashMap<>(2);

  Factories(Analysis analysis, ChunkLoader loader) {
    this.loader = loader;
    for (Body body : analysis.bodies) {
      targets.put(body.function, new Target(analysis.className(body.function), body.self));
    }
  }

  @Override
  public synchronized ClosureFactory apply(FunctionNode function) {
    return generated.computeIfAbsent(function, this::generate);
  }

  private ClosureFactory generate(FunctionNode function) {
    Target target = targets.get(function);
    if (target == null) {
      throw new IllegalArgumentException(function.name() + " is not a function of this chunk");
    }
    ClassBuilder builder = new ClassBuilder(target.className + "Factory", ClosureFactory.class);
    builder.emptyConstructor();
    Code code = builder.override(ClosureFactory.class, "create", RuntimeMethods.ANY_ARITY);
    code.newClosure(target.className);
    List<Variable> upvalues = function.upvalues();
    for (int i = 0; i < upvalues.size(); i++) {
      if (!upvalues.get(i).equals(target.self)) {
        Class<?> type = Variables.rawType(upvalues.get(i));
        code.visitInsn(DUP);
        code.load(CAPTURES_SLOT);
        code.push(i);
        code.visitInsn(AALOAD);
        code.cast(type);
        code.visitFieldInsn(
            PUTFIELD, target.className, Variables.upvalueField(i), Type.getDescriptor(type));
      }
    }
    code.finish(ARETURN);
    builder.finish(loader);
    return loader.instantiate(builder.name, ClosureFactory.class);
  }
}
