package dev.hatchery.lua.compiler;

import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.syntax.FunctionNode;

/** A compiled chunk. The compiler generates a subclass that makes the main function. */
public abstract class CompiledChunk implements Chunk {
  /** What the generated subclass knows. */
  public record Summary(String name, FunctionNode tree, long bytes) {}

  protected abstract Summary summary();

  @Override
  public final String name() {
    return summary().name;
  }

  @Override
  public final FunctionNode tree() {
    return summary().tree;
  }

  @Override
  public final long bytes() {
    return summary().bytes;
  }
}
