package dev.hatchery.engine.model;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Collection;

/** An entity as it was at one instant. */
public record Entity(long id, Tags tags, JsonObject data, Groups groups) {
  /** The entity with only those top-level fields. */
  public Entity onlyFields(Collection<String> fields) {
    return new Entity(id, tags, data.only(fields::contains), groups);
  }

  /** What it counts toward a world's size. */
  public long bytes() {
    return Values.bytes(data) + tags.bytes() + groups.bytes();
  }
}
