package dev.hatchery.server.rest;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Cuts off a transfer that trickles, because it holds a thread. Owned by that thread. */
final class Pace {
  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final long MIN_BYTES_PER_SECOND = 1024;

  private final long startNanos = System.nanoTime();
  private long bytes;

  /** Counts bytes that have passed, and returns the total. */
  long add(int count) throws IOException {
    bytes += count;
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
    if (bytes < (seconds - GRACE.toSeconds()) * MIN_BYTES_PER_SECOND) {
      throw new IOException("slower than " + MIN_BYTES_PER_SECOND + " bytes a second");
    }
    return bytes;
  }
}
