package dev.hatchery.engine.cell;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands in a cell for an object whose members are in columns of their own. */
public final class Shape {
  /** Sorted, and never changed. They are interned, as are paths, constants and columns' keys. */
  public final String[] members;

  /** Each member's {@link ColumnKey#member}. */
  public final String[] paths;

  /** Whether each name is short and ASCII, and so is its own Lua string at no cost. */
  public final boolean hasPlainNames;

  private final @Nullable String path;

  /** The path is that of the object's own column; null for a whole field. */
  public Shape(String[] sortedNames, @Nullable String path) {
    this.path = path;
    members = new String[sortedNames.length];
    Arrays.setAll(members, i -> sortedNames[i].intern());
    boolean plain = true;
    for (String member : members) {
      plain &= LuaStrings.isFreeKey(member);
    }
    hasPlainNames = plain;
    paths = path == null ? members : new String[members.length];
    for (int i = 0; path != null && i < members.length; i++) {
      paths[i] = ColumnKey.pathTo(path, members[i]).intern();
    }
  }

  /** Its names without the one at an index, or with another where a search says that it goes. */
  public String[] namesChangedAt(int found, String name) {
    if (found >= 0) {
      String[] fewer = Arrays.copyOf(members, members.length - 1);
      System.arraycopy(members, found + 1, fewer, found, fewer.length - found);
      return fewer;
    }
    String[] more = Arrays.copyOf(members, members.length + 1);
    System.arraycopy(members, ~found, more, ~found + 1, members.length - ~found);
    more[~found] = name;
    return more;
  }

  public boolean describes(String[] names, @Nullable String objectPath) {
    return Objects.equals(path, objectPath) && Arrays.equals(members, names);
  }

  public boolean describes(JsonObject object, @Nullable String objectPath) {
    if (object.size() != members.length || !Objects.equals(path, objectPath)) {
      return false;
    }
    for (int i = 0; i < members.length; i++) {
      if (!members[i].equals(object.key(i))) {
        return false;
      }
    }
    return true;
  }

  /** The path of a member's column, or null if the object has no such member. */
  public @Nullable String pathOf(String member) {
    int index = indexOf(member);
    return index < 0 ? null : paths[index];
  }

  /** The member's index, or a negative number if the object has no such member. */
  @SuppressWarnings("ReferenceEquality") // It mostly spares comparing characters.
  public int indexOf(String member) {
    for (int i = 0; i < members.length; i++) {
      if (members[i] == member) {
        return i;
      }
    }
    return Arrays.binarySearch(members, member);
  }

  /** Only shapes of one column are compared, and those have the same path. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Shape shape && Arrays.equals(members, shape.members));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(members);
  }
}
