package dev.hatchery.client;

/** The request is malformed, or past one of the server's limits. */
public final class InvalidRequestException extends ProblemException {
  private static final long serialVersionUID = 1;

  InvalidRequestException(Problem problem) {
    super(problem);
  }
}
