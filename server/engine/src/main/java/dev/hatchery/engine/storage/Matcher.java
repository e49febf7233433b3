package dev.hatchery.engine.storage;

import dev.hatchery.engine.model.Query;
import java.util.Arrays;

/** Tests rows against a condition, once for each archetype. For one thread, and one set of rows. */
public final class Matcher {
  private static final byte YES = 1;
  private static final byte NO = 2;

  private final Rows rows;
  private final Query.Condition condition;
  private byte[] verdicts = new byte[0];

  public Matcher(Rows rows, Query.Condition condition) {
    this.rows = rows;
    this.condition = condition;
  }

  /** False for a deleted row. */
  public boolean matches(int row) {
    int index = rows.archetype(row);
    if (index >= verdicts.length) {
      verdicts = Arrays.copyOf(verdicts, rows.archetypes.length);
    }
    if (verdicts[index] == 0) {
      verdicts[index] =
          index != ArchetypeTable.DEAD && condition.matches(rows.tags(row)) ? YES : NO;
    }
    return verdicts[index] == YES;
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
