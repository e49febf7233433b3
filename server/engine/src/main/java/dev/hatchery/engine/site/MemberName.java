package dev.hatchery.engine.site;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import org.jspecify.annotations.Nullable;

/** A plain name that one place looks for in stored objects, and where it was last found. */
public final class MemberName {
  final String text;
  private int hint;

  /** The object's own string for it, which need not be the interned one. */
  private String lastKey;

  public MemberName(String text) {
    this.text = text;
    lastKey = text;
  }

  /** The member's index, or a negative number. */
  int indexIn(JsonObject object) {
    return ValueInternals.hasKeyAt(object, hint, lastKey) ? hint : search(object);
  }

  /** The member's value, if it is where it last was; otherwise null. */
  @Nullable Object atHintIn(JsonObject object) {
    return ValueInternals.valueIfAt(object, hint, lastKey);
  }

  private int search(JsonObject object) {
    int index = hint < object.size() && object.key(hint).equals(text) ? hint : object.indexOf(text);
    if (index >= 0) {
      hint = index;
      lastKey = object.key(index);
    }
    return index;
  }
}
