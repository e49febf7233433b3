package dev.hatchery.client;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** An entity at one instant. Immutable. Jackson writes it as the server does. */
public final class Entity {
  private final JsonNode json;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Entity(JsonNode json) {
    this.json = json;
  }

  /** Its id, which its world gives out again only after {@link Rewind#reuseIds}. */
  public long id() {
    return json.path("id").asLong();
  }

  /** Its tags, sorted. */
  public List<String> tags() {
    return JsonNodes.elements(json.path("tags")).map(JsonNode::asText).toList();
  }

  /** Whether it has this tag. */
  public boolean has(String tag) {
    return tags().contains(tag);
  }

  /** Its groups, each a {@link String} or a {@link Long}. */
  public List<Object> groups() {
    return JsonNodes.elements(json.path("groups"))
        .<Object>map(group -> group.isNumber() ? group.asLong() : group.asText())
        .toList();
  }

  /** A copy of its data. */
  public JsonNode data() {
    return json.path("data").deepCopy();
  }

  /**
   * Its data as a record, bean or map. Fields that the type lacks are ignored.
   *
   * @throws IllegalArgumentException if a field does not fit, such as 1.5 for an {@code int}
   */
  public <T> T as(Class<T> type) {
    return Json.data(json.path("data"), type);
  }

  /**
   * One field of its data.
   *
   * @throws NoSuchElementException if it has no such field
   */
  public <T> T get(String field, Class<T> type) {
    JsonNode value = json.path("data").get(field);
    if (value == null) {
      throw new NoSuchElementException("entity " + id() + " has no field '" + field + "'");
    }
    return Json.data(value, type);
  }

  /** One numeric field of its data. */
  public double number(String field) {
    return get(field, Double.class);
  }

  /** This entity after one of a delta's changes. */
  Entity after(JsonNode change) {
    ObjectNode data = Json.object();
    JsonNodes.forEachMember(json.path("data"), data::set);
    JsonNodes.forEachMember(change.path("set"), data::set);
    change.path("unset").forEach(field -> data.remove(field.asText()));

    ObjectNode next = Json.object();
    next.set("id", json.get("id"));
    next.set("tags", (change.has("tags") ? change : json).get("tags"));
    next.set("data", data);
    JsonNode groups = (change.has("groups") ? change : json).path("groups");
    if (!groups.isEmpty()) {
      next.set("groups", groups);
    }
    return new Entity(next);
  }

  @JsonValue
  JsonNode json() {
    return json;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Entity entity && json.equals(entity.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  @Override
  public String toString() {
    return json.toString();
  }
}
