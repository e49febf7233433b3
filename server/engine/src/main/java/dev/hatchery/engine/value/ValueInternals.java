package dev.hatchery.engine.value;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Internal, and no part of the API: shortcuts for the engine, which check nothing. */
public final class ValueInternals {
  /**
   * Copying so many entries for one change is quicker than an editor. Views charge nothing for such
   * a copy, so it must stay within what the rules leave free.
   */
  public static final int FEW_ENTRIES = 32;

  private ValueInternals() {}

  /** Takes over sorted, distinct keys and their stored values. Neither array may change again. */
  public static JsonObject object(String[] sortedKeys, Object[] values) {
    return JsonObject.ofSorted(sortedKeys, values);
  }

  /** An object with 0 under each of those keys, whose size is that of any with numbers there. */
  public static JsonObject zeros(List<String> sortedKeys) {
    return object(
        sortedKeys.toArray(new String[0]),
        Collections.nCopies(sortedKeys.size(), (Object) 0.0).toArray());
  }

  /**
   * Takes over stored values for the keys of an object that has only numbers, and is too small for
   * a tree. If they are numbers too, its size need not be worked out.
   */
  public static JsonObject withValues(JsonObject numbers, Object[] values) {
    return numbers.withValues(values);
  }

  /** The most heap that a stored value takes beyond its {@link Values#bytes}. */
  public static long overhead(@Nullable Object value) {
    return Overhead.of(value);
  }

  /** The same for the value of a live entity's field. */
  public static long fieldOverhead(@Nullable Object value) {
    return Overhead.ofField(value);
  }

  /** What a number or a boolean under that key adds to it, unless {@link #mayBeVector}. */
  public static long scalarOverhead(String key) {
    return Long.BYTES * Overhead.memberWords(key, true);
  }

  /** Whether a field's object with those keys, and perhaps more, may have no overhead at all. */
  public static boolean mayBeVector(String[] keys) {
    return Overhead.mayBeVector(keys);
  }

  /** The sorted keys. The array must not be changed. */
  public static String[] keysOf(JsonObject object) {
    return object.allKeys();
  }

  /** The items, in an array of the caller's own. */
  public static @Nullable Object[] copyOfItems(JsonArray array) {
    return array.copyOfItems();
  }

  /** A copy with one item replaced by a stored value of the same bytes and depth. */
  public static JsonArray withReplaced(JsonArray array, int index, Object value) {
    return array.withReplaced(index, value);
  }

  /** A copy with one member's value replaced by a stored value of the same bytes and depth. */
  public static JsonObject withReplaced(JsonObject object, int index, Object value) {
    return object.withReplaced(index, value);
  }

  /**
   * A copy of an object with other sorted keys, which it lacks, and their values. The copy shares
   * no array with it.
   */
  public static JsonObject joined(JsonObject object, String[] keys, Object[] values) {
    int own = object.size();
    String[] allKeys = Arrays.copyOf(object.allKeys(), own + keys.length);
    Object[] allValues = Arrays.copyOf(object.copyOfValues(), allKeys.length);
    for (int i = keys.length - 1; i >= 0; i--) {
      int place = ~Arrays.binarySearch(allKeys, 0, own, keys[i]);
      System.arraycopy(allKeys, place, allKeys, place + i + 1, own - place);
      System.arraycopy(allValues, place, allValues, place + i + 1, own - place);
      allKeys[place + i] = keys[i];
      allValues[place + i] = values[i];
      own = place;
    }
    return JsonObject.ofSorted(allKeys, allValues);
  }

  /**
   * The object's own array that holds the member at an index. {@link #withReplaced} gives that
   * member a new one, which its caller may change for as long as nothing else has seen the copy.
   */
  public static @Nullable Object[] arrayOf(JsonObject object, int index) {
    return object.tree == null ? object.flatValues() : object.tree.leafOf(index).slots;
  }

  /** The member's place in that array. */
  public static int placeInArray(JsonObject object, int index) {
    return object.tree == null ? index : object.tree.placeInLeaf(index);
  }

  /** The entry of an array or an object at an index. */
  public static @Nullable Object entryAt(Object container, int index) {
    return container instanceof JsonArray array
        ? array.get(index)
        : ((JsonObject) container).value(index);
  }

  /** A copy of a short array with a stored value put in before an index. */
  public static JsonArray withInserted(JsonArray array, int index, @Nullable Object value) {
    return array.withInserted(index, value);
  }

  /** A copy of a small array or object without the entry at an index. */
  public static Object without(Object container, int index) {
    if (container instanceof JsonObject object) {
      String removed = object.key(index);
      return object.only(key -> !key.equals(removed));
    }
    return ((JsonArray) container).without(index);
  }

  /** A copy of an array or an object with the entry at an index replaced by any stored value. */
  public static Object withEntry(Object container, int index, Object value) {
    if (container instanceof JsonArray array && Values.sameSize(array.get(index), value)) {
      return array.withReplaced(index, value);
    }
    if (container instanceof JsonObject object && Values.sameSize(object.value(index), value)) {
      return object.withReplaced(index, value);
    }
    if (container instanceof JsonObject object) {
      return object.with(object.key(index), value);
    }
    if (container instanceof JsonArray array && array.size() <= FEW_ENTRIES) {
      @Nullable Object[] items = array.copyOfItems();
      items[index] = value;
      return JsonArray.wrap(items);
    }
    ValueEditor editor = new ValueEditor(container, false);
    editor.set(index, value);
    return editor.build();
  }

  /**
   * The members that are new or different, and {@link JsonObject#NULL} for those that are gone. It
   * does not look at the parts that the objects share.
   */
  public static JsonObject changes(JsonObject old, JsonObject now) {
    TreeMap<String, Object> changes = new TreeMap<>();
    now.forEachUnshared(
        old,
        (key, value) -> {
          if (!value.equals(old.get(key))) {
            changes.put(key, value);
          }
        });
    old.forEachUnshared(
        now,
        (key, value) -> {
          if (now.indexOf(key) < 0) {
            changes.put(key, JsonObject.NULL);
          }
        });
    return JsonObject.ofSorted(changes.keySet().toArray(new String[0]), changes.values().toArray());
  }

  /** The member's value if {@link #hasKeyAt}, and the object is small; otherwise null. */
  public static @Nullable Object valueIfAt(JsonObject object, int index, String key) {
    return object.valueIfAt(index, key);
  }

  /** Whether that very string is the key at the index, which may be out of bounds. */
  public static boolean hasKeyAt(JsonObject object, int index, String key) {
    return object.hasKeyAt(index, key);
  }
}
