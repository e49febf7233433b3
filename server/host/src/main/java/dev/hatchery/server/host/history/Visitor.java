package dev.hatchery.server.host.history;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.log.GroupCommit;
import dev.hatchery.server.host.log.Home;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Position;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.threads.SerialExecutor;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.store.Store;
import dev.hatchery.server.store.StoredWorld;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads worlds that other nodes serve, from the store, one at a time. Thread-safe. */
public final class Visitor {
  /** Stands in for a size that only the owner knows. */
  private static final long ENTITY_BYTES = 200;

  private final GroupCommit commits;
  private final Services services;
  private final SerialExecutor visits;

  public Visitor(GroupCommit commits, Services services) {
    this.commits = commits;
    this.services = services;
    this.visits = new SerialExecutor(services.threads().archivists(), services.limits());
  }

  public CompletableFuture<Snapshot> read(String name, Moment moment) {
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
