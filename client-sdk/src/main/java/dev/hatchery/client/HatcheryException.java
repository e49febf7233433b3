package dev.hatchery.client;

import org.jspecify.annotations.Nullable;

/**
 * Any failure of a call. A {@link ProblemException} is the server's refusal, a {@link
 * ConnectionException} means that nothing changed, and an {@link UnknownOutcomeException} that
 * something may have.
 */
public class HatcheryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  HatcheryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
