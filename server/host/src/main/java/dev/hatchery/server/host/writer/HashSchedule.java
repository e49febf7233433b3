package dev.hatchery.server.host.writer;

import java.util.concurrent.TimeUnit;

/** Says which of a world's commits are logged with the hash of its whole state. For the writer. */
final class HashSchedule {
  private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Hashing a larger world would stall it; it has fingerprints, and hashed snapshots. */
  private static final long MAX_BYTES = 1 << 20;

  /** A larger world is not hashed in its first second, which may be all of a simulation's run. */
  private static final long MAX_BYTES_AT_ONCE = 1 << 14;

  /** Hashing takes at most one part in this many of the time. */
  private static final int PARTS = 5000;

  private final long startedNanos;
  private long nextNanos;

  HashSchedule(long nowNanos) {
    startedNanos = nowNanos;
    nextNanos = nowNanos;
  }

  boolean isDue(long worldBytes, long nowNanos) {
    long most = nowNanos - startedNanos < SECOND_NANOS ? MAX_BYTES_AT_ONCE : MAX_BYTES;
    return nowNanos - nextNanos >= 0 && worldBytes <= most;
  }

  void hashed(long fromNanos, long untilNanos) {
    nextNanos = fromNanos + Math.max(SECOND_NANOS, PARTS * (untilNanos - fromNanos));
  }
}
