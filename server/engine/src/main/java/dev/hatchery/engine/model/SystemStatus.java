package dev.hatchery.engine.model;

import dev.hatchery.engine.error.Problem;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a system runs and has run. None of this is part of the world's state.
 *
 * @param obstacle what keeps a script out of the kernel tier; null unless the tier is general
 * @param lastError its latest failure since it was defined
 * @param lastSteps the steps that its latest run took
 * @param totalNanos the time taken by all {@code runs} since it was loaded
 */
public record SystemStatus(
    SystemDef definition,
    Tier tier,
    @Nullable Obstacle obstacle,
    List<String> warnings,
    @Nullable Problem lastError,
    long runs,
    long lastSteps,
    long lastNanos,
    long totalNanos) {

  /** How a system's code is run. */
  public enum Tier {
    KERNEL,
    GENERAL,
    NATIVE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A line of the script, and what about it the kernel cannot do. */
  public record Obstacle(int line, String reason) {}
}
