package dev.hatchery.engine.specializer.operand;

import java.util.List;

/**
 * The values of a call or a list.
 *
 * @param tail the local with further results in the general tier's form, or {@link #NO_TAIL}
 */
public record Results(List<Value> values, int tail) {
  public static final int NO_TAIL = -1;

  /** Stands for how many values a caller wants, if it takes as many as there are. */
  public static final int ALL = -1;

  public static final Results NONE = new Results(List.of(), NO_TAIL);

  public static Results of(Value value) {
    return new Results(List.of(value), NO_TAIL);
  }

  public boolean hasTail() {
    return tail != NO_TAIL;
  }
}
