package dev.hatchery.server.host;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.FencedException;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.StoredSnapshot;
import java.lang.ref.SoftReference;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A world's past: saves its snapshots, trims its history, and replays it on request. All that runs
 * one task at a time, off the writer, so no replay ever meets a trim or a rewind half way.
 */
final class Archive {
  private static final Logger LOG = LoggerFactory.getLogger(Archive.class);

  /** A state that was replayed, kept since the next request is often for the same or just after. */
  private record Recalled(Snapshot snapshot, Position position) {}

  /** A rewind that has been stored, and that the writer has yet to take up. */
  record Rewound(World world, Summary summary) {}

  private final Home home;
  private final Services services;
  private final Supplier<Head> published;
  private final SerialExecutor tasks;
  private final MemoryBudget.Account heapUsed;
  private volatile Timeline timeline;
  private volatile long saveNanos;
  private volatile boolean saving;
  private long unsavedLogBytes;
  private @Nullable Head rewoundHead;
  private SoftReference<@Nullable Recalled> recalled = new SoftReference<>(null);

  Archive(Home home, Services services, Timeline timeline, long saveNanos, Supplier<Head> head) {
    this.home = home;
    this.services = services;
    this.published = head;
    this.tasks = new SerialExecutor(services.threads().errands(), services.limits());
    this.heapUsed = services.memory().open();
    this.timeline = timeline;
    this.saveNanos = saveNanos;
    account();
  }

  long oldestTick(World world) {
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
    return home.onHeap() ? Math.min(limit, services.memory().historyAllowance()) : limit;
  }

  /** Reserves the next {@link #save}; false while one is under way. For the writer. */
  boolean reserveSave() {
    boolean free = !saving;
    saving = true;
    return free;
  }

  void releaseSave() {
    saving = false;
  }

  /** Stores a durable state and trims. A failure only makes the next replay longer. */
  CompletableFuture<?> save(Snapshot snapshot, Position position, long logBytes) {
    return tasks.always(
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

  CompletableFuture<Snapshot> read(Moment moment) {
    return tasks.submit(() -> recall(moment).snapshot());
  }

  /** Lends a replay at one moment, to be run as far as another, which is then no longer NOW. */
  <T> CompletableFuture<T> replay(
      @Nullable Moment from, Moment to, BiFunction<Replay, Moment, T> reader) {
    return tasks.submit(
        () -> {
          Head head = head();
          Moment end = to.equals(Moment.NOW) ? Moment.seq(head.position().seq()) : to;
          Moment start = from == null ? earliest(head) : from;
          baseFor(end, head);
          return withReplayAt(start, replay -> reader.apply(replay, end));
        });
  }

  /** Stores a rewind. The writer must stand still at {@code present}, which must be durable. */
  CompletableFuture<Rewound> rewind(
      Moment to, Snapshot present, long logBytes, Ticket<Summary> ticket) {
    return tasks.always(
        () -> {
          Recalled past = recall(to);
          World world = World.rewind(past.snapshot(), present, services.engine());
          Position position = new Position(world.seq(), world.tick(), false);
          long follows = past.position().seq();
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
          recalled = new SoftReference<>(past);
          rewoundHead = new Head(summary, position, world.bytes(), null);
          trim(world.snapshot());
          return new Rewound(world, summary);
        });
  }

  void close() {
    heapUsed.close();
  }

  private Recalled recall(Moment moment) {
    Recalled known = recalled.get();
    baseFor(moment, head());
    Recalled found =
        known != null && moment.isAt(known.position())
            ? known
            : withReplayAt(
                moment, replay -> new Recalled(replay.world().snapshot(), replay.position()));
    if (found.position().tick() < head().summary().oldestTick()) {
      throw gone(moment, head());
    }
    recalled = new SoftReference<>(found);
    return found;
  }

  private <T> T withReplayAt(Moment moment, Function<Replay, T> reader) {
    Head head = head();
    StoredSnapshot base = baseFor(moment, head);
    Replay.Source source = home.history(timeline, services.engine());
    Recalled known = recalled.get();
    try (MemoryBudget.Account copy = services.memory().lend(head.bytes())) {
      Replay replay =
          known != null
                  && known.position().seq() >= base.seq()
                  && moment.isAtOrAfter(known.position())
              ? source.from(known.snapshot(), known.position())
              : source.from(base);
      return reader.apply(replay.runTo(moment));
    } catch (DamagedException e) {
      LOG.error("The history of world '{}' is damaged: {}", home.name(), e.getMessage());
      throw new HatcheryException(
          ErrorCode.UNAVAILABLE, "that part of history is damaged: " + e.getMessage());
    }
  }

  private StoredSnapshot baseFor(Moment moment, Head head) {
    Summary now = head.summary();
    boolean byTick = moment.kind() == Moment.Kind.TICK;
    if (moment.number() > (byTick ? now.tick() : now.seq())) {
      throw new HatcheryException(
          ErrorCode.NOT_FOUND,
          "%s has not happened: the world is at tick %d, seq %d"
              .formatted(moment.describe(), now.tick(), now.seq()));
    }
    return timeline
        .baseFor(moment)
        .filter(base -> !byTick || moment.number() >= now.oldestTick())
        .orElseThrow(() -> gone(moment, head));
  }

  private Moment earliest(Head head) {
    Moment tick = Moment.tick(head.summary().oldestTick());
    return tick.isAtOrAfter(Position.of(timeline.oldest()))
        ? tick
        : Moment.seq(timeline.oldest().seq());
  }

  private HatcheryException gone(Moment moment, Head head) {
    return new HatcheryException(
        ErrorCode.HISTORY_GONE,
        "%s has left this world's history, which starts at %s"
            .formatted(moment.describe(), earliest(head).describe()));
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
