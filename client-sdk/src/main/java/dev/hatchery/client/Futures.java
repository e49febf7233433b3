package dev.hatchery.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Helpers between futures and the code that waits for them. */
final class Futures {
  private Futures() {}

  /** Waits for a call, and throws its failure as if it had happened here. */
  static <T extends @Nullable Object> T await(CompletableFuture<T> call) {
    try {
      return call.get();
    } catch (InterruptedException e) {
      call.cancel(false);
      Thread.currentThread().interrupt();
      throw new HatcheryException("interrupted; a write may still happen", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof HatcheryException failure) {
        throw (HatcheryException) failure.fillInStackTrace();
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new HatcheryException("the call failed", e.getCause());
    }
  }

  static <T> void then(
      CompletableFuture<T> future, Consumer<T> success, Consumer<Throwable> failure) {
    var unused =
        future.whenComplete(
            (value, error) -> {
              if (error == null) {
                success.accept(value);
              } else {
                Throwable cause = error instanceof CompletionException ? error.getCause() : null;
                failure.accept(cause == null ? error : cause);
              }
            });
  }

  static void whenDone(CompletableFuture<?> future, Runnable action) {
    var unused = future.whenComplete((value, error) -> action.run());
  }
}
