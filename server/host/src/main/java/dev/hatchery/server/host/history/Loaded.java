package dev.hatchery.server.host.history;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.GroupCommit;
import dev.hatchery.server.host.log.Home;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Position;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.engine.World;
import dev.hatchery.server.store.Lease;
import dev.hatchery.server.store.StoredSnapshot;
import dev.hatchery.server.store.StoredWorld;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;

/**
 * A world at the head of its log, ready to be served.
 *
 * @param saveNanos what a snapshot of it costs, as far as is known
 * @param replayNanos what the log since its latest snapshot costs to replay; {@code logBytes} is
 *     the size of that log
 */
public record Loaded(
    Home home,
    World world,
    Head head,
    Timeline timeline,
    long saveNanos,
    long replayNanos,
    long logBytes) {
  private static final SecureRandom IDS = new SecureRandom();

  /** Loads a world that has just been claimed, and moves it to the newest rules. */
  public static Loaded recover(StoredWorld stored, GroupCommit commits, Services services) {
    Home home = new Home(stored.name(), stored.lease(), commits);
    Timeline timeline = new Timeline(home.store().snapshots(stored.id()));
    long start = System.nanoTime();
    Replay replay = Replay.Source.of(home, timeline, services.engine()).from(timeline.latest());
    long restored = System.nanoTime();
    World world = replay.runTo(Moment.seq(stored.seq())).world();
    long replayNanos = System.nanoTime() - restored;
    Summary summary = SummaryCodec.decode(stored);
    replay.expectHead(summary);
    long logBytes = replay.logBytes() + RulesUpgrade.run(home, world, summary.on(services.node()));
    Head head = head(summary, world, replay.position().advancedTo(world), timeline, services);
    return new Loaded(home, world, head, timeline, restored - start, replayNanos, logBytes);
  }

  /** Stores a new world. Empty if the store has one of that name already. */
  public static Optional<Loaded> create(
      String name,
      World world,
      String owner,
      Ticket<Summary> ticket,
      GroupCommit commits,
      Services services) {
    Home home = new Home(name, new Lease(IDS.nextLong() >>> 1, 1), commits);
    Position position = new Position(world.seq(), world.tick(), true);
    long start = System.nanoTime();
    StoredSnapshot snapshot = home.stage(world.snapshot(), position, position.seq(), 0);
    long saveNanos = System.nanoTime() - start;
    Timeline timeline = new Timeline(List.of(snapshot));
    Head head = head(Summary.unknown(name), world, position, timeline, services);
    byte[] status = SummaryCodec.encode(head.summary());
    StoredWorld stored = new StoredWorld(name, home.lease(), owner, position.seq(), status);
    return home.store().create(stored, snapshot, ticket.redeem(head.summary()))
        ? Optional.of(new Loaded(home, world, head, timeline, saveNanos, 0, 0))
        : Optional.empty();
  }

  private static Head head(
      Summary clock, World world, Position position, Timeline timeline, Services services) {
    long oldestTick = timeline.oldestTick(world.tick(), services.historyTicks(world.settings()));
    Summary summary = clock.at(world, oldestTick).on(services.node());
    return new Head(summary, position, world.bytes(), world.snapshot());
  }
}
