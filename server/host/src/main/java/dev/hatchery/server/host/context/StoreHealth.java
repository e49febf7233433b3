package dev.hatchery.server.host.context;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.FencedException;
import dev.hatchery.server.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the store has failed since it last proved to work. Thread-safe. */
public final class StoreHealth {
  private static final Logger LOG = LoggerFactory.getLogger(StoreHealth.class);

  private final AtomicLong failures = new AtomicLong();
  private volatile long overcome;

  public boolean isWell() {
    return failures.get() == overcome;
  }

  public void failed(StoreException cause) {
    if (failures.getAndIncrement() == overcome) {
      LOG.error("The store has failed, and will be tried again: {}", cause.getMessage());
    }
  }

  /** Runs a repair, and marks the store healthy unless it failed meanwhile. */
  public void repair(Runnable repair) {
    long before = failures.get();
    repair.run();
    if (failures.get() == before) {
      overcome = before;
      LOG.info("The store works again");
    }
  }

  public static HatcheryException refusal() {
    return new HatcheryException(
        ErrorCode.UNAVAILABLE,
        "the store is not available; a write may or may not have happened, so send it again with its Idempotency-Key");
  }

  /** Turns whatever a task threw into the refusal that a client gets. */
  public HatcheryException explain(Throwable thrown) {
    Throwable cause =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (cause instanceof HatcheryException refusal) {
      return refusal;
    }
    if (cause instanceof DamagedException || cause instanceof FencedException) {
      return new HatcheryException(ErrorCode.UNAVAILABLE, String.valueOf(cause.getMessage()));
    }
    if (cause instanceof StoreException failure) {
      failed(failure);
      return refusal();
    }
    LOG.error("A request failed unexpectedly", cause);
    return new HatcheryException(
        ErrorCode.UNAVAILABLE, "the server could not finish this; its log says why");
  }

  /** Runs a request so that it can fail only through its future, and only with a refusal. */
  public <T> CompletableFuture<T> guard(Supplier<CompletableFuture<T>> request) {
    CompletableFuture<T> started;
    try {
      started = request.get();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(explain(e));
    }
    return started.isDone() && !started.isCompletedExceptionally()
        ? started
        : started.exceptionallyCompose(thrown -> CompletableFuture.failedFuture(explain(thrown)));
  }
}
