package dev.hatchery.engine.storage;

import dev.hatchery.engine.cell.ColumnKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One field of some scattered rows, with each row's column looked up once. It may be read while the
 * store's {@link EntityStore#layout} is what it was, and written at any time.
 */
public final class CellList {
  private final EntityStore store;
  private final ColumnUndoLog undoLog;
  private final ColumnKey key;
  private final int[] rows;
  private final long layout;

  /** Each row's column; null unless all are dense. */
  private final DenseColumn @Nullable [] columns;

  /** Their arrays, which spare a trip to memory until any column trades its own. */
  private final double[][] arrays;

  private final long exchanges;
  private final boolean shared;

  CellList(EntityStore store, ColumnUndoLog undoLog, ColumnKey key, int[] rows) {
    this.store = store;
    this.undoLog = undoLog;
    this.key = key;
    this.rows = rows;
    layout = store.layout();
    DenseColumn[] found = new DenseColumn[rows.length];
    boolean frozen = false;
    int dense = 0;
    while (dense < rows.length
        && store.page(rows[dense] >> Page.BITS).column(key) instanceof DenseColumn column
        && (rows[dense] & Page.MASK) < column.array().length) {
      found[dense++] = column;
      frozen |= undoLog.isFrozen(column);
    }
    columns = dense == rows.length ? found : null;
    shared = frozen;
    exchanges = undoLog.exchanges;
    arrays = new double[dense][];
    Arrays.setAll(arrays, i -> found[i].array());
  }

  public void read(double[] into) {
    if (columns == null) {
      System.arraycopy(store.cells(key, rows), 0, into, 0, rows.length);
      return;
    }
    for (int i = 0; i < rows.length; i++) {
      into[i] = arrayOf(columns, i)[rows[i] & Page.MASK];
    }
  }

  private double[] arrayOf(DenseColumn[] dense, int index) {
    return exchanges == undoLog.exchanges ? arrays[index] : dense[index].array();
  }

  /** Stores the cells. Any that differs must replace a number or a boolean by another. */
  public void write(double[] cells) {
    if (columns == null || shared || layout != store.layout() || !undoLog.mayList(rows.length)) {
      store.replaceCells(key, rows, cells);
      return;
    }
    double[] old = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      double[] array = arrayOf(columns, i);
      old[i] = array[rows[i] & Page.MASK];
      array[rows[i] & Page.MASK] = cells[i];
    }
    undoLog.noteOldCells(key, rows, old);
  }
}
