package dev.hatchery.server.host.log;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.server.host.model.LogPosition;
import dev.hatchery.server.store.Lease;
import dev.hatchery.server.store.StoredSnapshot;
import dev.hatchery.server.store.WorldStore;

/** Where one world is stored, and this server's right to write there. */
public record WorldStorage(String name, Lease lease, GroupCommit commits) {
  public WorldStore store() {
    return commits.store();
  }

  public boolean onHeap() {
    return store().isOnHeap();
  }

  /** Writes a snapshot's chunks, and describes it for the call that will take it into use. */
  public StoredSnapshot stage(
      Snapshot snapshot, LogPosition position, long follows, long logBytes) {
    return new StoredSnapshot(
        position.seq(),
        position.tick(),
        position.endsTick(),
        follows,
        snapshot.hash(),
        logBytes,
        SnapshotCodec.write(store(), name, snapshot));
  }
}
