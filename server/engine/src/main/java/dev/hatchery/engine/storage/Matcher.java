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

  /** A bit for each of the first 64 archetypes that is known to match. */
  private long matching;

  public Matcher(Rows rows, Query.Condition condition) {
    this.rows = rows;
    this.condition = condition;
  }

  /** False for a deleted row. */
  public boolean matches(int row) {
    return verdict(rows.archetype(row)) != 0;
  }

  /** Puts a bit for each row of a page in the words. */
  void matchPage(int page, long[] into) {
    ArchetypeColumn column = rows.pages[page].archetypes;
    int known = rows.archetypes.length;
    // A pass without look-ups needs every verdict beforehand, which few rows would not pay for.
    boolean byMask = known <= Math.min(Long.SIZE, rows.end());
    for (int index = 1; byMask && index < known; index++) {
      if (rows.archetypes[index] != null) {
        matching |= (long) verdict(index) << index;
      }
    }
    for (int word = 0; word < into.length; word++) {
      int first = word * Long.SIZE;
      into[word] =
          first >= rows.pages[page].size()
              ? 0
              : byMask ? column.select(first, matching) : decideEach(column, first);
    }
  }

  private long decideEach(ArchetypeColumn column, int from) {
    long bits = 0;
    for (int i = 0; i < Long.SIZE; i++) {
      bits |= (long) verdict(column.index(from + i)) << i;
    }
    return bits;
  }

  /** One if the archetype matches. Which it is decides no branch, as that is often a coin toss. */
  private int verdict(int index) {
    // An empty entry reads as the right verdict on a deleted row, whose index is 0.
    int known = verdicts[index & (verdicts.length - 1)];
    return known >> 1 == index ? known & 1 : decide(index);
  }

  private int decide(int index) {
    if (index >= verdicts.length && verdicts.length < MAX_VERDICTS) {
      verdicts = new int[Math.min(MAX_VERDICTS, 2 * Integer.highestOneBit(index))];
    }
    int verdict =
        index != ArchetypeTable.DEAD && condition.matches(requireNonNull(rows.archetypes[index]))
            ? 1
            : 0;
    verdicts[index & (verdicts.length - 1)] = 2 * index + verdict;
    return verdict;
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
