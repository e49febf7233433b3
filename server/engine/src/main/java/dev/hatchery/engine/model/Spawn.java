package dev.hatchery.engine.model;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to create: a copy of the template or prototype, if any, with the tags added and the data
 * merged over it.
 *
 * @param data a merge patch
 * @param id the first entity's id; only a world document may choose it
 */
public record Spawn(
    Tags tags,
    JsonObject data,
    Groups groups,
    @Nullable String template,
    @Nullable Long prototype,
    long count,
    @Nullable Long id) {
  public Spawn {
    for (int i = 0; i < data.size(); i++) {
      Names.field(data.key(i));
    }
    if (template != null && prototype != null) {
      throw HatcheryException.invalid("give 'template' or 'prototype', not both");
    }
    template = template == null ? null : Names.check("template", template);
    if (count < 0) {
      throw HatcheryException.invalid("'count' must not be negative");
    }
    if (id != null && (id < 1 || id >= Values.MAX_EXACT)) {
      throw HatcheryException.invalid("an entity's 'id' must be from 1 to 2^53 - 1");
    }
  }

  /** One entity. */
  public static Spawn of(String tags, Map<String, ?> data) {
    return new Spawn(Tags.parse(tags), JsonObject.of(data), Groups.NONE, null, null, 1, null);
  }

  /** That very entity, id included. */
  public static Spawn of(Entity entity) {
    return new Spawn(entity.tags(), entity.data(), entity.groups(), null, null, 1, entity.id());
  }

  public Spawn times(long newCount) {
    return new Spawn(tags, data, groups, template, prototype, newCount, id);
  }
}
