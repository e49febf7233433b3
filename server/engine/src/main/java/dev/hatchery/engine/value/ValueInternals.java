package dev.hatchery.engine.value;

/** Internal, and no part of the API: shortcuts for the engine, which check nothing. */
public final class ValueInternals {
  private ValueInternals() {}

  /** A copy with one item replaced by a stored value of the same bytes and depth. */
  public static JsonArray withReplaced(JsonArray array, int index, Object value) {
    return array.withReplaced(index, value);
  }

  /** A copy with one member's value replaced by a stored value of the same bytes and depth. */
  public static JsonObject withReplaced(JsonObject object, int index, Object value) {
    return object.withReplaced(index, value);
  }

  /** Whether that very string is the key at the index, which may be out of bounds. */
  public static boolean hasKeyAt(JsonObject object, int index, String key) {
    return object.hasKeyAt(index, key);
  }
}
