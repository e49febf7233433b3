package dev.hatchery.server.host.model;

import dev.hatchery.engine.error.HatcheryException;

/** A point in a world's history. */
public record Moment(Kind kind, long number) {
  public static final Moment NOW = new Moment(Kind.NOW, 0);

  /** What {@code number} counts. */
  public enum Kind {
    NOW,
    TICK,
    SEQ
  }

  public Moment {
    if (number < 0) {
      throw HatcheryException.invalid("ticks and seqs count from 0");
    }
  }

  /** Just as a tick ended, before any write that followed it. */
  public static Moment tick(long tick) {
    return new Moment(Kind.TICK, tick);
  }

  public static Moment seq(long seq) {
    return new Moment(Kind.SEQ, seq);
  }

  /** Whether a replay can get here from that position, or is here already. */
  public boolean isAtOrAfter(LogPosition position) {
    return switch (kind) {
      case NOW -> true;
      case TICK -> position.firstWholeTick() <= number;
      case SEQ -> position.seq() <= number;
    };
  }

  public boolean isAt(LogPosition position) {
    return kind == Kind.TICK
        ? position.endsTick() && position.tick() == number
        : kind == Kind.SEQ && position.seq() == number;
  }

  public String describe() {
    return (kind == Kind.TICK ? "tick " : "seq ") + number;
  }
}
