package dev.hatchery.server.host.memory;

import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that streams hold. {@link Limit#MAX_STREAM_MEMORY_BYTES} is divided between the uses,
 * so that none can starve another. Sockets' buffers have a limit of their own. Thread-safe.
 */
public final class StreamMemory {
  /** What state is held for, and its part of the limit in sixteenths. */
  public enum Use {
    /** Recent snapshots and events, for resuming from a cursor. */
    RESUME(3),
    /** Old snapshots that subscribers who are behind keep alive. */
    SLOW_READERS(4),
    /** The ids of the entities that each subscription shows. */
    VISIBLE_IDS(4),
    /** Encoded deltas and entities, kept for the next subscriber. */
    ENCODED(2),
    /** Snapshots that wait for a feed's thread. */
    QUEUED_SNAPSHOTS(1),
    /** Events that wait for a feed's thread. */
    QUEUED_EVENTS(2);

    private final int sixteenths;

    Use(int sixteenths) {
      this.sixteenths = sixteenths;
    }
  }

  private final Map<Use, FairShareBudget> budgets = new EnumMap<>(Use.class);
  private final AtomicLong bufferedBytes = new AtomicLong();
  private final long maxBufferedBytes;

  StreamMemory(ServerLimits limits) {
    long sixteenth = limits.get(Limit.MAX_STREAM_MEMORY_BYTES) / 16;
    for (Use use : Use.values()) {
      budgets.put(use, new FairShareBudget(use.sixteenths * sixteenth));
    }
    maxBufferedBytes = limits.get(Limit.MAX_SOCKET_BUFFER_BYTES);
  }

  public FairShareBudget budget(Use use) {
    return Objects.requireNonNull(budgets.get(use));
  }

  /** What all sockets hold: bytes not yet written, and bytes not yet answered. */
  public long bufferedBytes() {
    return bufferedBytes.get();
  }

  /** Counts a change in {@link #bufferedBytes}. */
  public void addBuffered(long bytes) {
    bufferedBytes.addAndGet(bytes);
  }

  public boolean buffersAreFull() {
    return bufferedBytes.get() > maxBufferedBytes;
  }
}
