package dev.hatchery.server.stream;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.server.host.memory.FairShareBudget;
import dev.hatchery.server.stream.delta.SnapshotInternals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to resume from a recent cursor: the snapshots that cursors were given out for, and
 * every event since the oldest of them. The oldest go first. Its feed owns it.
 */
final class ResumeBuffer {
  private static final int ENTRY_BYTES = 1024;

  private final NavigableMap<Long, Entry> entries = new TreeMap<>();
  private final FairShareBudget.Share share;
  private final long windowNanos;
  private @Nullable Snapshot lastKept;

  private static final class Entry {
    final long madeNanos = System.nanoTime();
    final List<OutgoingEvent> events = new ArrayList<>();
    @Nullable Snapshot snapshot;
    long bytes;
  }

  ResumeBuffer(FairShareBudget budget, Duration window) {
    this.share = budget.open();
    this.windowNanos = window.toNanos();
  }

  /** Notes that a cursor for this snapshot was given out. It must be the feed's newest. */
  void mark(Snapshot snapshot) {
    Entry entry = entry(snapshot.seq());
    if (entry.snapshot == null) {
      entry.snapshot = snapshot;
      chargeFor(entry, snapshot);
    }
  }

  void add(OutgoingEvent outgoing) {
    if (entries.isEmpty()) {
      return;
    }
    Entry entry = entry(outgoing.seq);
    entry.events.add(outgoing);
    charge(entry, outgoing.bytes);
    if (outgoing.decidingState != null) {
      chargeFor(entry, outgoing.decidingState);
    }
  }

  @Nullable Snapshot snapshot(long seq) {
    Entry entry = entries.get(seq);
    return entry == null ? null : entry.snapshot;
  }

  List<OutgoingEvent> eventsAfter(long seq) {
    return entries.tailMap(seq, false).values().stream()
        .flatMap(entry -> entry.events.stream())
        .toList();
  }

  /**
   * Drops what is over the budget, what has been outdated for a whole window, and what no cursor
   * needs.
   */
  void trim() {
    long now = System.nanoTime();
    while (!entries.isEmpty()) {
      Map.Entry<Long, Entry> oldest = entries.firstEntry();
      Map.Entry<Long, Entry> next = entries.higherEntry(oldest.getKey());
      boolean expired = next != null && now - next.getValue().madeNanos > windowNanos;
      if (!expired && !share.isOverdrawn() && oldest.getValue().snapshot != null) {
        return;
      }
      share.add(-entries.pollFirstEntry().getValue().bytes);
    }
    lastKept = null;
  }

  void clear() {
    entries.clear();
    lastKept = null;
    share.reset();
  }

  void close() {
    clear();
    share.close();
  }

  private Entry entry(long seq) {
    Entry entry = entries.get(seq);
    if (entry == null) {
      entry = new Entry();
      entries.put(seq, entry);
      charge(entry, ENTRY_BYTES);
    }
    return entry;
  }

  /** Snapshots share most of their pages, so each costs only what the one before lacks. */
  private void chargeFor(Entry entry, Snapshot snapshot) {
    if (lastKept == null || snapshot.seq() > lastKept.seq()) {
      charge(entry, lastKept == null ? 0 : SnapshotInternals.bytesNotIn(snapshot, lastKept));
      lastKept = snapshot;
    }
  }

  private void charge(Entry entry, long bytes) {
    entry.bytes += bytes;
    share.add(bytes);
  }
}
