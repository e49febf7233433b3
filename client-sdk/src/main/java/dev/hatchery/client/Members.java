package dev.hatchery.client;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** An immutable JSON object under construction: what the request builders are made of. */
final class Members {
  static final Members NONE = new Members(Json.object());

  private static final long MAX_EXACT = 1L << 53;

  private final ObjectNode members;

  private Members(ObjectNode members) {
    this.members = members;
  }

  static Members of(String name, @Nullable Object value) {
    return NONE.with(name, value);
  }

  /** A copy with one member set. The value is read now, so later changes to it have no effect. */
  Members with(String name, @Nullable Object value) {
    ObjectNode copy = Json.object().setAll(members);
    copy.set(name, Json.tree(value));
    return new Members(copy);
  }

  /** A copy with one member set inside the object of that name, which is begun if need be. */
  Members withInside(String name, String member, Object value) {
    ObjectNode inner = members.get(name) instanceof ObjectNode old ? old : Json.object();
    return with(name, new Members(inner).with(member, value));
  }

  /** A copy with a seed, which is sent as a string where a JSON number would lose digits. */
  Members withSeed(long seed) {
    return with("seed", seed >= -MAX_EXACT && seed <= MAX_EXACT ? seed : Long.toString(seed));
  }

  Members with(Members others) {
    ObjectNode copy = Json.object().setAll(members);
    copy.setAll(others.members);
    return new Members(copy);
  }

  @JsonValue
  JsonNode json() {
    return members;
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
