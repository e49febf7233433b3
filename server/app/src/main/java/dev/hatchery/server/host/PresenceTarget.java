package dev.hatchery.server.host;

import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Outcome;

/** The world that is told of players joining and leaving. For the writer. */
interface PresenceTarget {
  /** For reading only. */
  World world();

  /** Applies and logs a command. */
  Outcome apply(Order order);
}
