package dev.hatchery.server.host.model;

import dev.hatchery.engine.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The end of a world's log. The writer's head may be ahead of the published one, which is durable.
 *
 * @param snapshot null unless one was worth taking
 */
public record WorldHead(
    Summary summary, LogPosition position, long bytes, @Nullable Snapshot snapshot) {
  /** This head, with the snapshot of an earlier one if nothing has changed since. */
  public WorldHead after(WorldHead earlier) {
    return snapshot == null && position.seq() == earlier.position.seq()
        ? new WorldHead(summary, position, bytes, earlier.snapshot)
        : this;
  }
}
