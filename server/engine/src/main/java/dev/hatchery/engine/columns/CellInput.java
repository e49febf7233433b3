package dev.hatchery.engine.columns;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.GridSpans;
import dev.hatchery.engine.storage.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A column that a kernel over a grid's cells reads, worked out a span of a row at a time. */
public sealed interface CellInput {
  /** A span of one row, and where it goes in a block. */
  record Span(int x, int y, int length, int offset) {
    static List<Span> ofChunk(GridCells grid, int number) {
      List<Span> spans = new ArrayList<>();
      int size = grid.cellsInChunk(number);
      for (int offset = 0; offset < size; ) {
        int index = (number << GridCells.CHUNK_BITS) + offset;
        int x = index % grid.width();
        int length = Math.min(size - offset, grid.width() - x);
        spans.add(new Span(x, index / grid.width(), length, offset));
        offset += length;
      }
      return spans;
    }
  }

  void fill(Frame frame, Span span, double[] column);

  /** The cell's x for axis 0, and its y for axis 1. */
  record Coordinate(int axis) implements CellInput {
    @Override
    public void fill(Frame frame, Span span, double[] column) {
      if (axis == 0) {
        Page.countFrom(span.x, column, span.offset, span.offset + span.length);
      } else {
        Arrays.fill(column, span.offset, span.offset + span.length, span.y);
      }
    }
  }

  /** {@code g:get(x + dx, y + dy)}. */
  record Shifted(int grid, int dx, int dy) implements CellInput {
    @Override
    public void fill(Frame frame, Span span, double[] column) {
      GridCells cells = frame.grids.at(grid);
      GridSpans.read(
          cells, span.x + dx, span.y + dy, span.length, Cell.ABSENT, column, span.offset);
      if (cells.shape().isBool()) {
        GridReads.ofBools(column, span.offset, span.offset + span.length);
      }
    }
  }

  /** {@code g:sum(x, y, reach)}. */
  record SumAround(int grid, int reach, boolean diagonal) implements CellInput {
    @Override
    public void fill(Frame frame, Span span, double[] column) {
      double[] sums =
          frame
              .scratch
              .spans()
              .sumAround(frame.grids.at(grid), span.x, span.y, span.length, reach, diagonal);
      System.arraycopy(sums, 0, column, span.offset, span.length);
    }
  }

  /** {@code g:count(cell, x, y, reach)}. */
  record CountAround(int grid, double cell, int reach, boolean diagonal) implements CellInput {
    @Override
    public void fill(Frame frame, Span span, double[] column) {
      byte[] counts = counts(frame, span);
      for (int i = 0; i < span.length; i++) {
        column[span.offset + i] = counts[i] & 0xFF;
      }
    }

    byte[] counts(Frame frame, Span span) {
      return frame
          .scratch
          .spans()
          .countAround(frame.grids.at(grid), cell, span.x, span.y, span.length, reach, diagonal);
    }

    /** How many values it can have, from 0. */
    int range() {
      return diagonal ? (2 * reach + 1) * (2 * reach + 1) : 2 * reach * (reach + 1) + 1;
    }
  }
}
