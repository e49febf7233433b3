package dev.hatchery.engine.columns;

import java.util.BitSet;
import java.util.Set;

/**
 * A loop's likeliest path, run over a whole page with vector instructions. It leaves 0 in {@link
 * Frame#doubts} for each entity that it has done; the loop then does the others.
 */
public final class Sweep {
  /** With a larger share of a page left to the loop, sweeping first was a loss. */
  private static final int WORTHWHILE_RATIO = 16;

  private static final int MAX_REST = 255;

  /** The generated code. */
  public interface Stages {
    void run(Frame frame, int size);
  }

  /** The steps that it counts for each entity. */
  final int steps;

  private final Stages stages;
  private final BitSet writes = new BitSet();
  private final int spills;

  // Pages to leave to the loop: now, and after the last loss. Threads may race, as either way of
  // running a page gives the same result.
  private int resting;
  private int rest;

  /** {@code writes} are the uses that the path sets, and {@code spills} its spare arrays. */
  public Sweep(Stages stages, Set<Integer> writes, int spills, int steps) {
    this.stages = stages;

    writes.forEach(this.writes::set);
    this.spills = spills;

    this.steps = steps;
  }

  boolean writes(int use) {
    return writes.get(use);
  }

  /** Whether to try it on the next page. */
  boolean isDue() {
    if (resting > 0) {
      resting--;
      return false;
    }
    return true;
  }

  void run(Frame frame, int size) {
    frame.reserveSpills(spills);
    stages.run(frame, size);
  }

  /** Hears how a page went. Each loss in a row doubles the rest that follows. */
  void swept(int matches, int doubted) {
    if (doubted * WORTHWHILE_RATIO > matches) {
      rest = Math.min(2 * rest + 1, MAX_REST);
      resting = rest;
    } else if (rest > 0) {
      rest = 0;
    }
  }
}
