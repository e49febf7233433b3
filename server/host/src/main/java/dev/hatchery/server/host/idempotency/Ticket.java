package dev.hatchery.server.host.idempotency;

import dev.hatchery.server.store.Receipt;
import org.jspecify.annotations.Nullable;

/** Ties one write to the receipt that must be committed with it, if its caller gave a key. */
public interface Ticket<T> {
  /** How far a run of ticks had got when its server stopped. */
  record Underway(long firstTick, long ticks) {}

  static <T> Ticket<T> none() {
    return new Ticket<>() {};
  }

  /** The receipt for a result. */
  default @Nullable Receipt redeem(T result) {
    return null;
  }

  /** The receipt for part of a run. */
  default @Nullable Receipt mark(Underway underway) {
    return null;
  }

  /** What an earlier attempt with the same key left unfinished. */
  default @Nullable Underway resumed() {
    return null;
  }
}
