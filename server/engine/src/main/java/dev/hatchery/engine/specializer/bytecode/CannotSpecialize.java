package dev.hatchery.engine.specializer.bytecode;

/** Says that a function must be left to the general tier. Its caller may still be specialized. */
public final class CannotSpecialize extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whether putting fewer calls in line could help. */
  public final boolean tooLong;

  /** Whether the next pass will leave the function at fault out of line. */
  public boolean isAvoidable;

  public CannotSpecialize(String reason, boolean tooLong) {
    super(reason, null, false, false);
    this.tooLong = tooLong;
  }
}
