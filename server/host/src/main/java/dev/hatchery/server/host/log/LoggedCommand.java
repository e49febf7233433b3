package dev.hatchery.server.host.log;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.json.CommandCodec;

/**
 * A command ready to be logged.
 *
 * @param subject who gave it; empty for the clock
 */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record LoggedCommand(Command command, byte[] encoded, String subject) {
  public static final LoggedCommand CLOCK_TICK = of(new Command.Tick(null), "");

  public static LoggedCommand of(Command command, String subject) {
    return new LoggedCommand(command, CommandCodec.encode(command), subject);
  }
}
