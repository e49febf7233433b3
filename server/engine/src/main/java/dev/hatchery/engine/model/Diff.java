package dev.hatchery.engine.model;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one state of a world differs from another. Every list goes by ascending id.
 *
 * @param resources those that changed, with {@link JsonObject#NULL} for one that was removed
 */
public record Diff(
    List<Entity> entered, List<Change> changed, List<Long> left, JsonObject resources) {
  /**
   * How one entity changed.
   *
   * @param tags the full new set, or null if it is the same; {@code groups} likewise
   * @param set the top-level fields that are new or different
   */
  public record Change(
      long id, @Nullable Tags tags, @Nullable Groups groups, JsonObject set, List<String> unset) {
    /** The change from one state of an entity to another, or null if they are the same. */
    public static @Nullable Change between(Entity old, Entity now) {
      if (old.equals(now)) {
        return null;
      }
      return new Change(
          now.id(),
          old.tags().equals(now.tags()) ? null : now.tags(),
          old.groups().equals(now.groups()) ? null : now.groups(),
          different(old.data(), now.data()),
          missing(old.data(), now.data()));
    }
  }

  /** The resources that changed, in the form of {@link #resources}. */
  public static JsonObject ofResources(JsonObject old, JsonObject now) {
    return ValueInternals.changes(old, now);
  }

  private static JsonObject different(JsonObject old, JsonObject now) {
    return now.only(key -> !Objects.equals(old.get(key), now.get(key)));
  }

  private static List<String> missing(JsonObject old, JsonObject now) {
    return old.only(key -> now.get(key) == null).keys();
  }
}
