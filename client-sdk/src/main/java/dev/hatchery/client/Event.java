package dev.hatchery.client;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Something that a script emitted.
 *
 * @param id unique in its world
 * @param tick the tick that it belongs to
 * @param name what handlers and views know it by
 * @param data what came with it
 */
public record Event(long id, long tick, String name, JsonNode data) {
  /** Makes data that was left out a JSON null. */
  public Event {
    data = Json.tree(data);
  }

  /** Its data as a record, bean or map. */
  public <T> T as(Class<T> type) {
    return Json.data(data, type);
  }
}
