package dev.hatchery.server.rest.dispatch;

import dev.hatchery.lua.runtime.LuaThreads;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs the reads that can take long or hold much: scripted filters, hashes and differences. One
 * world gets at most half of the threads, so its slow reads leave room for other worlds'. The limit
 * on requests in progress bounds the queues. Thread-safe.
 */
public final class ReadPool implements AutoCloseable {
  private final ExecutorService threads;
  private final int threadsPerWorld;
  private final Map<String, Lane> lanes = new HashMap<>();

  /** One world's reads. Guarded by the pool. */
  private static final class Lane {
    final Queue<Supplier<CompletableFuture<?>>> waiting = new ArrayDeque<>();
    int started;
  }

  public ReadPool(int threadsPerWorld) {
    this.threadsPerWorld = threadsPerWorld;
    threads =
        Executors.newFixedThreadPool(2 * threadsPerWorld, LuaThreads.factory("hatchery-read"));
  }

  Executor of(String world) {
    return read -> add(world, () -> CompletableFuture.runAsync(read, Runnable::run));
  }

  /**
   * Asks for the state only when the read's turn comes. Otherwise a queue on a ticking world would
   * keep a copy of it for each tick.
   */
  <S, T> CompletableFuture<T> submit(
      String world, Supplier<CompletableFuture<S>> state, Function<S, T> read) {
    CompletableFuture<Executor> turn = new CompletableFuture<>();
    CompletableFuture<T> result = turn.thenCompose(on -> state.get().thenApplyAsync(read, on));
    add(
        world,
        () -> {
          turn.complete(threads);
          return result;
        });
    return result;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private synchronized void add(String world, Supplier<CompletableFuture<?>> read) {
    Lane lane = lanes.computeIfAbsent(world, unused -> new Lane());
    if (lane.started < threadsPerWorld) {
      lane.started++;
      start(world, lane, read);
    } else {
      lane.waiting.add(read);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The read's own future reports the result.
  private void start(String world, Lane lane, Supplier<CompletableFuture<?>> read) {
    threads.execute(() -> read.get().whenComplete((result, failure) -> next(world, lane)));
  }

  private synchronized void next(String world, Lane lane) {
    Supplier<CompletableFuture<?>> read = lane.waiting.poll();
    if (read != null && !threads.isShutdown()) {
      start(world, lane, read);
    } else if (--lane.started == 0) {
      lanes.remove(world);
    }
  }
}
