package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;

/** Finds the runtime's methods by name, so that the compiler spells out no descriptors. */
final class RuntimeMethods {
  /** Matches a method that has no overloads. */
  static final int ANY_ARITY = -1;

  record Member(int opcode, String owner, String name, String descriptor) {}

  private record Key(Class<?> owner, String name, int parameters) {}

  private static final Map<Key, Member> FOUND = new ConcurrentHashMap<>();

  private RuntimeMethods() {}

  static Member find(Class<?> owner, String name, int parameters) {
    return FOUND.computeIfAbsent(new Key(owner, name, parameters), RuntimeMethods::search);
  }

  private static Member search(Key key) {
    List<Method> matches =
        Arrays.stream(key.owner.getDeclaredMethods())
            .filter(method -> method.getName().equals(key.name) && !method.isBridge())
            .filter(
                method ->
                    key.parameters == ANY_ARITY || method.getParameterCount() == key.parameters)
            .toList();
    if (matches.size() != 1) {
      throw new IllegalArgumentException(matches.size() + " methods match " + key);
    }
    Method method = matches.get(0);
    int opcode = Modifier.isStatic(method.getModifiers()) ? INVOKESTATIC : INVOKEVIRTUAL;
    return new Member(
        opcode, Type.getInternalName(key.owner), key.name, Type.getMethodDescriptor(method));
  }
}
