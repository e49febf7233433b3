package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription shows of each entity. Nothing reaches a socket but through {@link #show}.
 *
 * @param fields null for all
 * @param tags null for all, and then groups are shown too
 */
public record EntityProjection(@Nullable List<String> fields, @Nullable Tags tags) {
  Entity show(Snapshot snapshot, long id) {
    Entity entity =
        Objects.requireNonNull(fields == null ? snapshot.entity(id) : snapshot.entity(id, fields));
    if (tags == null) {
      return entity;
    }
    Tags shown = entity.tags().containsAll(tags) ? tags : tags.only(entity.tags()::contains);
    return new Entity(id, shown, entity.data(), Groups.NONE);
  }
}
