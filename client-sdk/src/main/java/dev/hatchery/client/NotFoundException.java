package dev.hatchery.client;

/** There is no such world, entity or definition, or that tick is not in the world's history. */
public final class NotFoundException extends ProblemException {
  private static final long serialVersionUID = 1;

  NotFoundException(Problem problem) {
    super(problem);
  }
}
