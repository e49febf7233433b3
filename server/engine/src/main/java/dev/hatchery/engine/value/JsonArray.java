package dev.hatchery.engine.value;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable array of stored values. It may hold nulls. Large ones share their parts. */
public final class JsonArray {
  public static final JsonArray EMPTY = wrap(new Object[0]);

  static final int SLOT_BYTES = 20;

  private static final int OWN_BYTES = 48;

  /** The items of a large array, and otherwise null. */
  final @Nullable ValueChunk tree;

  /** The items of a small array, and otherwise none. */
  private final @Nullable Object[] items;

  private final long bytes;
  private final int overheadWords;
  private final int depth;

  private JsonArray(
      @Nullable Object[] items,
      @Nullable ValueChunk tree,
      long bytes,
      int overheadWords,
      int depth) {
    this.overheadWords = overheadWords;
    this.items = items;
    this.tree = tree;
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
    return wrap(values);
  }

  /** Takes over an array of values that are already stored ones. The caller must let go of it. */
  public static JsonArray wrap(@Nullable Object[] items) {
    if (items.length > ValueChunk.WIDTH) {
      return ofTree(ValueChunk.of(null, items));
    }
    long total = OWN_BYTES;
    long overhead = Overhead.ARRAY_WORDS;
    int deepest = 0;
    for (Object item : items) {
      overhead += Overhead.itemWords(item);
      total += SLOT_BYTES + Values.bytes(item);
      deepest = Math.max(deepest, Values.depth(item));
    }
    return new JsonArray(
        items, null, Math.min(total, Values.MAX_BYTES), Overhead.capped(overhead), deepest + 1);
  }

  static JsonArray ofTree(ValueChunk tree) {
    if (tree.size() <= ValueChunk.WIDTH) {
      return wrap(tree.copyOfValues());
    }
    return new JsonArray(
        EMPTY.items,
        tree,
        Math.min(OWN_BYTES + tree.bytes, Values.MAX_BYTES),
        Overhead.capped((long) Overhead.ARRAY_WORDS + tree.overheadWords),
        tree.depth + 1);
  }

  public int size() {
    return tree == null ? items.length : tree.size();
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  public @Nullable Object get(int index) {
    return tree == null ? items[index] : tree.get(index);
  }

  /** A read-only view of the items. */
  public List<@Nullable Object> items() {
    return Collections.<@Nullable Object>unmodifiableList(
        tree == null
            ? Arrays.<@Nullable Object>asList(items)
            : new IndexedList<@Nullable Object>(tree.size(), tree::get));
  }

  @Nullable Object[] copyOfItems() {
    return tree == null ? Arrays.copyOf(items, items.length, Object[].class) : tree.copyOfValues();
  }

  JsonArray withReplaced(int index, Object value) {
    if (tree != null) {
      return new JsonArray(items, tree.withReplaced(index, value), bytes, overheadWords, depth);
    }
    @Nullable Object[] replaced = copyOfItems();
    replaced[index] = value;
    return new JsonArray(replaced, null, bytes, overheadWords, depth);
  }

  /** A copy with a stored value put in before an index. It takes time for every item. */
  JsonArray withInserted(int index, @Nullable Object value) {
    @Nullable Object[] old = tree == null ? items : tree.copyOfValues();
    @Nullable Object[] longer = new Object[old.length + 1];
    System.arraycopy(old, 0, longer, 0, index);
    longer[index] = value;
    System.arraycopy(old, index, longer, index + 1, old.length - index);
    return resized(longer, value, 1, Math.max(depth, Values.depth(value) + 1));
  }

  /** A copy without the item at an index. It takes time for every item. */
  JsonArray without(int index) {
    @Nullable Object[] old = tree == null ? items : tree.copyOfValues();
    @Nullable Object[] shorter = new Object[old.length - 1];
    System.arraycopy(old, 0, shorter, 0, index);
    System.arraycopy(old, index + 1, shorter, index, shorter.length - index);
    int deepest = 0;
    for (int i = 0; i < shorter.length && deepest + 1 < depth; i++) {
      deepest = Math.max(deepest, Values.depth(shorter[i]));
    }
    return resized(shorter, old[index], -1, deepest + 1);
  }

  /** Takes over these items with one more or one fewer, and need not look at the others. */
  private JsonArray resized(@Nullable Object[] now, @Nullable Object item, int sign, int newDepth) {
    long total = bytes + sign * (SLOT_BYTES + Values.bytes(item));
    long words = overheadWords + sign * Overhead.itemWords(item);
    boolean isExact =
        Math.max(total, bytes) < Values.MAX_BYTES
            && Math.max(words, overheadWords) < Integer.MAX_VALUE;
    return isExact && now.length <= ValueChunk.WIDTH
        ? new JsonArray(now, null, total, (int) words, newDepth)
        : wrap(now);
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
        || (other instanceof JsonArray array
            && (tree == null
                ? array.tree == null && Arrays.equals(items, array.items)
                : array.tree != null && tree.sameEntries(array.tree)));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(tree == null ? items : tree.copyOfValues());
  }

  @Override
  public String toString() {
    return Arrays.toString(tree == null ? items : tree.copyOfValues());
  }
}
