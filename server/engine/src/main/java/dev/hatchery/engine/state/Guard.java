package dev.hatchery.engine.state;

import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/** Holds a command to the world's limits of size. A command that grows nothing always passes. */
final class Guard {
  private final Limits limits;
  private final long maxBytes;
  private final long maxEntities;
  private final long maxTags;
  private final long maxFields;
  private final long maxDepth;
  private long bytesAtStart;
  private long entitiesAtStart;
  private long spawnedBytes;

  Guard(Limits limits) {
    this.limits = limits;
    maxBytes = limits.get(Limit.WORLD_BYTES);
    maxEntities = limits.get(Limit.ENTITIES);
    maxTags = limits.get(Limit.TAGS_PER_ENTITY);
    maxFields = limits.get(Limit.FIELDS_PER_ENTITY);
    maxDepth = limits.get(Limit.VALUE_DEPTH);
  }

  /** A guard for the rest of the same command. */
  Guard withLimits(Limits newLimits) {
    Guard guard = new Guard(newLimits);
    guard.beginCommand(bytesAtStart, entitiesAtStart);
    return guard;
  }

  void beginCommand(long bytes, long entities) {
    bytesAtStart = bytes;
    entitiesAtStart = entities;
    spawnedBytes = 0;
  }

  void checkSize(long bytes) {
    if (bytes > maxBytes && bytes > bytesAtStart) {
      throw limits.exceeded(Limit.WORLD_BYTES);
    }
  }

  /** Refuses entities that would not fit, before any is made. */
  void admit(long count, long bytesEach, long entities, long bytes) {
    if (count > Math.max(maxEntities, entitiesAtStart) - entities) {
      throw limits.exceeded(Limit.ENTITIES);
    }
    // A deleted row is freed only when the command commits, so all that it spawned must fit at
    // once.
    if (count > (Math.max(maxBytes, bytesAtStart) - Math.max(bytes, spawnedBytes)) / bytesEach) {
      throw limits.exceeded(Limit.WORLD_BYTES);
    }
    spawnedBytes += count * bytesEach;
  }

  void checkTags(Tags tags) {
    if (tags.size() > maxTags) {
      throw limits.exceeded(Limit.TAGS_PER_ENTITY);
    }
  }

  boolean allowsFields(int count) {
    return count <= maxFields;
  }

  void checkFields(int count) {
    if (!allowsFields(count)) {
      throw limits.exceeded(Limit.FIELDS_PER_ENTITY);
    }
  }

  void checkDepth(String field, @Nullable Object value) {
    if (Values.depth(value) > maxDepth) {
      throw limits.exceeded(Limit.VALUE_DEPTH).with(problem -> problem.withField(field));
    }
  }
}
