package dev.hatchery.lua.compiler;

import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.Prototype;
import dev.hatchery.lua.syntax.FunctionNode;

/** A compiled chunk. The compiler generates a subclass that makes the main function. */
public abstract class CompiledChunk implements Chunk {
  /** The prototype of the main function. */
  protected abstract Prototype prototype();

  @Override
  public final String name() {
    return prototype().chunkName();
  }

  @Override
  public final FunctionNode tree() {
    return prototype().tree();
  }
}
