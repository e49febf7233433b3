package dev.hatchery.engine.model;

import dev.hatchery.engine.error.HatcheryException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a world document says about the world as a whole.
 *
 * @param position the two or three fields that place an entity; {@code pos.x} reaches into a value
 * @param historyTicks how many past ticks to keep; null for the host's default
 * @param durable false keeps the world off the disk
 */
public record Settings(
    long seed,
    double hz,
    List<String> stages,
    List<String> position,
    Limits limits,
    @Nullable Long historyTicks,
    boolean durable) {
  public static final double MAX_HZ = 1000;
  public static final Settings DEFAULT =
      new Settings(
          0, 60, List.of("pre", "update", "post"), List.of("x", "y"), Limits.UNSET, null, true);

  public Settings {
    if (!(hz >= 0.001 && hz <= MAX_HZ)) {
      throw HatcheryException.invalid("'hz' must be from 0.001 to " + (int) MAX_HZ);
    }
    int given = stages.size();
    stages = Names.checkAll("stage", stages);
    if (stages.size() < given
        || stages.contains(SystemDef.STARTUP)
        || stages.contains(SystemDef.MANUAL)) {
      throw HatcheryException.invalid(
          "'stages' must name each stage once, and leave out 'startup' and 'manual', which every world has");
    }
    position = List.copyOf(position);
    if (position.size() < 2 || position.size() > 3) {
      throw HatcheryException.invalid(
          "'position' must name two or three fields, such as [\"x\", \"y\"]");
    }
    position.forEach(Names::field);
    if (historyTicks != null && historyTicks < 0) {
      throw HatcheryException.invalid("history.ticks must not be negative");
    }
  }

  public Settings withSeed(long newSeed) {
    return new Settings(newSeed, hz, stages, position, limits, historyTicks, durable);
  }

  public Settings withHz(double newHz) {
    return new Settings(seed, newHz, stages, position, limits, historyTicks, durable);
  }

  public Settings withLimits(Limits newLimits) {
    return new Settings(seed, hz, stages, position, newLimits, historyTicks, durable);
  }
}
