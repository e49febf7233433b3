package dev.hatchery.engine.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal, and no part of the API: paths such as {@code p.size}, which reach into objects. Names
 * may have dots, so at each level the exact name wins, and then the longest that leads to a value.
 */
public final class ValuePaths {
  /** The most characters in a path that a user gives, since each dot costs a copy of it. */
  public static final int MAX_LENGTH = 1024;

  private ValuePaths() {}

  /** The value at a path, or null. */
  public static @Nullable Object get(JsonObject root, String path) {
    Object value = root.get(path);
    for (int dot = path.lastIndexOf('.');
        value == null && dot >= 0;
        dot = path.lastIndexOf('.', dot - 1)) {
      if (root.get(path.substring(0, dot)) instanceof JsonObject inner) {
        value = get(inner, path.substring(dot + 1));
      }
    }
    return value;
  }

  /** The root with another value at a path, or null if nothing is there. */
  public static @Nullable JsonObject replace(JsonObject root, String path, Object value) {
    if (root.get(path) != null) {
      return root.with(path, value);
    }
    for (int dot = path.lastIndexOf('.'); dot >= 0; dot = path.lastIndexOf('.', dot - 1)) {
      String name = path.substring(0, dot);
      JsonObject changed =
          root.get(name) instanceof JsonObject inner
              ? replace(inner, path.substring(dot + 1), value)
              : null;
      if (changed != null) {
        return root.with(name, changed);
      }
    }
    return null;
  }

  /** What a path that leads nowhere may have meant: those of the deepest object that it reaches. */
  public static List<String> beside(JsonObject root, String path) {
    for (int dot = path.lastIndexOf('.'); dot >= 0; dot = path.lastIndexOf('.', dot - 1)) {
      String name = path.substring(0, dot);
      if (root.get(name) instanceof JsonObject inner) {
        List<String> rest = beside(inner, path.substring(dot + 1));
        return new IndexedList<>(rest.size(), i -> name + "." + rest.get(i));
      }
    }
    return root.keys();
  }
}
