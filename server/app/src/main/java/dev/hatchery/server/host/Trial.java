package dev.hatchery.server.host;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Diff;

/** What a write would do. Nothing of it was committed. */
public record Trial<T>(T result, Snapshot before, Snapshot after) {
  public Diff diff() {
    return after.diffFrom(before);
  }
}
