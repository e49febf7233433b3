package dev.hatchery.client;

/** The name is taken, an expectation failed, or the change does not fit the world as it is. */
public final class ConflictException extends ProblemException {
  private static final long serialVersionUID = 1;

  ConflictException(Problem problem) {
    super(problem);
  }
}
