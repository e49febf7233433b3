package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.model.Query;

/** Tests rows against a condition, once for each archetype. For one thread, and one set of rows. */
public final class Matcher {
  private static final int MAX_VERDICTS = 1024;

  private final Rows rows;
  private final Query.Condition condition;

  /** A direct-mapped cache of an archetype's index, doubled, plus one if it matches. */
  private int[] verdicts = new int[8];

  public Matcher(Rows rows, Query.Condition condition) {
    this.rows = rows;
    this.condition = condition;
  }

  /** False for a deleted row. */
  public boolean matches(int row) {
    return accepts(rows.archetype(row));
  }

  /** A bit for each of the 64 rows from a multiple of 64 on. */
  long matchesFrom(int first) {
    ArchetypeColumn column = rows.pages[first >> Page.BITS].archetypes;
    long bits = 0;
    int previous = ArchetypeTable.DEAD;
    long verdict = 0;
    for (int i = 0; i < Long.SIZE; i++) {
      int index = column.index((first & Page.MASK) + i);
      if (index != previous) {
        previous = index;
        verdict = accepts(index) ? 1 : 0;
      }
      bits |= verdict << i;
    }
    return bits;
  }

  private boolean accepts(int index) {
    if (index >= verdicts.length && verdicts.length < MAX_VERDICTS) {
      verdicts = new int[Math.min(MAX_VERDICTS, 2 * Integer.highestOneBit(index))];
    }
    // An empty entry reads as the right verdict on a deleted row, whose index is 0.
    int place = index & (verdicts.length - 1);
    if (verdicts[place] >> 1 != index) {
      verdicts[place] =
          2 * index
              + (index != ArchetypeTable.DEAD
                      && condition.matches(requireNonNull(rows.archetypes[index]))
                  ? 1
                  : 0);
    }
    return (verdicts[place] & 1) != 0;
  }

  /** The first match from this row on, or {@link Rows#NONE}. */
  public int next(int from) {
    int row = rows.nextLive(from);
    while (row != Rows.NONE && !matches(row)) {
      row = rows.nextLive(row + 1);
    }
    return row;
  }
}
