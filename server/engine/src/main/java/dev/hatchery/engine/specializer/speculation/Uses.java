package dev.hatchery.engine.specializer.speculation;

/** What the code does with the result of one read. That decides how the next pass reads it. */
public final class Uses {
  public static final int AS_NUMBER = 1;
  public static final int INDEXED = 2;

  /** It is tested for nil or truth, or compared with what is no number. */
  public static final int TESTED = 4;

  /** It is stored, and is indexed in a way that needs the array or object itself. */
  public static final int AS_NODE = 8;

  private int kinds;

  /** Returns whether that is news. */
  public boolean add(int more) {
    int before = kinds;
    kinds |= more;
    return kinds != before;
  }

  public int kinds() {
    return kinds;
  }

  public boolean has(int kind) {
    return (kinds & kind) != 0;
  }
}
