package dev.hatchery.engine.columns;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.storage.Column;
import dev.hatchery.engine.storage.DenseColumn;
import dev.hatchery.engine.storage.FloatColumn;
import dev.hatchery.engine.storage.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page with many matches. The loop reads its columns where they lie, and writes whole new ones.
 */
final class PageBlock extends Block {
  /** With no more rows left out than this, the stretches between them are run one by one. */
  private static final int FEW_GAPS = 40;

  /** With more than one row in this many left out, a sweep would be undone for too many. */
  private static final int SWEPT_RATIO = 4;

  private final int index;
  private final int matches;
  private final @Nullable Column[] originals;
  private final @Nullable Column[] drafts;

  /** Changes to columns that have no draft. */
  private final List<Change> changes = new ArrayList<>();

  private record Change(int row, ColumnKey key, double cell) {}

  PageBlock(Pass pass, BlockPlan.DensePage page) {
    super(pass);
    index = page.index;
    matches = page.matches;
    originals = page.columns;
    drafts = new Column[plan.uses.length];
  }

  @Override
  int rowAt(int slot) {
    return (index << Page.BITS) + slot;
  }

  @Override
  void prefetch(Frame frame) {
    double sum = plan.store.page(index).size();
    for (Column column : originals) {
      sum += column == null ? 0 : column.touch();
    }
    frame.prefetched += sum;
  }

  @Override
  boolean compute(Frame frame) {
    Page page = plan.store.page(index);
    int size = page.size();
    Sweep sweep =
        pass.sweep != null && (size - matches) * SWEPT_RATIO <= size && pass.sweep.isDue()
            ? pass.sweep
            : null;
    for (int use = 0; use < plan.uses.length; use++) {
      boolean whole = sweep == null ? plan.uses[use].written() : sweep.writes(use);
      bind(frame, use, originals[use], size, whole);
    }
    if (plan.loop.needsIds()) {
      frame.ids = page.ids(frame.ids);
    }
    int looped = sweep == null ? matches : sweep(sweep, frame, size);
    boolean finished =
        sweep != null
            ? looped == 0 || run(frame, 0, looped, true)
            : size - matches <= FEW_GAPS ? runStretches(frame, size) : runSlots(frame, size);
    if (!finished) {
      return false;
    }
    for (int use : plan.written) {
      if (drafts[use] != null) {
        if (frame.writesScratch(use)) {
          drafts[use].fill((double[]) frame.out[use], size);
        }
      } else if (sweep == null || sweep.writes(use)) {
        for (int slot = 0; slot < size; slot++) {
          noteIfChanged(frame, use, slot);
        }
      } else {
        for (int i = 0; i < looped; i++) {
          noteIfChanged(frame, use, frame.slots[i]);
        }
      }
    }
    return true;
  }

  /**
   * Sweeps the page, lists in {@link Frame#slots} the matches left to the loop, and counts them.
   */
  private int sweep(Sweep sweep, Frame frame, int size) {
    sweep.run(frame, size);
    for (int gap = matches == size ? size : nextGap(0, size);
        gap < size;
        gap = nextGap(gap + 1, size)) {
      frame.doubts[gap] = 0;
      // As carry does, without a call to arraycopy for each cell.
      for (int use : plan.written) {
        ((double[]) frame.out[use])[gap] = ((double[]) frame.in[use])[gap];
      }
    }
    return sweep.listDoubted(frame, size, matches);
  }

  private int nextGap(int from, int size) {
    return plan.members.nextGap(rowAt(from), rowAt(size)) - rowAt(0);
  }

  /** With {@code whole}, the column gets a draft if it can, since most of it will change. */
  private void bind(Frame frame, int use, @Nullable Column column, int size, boolean whole) {
    ColumnLoop.Use wanted = plan.uses[use];
    if (wanted.asFloats()
        && column instanceof FloatColumn floats
        && floats.array().length >= size) {
      frame.in[use] = floats.array();
      if (whole) {
        float[] out = ((FloatColumn) draft(use, floats)).array();
        Arrays.fill(out, size, out.length, Float.NaN);
        frame.out[use] = out;
      }
      return;
    }
    frame.bindCells(
        use, Column.cellsOf(column, size, frame.scratch.in(use)), size, wanted.asFloats());
    if (!whole || wanted.asFloats() || column == null) {
      return;
    }
    if (column instanceof DenseColumn dense && dense.array().length >= size) {
      double[] out = ((DenseColumn) draft(use, dense)).array();
      Arrays.fill(out, size, out.length, Cell.ABSENT);
      frame.out[use] = out;
    } else if (column.packs(wanted.type())) {
      draft(use, column);
    }
  }

  private Column draft(int use, Column column) {
    Column draft = plan.store.draft(column);
    drafts[use] = draft;
    return draft;
  }

  private boolean runStretches(Frame frame, int size) {
    if (matches == size) {
      return run(frame, 0, size, false);
    }
    for (int slot = 0; slot < size; ) {
      int gap = nextGap(slot, size);
      if (!run(frame, slot, gap, false)) {
        return false;
      }
      slot = Math.min(gap + 1, size);
      carry(frame, gap, slot);
    }
    return true;
  }

  private boolean runSlots(Frame frame, int size) {
    carry(frame, 0, size);
    plan.members.slotsInPage(index, frame.slots);
    return run(frame, 0, matches, true);
  }

  private void noteIfChanged(Frame frame, int use, int slot) {
    double cell = Frame.cell(frame.out[use], slot);
    if (!Cell.same(Frame.cell(frame.in[use], slot), cell)) {
      changes.add(new Change(rowAt(slot), plan.uses[use].key(), cell));
    }
  }

  @Override
  void install() {
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      plan.store.replaceCell(change.row, change.key, change.cell);
    }
    for (int use : plan.written) {
      if (drafts[use] != null) {
        plan.store.install(index, requireNonNull(originals[use]), drafts[use]);
      }
    }
  }
}
