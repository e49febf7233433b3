package dev.hatchery.engine.value;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable array of stored values. It may hold nulls. */
public final class JsonArray {
  public static final JsonArray EMPTY = new JsonArray(new Object[0]);

  private final @Nullable Object[] items;
  private final long bytes;
  private final int depth;

  private JsonArray(@Nullable Object[] items) {
    this.items = items;
    long total = 48;
    int deepest = 0;
    for (Object item : items) {
      total = Math.min(total + 20 + Values.bytes(item), Values.MAX_BYTES);
      deepest = Math.max(deepest, Values.depth(item));
    }
    bytes = total;
    depth = deepest + 1;
  }

  private JsonArray(@Nullable Object[] items, long bytes, int depth) {
    this.items = items;
    this.bytes = bytes;
    this.depth = depth;
  }

  /** Copies the items, each through {@link Values#of}. */
  public static JsonArray of(Collection<? extends @Nullable Object> items) {
    @Nullable Object[] values = new Object[items.size()];
    int next = 0;
    for (Object item : items) {
      values[next++] = Values.of(item);
    }
    return new JsonArray(values);
  }

  /** Takes over an array of values that are already stored ones. The caller must let go of it. */
  public static JsonArray wrap(@Nullable Object[] items) {
    return new JsonArray(items);
  }

  public int size() {
    return items.length;
  }

  public boolean isEmpty() {
    return items.length == 0;
  }

  public @Nullable Object get(int index) {
    return items[index];
  }

  /** A read-only view of the items. */
  public List<@Nullable Object> items() {
    return Collections.<@Nullable Object>unmodifiableList(Arrays.<@Nullable Object>asList(items));
  }

  JsonArray withReplaced(int index, Object value) {
    @Nullable Object[] replaced = items.clone();
    replaced[index] = value;
    return new JsonArray(replaced, bytes, depth);
  }

  long bytes() {
    return bytes;
  }

  int depth() {
    return depth;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof JsonArray array && Arrays.equals(items, array.items));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(items);
  }

  @Override
  public String toString() {
    return Arrays.toString(items);
  }
}
