package dev.hatchery.server.host;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.server.store.Lease;
import dev.hatchery.server.store.Store;
import dev.hatchery.server.store.StoredSnapshot;

/** Where one world is stored, and this server's right to write there. */
record Home(String name, Lease lease, GroupCommit commits) {
  Store store() {
    return commits.store();
  }

  boolean onHeap() {
    return store().isOnHeap();
  }

  /** Writes a snapshot's chunks, and describes it for the call that will take it into use. */
  StoredSnapshot stage(Snapshot snapshot, Position position, long follows, long logBytes) {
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
