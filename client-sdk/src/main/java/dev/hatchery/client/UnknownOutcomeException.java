package dev.hatchery.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A write was sent and no answer came, so it may or may not have happened. */
public final class UnknownOutcomeException extends HatcheryException {
  private static final long serialVersionUID = 1;

  /** The key that the write carried, if any. */
  private final @Nullable String key;

  UnknownOutcomeException(String what, @Nullable String key, Throwable cause) {
    super(what + " may or may not have happened: " + cause.getMessage(), cause);
    this.key = key;
  }

  /**
   * The write's key. Repeat the call through {@link World#withKey} and it happens exactly once.
   * Writes on a {@link WorldStream} have no key.
   */
  public Optional<String> idempotencyKey() {
    return Optional.ofNullable(key);
  }
}
