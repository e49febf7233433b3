package dev.hatchery.engine.specializer.operand;

import dev.hatchery.engine.site.RootSite;
import dev.hatchery.engine.specializer.speculation.Uses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored array or object, known by the way to it, so that it needs no view. A view follows its
 * value and a path does not: after anything that may have moved a value, the code checks that
 * nothing under the same name has moved, at its level or above.
 *
 * @param names an entity's field and the fixed names that follow it; none for a resource
 * @param keys the settled keys after those
 * @param read null while it is being read
 * @param present the local that says whether it is not nil, or {@link #NO_LOCAL} if it never is
 * @param node the local with its node, or {@link #NO_LOCAL}
 * @param nodeAt {@link Writes#count} when that was read
 */
public record StoredPath(
    Root root,
    List<String> names,
    List<Value> keys,
    @Nullable Read read,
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
   */
  public record Root(String name, @Nullable RootSite resource, int row, int guess) {}

  /**
   * The read that gave a path, which led to the right value then.
   *
   * @param guess the number of the guess that the value stays where it is
   * @param writes {@link Writes#count} at that point
   * @param outlivesWrite whether the path is used after a write, and so needs {@code moves}
   * @param moves the local with the count of moves at that point
   */
  public record Read(int guess, int writes, Facts.Flag outlivesWrite, int moves) {}

  /** How many keys lead from the field's or resource's own value to this. */
  public int level() {
    return Math.max(0, names.size() - 1) + keys.size();
  }

  public boolean isOptional() {
    return present != NO_LOCAL;
  }

  /** Whether it has a column of its own, if its objects are spread. */
  public boolean isAllNames() {
    return keys.isEmpty() && root.resource == null;
  }

  public StoredPath holding(int presentLocal, int nodeLocal, int writes, @Nullable Uses newUses) {
    return new StoredPath(root, names, keys, read, presentLocal, nodeLocal, writes, newUses);
  }

  public StoredPath readBy(Read given) {
    return new StoredPath(root, names, keys, given, present, node, nodeAt, uses);
  }
}
