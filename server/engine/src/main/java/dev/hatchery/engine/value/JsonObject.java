package dev.hatchery.engine.value;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.HatcheryException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable object of stored values, sorted by key. It holds no nulls: null means absent. Large
 * ones share their parts.
 */
public final class JsonObject {
  /** In a merge patch, and nowhere else, the member's value that removes it. */
  public static final Object NULL = Removal.NULL;

  public static final JsonObject EMPTY = ofSorted(new String[0], new Object[0]);

  private static final int FEW_KEYS = 8;
  private static final int OWN_BYTES = 32;

  private enum Removal {
    NULL
  }

  /** The members of a large object, and otherwise null. */
  final @Nullable ValueChunk tree;

  /** The keys of a small object, and otherwise none; the values likewise. */
  private final String[] keys;

  private final Object[] values;
  private final long bytes;
  private final int overheadWords;
  private final int depth;

  private JsonObject(
      String[] keys,
      Object[] values,
      @Nullable ValueChunk tree,
      long bytes,
      int overheadWords,
      int depth) {
    this.overheadWords = overheadWords;
    this.keys = keys;
    this.values = values;
    this.tree = tree;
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
    return ofSorted(sorted.keySet().toArray(new String[0]), sorted.values().toArray());
  }

  /**
   * Takes over sorted, distinct keys and their stored values. Neither array may change again.
   *
   * @deprecated internal to the engine, since it checks nothing; use {@link #of}
   */
  @Deprecated(since = "0.2.0")
  public static JsonObject wrap(String[] sortedKeys, Object[] values) {
    return ofSorted(sortedKeys, values);
  }

  static JsonObject ofSorted(String[] sortedKeys, Object[] values) {
    if (sortedKeys.length > ValueChunk.WIDTH) {
      return ofTree(ValueChunk.of(sortedKeys, values));
    }
    long total = OWN_BYTES;
    long overhead = Overhead.OBJECT_WORDS;
    int deepest = 0;
    for (int i = 0; i < sortedKeys.length; i++) {
      Overhead.shareLetter(sortedKeys, i);
      overhead += Overhead.memberWords(sortedKeys[i], values[i]);
      total += memberBytes(sortedKeys[i], values[i]);
      deepest = Math.max(deepest, Values.depth(values[i]));
    }
    return new JsonObject(
        sortedKeys,
        values,
        null,
        Math.min(total, Values.MAX_BYTES),
        Overhead.capped(overhead),
        deepest + 1);
  }

