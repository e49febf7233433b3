package dev.hatchery.server.host.history;

import dev.hatchery.server.store.StoredSnapshot;
import java.util.concurrent.TimeUnit;

/**
 * Decides when a world is worth a snapshot: when replaying the log since the last one would cost
 * clearly more than saving another, or when retention needs one to trim at. For the writer.
 */
public final class CheckpointPolicy {
  private static final long MIN_REPLAY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Keeps the time spent on snapshots to a small part of that spent on the world itself. */
  private static final int REPLAY_TO_SAVE = 5;

  private static final long DECODE_NANOS_PER_BYTE = 50;
  private static final int HISTORY_PARTS = 4;
  private static final long MIN_TICKS = 4096;

  private final WorldHistory history;
  private long replayNanos;
  private long logBytes;

  public CheckpointPolicy(WorldHistory history, long replayNanos, long logBytes) {
    this.history = history;
    this.replayNanos = replayNanos;
    this.logBytes = logBytes;
  }

  public void logged(long applyNanos, long bytes) {
    replayNanos += applyNanos + bytes * DECODE_NANOS_PER_BYTE;
    logBytes += bytes;
  }

  public long logBytes() {
    return logBytes;
  }

  public boolean isDue(long tick, long historyTicks) {
    StoredSnapshot latest = history.latest();
    boolean outweighsSnapshot = logBytes > latest.blob().bytes();
    return replayNanos > Math.max(MIN_REPLAY_NANOS, REPLAY_TO_SAVE * history.saveNanos())
        || (outweighsSnapshot && logBytes > history.maxBytes() / HISTORY_PARTS)
        || (outweighsSnapshot && tick - latest.tick() > Math.max(MIN_TICKS, historyTicks));
  }

  /** Starts counting afresh, and returns the log bytes counted so far. */
  public long reset() {
    long counted = logBytes;
    replayNanos = 0;
    logBytes = 0;
    return counted;
  }
}
