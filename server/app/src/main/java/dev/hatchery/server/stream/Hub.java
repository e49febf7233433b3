package dev.hatchery.server.stream;

import dev.hatchery.lua.runtime.LuaThreads;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The threads and the memory that all feeds and sockets share. Safe for any thread. */
final class Hub implements Executor, AutoCloseable {
  /**
   * More than the cores, so that a few slow {@code where} expressions do not hold up other worlds.
   */
  private static final int THREADS = Math.max(8, 2 * Runtime.getRuntime().availableProcessors());

  final ServerLimits limits;
  final Budget backlogs;
  final Budget laggards;
  final Budget sights;
  final Budget sharedWork;
  final Budget queuedSnapshots;
  final Budget queuedEvents;

  /** What all sockets hold: bytes not yet written, and bytes not yet answered. */
  final AtomicLong bufferedBytes = new AtomicLong();

  /** Its queue holds each feed, and its courier, at most once. */
  private final ThreadPoolExecutor workers;

  private final ScheduledThreadPoolExecutor timer;

  Hub(ServerLimits limits) {
    this.limits = limits;
    long sixteenth = limits.get(Limit.MAX_STREAM_MEMORY_BYTES) / 16;
    backlogs = new Budget(3 * sixteenth);
    laggards = new Budget(4 * sixteenth);
    sights = new Budget(4 * sixteenth);
    sharedWork = new Budget(2 * sixteenth);
    queuedSnapshots = new Budget(sixteenth);
    queuedEvents = new Budget(2 * sixteenth);
    var afterClose = new ThreadPoolExecutor.DiscardPolicy();
    workers =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            LuaThreads.factory("hatchery-stream"),
            afterClose);
    workers.allowCoreThreadTimeOut(true);
    timer =
        new ScheduledThreadPoolExecutor(1, LuaThreads.factory("hatchery-stream-timer"), afterClose);
    timer.setRemoveOnCancelPolicy(true);
  }

  Duration resumeWindow() {
    return Duration.ofSeconds(limits.getInt(Limit.MAX_RESUME_SECONDS));
  }

  Duration longestSilence() {
    return Duration.ofSeconds(limits.getInt(Limit.MAX_SILENT_SECONDS));
  }

  boolean buffersAreFull() {
    return bufferedBytes.get() > limits.get(Limit.MAX_SOCKET_BUFFER_BYTES);
  }

  @Override
  public void execute(Runnable task) {
    workers.execute(task);
  }

  /** Runs a short task soon, on a thread that holds none of the caller's locks. */
  void soon(Runnable task) {
    timer.execute(task);
  }

  /** Runs a short task after a delay. */
  Future<?> after(Duration delay, Runnable task) {
    return timer.schedule(task, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    workers.shutdownNow();
  }
}
