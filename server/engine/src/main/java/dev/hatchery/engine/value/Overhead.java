package dev.hatchery.engine.value;

import org.jspecify.annotations.Nullable;

/**
 * The most heap that a value takes beyond its {@link Values#bytes}. It follows from the value
 * alone, so it assumes that no key is shared, but for those of one letter, which always are. Values
 * keep it in words of 8 bytes, which fit an int.
 */
final class Overhead {
  /** An object's own fields, and the headers of its two arrays. */
  static final int OBJECT_WORDS = 5;

  static final int ARRAY_WORDS = 1;

  private static final int KEY_WORDS = 6;
  private static final int MEMBER_BOX_WORDS = 2;
  private static final int ITEM_BOX_WORDS = 1;
  private static final int MAX_VECTOR_MEMBERS = 4;

  private static final String[] LETTERS = new String[0x80];

  static {
    for (char letter = 0; letter < LETTERS.length; letter++) {
      LETTERS[letter] = String.valueOf(letter).intern();
    }
  }

  private Overhead() {}

  /** In bytes. */
  static long of(@Nullable Object value) {
    return (long) Long.BYTES * words(value);
  }

  /** The same for an entity's field, where a vector such as {@code {x, y}} lies in columns. */
  static long ofField(@Nullable Object value) {
    return value instanceof JsonObject object && isVector(object) ? 0 : of(value);
  }

  private static boolean isVector(JsonObject object) {
    return object.size() <= MAX_VECTOR_MEMBERS
        && object.overheadWords() == OBJECT_WORDS + MEMBER_BOX_WORDS * object.size()
        && object.bytes() == JsonObject.EMPTY.bytes() + JsonObject.slotBytes("x") * object.size()
        && !object.isEmpty();
  }

  /** False if no object that has those keys, and perhaps more, is a vector. */
  static boolean mayBeVector(String[] keys) {
    for (String key : keys) {
      if (!isLetter(key)) {
        return false;
      }
    }
    return keys.length <= MAX_VECTOR_MEMBERS;
  }

  static int words(@Nullable Object value) {
    if (value instanceof JsonObject object) {
      return object.overheadWords();
    }
    return value instanceof JsonArray array ? array.overheadWords() : 0;
  }

  static long itemWords(@Nullable Object value) {
    return Values.bytes(value) == 0 ? ITEM_BOX_WORDS : words(value);
  }

  /** A long key may take two bytes a character, where {@link Values#bytes} counts one. */
  static long memberWords(String key, @Nullable Object value) {
    return (isLetter(key) ? 0 : KEY_WORDS + (key.length() >> 4 << 1))
        + (Values.bytes(value) == 0 ? MEMBER_BOX_WORDS : (long) words(value));
  }

  /** Swaps a key of one letter for the string that all objects share. */
  @SuppressWarnings("ReferenceEquality") // Other threads may be reading the array.
  static void shareLetter(String[] keys, int index) {
    String key = keys[index];
    if (isLetter(key) && key != LETTERS[key.charAt(0)]) {
      keys[index] = LETTERS[key.charAt(0)];
    }
  }

  private static boolean isLetter(String key) {
    return key.length() == 1 && key.charAt(0) < LETTERS.length;
  }

  /** A value that shares its parts can double at each level. */
  static int capped(long words) {
    return (int) Math.min(words, Integer.MAX_VALUE);
  }
}
