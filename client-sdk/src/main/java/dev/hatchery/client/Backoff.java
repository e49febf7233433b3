package dev.hatchery.client;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The pauses between one call's attempts. Attempts never overlap, so one thread uses it at a time.
 */
final class Backoff {
  private static final long FIRST_MILLIS = 50;
  private static final long LONGEST_MILLIS = 2_000;

  private long ceilingMillis = FIRST_MILLIS;
  private long firstFailureNanos;
  private boolean failed;

  /** The next pause: random, so that clients cut off together do not return together. */
  Duration next(Duration atLeast) {
    if (!failed) {
      failed = true;
      firstFailureNanos = System.nanoTime();
    }
    long millis = ThreadLocalRandom.current().nextLong(ceilingMillis / 2, ceilingMillis);
    ceilingMillis = Math.min(ceilingMillis * 2, LONGEST_MILLIS);
    return atLeast.plusMillis(millis);
  }

  /** Whether an attempt after this pause would start within {@code window} of the first failure. */
  boolean fits(Duration pause, Duration window) {
    return pause.plusNanos(System.nanoTime() - firstFailureNanos).compareTo(window) <= 0;
  }
}
