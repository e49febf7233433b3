package dev.hatchery.server.host.idempotency;

import dev.hatchery.server.store.Receipt;
import org.jspecify.annotations.Nullable;

/** Ties one write to the receipt that must be committed with it, if its caller gave a key. */
public interface ReceiptIssuer<T> {
  /** How far a run of ticks had got when its server stopped. */
  record RunProgress(long firstTick, long ticks) {}

  static <T> ReceiptIssuer<T> none() {
    return new ReceiptIssuer<>() {};
  }

  /** The receipt for a result. */
  default @Nullable Receipt receiptFor(T result) {
    return null;
  }

  /** The receipt for part of a run. */
  default @Nullable Receipt mark(RunProgress progress) {
    return null;
  }

  /** What an earlier attempt with the same key left unfinished. */
  default @Nullable RunProgress resumed() {
    return null;
  }
}
