package dev.hatchery.client;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;

/**
 * One step in the history of an entity.
 *
 * @param tick when it happened
 * @param by {@code system:NAME} or {@code client:SUBJECT}
 * @param field which field changed
 * @param before its old value; a JSON null if it was absent
 * @param after its new value; a JSON null if it was removed
 */
public record FieldChange(
    long tick,
    String by,
    String field,
    @JsonProperty("old") JsonNode before,
    @JsonProperty("new") JsonNode after) {
  /** Makes a value that was left out a JSON null. */
  public FieldChange {
    before = Json.tree(before);
    after = Json.tree(after);
  }
}
