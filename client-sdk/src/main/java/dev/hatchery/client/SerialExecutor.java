package dev.hatchery.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks one at a time, in order, on another executor's threads. Callers bound what they add.
 */
final class SerialExecutor implements Executor {
  private final Executor threads;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile @Nullable Thread runner;

  SerialExecutor(Executor threads) {
    this.threads = threads;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (unfinished.getAndIncrement() == 0) {
      threads.execute(this::drain);
    }
  }

  boolean isCurrentThread() {
    return Thread.currentThread().equals(runner);
  }

  private void drain() {
    do {
      runner = Thread.currentThread();
      runReporting(tasks.remove());
      runner = null;
    } while (unfinished.decrementAndGet() > 0);
  }

  /** Hands a failure to the thread's handler for uncaught exceptions, and carries on. */
  static void runReporting(Runnable task) {
    try {
      task.run();
    } catch (Throwable e) {
      // Kotlin, for one, throws checked exceptions undeclared.
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    }
  }
}
