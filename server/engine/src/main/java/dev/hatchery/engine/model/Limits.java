package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** Values for some or all of a world's limits. */
public record Limits(Map<Limit, Long> values) {
  public static final Limits UNSET = new Limits(Map.of());

  public Limits {
    values.forEach(
        (limit, value) -> {
          if (value < 1) {
            throw HatcheryException.invalid("limits." + limit.key() + " must be at least 1");
          }
        });
    Map<Limit, Long> ordered = new EnumMap<>(Limit.class);
    ordered.putAll(values);
    values = Collections.unmodifiableMap(ordered);
  }

  /** The defaults, lowered to fit a heap of that size. */
  public static Limits defaults(long heapBytes) {
    Limits limits = UNSET;
    for (Limit limit : Limit.values()) {
      long fit =
          switch (limit) {
            case BYTES_PER_CALL, BYTES_PER_RUN -> heapBytes / 8;
            case WORLD_BYTES -> heapBytes / 4;
            default -> Long.MAX_VALUE;
          };
      limits = limits.with(limit, Math.min(limit.standard(), fit));
    }
    return limits;
  }

  /**
   * The most that a world may ask for on a heap of that size, unless the operator says otherwise.
   */
  public static Limits maxima(long heapBytes) {
    return defaults(heapBytes)
        .with(Limit.STEPS_PER_RUN, 20 * Limit.STEPS_PER_RUN.standard())
        .with(Limit.STEPS_PER_TICK, 20 * Limit.STEPS_PER_TICK.standard())
        .with(Limit.BYTES_PER_CALL, heapBytes / 4)
        .with(Limit.BYTES_PER_RUN, heapBytes / 4)
        .with(Limit.WORLD_BYTES, heapBytes / 8 * 5)
        .with(Limit.ENTITIES, 500_000_000)
        .with(Limit.VALUE_DEPTH, 200);
  }

  /** The value, or the standard one if it is unset. */
  public long get(Limit limit) {
    return values.getOrDefault(limit, limit.standard());
  }

  public Limits with(Limit limit, long value) {
    return new Limits(Map.of(limit, value)).over(this);
  }

  /** These values, and the other's where these are unset. */
  public Limits over(Limits other) {
    Map<Limit, Long> merged = new HashMap<>(other.values);
    merged.putAll(values);
    return new Limits(merged);
  }

  /** These values, each lowered to its maximum. */
  public Limits cappedAt(Limits maxima) {
    Map<Limit, Long> capped = new HashMap<>(values);
    capped.replaceAll((limit, value) -> Math.min(value, maxima.get(limit)));
    return new Limits(capped);
  }

  /** Refuses a value past its maximum. */
  public void checkWithin(Limits maxima) {
    values.forEach(
        (limit, value) -> {
          if (value > maxima.get(limit)) {
            throw new HatcheryException(
                ErrorCode.TOO_LARGE,
                "limits."
                    + limit.key()
                    + " is "
                    + value
                    + ", but this server allows at most "
                    + maxima.get(limit));
          }
        });
  }

  /** The refusal for going past a limit. */
  public HatcheryException exceeded(Limit limit) {
    return new HatcheryException(
        ErrorCode.TOO_LARGE,
        "past the limit of " + get(limit) + " " + limit.counts() + " (limits." + limit.key() + ")");
  }
}
