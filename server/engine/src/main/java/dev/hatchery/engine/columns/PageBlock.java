package dev.hatchery.engine.columns;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.Column;
import dev.hatchery.engine.storage.DenseColumn;
import dev.hatchery.engine.storage.PackedColumn;
import dev.hatchery.engine.storage.Page;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A page with many matches. The loop reads its columns where they lie, and writes whole new ones.
 */
final class PageBlock extends Block {
  /** With no more rows left out than this, the stretches between them are run one by one. */
  private static final int FEW_GAPS = 24;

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
      bind(frame, use, page);
    }
    if (pass.loop.needsIds()) {
      page.copyIds(frame.ids);
    }
    if (!(size - matches <= FEW_GAPS ? runStretches(frame, size) : runSlots(frame, size))) {
      return false;
    }
    for (int use : pass.written) {
      if (drafts[use] instanceof PackedColumn packed) {
        packed.fill(frame.out[use], size);
      }
      for (int slot = 0; drafts[use] == null && slot < size; slot++) {
        noteIfChanged(frame, use, slot, originals[use]);
      }
    }
    return true;
  }

  private void bind(Frame frame, int use, Page page) {
    ColumnLoop.Use wanted = pass.uses[use];
    Column column = page.column(wanted.key());
    originals[use] = column;
    frame.in[use] =
        column == null ? Cell.absentPage() : column.cells(page.size(), frame.scratchIn(use));
    frame.out[use] = frame.scratchOut(use);
    if (!wanted.written()) {
      return;
    }
    if (column instanceof DenseColumn dense && dense.array().length >= page.size()) {
      DenseColumn draft = (DenseColumn) pass.store.draft(dense);
      drafts[use] = draft;
      frame.out[use] = draft.array();
      Arrays.fill(draft.array(), page.size(), draft.array().length, Cell.ABSENT);
    } else if (column instanceof PackedColumn packed && packed.type() == wanted.type()) {
      drafts[use] = pass.store.draft(packed);
    }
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
