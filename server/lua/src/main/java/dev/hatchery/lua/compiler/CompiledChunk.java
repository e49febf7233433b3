package dev.hatchery.lua.compiler;

import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.syntax.FunctionNode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A compiled chunk. The compiler generates a subclass that makes the main function. */
public abstract class CompiledChunk implements Chunk {
  /** What the generated subclass knows. */
  public record Summary(String name, FunctionNode tree, long bytes) {}

  /** Filled in on first use. Threads may race to do so, since they find the same. */
  private volatile @Nullable Set<String> mentioned;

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

  @Override
  public final boolean mentions(String name) {
    Set<String> names = mentioned;
    if (names == null) {
      names = Mentions.in(tree());
      mentioned = names;
    }
    return names.contains(name);
  }
}
