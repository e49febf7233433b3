package dev.hatchery.engine.storage;

import dev.hatchery.engine.value.JsonObject;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Stands in a field's cell for an object whose members are in columns of their own. */
final class Shape {
  /** Sorted, and never changed. */
  final String[] members;

  Shape(JsonObject object) {
    members = object.keys().toArray(new String[0]);
  }

  boolean describes(JsonObject object) {
    if (object.size() != members.length) {
      return false;
    }
    for (int i = 0; i < members.length; i++) {
      if (!members[i].equals(object.key(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Shape shape && Arrays.equals(members, shape.members));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(members);
  }
}
