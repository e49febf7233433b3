package dev.hatchery.server.host.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Helpers for combining futures. */
public final class Futures {
  private Futures() {}

  /** Completes one future as another completes. */
  public static <T> void pipe(CompletableFuture<T> from, CompletableFuture<T> to) {
    whenDone(
        from,
        () -> {
          try {
            to.complete(from.join());
          } catch (CompletionException e) {
            to.completeExceptionally(e);
          }
        });
  }

  /** Acts when a future completes, well or not; its outcome is for others to read. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static void whenDone(CompletableFuture<?> future, Runnable action) {
    future.whenComplete((result, failure) -> action.run());
  }

  public static CompletableFuture<?> all(Stream<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }
}
