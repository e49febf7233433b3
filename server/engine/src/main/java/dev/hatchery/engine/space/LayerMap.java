package dev.hatchery.engine.space;

import dev.hatchery.engine.storage.Page;
import java.util.Arrays;

/** For each row, the one layer of {@link Layers} whose word on it counts; at first 0. Immutable. */
final class LayerMap {
  static final LayerMap EMPTY = new LayerMap(new byte[0][]);

  private static final byte[] ALL_ZERO = new byte[Page.SIZE];

  private final byte[][] pages;

  private LayerMap(byte[][] pages) {
    this.pages = pages;
  }

  int layerOf(int row) {
    return row >> Page.BITS < pages.length ? pages[row >> Page.BITS][row & Page.MASK] : 0;
  }

  /** The map with those ascending rows in that layer. It shares the pages that stay the same. */
  LayerMap with(int[] rows, int layer) {
    int pageCount = Math.max(pages.length, (rows[rows.length - 1] >> Page.BITS) + 1);
    byte[][] next = Arrays.copyOf(pages, pageCount);
    Arrays.fill(next, pages.length, pageCount, ALL_ZERO);
    int copied = -1;
    for (int row : rows) {
      int page = row >> Page.BITS;
      if (next[page][row & Page.MASK] != layer) {
        if (page != copied) {
          next[page] = next[page].clone();
          copied = page;
        }
        next[page][row & Page.MASK] = (byte) layer;
      }
    }
    return new LayerMap(next);
  }
}
