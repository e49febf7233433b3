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
 * @param stopped whether a script called {@code world.stop()}, which ended the ticks
 * @param results one for each operation of {@link Ticks#ops}, in order
 * @param events on a dry run, the new events that would be pending
 */
public record TickResult(
    long tick,
    long seq,
    List<String> logs,
    List<Problem> errors,
    List<String> warnings,
    List<String> truncated,
    List<JsonNode> rows,
    @Nullable Diff diff,
    boolean stopped,
    List<BatchResult.Op> results,
    List<PendingEvent> events) {
  /** Of ticks that had no operations and were not stopped. */
  public TickResult(
      long tick,
      long seq,
      List<String> logs,
      List<Problem> errors,
      List<String> warnings,
      List<String> truncated,
      List<JsonNode> rows,
      @Nullable Diff diff) {
    this(tick, seq, logs, errors, warnings, truncated, rows, diff, false, List.of(), List.of());
  }

  /** Starts from ticks that ended there and reported nothing. */
  public static Builder builder(long tick, long seq) {
    return new TickResult(tick, seq, List.of(), List.of(), List.of(), List.of(), List.of(), null)
        .toBuilder();
  }

  /** Starts from this result. */
  public Builder toBuilder() {
    return new Builder(this);
  }

  /** Makes a result, as for a test, without naming every member: later releases may add more. */
  public static final class Builder {
    private long tick;
    private long seq;
    private List<String> logs;
    private List<Problem> errors;
    private List<String> warnings;
    private List<String> truncated;
    private List<JsonNode> rows;
    private @Nullable Diff diff;
    private boolean stopped;
    private List<BatchResult.Op> results;
    private List<PendingEvent> events;

    private Builder(TickResult from) {
      tick = from.tick;
      seq = from.seq;
      logs = from.logs;
      errors = from.errors;
      warnings = from.warnings;
      truncated = from.truncated;
      rows = from.rows;
      diff = from.diff;
      stopped = from.stopped;
      results = from.results;
      events = from.events;
    }

    /** Sets {@link TickResult#tick()}. */
    public Builder tick(long value) {
      tick = value;
      return this;
    }

    /** Sets {@link TickResult#seq()}. */
    public Builder seq(long value) {
      seq = value;
      return this;
    }

    /** Sets {@link TickResult#logs()}. */
    public Builder logs(List<String> value) {
      logs = value;
      return this;
    }

    /** Sets {@link TickResult#errors()}. */
    public Builder errors(List<Problem> value) {
      errors = value;
      return this;
    }

    /** Sets {@link TickResult#warnings()}. */
    public Builder warnings(List<String> value) {
      warnings = value;
      return this;
    }

    /** Sets {@link TickResult#truncated()}. */
    public Builder truncated(List<String> value) {
      truncated = value;
      return this;
    }

    /** Sets {@link TickResult#rows()}. */
    public Builder rows(List<JsonNode> value) {
      rows = value;
      return this;
    }

    /** Sets {@link TickResult#diff()}. */
    public Builder diff(@Nullable Diff value) {
      diff = value;
      return this;
    }

    /** Sets {@link TickResult#stopped()}. */
    public Builder stopped(boolean value) {
      stopped = value;
      return this;
    }

    /** Sets {@link TickResult#results()}. */
    public Builder results(List<BatchResult.Op> value) {
      results = value;
      return this;
    }

    /** Sets {@link TickResult#events()}. */
    public Builder events(List<PendingEvent> value) {
      events = value;
      return this;
    }

    /** The result. */
    public TickResult build() {
      return new TickResult(
          tick, seq, logs, errors, warnings, truncated, rows, diff, stopped, results, events);
    }
  }
}
