package dev.hatchery.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import io.github.bucket4j.Bucket;
import java.time.Duration;

/** One rate limit, for each subject by itself, with a burst of a second's worth. Thread-safe. */
final class RateLimiter {
  private static final int MAX_SUBJECTS = 100_000;
  private static final long MAX_RATE = 1_000_000_000;
  private static final Duration PERIOD = Duration.ofSeconds(1);

  /** An idle subject's bucket is full again, so it can be forgotten. */
  private final Cache<String, Bucket> buckets =
      Caffeine.newBuilder()
          .maximumSize(MAX_SUBJECTS)
          .expireAfterAccess(PERIOD.multipliedBy(10))
          .executor(Runnable::run)
          .build();

  private final long perSecond;
  private final String refusal;

  RateLimiter(ServerLimits limits, Limit limit) {
    perSecond = Math.min(limits.get(limit), MAX_RATE);
    refusal = limits.exceeded(limit);
  }

  /** Counts one request, or refuses it with {@code rate_limited}. */
  void charge(String subject) {
    if (!buckets.get(subject, unused -> newBucket()).tryConsume(1)) {
      throw new HatcheryException(ErrorCode.RATE_LIMITED, refusal);
    }
  }

  private Bucket newBucket() {
    return Bucket.builder()
        .withNanosecondPrecision()
        .addLimit(limit -> limit.capacity(perSecond).refillGreedy(perSecond, PERIOD))
        .build();
  }
}
