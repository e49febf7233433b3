package dev.hatchery.server.stream;

import dev.hatchery.engine.Snapshot;
import java.util.HashMap;
import java.util.Map;

/** The steps that subscribers are taking to a feed's newest snapshot. Its feed owns it. */
final class Steps {
  private record Span(long fromSeq, long toSeq) {}

  private final Map<Span, Step> known = new HashMap<>();

  Step between(Snapshot from, Snapshot to) {
    return known.computeIfAbsent(new Span(from.seq(), to.seq()), unused -> new Step(from, to));
  }

  /** Lets go of them all, with their snapshots and bytes. */
  void clear() {
    known.clear();
  }
}
