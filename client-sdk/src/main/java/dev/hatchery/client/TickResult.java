package dev.hatchery.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What ticks, or one run of a system, came to.
 *
 * @param tick the world's tick count afterwards
 * @param seq the world's {@code seq} afterwards
 * @param logs what scripts printed
 * @param errors the failures that were skipped
 * @param warnings what looks like a mistake
 * @param truncated which of the three lists were cut at their limit
 * @param rows for each tick, its number and the resources of {@link Ticks#collect}
 * @param diff on a dry run, what would have changed
 */
public record TickResult(
    long tick,
    long seq,
    List<String> logs,
    List<Problem> errors,
    List<String> warnings,
    List<String> truncated,
    List<JsonNode> rows,
    @Nullable Diff diff) {}
