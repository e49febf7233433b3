package dev.hatchery.engine.model;

import dev.hatchery.engine.error.HatcheryException;

/**
 * The numbers of the rules that a world can run under. Rules are everything that a script could
 * observe, with costs and error texts. Released rules never change, so that old logs still replay.
 */
public final class RulesVersion {
  /** What Hatchery 0.1.0 ran, and so the rules of whatever was stored without a number. */
  public static final int FIRST = 1;

  private static final int NEWEST = 2;

  private RulesVersion() {}

  /** The rules of new worlds. A method, since a constant would be compiled into its callers. */
  public static int newest() {
    return NEWEST;
  }

  /**
   * The number, if this release has those rules.
   *
   * @throws HatcheryException if it does not
   */
  public static int check(long rules) {
    if (rules < FIRST) {
      throw HatcheryException.invalid("'rules' count from " + FIRST);
    }
    if (rules > NEWEST) {
      throw HatcheryException.invalid(
          "rules " + rules + " need a newer Hatchery; this one has rules up to " + NEWEST);
    }
    return (int) rules;
  }
}
