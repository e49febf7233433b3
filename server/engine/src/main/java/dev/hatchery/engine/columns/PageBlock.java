package dev.hatchery.engine.columns;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.Column;
import dev.hatchery.engine.storage.DenseColumn;
import dev.hatchery.engine.storage.FloatColumn;
import dev.hatchery.engine.storage.Page;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A page with many matches. The loop reads its columns where they lie, and writes whole new ones.
 */
final class PageBlock extends Block {
  /** With no more rows left out than this, the stretches between them are run one by one. */
  private static final int FEW_GAPS = 40;

  private final int index;
  private final int matches;
  private final @Nullable Column[] originals;
  private final @Nullable Column[] drafts;

  PageBlock(Pass pass, int index, int matches) {
    super(pass);
    this.index = index;
    this.matches = matches;
    originals = new Column[pass.uses.length];
    drafts = new Column[pass.uses.length];
  }

  @Override
  int rowAt(int slot) {
    return (index << Page.BITS) + slot;
  }

  @Override
  boolean compute(Frame frame) {
    Page page = pass.store.page(index);
    int size = page.size();
    for (int use = 0; use < pass.uses.length; use++) {
      bind(frame, use, page.column(pass.uses[use].key()), size);
    }
    if (pass.loop.needsIds()) {
      page.copyIds(frame.ids);
    }
    if (!(size - matches <= FEW_GAPS ? runStretches(frame, size) : runSlots(frame, size))) {
      return false;
    }
    for (int use : pass.written) {
      if (drafts[use] != null && frame.writesScratch(use)) {
        drafts[use].fill((double[]) frame.out[use], size);
      }
      for (int slot = 0; drafts[use] == null && slot < size; slot++) {
        noteIfChanged(frame, use, slot, originals[use]);
      }
    }
    return true;
  }

  private void bind(Frame frame, int use, @Nullable Column column, int size) {
    ColumnLoop.Use wanted = pass.uses[use];
    originals[use] = column;
    if (wanted.asFloats()
        && column instanceof FloatColumn floats
        && floats.array().length >= size) {
      frame.in[use] = floats.array();
      if (wanted.written()) {
        float[] out = ((FloatColumn) draft(use, floats)).array();
        Arrays.fill(out, size, out.length, Float.NaN);
        frame.out[use] = out;
      }
      return;
    }
    frame.bindCells(
        use,
        column == null ? Cell.absentPage() : column.cells(size, frame.scratchIn(use)),
        size,
        wanted.asFloats());
    if (!wanted.written() || wanted.asFloats() || column == null) {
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
    Column draft = pass.store.draft(column);
    drafts[use] = draft;
    return draft;
  }

  private boolean runStretches(Frame frame, int size) {
    if (matches == size) {
      return run(frame, 0, size, false);
    }
    int first = rowAt(0);
    for (int slot = 0; slot < size; ) {
      int gap = pass.members.nextGap(first + slot, first + size) - first;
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
    pass.members.slotsInPage(index, frame.slots);
    return run(frame, 0, matches, true);
  }

  @Override
  void install() {
    super.install();
    for (int use : pass.written) {
      if (drafts[use] != null) {
        pass.store.install(index, requireNonNull(originals[use]), drafts[use]);
      }
    }
  }
}
