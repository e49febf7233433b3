package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.storage.Page;

/**
 * Decides whether to copy a column for undo before a run that may write any of its rows. A loop
 * that never has to stop for undo keeps its arrays in registers. But if writes are rare, the copy
 * costs more than the loop, and snapshots no longer share the column. So a few cells are compared
 * before and after each run. Owned by the writer.
 */
final class ScatteredWrites {
  private static final int SAMPLES = 16;

  /** After so many runs in which no sample changed, the column is no longer copied. */
  private static final int QUIET_RUNS = 8;

  private final ColumnCache column;
  private final int[] rows = new int[SAMPLES];
  private final double[] before = new double[SAMPLES];
  private boolean sampled;
  private int quietRuns;

  /** Steps by the golden ratio, so that the samples spread evenly over the rows. */
  private int position;

  ScatteredWrites(ColumnCache column) {
    this.column = column;
  }

  /** Takes the end of the world's rows, of which it must have some. */
  void begin(int end) {
    if (quietRuns < QUIET_RUNS) {
      column.expectWritesAnywhere();
    }
    for (int i = 0; i < SAMPLES; i++) {
      position += 0x9E3779B9;
      rows[i] = (int) ((Integer.toUnsignedLong(position) * end) >>> Integer.SIZE);
      before[i] = cell(rows[i]);
    }
    sampled = true;
  }

  /** Follows every run, while the column is still attached. */
  void end() {
    if (!sampled) {
      return;
    }
    sampled = false;
    quietRuns = Math.min(quietRuns + 1, QUIET_RUNS);
    for (int i = 0; i < SAMPLES && quietRuns > 0; i++) {
      if (!Cell.same(before[i], cell(rows[i]))) {
        quietRuns = 0;
      }
    }
  }

  /** Any page may be short, so not every number under the end is a row. */
  private double cell(int row) {
    double[] cells = column.cellsAround(row);
    int slot = row & Page.MASK;
    return slot < cells.length ? cells[slot] : Cell.ABSENT;
  }
}
