package dev.hatchery.server.host.model;

import dev.hatchery.engine.World;
import dev.hatchery.server.store.StoredSnapshot;

/**
 * Where in its history a state of a world lies.
 *
 * @param endsTick whether nothing has been written since the tick ended
 */
public record LogPosition(long seq, long tick, boolean endsTick) {
  public static LogPosition of(StoredSnapshot snapshot) {
    return new LogPosition(snapshot.seq(), snapshot.tick(), snapshot.endsTick());
  }

  /** The position after whatever the world has just committed, if anything. */
  public LogPosition advancedTo(World world) {
    return world.seq() == seq
        ? this
        : new LogPosition(world.seq(), world.tick(), world.tick() > tick);
  }

  /** The earliest tick whose end can be reached from here. */
  public long firstWholeTick() {
    return endsTick ? tick : tick + 1;
  }
}
