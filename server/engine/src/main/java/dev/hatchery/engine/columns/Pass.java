package dev.hatchery.engine.columns;

import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One run of a loop over a query's matches. It is planned by the writer, computed by {@link
 * Workers}, and installed by the writer, or else dropped with no trace.
 */
public final class Pass {
  /**
   * Fewer matches in a page than one in this many are gathered, rather than have its columns
   * copied.
   */
  private static final int DENSE_RATIO = 16;

  /** Bounds the time between two chances for other worlds to run. */
  private static final long MAX_STEPS_PER_BLOCK = 100_000_000;

  final Store store;
  final ColumnLoop loop;
  final ColumnLoop.Use[] uses;
  final int[] written;
  final RowSet members;
  final List<Block> blocks = new ArrayList<>();

  private final double[] uniforms;
  private final long randomKey;
  private final long stepLimit;
  private final IntArrayList withoutColumns = new IntArrayList();
  private final AtomicLong spent = new AtomicLong();
  private volatile boolean aborted;

  /** Plans the pass. It gives up once the loop has counted more than {@code stepLimit} steps. */
  public Pass(
      Store store,
      ColumnLoop loop,
      RowSet members,
      double[] uniforms,
      long randomKey,
      long stepLimit) {
    this.store = store;
    this.loop = loop;
    this.members = members;
    this.uniforms = uniforms;
    this.randomKey = randomKey;
    this.stepLimit = stepLimit;
    uses = loop.uses().toArray(new ColumnLoop.Use[0]);
    IntArrayList writes = new IntArrayList(uses.length);
    for (int use = 0; use < uses.length; use++) {
      if (uses[use].written()) {
        writes.add(use);
      }
    }
    written = writes.toIntArray();
    plan();
  }

  private void plan() {
    IntArrayList scattered = null;
    for (int row = members.next(0); row != Rows.NONE; ) {
      int index = row >> Page.BITS;
      Page page = store.page(index);
      int next = members.next(row + 1);
      int matches = next >> Page.BITS == index ? members.countInPage(index) : 1;
      if (!page.overflows()
          && (loop.needsWholeBlocks()
              ? matches == page.size()
              : matches * DENSE_RATIO >= page.size())) {
        blocks.add(new PageBlock(this, index, matches));
        store.crossedGaps(page);
        row = members.next((index + 1) << Page.BITS);
        continue;
      }
      for (; row >> Page.BITS == index; row = next, next = members.next(row + 1)) {
        if (!page.overflow(row & Page.MASK).isEmpty()) {
          withoutColumns.add(row);
          continue;
        }
        if (scattered == null || scattered.size() == Page.SIZE) {
          scattered = new IntArrayList(Math.min(members.count(), Page.SIZE));
          blocks.add(new GatheredBlock(this, scattered));
        }
        scattered.add(row);
      }
    }
  }

  void compute(Block block, Frame frame) {
    if (aborted) {
      return;
    }
    frame.begin(uses.length);
    frame.uniforms = uniforms;
    frame.randomKey = randomKey;
    frame.stepLimit = Math.min(stepLimit, MAX_STEPS_PER_BLOCK);
    boolean finished = block.compute(frame);
    block.steps = frame.steps;
    long work = frame.steps + frame.wastedSteps;
    if (!finished || (work > 0 && spent.addAndGet(work) > stepLimit)) {
      aborted = true;
    }
  }

  public boolean aborted() {
    return aborted;
  }

  public int matches() {
    return members.count();
  }

  /** The steps that the loop counted for the entities that it did. */
  public long steps() {
    long total = 0;
    for (int i = 0; i < blocks.size(); i++) {
      total += blocks.get(i).steps;
    }
    return total;
  }

  /** The rows that the loop did not do, ascending. */
  public int[] leftOver() {
    IntArrayList rows = new IntArrayList(withoutColumns);
    for (int i = 0; i < blocks.size(); i++) {
      if (!blocks.get(i).leftOver.isEmpty()) {
        rows.addAll(blocks.get(i).leftOver);
      }
    }
    rows.sort(null);
    return rows.toIntArray();
  }

  /** Writes the results to the store, whose written columns must be as they were. */
  public void install() {
    blocks.forEach(Block::install);
  }
}
