package dev.hatchery.engine.columns;

import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.Column;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Up to a page's worth of one pass's matches. One thread computes it, changing nothing in the
 * store; then the writer installs it.
 */
abstract sealed class Block permits PageBlock, GatheredBlock {
  final Pass pass;

  /** The rows that the loop left over, ascending. */
  final IntArrayList leftOver = new IntArrayList();

  long steps;

  private final IntArrayList changedRows = new IntArrayList();
  private final DoubleArrayList changedCells = new DoubleArrayList();
  private final List<Column> changedColumns = new ArrayList<>();

  Block(Pass pass) {
    this.pass = pass;
  }

  /** Runs the loop, and says whether it finished. */
  abstract boolean compute(Frame frame);

  abstract int rowAt(int index);

  /** Runs a range of indexes, or of {@link Frame#slots}, past any that the loop leaves over. */
  final boolean run(Frame frame, int from, int to, boolean bySlots) {
    ColumnLoop loop = pass.loop;
    for (int next = from; next < to; ) {
      int stop = bySlots ? loop.runSlots(frame, next, to) : loop.runRange(frame, next, to);
      if (stop == ColumnLoop.ABORT || frame.steps + frame.wastedSteps > frame.stepLimit) {
        return false;
      }
      if (stop < to) {
        int index = bySlots ? frame.slots[stop] : stop;
        leftOver.add(rowAt(index));
        carry(frame, index, index + 1);
      }
      next = stop + 1;
    }
    return true;
  }

  /** Keeps the old cells in a range of every written column. */
  final void carry(Frame frame, int from, int to) {
    for (int column : pass.written) {
      System.arraycopy(frame.in[column], from, frame.out[column], from, to - from);
    }
  }

  /** Notes a cell to write by itself, if the loop changed it. */
  final void noteIfChanged(Frame frame, int use, int index, @Nullable Column column) {
    double cell = Frame.cell(frame.out[use], index);
    if (column != null && !Cell.same(Frame.cell(frame.in[use], index), cell)) {
      changedRows.add(rowAt(index));
      changedCells.add(cell);
      changedColumns.add(column);
    }
  }

  void install() {
    for (int i = 0; i < changedRows.size(); i++) {
      pass.store.replaceCell(
          changedRows.getInt(i), changedColumns.get(i), changedCells.getDouble(i));
    }
  }
}
