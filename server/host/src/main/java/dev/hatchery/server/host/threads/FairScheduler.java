package dev.hatchery.server.host.threads;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Shares a few threads between the turns of many worlds, first come first served.
 *
 * <p>A script cannot be suspended without its thread. So a turn that outlasts its slice keeps the
 * thread, but leaves the pool, which takes on another. Such overlong turns share a few permits
 * among themselves, and pass them round at each further slice. Short turns thus never queue behind
 * long ones, however many there are, up to {@link #MAX_OVERLONG}.
 */
public final class FairScheduler implements Executor, AutoCloseable {
  static final int MAX_OVERLONG = 128;
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** The turn that a thread is running. */
  private final class Turn {
    long sliceEnd = System.nanoTime() + SLICE_NANOS;
    boolean overlong;

    void giveWay() {
      if (overlong) {
        overlongPermits.release();
      } else {
        overlong = leavePool();
      }
      if (overlong) {
        overlongPermits.acquireUninterruptibly();
      }
      sliceEnd = System.nanoTime() + SLICE_NANOS;
    }
  }

  private static final ThreadLocal<@Nullable Turn> CURRENT = new ThreadLocal<>();

  private final int threads;
  private final ThreadPoolExecutor pool;
  private final Semaphore overlongPermits;
  private final AtomicInteger busy = new AtomicInteger();
  private int overlongTurns;
  private volatile boolean closed;

  FairScheduler(int threads, int permits, ThreadFactory factory) {
    this.threads = threads;
    this.pool = HostThreads.pool(threads, factory);
    this.overlongPermits = new Semaphore(permits, true);
  }

  /** Queues a turn. Each world queues at most one of each kind, which bounds the queue. */
  @Override
  public void execute(Runnable task) {
    busy.incrementAndGet();
    pool.execute(() -> run(task));
  }

  /** How many turns are running or waiting. */
  int busy() {
    return busy.get();
  }

  /** Gives way if the calling turn, of any scheduler, has used up its slice. Throws once closed. */
  void pace() {
    if (closed) {
      throw new HatcheryException(ErrorCode.UNAVAILABLE, "the server is shutting down");
    }
    Turn turn = CURRENT.get();
    if (turn != null && System.nanoTime() - turn.sliceEnd >= 0) {
      turn.giveWay();
    }
  }

  @Override
  public void close() {
    closed = true;
    pool.shutdown();
  }

  private void run(Runnable task) {
    Turn turn = new Turn();
    CURRENT.set(turn);
    try {
      task.run();
    } finally {
      CURRENT.set(null);
      busy.decrementAndGet();
      if (turn.overlong) {
        overlongPermits.release();
        rejoinPool();
      }
    }
  }

  private synchronized boolean leavePool() {
    if (overlongTurns == MAX_OVERLONG) {
      return false;
    }
    overlongTurns++;
    pool.setMaximumPoolSize(threads + overlongTurns);
    pool.setCorePoolSize(threads + overlongTurns);
    return true;
  }

  private synchronized void rejoinPool() {
    overlongTurns--;
    pool.setCorePoolSize(threads + overlongTurns);
    pool.setMaximumPoolSize(threads + overlongTurns);
  }
}
