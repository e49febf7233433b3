package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.Snapshot;

/** The entities that one view spec shows of one snapshot. Immutable. */
public final class VisibleSet {
  public final Snapshot snapshot;
  public final long[] members;

  /** The entities that the view spec's area lies around, if it finds them by a filter. */
  final long[] anchors;

  VisibleSet(Snapshot snapshot, long[] members, long[] anchors) {
    this.snapshot = snapshot;
    this.members = members;
    this.anchors = anchors;
  }
}
