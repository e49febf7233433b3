package dev.hatchery.server.store;

import org.jspecify.annotations.Nullable;

/** What was read is not what was written. Trying again will not help. */
public final class DamagedException extends StoreException {
  public DamagedException(String message) {
    this(message, null);
  }

  public DamagedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
