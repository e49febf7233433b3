package dev.hatchery.lua.runtime;

import dev.hatchery.lua.syntax.FunctionNode;

/**
 * Compiled source. It is immutable, may be shared between threads and states, and its classes
 * unload once neither it nor a function made from it is reachable.
 */
public interface Chunk {
  /** The name that messages give it. */
  String name();

  /** The tree of its main function. */
  FunctionNode tree();

  /** About how much memory its tree and classes take. The figure is the same on every machine. */
  long bytes();

  /** Whether a Lua string is a field name, method name, global or literal anywhere in its tree. */
  boolean mentions(String name);

  /** Makes its main function in a state, without running it. */
  LuaClosure instantiate(LuaState state);
}
