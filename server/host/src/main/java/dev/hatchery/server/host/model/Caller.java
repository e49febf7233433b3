package dev.hatchery.server.host.model;

import org.jspecify.annotations.Nullable;

/**
 * Who asks for a write.
 *
 * @param lane writes of one lane, such as a socket, never pass each other. Otherwise a short write
 *     may run between the ticks of a long request that came before it
 */
public record Caller(String subject, @Nullable Key key, @Nullable Object lane) {
  /**
   * An idempotency key.
   *
   * @param fingerprint a digest of the request, which tells a repeat from another use of the key
   */
  @SuppressWarnings("ArrayRecordComponent") // Its bytes are compared, never the record.
  public record Key(String value, byte[] fingerprint) {}

  public static Caller of(String subject) {
    return new Caller(subject, null, null);
  }

  public Caller withKey(String value, byte[] fingerprint) {
    return new Caller(subject, new Key(value, fingerprint), lane);
  }

  public Caller inLane(Object newLane) {
    return new Caller(subject, key, newLane);
  }
}
