package dev.hatchery.lua.compiler;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Defines one chunk's classes when they are first needed. They unload together, with it. */
public final class ChunkLoader extends ClassLoader {
  private final Map<String, byte[]> undefined = new ConcurrentHashMap<>();
  private final Map<String, Object[]> constants = new ConcurrentHashMap<>();

  ChunkLoader() {
    super(ChunkLoader.class.getClassLoader());
  }

  /** The values of a generated class's static fields, for its initialiser. */
  public static Object[] constantsOf(Class<?> generated) {
    ChunkLoader loader = (ChunkLoader) generated.getClassLoader();
    return requireNonNull(loader.constants.remove(generated.getName()));
  }

  /** Adds a class, or replaces an earlier attempt at it. */
  void add(String name, byte[] bytecode, Object[] values) {
    undefined.put(name, bytecode);
    constants.put(name, values);
  }

  /** The classes that have not been needed yet. */
  List<byte[]> undefinedClasses() {
    return List.copyOf(undefined.values());
  }

  /** Makes an instance of a generated class through its constructor without arguments. */
  <T> T instantiate(String name, Class<T> type) {
    try {
      return loadClass(name).asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot instantiate " + name, e);
    }
  }

  /** Looks here first, since asking the parent costs a search of the class path and a throw. */
  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    byte[] bytecode = undefined.get(name);
    if (bytecode == null) {
      return super.loadClass(name, resolve);
    }
    Class<?> defined = defineClass(name, bytecode, 0, bytecode.length);
    undefined.remove(name);
    return defined;
  }
}
