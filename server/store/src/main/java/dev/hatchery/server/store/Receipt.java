package dev.hatchery.server.store;

/** Proof that a request with an idempotency key took effect, committed with that effect. */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record Receipt(Id id, long expiresMillis, byte[] bytes) {
  /** Names the world rather than its id, so that the receipt for deleting it can outlive it. */
  public record Id(String world, String subject, String key) {}
}
