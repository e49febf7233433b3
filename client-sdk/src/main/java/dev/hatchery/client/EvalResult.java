package dev.hatchery.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a script that ran once came to.
 *
 * @param result what it returned; a JSON null if nothing
 * @param logs what it printed
 * @param warnings what looks like a mistake
 * @param truncated which of those lists were cut at their limit
 * @param seq the world's {@code seq} afterwards
 * @param diff on a dry run, what would have changed
 * @param events on a dry run, the new events that would be pending
 */
public record EvalResult(
    JsonNode result,
    List<String> logs,
    List<String> warnings,
    List<String> truncated,
    long seq,
    @Nullable Diff diff,
    List<PendingEvent> events) {
  /** Makes a result that was left out a JSON null. */
  public EvalResult {
    result = Json.tree(result);
  }

  /** One without events. */
  public EvalResult(
      JsonNode result,
      List<String> logs,
      List<String> warnings,
      List<String> truncated,
      long seq,
      @Nullable Diff diff) {
    this(result, logs, warnings, truncated, seq, diff, List.of());
  }

  /** The result as a number, string, record or other type. */
  public <T> T as(Class<T> type) {
    return Json.data(result, type);
  }
}
