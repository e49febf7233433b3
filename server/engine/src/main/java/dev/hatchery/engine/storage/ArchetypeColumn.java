package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.cell.ColumnKey;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each row's index in the {@link ArchetypeTable}. It is a column so that it shares their undo. */
final class ArchetypeColumn extends Column {
  private static final int[] UNKNOWN_PAGE =
      IntStream.generate(() -> Integer.MAX_VALUE >> 1).limit(Page.SIZE).toArray();

  private int[] indexes;
  private int live;
  private int @Nullable [] spare;

  ArchetypeColumn(int capacity) {
    this(new int[capacity]);
  }

  private ArchetypeColumn(int[] indexes) {
    super(ColumnKey.ARCHETYPE);
    this.indexes = indexes;
  }

  int index(int slot) {
    return slot < indexes.length ? indexes[slot] : ArchetypeTable.DEAD;
  }

  /** The array itself if it has room for a whole page, and so stays; else numbers that are none. */
  int[] wholePage() {
    return indexes.length == Page.SIZE ? indexes : UNKNOWN_PAGE;
  }

  int live() {
    return live;
  }

  /** Lists the slots of live rows in an array that has room for all, and returns how many. */
  int listLive(int[] into) {
    int count = 0;
    for (int slot = 0; slot < indexes.length; slot++) {
      // Which rows are deleted is often a coin toss, so this has no branch.
      into[count] = slot;
      count += -indexes[slot] >>> (Integer.SIZE - 1);
    }
    return count;
  }

  /** Takes those live slots of another column, into its own empty ones from {@code first} on. */
  void gather(ArchetypeColumn from, int[] slots, int first) {
    makeRoom(first + slots.length);
    for (int i = 0; i < slots.length; i++) {
      indexes[first + i] = from.indexes[slots[i]];
    }
    live += slots.length;
  }

  @Override
  public double cell(int slot) {
    return index(slot) == ArchetypeTable.DEAD ? Cell.ABSENT : index(slot);
  }

  @Override
  boolean tryPut(int slot, double cell, @Nullable Object reference) {
    set(slot, Cell.isNumber(cell) ? (int) cell : ArchetypeTable.DEAD);
    return true;
  }

  private void set(int slot, int index) {
    makeRoom(slot + 1);
    live += (index != ArchetypeTable.DEAD ? 1 : 0) - (indexes[slot] != ArchetypeTable.DEAD ? 1 : 0);
    indexes[slot] = index;
  }

  /** Makes an empty slot live. */
  void add(int slot, int index) {
    makeRoom(slot + 1);
    indexes[slot] = index;
    live++;
  }

  /** Changes a live slot. */
  void replace(int slot, int index) {
    indexes[slot] = index;
    if (index == ArchetypeTable.DEAD) {
      live--;
    }
  }

  /** Copies a live slot to the empty ones after it, up to that end. */
  void repeat(int slot, int end) {
    makeRoom(end);
    Arrays.fill(indexes, slot + 1, end, indexes[slot]);
    live += end - slot - 1;
  }

  private void makeRoom(int slots) {
    if (slots > indexes.length) {
      indexes = Arrays.copyOf(indexes, Page.capacityFor(slots));
    }
  }

  /**
   * A bit for each of the 64 slots from that one on: the mask's at its index, which is under 64.
   */
  long select(int first, long mask) {
    long bits = 0;
    for (int slot = Math.min(first + Long.SIZE, indexes.length) - 1; slot >= first; slot--) {
      bits += bits + (mask >>> indexes[slot] & 1);
    }
    return bits;
  }

  @Override
  long bytes() {
    return 2L * Integer.BYTES * indexes.length;
  }

  @Override
  ArchetypeColumn copy() {
    return copy(false);
  }

  @Override
  void recycle(Column retired) {
    spare = ((ArchetypeColumn) retired).indexes;
  }

  @Override
  ArchetypeColumn copy(boolean takeSpare) {
    boolean reuses = takeSpare && spare != null && spare.length == indexes.length;
    ArchetypeColumn copy =
        new ArchetypeColumn(reuses ? requireNonNull(spare) : new int[indexes.length]);
    if (takeSpare) {
      spare = null;
    }
    System.arraycopy(indexes, 0, copy.indexes, 0, indexes.length);
    copy.live = live;
    return copy;
  }
}
