package dev.hatchery.server.host.memory;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** What all requests together may hold. Past it the server sheds load with 503. Thread-safe. */
public final class RequestQuota {
  private static final List<Limit> SHARED =
      List.of(Limit.MAX_REQUESTS, Limit.MAX_BUFFERED_BYTES, Limit.MAX_TRANSFERS, Limit.MAX_IMPORTS);

  private final ServerLimits limits;
  private final Map<Limit, AtomicLong> used = new EnumMap<>(Limit.class);

  RequestQuota(ServerLimits limits) {
    this.limits = limits;
    SHARED.forEach(limit -> used.put(limit, new AtomicLong()));
  }

  public Share newShare() {
    return new Share();
  }

  public long used(Limit limit) {
    return counter(limit).get();
  }

  private AtomicLong counter(Limit limit) {
    return Objects.requireNonNull(used.get(limit));
  }

  /** What one request holds. Owned by the thread that is working on the request. */
  public final class Share {
    private final long[] held = new long[SHARED.size()];

    /** Takes some more, or refuses with {@code unavailable}. */
    public void take(Limit limit, long amount) {
      int index = SHARED.indexOf(limit);
      held[index] += amount;
      long total = counter(limit).addAndGet(amount);
      // A request that is alone is bounded by the limits on one request, and must get through.
      if (total > limits.get(limit) && total > held[index]) {
        release(limit);
        throw new HatcheryException(
            ErrorCode.UNAVAILABLE, "the server is busy: " + limits.exceeded(limit));
      }
    }

    /** Takes one, unless it has one. */
    public void takeOne(Limit limit) {
      take(limit, 1 - held[SHARED.indexOf(limit)]);
    }

    public void release(Limit limit) {
      int index = SHARED.indexOf(limit);
      if (held[index] > 0) {
        counter(limit).addAndGet(-held[index]);
        held[index] = 0;
      }
    }

    public void releaseAll() {
      SHARED.forEach(this::release);
    }
  }
}
