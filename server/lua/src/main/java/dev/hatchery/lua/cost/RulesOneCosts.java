package dev.hatchery.lua.cost;

/**
 * What rules 1 charge and later rules do not. Old logs replay under these, so they never change.
 *
 * <p>Rules 1 also withhold two savings from a function that is split into JVM methods, and make a
 * string of the pieces in {@code s = s .. a .. b} before they append it.
 */
public final class RulesOneCosts {
  /** Starting a table's undo record, for the run or for a call's savepoint. */
  public static final int UNDO_RECORD_STEPS = 20;

  private static final int UNDO_SLOTS_PER_STEP = 4;
  private static final int FREE_FRAME_SLOTS = 512;

  private RulesOneCosts() {}

  /** Copying a table whose undo record has grown too long. */
  public static int undoCopySteps(int slots) {
    return slots / UNDO_SLOTS_PER_STEP;
  }

  /** A list of up to {@link Costs#FREE_VALUES} arguments or results. */
  public static long shortListSteps(long count) {
    return count;
  }

  /** A key of up to {@link Costs#FREE_KEY_LENGTH} bytes, on a host table. */
  public static int shortHostKeySteps(int length) {
    return length / Costs.HASHED_BYTES_PER_STEP;
  }

  /** Entering a split function, in place of {@link Costs#FREE_HELD_VALUES}. */
  public static long frameBytes(int slots) {
    return (long) Math.max(0, slots - FREE_FRAME_SLOTS) * Costs.SLOT_BYTES;
  }
}
