package dev.hatchery.server.host.writer;

/**
 * When a running world's ticks are due. Each is reckoned from the start rather than from the one
 * before, so lateness never adds up to drift. Times are those of a nanosecond clock. For the
 * writer.
 */
final class TickClock {
  static final int MAX_CATCH_UP = 5;

  private final double hz;
  private final long startNanos;
  private long next = 1;

  TickClock(double hz, long startNanos) {
    this.hz = hz;
    this.startNanos = startNanos;
  }

  double hz() {
    return hz;
  }

  /** Zero or less if a tick is due. */
  long nanosUntilDue(long now) {
    return (long) Math.ceil(next * 1e9 / hz) - (now - startNanos);
  }

  /** Takes the tick that is due, and returns how many more are. Those past the limit are let go. */
  long take(long now) {
    long latestDue = Math.max(next, (long) ((now - startNanos) * hz / 1e9));
    next = Math.max(next, latestDue - MAX_CATCH_UP + 1) + 1;
    return latestDue - next + 1;
  }
}
