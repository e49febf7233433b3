package dev.hatchery.engine.run;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;

/**
 * The steps left to one command. A runaway whose failure is skipped must not starve the systems
 * after it, so its steps are forgiven; and so that many cannot stall a tick, each lowers the cap on
 * the next.
 */
public final class StepBudget {
  private static final int MIN_CAP = 10_000;

  private final Limits limits;
  private final long perRun;
  private long left;
  private long cap;

  StepBudget(Limits limits) {
    this.limits = limits;
    perRun = limits.get(Limit.STEPS_PER_RUN);
    left = limits.get(Limit.STEPS_PER_TICK);
    cap = perRun;
  }

  /** What the next run may use. */
  public long forRun() {
    return Math.max(0, Math.min(perRun, left));
  }

  /** The most that a run or a call may use if its failure would be skipped. */
  long cap() {
    return cap;
  }

  void restoreCap(long earlier) {
    cap = earlier;
  }

  long left() {
    return left;
  }

  void restoreLeft(long earlier) {
    left = earlier;
  }

  void spend(long steps) {
    left -= steps;
  }

  /** Counts work that is no script's, and refuses it past the limit. */
  public void charge(long steps) {
    spend(steps);
    if (left < 0) {
      throw limits
          .exceeded(Limit.STEPS_PER_TICK)
          .with(problem -> problem.as(ErrorCode.BUDGET_EXCEEDED, problem.detail()));
    }
  }

  /** Says whether the steps of a skipped overrun are forgiven. */
  boolean forgive(long steps) {
    if (steps < MIN_CAP || cap <= MIN_CAP) {
      return false;
    }
    cap = Math.max(MIN_CAP, cap - steps / 2);
    return true;
  }
}
