package dev.hatchery.server.host.model;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import org.jspecify.annotations.Nullable;

/**
 * What a command did.
 *
 * @param system how it runs, if the command defined a system
 * @param before the world as it was, if the command was a {@link Command.Apply}
 */
public record CommandResult(
    Outcome outcome, Summary summary, @Nullable SystemStatus system, @Nullable Snapshot before) {

  public static @Nullable Snapshot before(Command command, World world) {
    return command instanceof Command.Apply ? world.snapshot() : null;
  }

  public static @Nullable SystemStatus system(Command command, World world) {
    return command instanceof Command.Define define && define.definition() instanceof SystemDef def
        ? world.system(def.name())
        : null;
  }
}
