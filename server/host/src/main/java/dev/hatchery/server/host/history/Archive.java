package dev.hatchery.server.host.history;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.Home;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.memory.MemoryBudget;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Position;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.store.FencedException;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.StoredSnapshot;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A world's past: saves its snapshots, trims its history, and replays it on request. All that runs
 * one task at a time, off the writer, so no replay ever meets a trim or a rewind half way.
 */
public final class Archive {
  private static final Logger LOG = LoggerFactory.getLogger(Archive.class);

  /** A rewind that has been stored, and that the writer has yet to take up. */
  public record Rewound(World world, Summary summary) {}

  private final Home home;
  private final Services services;
  private final Supplier<Head> published;
  private final ArchiveQueue tasks;
  private final Past past;
  private final MemoryBudget.Account heapUsed;
  private volatile Timeline timeline;
  private volatile long saveNanos;
  private volatile boolean saving;
  private long unsavedLogBytes;
  private @Nullable Head rewoundHead;

  public Archive(Home home, Services services, Timeline timeline, long saveNanos, Supplier<Head> head) {
    this.home = home;
    this.services = services;
    this.published = head;
    this.tasks = new ArchiveQueue(services);
    this.past = new Past(home, services, tasks::giveWay);
    this.heapUsed = services.memory().worlds().open();
    this.timeline = timeline;
    this.saveNanos = saveNanos;
    account();
  }

  public long oldestTick(World world) {
    return timeline.oldestTick(world.tick(), services.historyTicks(world.settings()));
  }

  StoredSnapshot latest() {
    return timeline.latest();
  }

  /** What the latest snapshot took to save. */
  long saveNanos() {
    return saveNanos;
  }

  /**
   * How much history may be kept. On the heap that is less, and next to none if memory is short.
   */
  long maxBytes() {
    long limit = services.limits().get(Limit.MAX_HISTORY_BYTES);
    return home.onHeap() ? Math.min(limit, services.memory().worlds().historyAllowance()) : limit;
  }

  /** Reserves the next {@link #save}; false while one is under way. For the writer. */
  public boolean reserveSave() {
    boolean free = !saving;
    saving = true;
    return free;
  }

  public void releaseSave() {
    saving = false;
  }

  /** Stores a durable state and trims. A failure only makes the next replay longer. */
  public CompletableFuture<?> save(Snapshot snapshot, Position position, long logBytes) {
    return tasks.save(
        () -> {
          try {
            unsavedLogBytes += logBytes;
            if (position.seq() > timeline.latest().seq()) {
              long start = System.nanoTime();
              StoredSnapshot stored =
                  home.stage(snapshot, position, position.seq(), unsavedLogBytes);
              home.store().addSnapshot(home.lease(), stored);
              saveNanos = System.nanoTime() - start;
              services.metrics().snapshotSaved(saveNanos);
              extend(stored);
              trim(snapshot);
            }
          } catch (FencedException e) {
            LOG.debug("World '{}' is no longer ours to snapshot", home.name());
          } catch (StoreException e) {
            services.health().failed(e);
          } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("Could not snapshot world '{}'", home.name(), e);
          }
          return position;
        });
  }

  public CompletableFuture<Snapshot> read(Moment moment) {
    return tasks.read(() -> past.recall(moment, timeline, head()).snapshot());
  }

  /** Lends a replay at one moment, to be run as far as another, which is then no longer NOW. */
  public <T> CompletableFuture<T> replay(
      @Nullable Moment from, Moment to, BiFunction<Replay, Moment, T> reader) {
    return tasks.read(
        () -> {
          Head head = head();
          Moment end = to.equals(Moment.NOW) ? Moment.seq(head.position().seq()) : to;
          Moment start = from == null ? Past.earliest(timeline, head) : from;
          Past.baseFor(end, timeline, head);
          return past.replay(start, timeline, head, replay -> reader.apply(replay, end));
        });
  }

  /** Stores a rewind. The writer must stand still at {@code present}, which must be durable. */
  public CompletableFuture<Rewound> rewind(
      Moment to, Snapshot present, long logBytes, Ticket<Summary> ticket) {
    return tasks.rewind(
        () -> {
          Past.State then = past.recall(to, timeline, head());
          World world = World.rewind(then.snapshot(), present, services.engine());
          Position position = new Position(world.seq(), world.tick(), false);
          long follows = then.position().seq();
          long keptLogBytes =
              timeline.snapshots().stream()
                  .filter(each -> each.seq() > follows)
                  .mapToLong(StoredSnapshot::logBytes)
                  .findFirst()
                  .orElse(unsavedLogBytes + logBytes);
          StoredSnapshot stored = home.stage(world.snapshot(), position, follows, keptLogBytes);
          Summary summary = head().summary().at(world, oldestTick(world)).withClock(false, null);
          home.store()
              .rewind(home.lease(), stored, SummaryCodec.encode(summary), ticket.redeem(summary));
          extend(stored);
          rewoundHead = new Head(summary, position, world.bytes(), null);
          trim(world.snapshot());
          return new Rewound(world, summary);
        });
  }

  /** Ends the reads of the past, so that none keeps a last snapshot waiting. */
  public void refuseReplays(HatcheryException refusal) {
    tasks.refuseReplays(refusal);
  }

  public void close() {
    heapUsed.close();
  }

  /** For an instant after a rewind, the store is ahead of what has been published. */
  private Head head() {
    Head head = published.get();
    return rewoundHead != null && rewoundHead.position().seq() > head.position().seq()
        ? rewoundHead
        : head;
  }

  private void extend(StoredSnapshot stored) {
    timeline = timeline.then(stored);
    unsavedLogBytes = 0;
    account();
  }

  private void trim(Snapshot now) {
    long oldestWanted = now.tick() - services.historyTicks(now.settings());
    Timeline kept = timeline.trimmed(oldestWanted, maxBytes());
    if (!kept.oldest().equals(timeline.oldest())) {
      // Forget first: if the store fails, it may have trimmed all the same.
      timeline = kept;
      account();
      home.store().trim(home.lease(), kept.oldest().seq());
    }
  }

  private void account() {
    heapUsed.set(home.onHeap() ? timeline.bytes() : 0);
  }
}
