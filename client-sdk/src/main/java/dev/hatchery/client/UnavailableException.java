package dev.hatchery.client;

/** The server is overloaded or not ready, and stayed so through the client's retries. */
public final class UnavailableException extends ProblemException {
  private static final long serialVersionUID = 1;

  UnavailableException(Problem problem) {
    super(problem);
  }
}
