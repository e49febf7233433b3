package dev.hatchery.engine.specializer;

/** What the code does with the result of one read. That decides how the next pass reads it. */
final class Uses {
  static final int AS_NUMBER = 1;
  static final int INDEXED = 2;

  /** It is tested for nil or truth, or compared with what is no number. */
  static final int TESTED = 4;

  private int kinds;

  /** Returns whether that is news. */
  boolean add(int more) {
    int before = kinds;
    kinds |= more;
    return kinds != before;
  }

  int kinds() {
    return kinds;
  }

  boolean has(int kind) {
    return (kinds & kind) != 0;
  }
}
