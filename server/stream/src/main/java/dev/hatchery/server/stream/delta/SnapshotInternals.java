package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.Snapshot;

/** The stream's only calls of the methods of {@link Snapshot} that are not for embedders. */
@SuppressWarnings("deprecation")
public final class SnapshotInternals {
  private SnapshotInternals() {}

  /** Roughly the memory that one snapshot keeps alive beyond what the other does. */
  public static long bytesNotIn(Snapshot snapshot, Snapshot other) {
    return snapshot.bytesNotIn(other);
  }

  /** The same state, with a spatial index that is freed with the copy. */
  static Snapshot withOwnIndex(Snapshot snapshot) {
    return snapshot.withOwnIndex();
  }
}
