package dev.hatchery.client;

import org.jspecify.annotations.Nullable;

/** No answer came in time, and the call changed nothing: it was a read, or was never sent. */
public final class ConnectionException extends HatcheryException {
  private static final long serialVersionUID = 1;

  ConnectionException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static ConnectionException to(Address address, Throwable cause) {
    return new ConnectionException("cannot reach " + address + ": " + cause.getMessage(), cause);
  }
}
