package dev.hatchery.server.config;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.value.Values;
import java.util.Locale;

/**
 * What the operator says of worlds' own limits, over the engine's standard values.
 *
 * @param defaults for a world whose document does not set them
 * @param maxima the most that a document may ask for
 */
public record WorldLimits(Limits defaults, Limits maxima) {
  public static final WorldLimits DEFAULTS = new WorldLimits(Limits.UNSET, Limits.UNSET);

  public WorldLimits {
    for (Limit limit : Limit.values()) {
      long ceiling = ceiling(limit);
      checkAtMost(maxima, limit, maximumFlag(limit), ceiling);
      checkAtMost(
          defaults, limit, defaultFlag(limit), maxima.values().getOrDefault(limit, ceiling));
    }
  }

  public static String defaultFlag(Limit limit) {
    return "--default-" + words(limit);
  }

  public static String maximumFlag(Limit limit) {
    return "--max-" + words(limit);
  }

  /** A default raises the standard maximum with it, and a maximum lowers the standard default. */
  public EngineOptions applyTo(EngineOptions standard) {
    Limits most = standard.maxima();
    for (Limit limit : defaults.values().keySet()) {
      most = most.with(limit, Math.max(most.get(limit), defaults.get(limit)));
    }
    most = maxima.over(most);
    return standard.withLimits(defaults.over(standard.defaults()).cappedAt(most), most);
  }

  /** Thread stacks are sized for the standard depths, so those cannot be raised. */
  private static long ceiling(Limit limit) {
    return (limit == Limit.CALL_DEPTH || limit == Limit.VALUE_DEPTH)
        ? EngineOptions.standard().maxima().get(limit)
        : Values.MAX_EXACT;
  }

  private static void checkAtMost(Limits limits, Limit limit, String flag, long most) {
    if (limits.values().getOrDefault(limit, 0L) > most) {
      throw new IllegalArgumentException(flag + " must be at most " + most);
    }
  }

  private static String words(Limit limit) {
    return limit.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
