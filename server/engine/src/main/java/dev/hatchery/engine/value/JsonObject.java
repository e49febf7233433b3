package dev.hatchery.engine.value;

import dev.hatchery.engine.error.HatcheryException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable object of stored values, sorted by key. It holds no nulls: null means absent. */
public final class JsonObject {
  /** In a merge patch, and nowhere else, the member's value that removes it. */
  public static final Object NULL = Removal.NULL;

  public static final JsonObject EMPTY = new JsonObject(new String[0], new Object[0]);

  private static final int FEW_KEYS = 8;

  private enum Removal {
    NULL
  }

  private final String[] keys;
  private final Object[] values;
  private final long bytes;
  private final int depth;

  private JsonObject(String[] keys, Object[] values) {
    this.keys = keys;
    this.values = values;
    long total = 32;
    int deepest = 0;
    for (int i = 0; i < keys.length; i++) {
      total = Math.min(total + memberBytes(keys[i], values[i]), Values.MAX_BYTES);
      deepest = Math.max(deepest, Values.depth(values[i]));
    }
    bytes = total;
    depth = deepest + 1;
  }

  private JsonObject(String[] keys, Object[] values, long bytes, int depth) {
    this.keys = keys;
    this.values = values;
    this.bytes = bytes;
    this.depth = depth;
  }

  /** Copies a map with string keys, each value through {@link Values#of}. Nulls are left out. */
  public static JsonObject of(Map<?, ?> members) {
    TreeMap<String, Object> sorted = new TreeMap<>();
    members.forEach(
        (key, plain) -> {
          if (!(key instanceof String name)) {
            throw HatcheryException.invalid("an object's keys must be strings");
          }
          Object value = plain == NULL ? NULL : Values.of(plain);
          if (value != null) {
            sorted.put(name, value);
          }
        });
    return new JsonObject(sorted.keySet().toArray(new String[0]), sorted.values().toArray());
  }

  /** Takes over sorted, distinct keys and their stored values. Neither array may change again. */
  public static JsonObject wrap(String[] sortedKeys, Object[] values) {
    return new JsonObject(sortedKeys, values);
  }

  /** What one member counts toward a world's size. */
  public static long memberBytes(String key, @Nullable Object value) {
    return value == null ? 0 : slotBytes(key) + Values.bytes(value);
  }

  /** The same, apart from its value. */
  public static long slotBytes(String key) {
    return 16L + key.length();
  }

  public int size() {
    return keys.length;
  }

  public boolean isEmpty() {
    return keys.length == 0;
  }

  public String key(int index) {
    return keys[index];
  }

  public Object value(int index) {
    return values[index];
  }

  public List<String> keys() {
    return Collections.unmodifiableList(Arrays.asList(keys));
  }

  /** The key's index, or as {@link Arrays#binarySearch} says where it would go. */
  @SuppressWarnings(
      "ReferenceEquality") // Keys are mostly interned, which spares comparing characters.
  public int indexOf(String key) {
    for (int i = 0; keys.length <= FEW_KEYS && i < keys.length; i++) {
      if (keys[i] == key) {
        return i;
      }
    }
    return Arrays.binarySearch(keys, key);
  }

  public @Nullable Object get(String key) {
    int index = indexOf(key);
    return index < 0 ? null : values[index];
  }

  /** A copy with the member set to a stored value, or removed by null. */
  public JsonObject with(String key, @Nullable Object value) {
    int index = indexOf(key);
    if (value == null) {
      return index < 0 ? this : new JsonObject(removed(keys, index), removed(values, index));
    }
    if (index < 0) {
      return new JsonObject(inserted(keys, ~index, key), inserted(values, ~index, value));
    }
    Object[] replaced = values.clone();
    replaced[index] = value;
    boolean sameSize = Values.bytes(value) == 0 && Values.bytes(values[index]) == 0;
    return sameSize ? new JsonObject(keys, replaced, bytes, depth) : new JsonObject(keys, replaced);
  }

  /** The members whose keys pass the test. */
  public JsonObject only(Predicate<String> keep) {
    String[] keptKeys = new String[keys.length];
    Object[] keptValues = new Object[keys.length];
    int kept = 0;
    for (int i = 0; i < keys.length; i++) {
      if (keep.test(keys[i])) {
        keptKeys[kept] = keys[i];
        keptValues[kept++] = values[i];
      }
    }
    return kept == keys.length
        ? this
        : new JsonObject(Arrays.copyOf(keptKeys, kept), Arrays.copyOf(keptValues, kept));
  }

  /** The result of a JSON merge patch (RFC 7396). */
  public JsonObject merge(JsonObject patch) {
    if (patch.isEmpty()) {
      return this;
    }
    if (isEmpty() && !patch.removesAnything()) {
      return patch;
    }
    Map<String, @Nullable Object> merged = new HashMap<>();
    forEach(merged::put);
    patch.forEach((key, change) -> merged.put(key, patched(get(key), change)));
    return of(merged);
  }

  /** What one member of a merge patch makes of the value that was there. */
  public static @Nullable Object patched(@Nullable Object old, Object change) {
    if (change instanceof JsonObject nested) {
      return (old instanceof JsonObject target ? target : EMPTY).merge(nested);
    }
    return change == NULL ? null : change;
  }

  public void forEach(BiConsumer<String, Object> action) {
    for (int i = 0; i < keys.length; i++) {
      action.accept(keys[i], values[i]);
    }
  }

  private boolean removesAnything() {
    for (Object value : values) {
      if (value == NULL || (value instanceof JsonObject nested && nested.removesAnything())) {
        return true;
      }
    }
    return false;
  }

  private static <T> T[] inserted(T[] array, int index, T item) {
    T[] longer = Arrays.copyOf(array, array.length + 1);
    System.arraycopy(array, index, longer, index + 1, array.length - index);
    longer[index] = item;
    return longer;
  }

  private static <T> T[] removed(T[] array, int index) {
    T[] shorter = Arrays.copyOf(array, array.length - 1);
    System.arraycopy(array, index + 1, shorter, index, shorter.length - index);
    return shorter;
  }

  JsonObject withReplaced(int index, Object value) {
    Object[] replaced = values.clone();
    replaced[index] = value;
    return new JsonObject(keys, replaced, bytes, depth);
  }

  @SuppressWarnings("ReferenceEquality") // A miss only sends the caller to indexOf.
  boolean hasKeyAt(int index, String key) {
    return index >= 0 && index < keys.length && keys[index] == key;
  }

  long bytes() {
    return bytes;
  }

  int depth() {
    return depth;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof JsonObject object
            && Arrays.equals(keys, object.keys)
            && Arrays.equals(values, object.values));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(keys) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return IntStream.range(0, keys.length)
        .mapToObj(i -> keys[i] + "=" + values[i])
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
