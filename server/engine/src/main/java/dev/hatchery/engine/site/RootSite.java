package dev.hatchery.engine.site;

import dev.hatchery.lua.runtime.HostTable;
import org.jspecify.annotations.Nullable;

/** Where a path into a stored value starts. One that is no entity's ignores the row. */
public abstract class RootSite extends Site {
  /** What is there: a Lua value, or a {@link StoredNodes node}. */
  public abstract @Nullable Object value(int row, int guess);

  /** The view of the array or object there, as the general tier would read it. */
  abstract HostTable view(int row, int guess);

  /**
   * Replaces a number or a boolean further in by another, without a view, if that is quick.
   *
   * @return false, having done nothing, otherwise
   */
  boolean replaceScalar(int row, PathSite path, Object scalar) {
    return false;
  }
}
