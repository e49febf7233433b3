package dev.hatchery.lua.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads whose stacks hold the deepest calls that a budget allows. The stack is address space
 * until it is used.
 *
 * <p>Lua is safe on any thread: on another, it carries on on one of these once calls nest more than
 * {@link Meter#SMALL_FRAMES} deep, while the caller waits. Each such move costs some microseconds
 * that no budget counts, so hosts of untrusted scripts should start on one.
 */
public final class LuaThreads {
  private static final long STACK_BYTES = 256L << 20;
  private static final ExecutorService SPARE = Executors.newCachedThreadPool(factory("lua-stack"));

  private LuaThreads() {}

  /** Makes daemon threads with big stacks, named {@code prefix-1}, {@code prefix-2} and so on. */
  public static ThreadFactory factory(String prefix) {
    AtomicInteger count = new AtomicInteger();
    return task -> new BigStackThread(task, prefix + "-" + count.incrementAndGet());
  }

  /** Runs a task on a big stack: this thread's if it has one, or else another's while it waits. */
  public static <T extends @Nullable Object> T call(Supplier<T> task) {
    if (hasBigStack()) {
      return task.get();
    }
    try {
      return CompletableFuture.supplyAsync(task, SPARE).join();
    } catch (CompletionException wrapper) {
      if (wrapper.getCause() instanceof Error error) {
        throw error;
      }
      throw wrapper.getCause() instanceof RuntimeException cause ? cause : wrapper;
    }
  }

  static boolean hasBigStack() {
    return Thread.currentThread() instanceof BigStackThread;
  }

  private static final class BigStackThread extends Thread {
    BigStackThread(Runnable task, String name) {
      super(null, task, name, STACK_BYTES);
      setDaemon(true);
    }
  }
}
