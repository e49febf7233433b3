package dev.hatchery.engine.script.grids;

/** One loop over {@code g:cells}, whose cells were fixed when it began. */
public final class CellCursor {
  private final int[] indexes;
  private final int width;
  private int next;
  private int x;
  private int y;

  CellCursor(int[] indexes, int width) {
    this.indexes = indexes;
    this.width = width;
  }

  /** Moves to the next cell, and says whether there is one. */
  public boolean advance() {
    if (next == indexes.length) {
      return false;
    }
    y = indexes[next] / width;
    x = indexes[next++] - y * width;
    return true;
  }

  public int x() {
    return x;
  }

  public int y() {
    return y;
  }
}
