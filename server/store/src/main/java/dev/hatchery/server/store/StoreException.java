package dev.hatchery.server.store;

import org.jspecify.annotations.Nullable;

/** The store could not do what was asked. The message is one line, fit for an operator. */
public class StoreException extends RuntimeException {
  public StoreException(String message) {
    this(message, null);
  }

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
