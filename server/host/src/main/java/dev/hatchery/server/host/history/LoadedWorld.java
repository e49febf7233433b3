package dev.hatchery.server.host.history;

import dev.hatchery.engine.World;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.GroupCommit;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.log.WorldStorage;
import dev.hatchery.server.host.model.LogPosition;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.store.Lease;
import dev.hatchery.server.store.Receipt;
import dev.hatchery.server.store.StoredSnapshot;
import dev.hatchery.server.store.StoredWorld;
import dev.hatchery.server.store.messages.Backlog;
import dev.hatchery.server.store.rooms.RoomTable;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A world at the head of its log, ready to be served.
 *
 * @param saveNanos what a snapshot of it costs, as far as is known
 * @param replayNanos what the log since its latest snapshot costs to replay; {@code logBytes} is
 *     the size of that log
 * @param undelivered what it has sent that is still in the store
 */
public record LoadedWorld(
    WorldStorage storage,
    World world,
    WorldHead head,
    Timeline timeline,
    long saveNanos,
    long replayNanos,
    long logBytes,
    List<Backlog> undelivered) {
  private static final SecureRandom IDS = new SecureRandom();

  /**
   * Until a snapshot is saved, loading one stands for its cost. But in a new process a small
   * world's load is nearly all class loading and compiling, which would put off its next snapshot
   * for long.
   */
  private static final long MOST_SAVE_NANOS_PER_BYTE = 50;

  /** Loads a world that has just been claimed, and moves it to the newest rules. */
  public static LoadedWorld recover(StoredWorld stored, GroupCommit commits, HostContext context) {
    WorldStorage storage = new WorldStorage(stored.name(), stored.lease(), commits);
    Timeline timeline = new Timeline(storage.store().snapshots(stored.id()));
    long start = System.nanoTime();
    Replay replay = Replay.Source.of(storage, timeline, context.engine()).from(timeline.latest());
    long restored = System.nanoTime();
    World world = replay.runTo(Moment.seq(stored.seq())).world();
    long replayNanos = System.nanoTime() - restored;
    Summary summary = SummaryCodec.decode(stored);
    replay.expectHead(summary);
    long logBytes =
        replay.logBytes() + RulesUpgrade.run(storage, world, summary.on(context.node()));
    WorldHead head = head(summary, world, replay.position().advancedTo(world), timeline, context);
    return new LoadedWorld(
        storage,
        world,
        head,
        timeline,
        Math.min(restored - start, world.bytes() * MOST_SAVE_NANOS_PER_BYTE),
        replayNanos,
        logBytes,
        storage.store().backlogsOf(stored.id()));
  }

  /**
   * Stores a new world. Empty if the store has one of that name already.
   *
   * @param roomEntry for a room, what to write in its pattern's table; its clock then runs
   */
  public static Optional<LoadedWorld> create(
      String name,
      World world,
      String owner,
      ReceiptIssuer<Summary> issuer,
      @Nullable Consumer<RoomTable> roomEntry,
      GroupCommit commits,
      HostContext context) {
    WorldStorage storage = new WorldStorage(name, new Lease(IDS.nextLong() >>> 1, 1), commits);
    LogPosition position = new LogPosition(world.seq(), world.tick(), true);
    long start = System.nanoTime();
    StoredSnapshot snapshot = storage.stage(world.snapshot(), position, position.seq(), 0);
    long saveNanos = System.nanoTime() - start;
    Timeline timeline = new Timeline(List.of(snapshot));
    Summary clock = Summary.unknown(name).withClock(roomEntry != null, null);
    WorldHead head = head(clock, world, position, timeline, context);
    byte[] status = SummaryCodec.encode(head.summary());
    StoredWorld stored = new StoredWorld(name, storage.lease(), owner, position.seq(), status);
    Receipt receipt = issuer.receiptFor(head.summary());
    boolean created =
        roomEntry == null
            ? storage.store().create(stored, snapshot, receipt)
            : storage.store().createRoom(stored, snapshot, receipt, roomEntry);
    return created
        ? Optional.of(new LoadedWorld(storage, world, head, timeline, saveNanos, 0, 0, List.of()))
        : Optional.empty();
  }

  private static WorldHead head(
      Summary clock, World world, LogPosition position, Timeline timeline, HostContext context) {
    long oldestTick = timeline.oldestTick(world.tick(), context.historyTicks(world.settings()));
    Summary summary = clock.at(world, oldestTick).on(context.node());
    return new WorldHead(summary, world.settings(), position, world.bytes(), world.snapshot());
  }
}
