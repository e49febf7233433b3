package dev.hatchery.server.host.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an entity's fields changed, oldest first.
 *
 * @param truncated whether there are more changes, in later ticks, than a reply may hold
 */
public record EntityHistory(List<Change> changes, boolean truncated) {
  /**
   * One field's change.
   *
   * @param tick the tick in which a system made it, or after which a client did
   * @param by {@code system:NAME} or {@code client:SUBJECT}
   * @param old null if the field was absent; {@code now} likewise
   */
  public record Change(
      long tick, String by, String field, @Nullable Object old, @Nullable Object now) {}
}
