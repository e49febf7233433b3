package dev.hatchery.server.host.history;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.log.Home;
import dev.hatchery.server.host.memory.MemoryBudget;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Position;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.StoredSnapshot;
import java.lang.ref.SoftReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the states of one world's history, or says why it cannot. For one thread at a time. */
final class Past {
  private static final Logger LOG = LoggerFactory.getLogger(Past.class);

  /** A state that was replayed. */
  record State(Snapshot snapshot, Position position) {}

  private final Home home;
  private final Services services;
  private final Runnable interruption;

  /** The next request is often for the same moment, as when paging, or for one just after it. */
  private SoftReference<@Nullable State> latest = new SoftReference<>(null);

  /** The seqs that were last confirmed together, so that stepping through them confirms once. */
  private long confirmedFrom;

  private long confirmedTo = -1;

  /** {@code interruption} runs between the steps of a replay, and throws to end it. */
  Past(Home home, Services services, Runnable interruption) {
    this.interruption = interruption;
    this.home = home;
    this.services = services;
  }

  State recall(Moment moment, Timeline timeline, Head head) {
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

  /** Lends a replay that stands at a moment, and confirms the state at which it is left. */
  <T> T replay(Moment moment, Timeline timeline, Head head, Function<Replay, T> reader) {
    interruption.run();
    StoredSnapshot base = baseFor(moment, timeline, head);
    Replay.Source source = Replay.Source.of(home, timeline, services.engine());
    State known = latest.get();
    try (MemoryBudget.Account copy = services.memory().worlds().lend(head.bytes())) {
      Replay replay =
          known != null
                  && known.position().seq() >= base.seq()
                  && moment.isAtOrAfter(known.position())
              ? source.from(known.snapshot(), known.position())
              : source.from(base);
      replay.interruptedBy(interruption);
      return services.memory().heap()
          .guard(
              () -> {
                T result = reader.apply(replay.runTo(moment));
                confirm(replay, base, head);
                return result;
              });
    } catch (DamagedException e) {
      // A record is also missing if the world has just been deleted.
      interruption.run();
      LOG.error("The history of world '{}' is damaged: {}", home.name(), e.getMessage());
      throw new HatcheryException(
          ErrorCode.UNAVAILABLE, "that part of history is damaged: " + e.getMessage());
    }
  }

  private void confirm(Replay replay, StoredSnapshot base, Head head) {
    long seq = replay.position().seq();
    if (seq < confirmedFrom || seq > confirmedTo) {
      replay.confirm(head.summary());
      confirmedFrom = base.seq();
      confirmedTo = replay.position().seq();
    }
  }

  /** The snapshot to replay from; refuses a moment that is in the future or out of history. */
  static StoredSnapshot baseFor(Moment moment, Timeline timeline, Head head) {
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

  static Moment earliest(Timeline timeline, Head head) {
    Moment tick = Moment.tick(head.summary().oldestTick());
    return tick.isAtOrAfter(Position.of(timeline.oldest()))
        ? tick
        : Moment.seq(timeline.oldest().seq());
  }

  private static HatcheryException gone(Moment moment, Timeline timeline, Head head) {
    return new HatcheryException(
        ErrorCode.HISTORY_GONE,
        "%s has left this world's history, which starts at %s"
            .formatted(moment.describe(), earliest(timeline, head).describe()));
  }
}
