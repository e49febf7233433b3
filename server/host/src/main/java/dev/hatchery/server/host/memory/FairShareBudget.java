package dev.hatchery.server.host.memory;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bytes that all feeds draw on. While there is enough, any may take more than its part; once there
 * is not, those that did must give back.
 */
public final class FairShareBudget {
  private final long limit;
  private final AtomicLong total = new AtomicLong();
  private final AtomicInteger shares = new AtomicInteger();

  public FairShareBudget(long limit) {
    this.limit = limit;
  }

  public Share open() {
    shares.incrementAndGet();
    return new Share();
  }

  /** One holder's account. Not thread-safe. */
  public final class Share {
    private long used;

    public void add(long bytes) {
      used += bytes;
      total.addAndGet(bytes);
    }

    /** Takes more, unless it is overdrawn already. */
    public boolean tryAdd(long bytes) {
      boolean allowed = !isOverdrawn();
      if (allowed) {
        add(bytes);
      }
      return allowed;
    }

    public void reset() {
      add(-used);
    }

    public boolean isOverdrawn() {
      return total.get() > limit && used > limit / Math.max(1, shares.get());
    }

    public void close() {
      reset();
      shares.decrementAndGet();
    }
  }
}
