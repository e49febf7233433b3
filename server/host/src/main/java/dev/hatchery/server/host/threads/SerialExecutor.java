package dev.hatchery.server.host.threads;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs one world's tasks one at a time, in order, on threads that it shares. Thread-safe. */
public final class SerialExecutor {
  private final Executor threads;
  private final ServerLimits limits;
  private final Deque<Runnable> queue = new ArrayDeque<>(0);

  public SerialExecutor(Executor threads, ServerLimits limits) {
    this.threads = threads;
    this.limits = limits;
  }

  /** Queues a client's task, unless too many wait already. */
  public synchronized <T> CompletableFuture<T> submit(Supplier<T> task) {
    if (queue.size() >= limits.get(Limit.MAX_REPLAYS)) {
      throw new HatcheryException(ErrorCode.RATE_LIMITED, limits.exceeded(Limit.MAX_REPLAYS));
    }
    return always(task);
  }

  /** Queues a task of which the host makes only one at a time. */
  public <T> CompletableFuture<T> always(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, this::enqueue);
  }

  private synchronized void enqueue(Runnable task) {
    queue.add(task);
    if (queue.size() == 1) {
      start(task);
    }
  }

  private void start(Runnable task) {
    threads.execute(
        () -> {
          task.run();
          startNext();
        });
  }

  private synchronized void startNext() {
    queue.remove();
    if (!queue.isEmpty()) {
      start(queue.element());
    }
  }
}
