package dev.hatchery.engine.columns;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.space.PairList;
import dev.hatchery.engine.space.Pairs;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.RowSet;
import java.util.Arrays;

/**
 * One run of a loop over pairs, by the writer. Each call may read what the last one wrote, so the
 * calls go in order, over a copy of the entities' cells. One surprise drops the whole pass.
 */
public final class PairPass {
  private static final long STEPS_BETWEEN_PAUSES = 1_000_000;

  private static final long SPARE_BYTES = 1 << 20;

  private final EntityStore store;
  private final ColumnLoop loop;
  private final ColumnLoop.Use[] uses;
  private final Runnable pacer;

  /** The rows of both sides, ascending. Pairs name an entity by its index here. */
  private final int[] rows;

  private final double[][] cells;
  private long steps;
  private long pausedAt;

  public PairPass(
      EntityStore store, ColumnLoop loop, RowSet firsts, RowSet seconds, Runnable pacer) {
    this.store = store;
    this.loop = loop;
    this.pacer = pacer;
    uses = loop.uses().toArray(new ColumnLoop.Use[0]);
    rows = firsts.union(seconds).toArray();
    cells = new double[uses.length][];
  }

  /** One side's members, as {@link #compute} needs them named. */
  public Pairs.Side side(RowSet members) {
    int[] own = members.count() == rows.length ? rows : members.toArray();
    int[] indexes = new int[own.length];
    for (int i = 0, index = 0; i < own.length; index++) {
      if (rows[index] == own[i]) {
        indexes[i++] = index;
      }
    }
    return new Pairs.Side(own, indexes);
  }

  /**
   * Makes every call, and says whether all went well within the limit.
   *
   * @param weight the steps of each call, besides those that the loop counts
   */
  public boolean compute(Pairs pairs, double[] uniforms, long randomKey, int weight, long limit) {
    Frame frame = new Frame();
    frame.begin(uses.length, uniforms, randomKey, limit);
    if (!gather(frame)) {
      return false;
    }
    PairList list = pairs.list();
    return list == null
        ? callAll(pairs, frame, weight, limit)
        : callAll(list, frame, weight, limit);
  }

  private boolean gather(Frame frame) {
    // Fields that the entities lack cost the world nothing, but would be copied like any other.
    if ((long) Double.BYTES * rows.length * uses.length > store.bytes() + SPARE_BYTES) {
      return false;
    }
    for (int row : rows) {
      if (!store.page(row >> Page.BITS).overflow(row & Page.MASK).isEmpty()) {
        return false;
      }
    }
    for (int use = 0; use < uses.length; use++) {
      cells[use] = store.cells(uses[use].key(), rows);
      frame.in[use] = cells[use];
      frame.out[use] = cells[use];
    }
    if (loop.needsIds()) {
      frame.ids = Arrays.stream(rows).mapToDouble(row -> (double) store.id(row)).toArray();
    }
    return true;
  }

  private boolean callAll(PairList list, Frame frame, int weight, long limit) {
    steps += list.steps() + (long) WorldCosts.PER_PAIR * list.size();
    for (int from = 0; from < list.size(); from += Page.SIZE) {
      int count = Math.min(Page.SIZE, list.size() - from);
      list.copy(from, count, frame.slots, frame.partners);
      if (!call(frame, count, weight, limit)) {
        return false;
      }
    }
    return mayGoOn(limit);
  }

  private boolean callAll(Pairs pairs, Frame frame, int weight, long limit) {
    int waiting = 0;
    for (int i = 0; i < pairs.size(); i++) {
      int first = pairs.first(i);
      steps += pairs.find(i);
      int partners = pairs.partnerCount();
      steps += (long) WorldCosts.PER_PAIR * partners;
      for (int k = 0; k < partners; k++) {
        frame.slots[waiting] = first;
        frame.partners[waiting] = pairs.partner(k);
        waiting += pairs.partner(k) == first ? 0 : 1;
        if (waiting == Page.SIZE) {
          if (!call(frame, waiting, weight, limit)) {
            return false;
          }
          waiting = 0;
        }
      }
      if (!mayGoOn(limit)) {
        return false;
      }
    }
    return call(frame, waiting, weight, limit);
  }

  private boolean call(Frame frame, int count, int weight, long limit) {
    frame.steps = 0;
    frame.misses = 0;
    boolean finished = loop.runSlots(frame, 0, count) == count;
    steps += frame.steps + (long) weight * count;
    return finished && mayGoOn(limit);
  }

  private boolean mayGoOn(long limit) {
    if (steps - pausedAt > STEPS_BETWEEN_PAUSES) {
      pausedAt = steps;
      pacer.run();
    }
    return steps <= limit;
  }

  public long steps() {
    return steps;
  }

  /** Writes the results to the store, which must be as it was. */
  public void install() {
    for (int use = 0; use < uses.length; use++) {
      if (uses[use].written()) {
        store.replaceCells(uses[use].key(), rows, cells[use]);
      }
    }
  }
}
