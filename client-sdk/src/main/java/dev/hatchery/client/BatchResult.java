package dev.hatchery.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch came to.
 *
 * @param results one for each operation, in order
 * @param seq the world's {@code seq} afterwards
 * @param diff on a dry run, what would have changed
 * @param warnings what looks like a mistake in a {@code where}
 * @param events on a dry run, the new events that would be pending
 */
public record BatchResult(
    List<Op> results,
    long seq,
    @Nullable Diff diff,
    List<String> warnings,
    List<PendingEvent> events) {
  /** One without warnings or events. */
  public BatchResult(List<Op> results, long seq, @Nullable Diff diff) {
    this(results, seq, diff, List.of(), List.of());
  }

  /**
   * What one operation came to.
   *
   * @param ids the entities that it spawned
   * @param count how many entities it matched
   */
  public record Op(List<Long> ids, long count) {}

  /** The ids of all the entities that the batch spawned, in order. */
  public List<Long> ids() {
    return results.stream().flatMap(op -> op.ids().stream()).toList();
  }
}
