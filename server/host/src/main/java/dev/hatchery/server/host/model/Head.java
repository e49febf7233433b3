package dev.hatchery.server.host.model;

import dev.hatchery.engine.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A world's latest state, as far as someone has got.
 *
 * @param snapshot null unless one was worth taking
 */
public record Head(Summary summary, Position position, long bytes, @Nullable Snapshot snapshot) {
  /** This head, with the snapshot of an earlier one if nothing has changed since. */
  public Head after(Head earlier) {
    return snapshot == null && position.seq() == earlier.position.seq()
        ? new Head(summary, position, bytes, earlier.snapshot)
        : this;
  }
}
