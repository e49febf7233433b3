package dev.hatchery.engine.columns;

import dev.hatchery.engine.cell.Cell;

/** Matches scattered over pages. Their cells are copied side by side, and then copied back. */
final class GatheredBlock extends Block {
  private final BlockPlan.Gathering gathering;

  GatheredBlock(Pass pass, BlockPlan.Gathering gathering) {
    super(pass);
    this.gathering = gathering;
  }

  @Override
  int rowAt(int index) {
    return gathering.rows[index];
  }

  @Override
  boolean compute(Frame frame) {
    int size = gathering.rows.length;
    for (int use = 0; use < plan.uses.length; use++) {
      gathering.cells[use].read(frame.scratch.in(use));
      frame.bindCells(use, frame.scratch.in(use), size, plan.uses[use].asFloats());
    }
    for (int i = 0; plan.loop.needsIds() && i < size; i++) {
      frame.ids[i] = (double) plan.store.id(rowAt(i));
    }
    if (!run(frame, 0, size, false)) {
      return false;
    }
    for (int use : plan.written) {
      double[] results = gathering.results[use];
      if (frame.out[use] instanceof double[] cells) {
        System.arraycopy(cells, 0, results, 0, size);
        continue;
      }
      for (int i = 0; i < size; i++) {
        double cell = Frame.cell(frame.out[use], i);
        // A float cannot stand for a cell that is no number, but the loop leaves those alone.
        results[i] = Cell.isNumber(cell) ? cell : frame.scratch.in(use)[i];
      }
    }
    return true;
  }

  @Override
  void install() {
    for (int use : plan.written) {
      gathering.cells[use].write(gathering.results[use]);
    }
  }
}
