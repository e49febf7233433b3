package dev.hatchery.server.host;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.store.Store;
import dev.hatchery.server.store.StoredWorld;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads worlds that other nodes serve, from the store, one at a time. Thread-safe. */
final class Visitor {
  /** Stands in for a size that only the owner knows. */
  private static final long ENTITY_BYTES = 200;

  private final GroupCommit commits;
  private final Services services;
  private final SerialExecutor visits;

  Visitor(GroupCommit commits, Services services) {
    this.commits = commits;
    this.services = services;
    this.visits = new SerialExecutor(services.threads().archivists(), services.limits());
  }

  CompletableFuture<Snapshot> read(String name, Moment moment) {
    return visits.submit(() -> replay(name, moment));
  }

  private Snapshot replay(String name, Moment moment) {
    Store store = commits.store();
    StoredWorld stored =
        store.find(name).orElseThrow(() -> HatcheryException.notFound("world", name, List.of()));
    Summary summary = SummaryCodec.decode(stored);
    Position position = new Position(summary.seq(), summary.tick(), false);
    Head head = new Head(summary, position, summary.entityCount() * ENTITY_BYTES, null);
    Timeline timeline = new Timeline(store.snapshots(stored.id()));
    Past past = new Past(new Home(name, stored.lease(), commits), services, () -> {});
    return past.recall(
            moment.equals(Moment.NOW) ? Moment.seq(summary.seq()) : moment, timeline, head)
        .snapshot();
  }
}
