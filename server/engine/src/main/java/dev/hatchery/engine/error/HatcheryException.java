package dev.hatchery.engine.error;

import java.util.function.UnaryOperator;

/** A refusal. Whatever threw it has changed nothing. */
public final class HatcheryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  public HatcheryException(Problem problem) {
    // Refusals are ordinary outcomes that scripts can cause in a loop: no stack trace.
    super(problem.detail(), null, false, false);
    this.problem = problem;
  }

  public HatcheryException(ErrorCode code, String detail) {
    this(new Problem(code, detail));
  }

  /** An {@code invalid_request}. */
  public static HatcheryException invalid(String detail) {
    return new HatcheryException(ErrorCode.INVALID_REQUEST, detail);
  }

  /** A {@code not_found} for a named thing, which suggests the nearest known name. */
  public static HatcheryException notFound(String kind, String name, Iterable<String> known) {
    return new HatcheryException(
        ErrorCode.NOT_FOUND,
        "there is no " + kind + " " + Wording.quote(name) + Wording.didYouMean(name, known));
  }

  public Problem problem() {
    return problem;
  }

  public ErrorCode code() {
    return problem.code();
  }

  /** The same refusal with more said about its place: {@code e.with(p -> p.withOp(3))}. */
  public HatcheryException with(UnaryOperator<Problem> place) {
    return new HatcheryException(place.apply(problem));
  }
}
