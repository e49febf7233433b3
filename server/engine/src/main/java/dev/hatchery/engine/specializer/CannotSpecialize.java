package dev.hatchery.engine.specializer;

/** Says that a function must be left to the general tier. Its caller may still be specialized. */
final class CannotSpecialize extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whether putting fewer calls in line could help. */
  final boolean tooLong;

  /** Whether the next pass will leave the function at fault out of line. */
  boolean isAvoidable;

  CannotSpecialize(String reason, boolean tooLong) {
    super(reason, null, false, false);
    this.tooLong = tooLong;
  }
}
