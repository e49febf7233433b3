package dev.hatchery.client;

/** A script did not compile, raised an error or ran past its budget. */
public final class ScriptException extends ProblemException {
  private static final long serialVersionUID = 1;

  ScriptException(Problem problem) {
    super(problem);
  }
}
