package dev.hatchery.engine.specializer.operand;

import dev.hatchery.engine.site.RootSite;
import dev.hatchery.engine.specializer.speculation.Uses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored array or object, known by the way to it, so that it needs no view. A view follows its
 * value and a path does not: after anything that may have moved a value, the code checks that
 * nothing under the same name has moved.
 *
 * @param names an entity's field and the fixed names that follow it; none for a resource
 * @param keys the settled keys after those
 * @param present the local that says whether it is not nil, or {@link #NO_LOCAL} if it never is
 * @param node the local with its node, or {@link #NO_LOCAL}
 * @param nodeAt {@link Writes#count} when that was read
 */
public record StoredPath(
    Root root,
    List<String> names,
    List<Value> keys,
    int present,
    int node,
    int nodeAt,
    @Nullable Uses uses)
    implements Value {
  public static final int NO_LOCAL = -1;

  /**
   * The read of a field or a resource that a path starts with.
   *
   * @param resource null for a field
   * @param row the local with the entity's row, if it is a field
   * @param guess the number of the guess that this way of reading it will do
   * @param readAt {@link Writes#count} when it was read
   * @param outlivesWrite whether the path is used after a write, and so needs {@code moves}
   * @param moves the local with the count of moves when it was read
   */
  public record Root(
      String name,
      @Nullable RootSite resource,
      int row,
      int guess,
      int readAt,
      Facts.Flag outlivesWrite,
      int moves) {}

  public boolean isOptional() {
    return present != NO_LOCAL;
  }

  /** Whether it has a column of its own, if its objects are spread. */
  public boolean isAllNames() {
    return keys.isEmpty() && root.resource == null;
  }

  public StoredPath holding(int presentLocal, int nodeLocal, int writes, @Nullable Uses newUses) {
    return new StoredPath(root, names, keys, presentLocal, nodeLocal, writes, newUses);
  }
}
