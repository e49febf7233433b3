package dev.hatchery.server.host;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The players who have a socket open to a world, across its reloads. Thread-safe. */
final class Players {
  private final Set<String> present = ConcurrentHashMap.newKeySet();

  /** Whether the world may believe otherwise, with no job on its way to tell it. */
  private final AtomicBoolean inDoubt = new AtomicBoolean();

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
  static Job<Boolean> news(String subject, boolean isPresent) {
    return Job.brief(ledger -> tell(ledger, subject, isPresent));
  }

  /** If in doubt, raises whatever events make the world agree with the sockets. For the writer. */
  void reconcile(Ledger ledger) {
    if (!inDoubt.get() || !inDoubt.getAndSet(false)) {
      return;
    }
    SortedSet<String> unknown = new TreeSet<>(present);
    for (String subject : ledger.world().snapshot().players()) {
      if (!unknown.remove(subject)) {
        tell(ledger, subject, false);
      }
    }
    unknown.forEach(subject -> tell(ledger, subject, true));
  }

  /** Returns false if the world is too full even for the event. */
  private static boolean tell(Ledger ledger, String subject, boolean isPresent) {
    try {
      ledger.apply(Order.of(new Command.Presence(subject, isPresent), subject));
      return true;
    } catch (HatcheryException full) {
      return false;
    }
  }
}