  static JsonObject ofTree(ValueChunk tree) {
    if (tree.size() <= ValueChunk.WIDTH) {
      return ofSorted(tree.copyOfKeys(), tree.copyOfValues());
    }
    long total = Math.min(OWN_BYTES + tree.bytes, Values.MAX_BYTES);
    int overhead = Overhead.capped((long) Overhead.OBJECT_WORDS + tree.overheadWords);
    return new JsonObject(EMPTY.keys, EMPTY.values, tree, total, overhead, tree.depth + 1);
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
    return tree == null ? keys.length : tree.size();
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  public String key(int index) {
    return tree == null ? keys[index] : tree.key(index);
  }

  public Object value(int index) {
    return tree == null ? values[index] : requireNonNull(tree.get(index));
  }

  public List<String> keys() {
    return Collections.unmodifiableList(
        tree == null ? Arrays.asList(keys) : new IndexedList<>(tree.size(), tree::key));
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
    return tree == null ? Arrays.binarySearch(keys, key) : tree.indexOf(key);
  }

  public @Nullable Object get(String key) {
    int index = indexOf(key);
    return index < 0 ? null : value(index);
  }

  /** A copy with the member set to a stored value, or removed by null. */
  public JsonObject with(String key, @Nullable Object value) {
    int index = indexOf(key);
    if (index < 0 && value == null) {
      return this;
    }
    if (index >= 0 && value != null && Values.sameSize(value, value(index))) {
      return withReplaced(index, value);
    }
    ValueChunk whole =
        tree != null
            ? tree
            : ValueChunk.leaf(
                keys, values, bytes - OWN_BYTES, overheadWords - Overhead.OBJECT_WORDS, depth - 1);
    ValueChunk changed = whole.withMember(index, key, value);
    if (changed == null) {
      ValueEditor editor = new ValueEditor(this, false);
      put(editor, key, value);
      return (JsonObject) editor.build();
    }
    return tree != null ? ofTree(changed) : ofLeaf(changed);
  }

  @SuppressWarnings("NullAway") // An object's leaf has keys, and holds no nulls.
  private static JsonObject ofLeaf(ValueChunk leaf) {
    return new JsonObject(
        leaf.keys,
        leaf.slots,
        null,
        OWN_BYTES + leaf.bytes,
        Overhead.OBJECT_WORDS + leaf.overheadWords,
        leaf.depth + 1);
  }

  private static void put(ValueEditor editor, String key, @Nullable Object value) {
    int index = editor.indexOf(key);
    if (index < 0 && value != null) {
      editor.insert(~index, key, value);
    } else if (index >= 0 && value == null) {
      editor.remove(index);
    } else if (index >= 0) {
      editor.set(index, value);
    }
  }

  /** The members whose keys pass the test. */
  public JsonObject only(Predicate<String> keep) {
    String[] allKeys = allKeys();
    String[] keptKeys = new String[allKeys.length];
    Object[] keptValues = new Object[allKeys.length];
    int kept = 0;
    for (int i = 0; i < allKeys.length; i++) {
      if (keep.test(allKeys[i])) {
        keptKeys[kept] = allKeys[i];
        keptValues[kept++] = value(i);
      }
    }
    return kept == allKeys.length
        ? this
        : ofSorted(Arrays.copyOf(keptKeys, kept), Arrays.copyOf(keptValues, kept));
  }

  /** The result of a JSON merge patch (RFC 7396). */
  public JsonObject merge(JsonObject patch) {
    if (patch.isEmpty()) {
      return this;
    }
    if (isEmpty() && !patch.removesAnything()) {
      return patch;
    }
    if (patch.size() <= FEW_KEYS && size() > FEW_KEYS) {
      JsonObject merged = this;
      for (int i = 0; i < patch.size(); i++) {
        merged = merged.with(patch.key(i), patched(get(patch.key(i)), patch.value(i)));
      }
      return merged;
    }
    ValueEditor editor = new ValueEditor(this, false);
    patch.forEach((key, change) -> put(editor, key, patched(get(key), change)));
    return (JsonObject) editor.build();
  }

  /** What one member of a merge patch makes of the value that was there. */
  public static @Nullable Object patched(@Nullable Object old, Object change) {
    if (change instanceof JsonObject nested) {
      return (old instanceof JsonObject target ? target : EMPTY).merge(nested);
    }
    return change == NULL ? null : change;
  }

  public void forEach(BiConsumer<String, Object> action) {
    if (tree != null) {
      tree.forEachLeaf(leaf -> leaf.forEachMember(action));
    }
    for (int i = 0; i < keys.length; i++) {
      action.accept(keys[i], values[i]);
    }
  }

  /** Visits the members, apart from some that it is known to share with the other. */
  void forEachUnshared(JsonObject other, BiConsumer<String, Object> action) {
    if (tree != null && other.tree != null) {
      tree.forEachLeafNotIn(other.tree, leaf -> leaf.forEachMember(action));
    } else {
      forEach(action);
    }
  }

  private boolean removesAnything() {
    for (int i = 0; i < size(); i++) {
      Object value = value(i);
      if (value == NULL || (value instanceof JsonObject nested && nested.removesAnything())) {
        return true;
      }
    }
    return false;
  }

  /** A small object's own array of values. */
  Object[] flatValues() {
    return values;
  }

  /** The keys in an array that must not be changed. */
  String[] allKeys() {
    return tree == null ? keys : tree.copyOfKeys();
  }

  Object[] copyOfValues() {
    return tree == null
        ? Arrays.copyOf(values, values.length, Object[].class)
        : tree.copyOfValues();
  }

  JsonObject withReplaced(int index, Object value) {
    if (tree != null) {
      return new JsonObject(
          keys, values, tree.withReplaced(index, value), bytes, overheadWords, depth);
    }
    Object[] replaced = copyOfValues();
    replaced[index] = value;
    return new JsonObject(keys, replaced, null, bytes, overheadWords, depth);
  }

  /** See {@link ValueInternals#withValues}. */
  JsonObject withValues(Object[] replacements) {
    for (Object value : replacements) {
      if (!(value instanceof Double)) {
        return ofSorted(keys, replacements);
      }
    }
    return new JsonObject(keys, replacements, null, bytes, overheadWords, depth);
  }

  @SuppressWarnings("ReferenceEquality") // A miss only sends the caller to indexOf.
  @Nullable Object valueIfAt(int index, String key) {
    return index >= 0 && index < keys.length && keys[index] == key ? values[index] : null;
  }

  @SuppressWarnings("ReferenceEquality") // A miss only sends the caller to indexOf.
  boolean hasKeyAt(int index, String key) {
    return index >= 0 && index < size() && key(index) == key;
  }

  long bytes() {
    return bytes;
  }

  int overheadWords() {
    return overheadWords;
  }

  int depth() {
    return depth;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof JsonObject object
            && (tree == null
                ? object.tree == null
                    && Arrays.equals(keys, object.keys)
                    && Arrays.equals(values, object.values)
                : object.tree != null && tree.sameEntries(object.tree)));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(allKeys())
        + Arrays.hashCode(tree == null ? values : tree.copyOfValues());
  }

  @Override
  public String toString() {
    return IntStream.range(0, size())
        .mapToObj(i -> key(i) + "=" + value(i))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
