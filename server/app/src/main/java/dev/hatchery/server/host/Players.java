package dev.hatchery.server.host;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** The players who have a socket open to a world, across its reloads. Thread-safe. */
final class Players {
  private static final long NEVER = -1;

  private final Set<String> present = ConcurrentHashMap.newKeySet();

  /** Whether the world may believe otherwise, with no job on its way to tell it. */
  private final AtomicBoolean inDoubt = new AtomicBoolean();

  /** How often a full mailbox has refused news. */
  private final AtomicLong lostNews = new AtomicLong();

  /** The seq at which memory was too short for an event that the world is still owed. */
  private volatile long refusedAtSeq = NEVER;

  void set(String subject, boolean isPresent) {
    if (isPresent) {
      present.add(subject);
    } else {
      present.remove(subject);
    }
  }

  void doubt() {
    inDoubt.set(true);
  }

  /** The job that tells a world of one coming or going. */
  Job<Boolean> news(String subject, boolean isPresent) {
    long lostBefore = lostNews.get();
    return Job.brief(
        ledger -> {
          if (lostNews.get() != lostBefore) {
            // What was lost since may have been the correction of this.
            doubt();
          }
          return tell(ledger, subject, isPresent);
        });
  }

  void loseNews() {
    lostNews.incrementAndGet();
    doubt();
  }

  /** If in doubt, raises whatever events make the world agree with the sockets. For the writer. */
  void reconcile(Ledger ledger) {
    boolean mayHaveRoom = refusedAtSeq != NEVER && refusedAtSeq != ledger.world().seq();
    if (!mayHaveRoom && !inDoubt.get()) {
      return;
    }
    inDoubt.set(false);
    refusedAtSeq = NEVER;
    SortedSet<String> unknown = new TreeSet<>(present);
    for (String subject : new TreeSet<>(ledger.world().snapshot().players())) {
      if (!unknown.remove(subject) && !tell(ledger, subject, false)) {
        return;
      }
    }
    for (String subject : unknown) {
      if (!tell(ledger, subject, true)) {
        return;
      }
    }
  }

  /** Returns false if memory is too short even for the event. */
  private boolean tell(Ledger ledger, String subject, boolean isPresent) {
    try {
      ledger.apply(Order.of(new Command.Presence(subject, isPresent), subject));
      return true;
    } catch (HatcheryException full) {
      refusedAtSeq = ledger.world().seq();
      return false;
    }
  }
}
