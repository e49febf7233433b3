package dev.hatchery.server.rest.http;

import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Cuts off a transfer that trickles, because it holds a thread. Owned by that thread. */
public final class MinimumRate {
  private static final long MIN_BYTES_PER_SECOND = 1024;

  private final ServerLimits limits;
  private final long startNanos = System.nanoTime();
  private long bytes;

  public MinimumRate(ServerLimits limits) {
    this.limits = limits;
  }

  /** Counts bytes that have passed, and returns the total. */
  long add(int count) throws IOException {
    bytes += count;
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
    if (seconds - bytes / MIN_BYTES_PER_SECOND > limits.get(Limit.MAX_IDLE_SECONDS)) {
      throw new IOException(limits.exceeded(Limit.MAX_IDLE_SECONDS));
    }
    return bytes;
  }
}
