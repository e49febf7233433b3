package dev.hatchery.engine.site;

/** Ends a specialized run, which is then undone: a value is not what its code was compiled for. */
public final class WrongGuess extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Stands for no guess: the run has changed something that the code takes as constant. */
  public static final int STALE_CONSTANT = -1;

  /** The compiler's number for the guess. */
  public final int guess;

  WrongGuess(int guess) {
    super(null, null, false, false);
    this.guess = guess;
  }
}
