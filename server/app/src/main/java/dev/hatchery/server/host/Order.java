package dev.hatchery.server.host;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.json.CommandCodec;

/**
 * A command ready to be logged.
 *
 * @param subject who gave it; empty for the clock
 */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
record Order(Command command, byte[] encoded, String subject) {
  static final Order CLOCK_TICK = of(new Command.Tick(null), "");

  static Order of(Command command, String subject) {
    return new Order(command, CommandCodec.encode(command), subject);
  }
}
