package dev.hatchery.engine.site;

import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code world.emit} with a constant name and no options. Each method gives the event's id. */
public final class EmitSite extends Site {
  private static final String DATA = "data";

  private final String name;

  /** A record with its keys, whose size serves for any that holds only numbers. */
  private final JsonObject zeros;

  /** Takes an event's name that was checked, and the sorted keys of a record, if it gets one. */
  public EmitSite(String name, List<String> keys) {
    this.name = name;
    zeros = ValueInternals.zeros(keys);
  }

  /** Takes any Lua value. */
  public double emit(@Nullable Object data) {
    return queue(world.toStored(data, DATA, 0));
  }

  /** Takes over the Lua values for its keys. The caller has counted the copying of the table. */
  public double emitRecord(Object[] values, int guess) {
    for (int i = 0; i < values.length; i++) {
      Object stored = world.toStored(values[i], DATA, 1);
      if (stored == null) {
        throw new WrongGuess(guess);
      }
      values[i] = stored;
    }
    return queue(ValueInternals.withValues(zeros, values));
  }

  private double queue(@Nullable Object data) {
    long id = world.state.properties().nextEventId();
    world.state.emit(name, data, 0, null, null, null);
    return (double) id;
  }
}
