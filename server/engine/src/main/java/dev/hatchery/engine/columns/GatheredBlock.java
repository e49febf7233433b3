package dev.hatchery.engine.columns;

import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.Column;
import dev.hatchery.engine.storage.ColumnKey;
import dev.hatchery.engine.storage.Page;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Matches scattered over pages. Their cells are copied side by side, and written back one by one.
 */
final class GatheredBlock extends Block {
  private final IntArrayList rows;

  GatheredBlock(Pass pass, IntArrayList rows) {
    super(pass);
    this.rows = rows;
  }

  @Override
  int rowAt(int index) {
    return rows.getInt(index);
  }

  @Override
  boolean compute(Frame frame) {
    int size = rows.size();
    @Nullable Column[][] sources = new Column[pass.uses.length][];
    for (int use = 0; use < pass.uses.length; use++) {
      sources[use] = gather(pass.uses[use].key(), frame.scratchIn(use));
      frame.bindCells(use, frame.scratchIn(use), size, pass.uses[use].asFloats());
    }
    for (int i = 0; pass.loop.needsIds() && i < size; i++) {
      frame.ids[i] = pass.store.id(rows.getInt(i));
    }
    if (!run(frame, 0, size, false)) {
      return false;
    }
    for (int use : pass.written) {
      for (int i = 0; i < size; i++) {
        noteIfChanged(frame, use, i, sources[use][i]);
      }
    }
    return true;
  }

  private @Nullable Column[] gather(ColumnKey key, double[] cells) {
    @Nullable Column[] columns = new Column[rows.size()];
    Column column = null;
    for (int i = 0, page = -1; i < columns.length; i++) {
      int row = rows.getInt(i);
      if (row >> Page.BITS != page) {
        page = row >> Page.BITS;
        column = pass.store.page(page).column(key);
      }
      columns[i] = column;
      cells[i] = column == null ? Cell.ABSENT : column.cell(row & Page.MASK);
    }
    return columns;
  }
}
