package dev.hatchery.client;

/** The token is missing, expired or barred, or does not allow the request. */
public final class AccessDeniedException extends ProblemException {
  private static final long serialVersionUID = 1;

  AccessDeniedException(Problem problem) {
    super(problem);
  }
}
