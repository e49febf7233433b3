package dev.hatchery.server.host.history;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.log.WorldStorage;
import dev.hatchery.server.host.memory.WorldMemory;
import dev.hatchery.server.host.model.LogPosition;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.StoredSnapshot;
import java.lang.ref.SoftReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the states of one world's history, or says why it cannot. For one thread at a time. */
final class PastStates {
  private static final Logger LOG = LoggerFactory.getLogger(PastStates.class);

  /** A state that was replayed. */
  record State(Snapshot snapshot, LogPosition position) {}

  private final WorldStorage storage;
  private final HostContext context;
  private final Runnable interruption;

  /** The next request is often for the same moment, as when paging, or for one just after it. */
  private SoftReference<@Nullable State> latest = new SoftReference<>(null);

  /** The seqs that were last confirmed together, so that stepping through them confirms once. */
  private long confirmedFrom;

  private long confirmedTo = -1;

  /** {@code interruption} runs between the steps of a replay, and throws to end it. */
  PastStates(WorldStorage storage, HostContext context, Runnable interruption) {
    this.interruption = interruption;
    this.storage = storage;
    this.context = context;
  }

  State recall(Moment moment, Timeline timeline, WorldHead head) {
    baseFor(moment, timeline, head);
    State known = latest.get();
    State found =
        known != null && moment.isAt(known.position())
            ? known
            : replay(moment, timeline, head, at -> new State(at.world().snapshot(), at.position()));
    if (found.position().tick() < head.summary().oldestTick()) {
      throw gone(moment, timeline, head);
    }
    latest = new SoftReference<>(found);
    return found;
  }

  /**
   * Gives {@code reader} a replay at a moment, then checks the state where it stopped against the
   * store.
   */
  <T> T replay(Moment moment, Timeline timeline, WorldHead head, Function<Replay, T> reader) {
    interruption.run();
    StoredSnapshot base = baseFor(moment, timeline, head);
    Replay.Source source = Replay.Source.of(storage, timeline, context.engine());
    State known = latest.get();
    try (WorldMemory.Account copy = context.memory().worlds().lend(head.bytes())) {
      Replay replay =
          known != null
                  && known.position().seq() >= base.seq()
                  && moment.isAtOrAfter(known.position())
              ? source.from(known.snapshot(), known.position())
              : source.from(base);
      replay.interruptedBy(interruption);
      return context
          .memory()
          .heap()
          .guard(
              () -> {
                T result = reader.apply(replay.runTo(moment));
                confirm(replay, base, head);
                return result;
              });
    } catch (DamagedException e) {
      // A record is also missing if the world has just been deleted.
      interruption.run();
      LOG.error("The history of world '{}' is damaged: {}", storage.name(), e.getMessage());
      throw new HatcheryException(
          ErrorCode.UNAVAILABLE, "that part of history is damaged: " + e.getMessage());
    }
  }

  private void confirm(Replay replay, StoredSnapshot base, WorldHead head) {
    long seq = replay.position().seq();
    if (seq < confirmedFrom || seq > confirmedTo) {
      replay.confirm(head.summary());
      confirmedFrom = base.seq();
      confirmedTo = replay.position().seq();
    }
  }

  /** The snapshot to replay from; refuses a moment that is in the future or out of history. */
  static StoredSnapshot baseFor(Moment moment, Timeline timeline, WorldHead head) {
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
        .orElseThrow(() -> gone(moment, timeline, head));
  }

  static Moment earliest(Timeline timeline, WorldHead head) {
    Moment tick = Moment.tick(head.summary().oldestTick());
    return tick.isAtOrAfter(LogPosition.of(timeline.oldest()))
        ? tick
        : Moment.seq(timeline.oldest().seq());
  }

  private static HatcheryException gone(Moment moment, Timeline timeline, WorldHead head) {
    return new HatcheryException(
        ErrorCode.HISTORY_GONE,
        "%s has left this world's history, which starts at %s"
            .formatted(moment.describe(), earliest(timeline, head).describe()));
  }
}
