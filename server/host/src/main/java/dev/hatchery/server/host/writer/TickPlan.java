package dev.hatchery.server.host.writer;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Names;
import java.util.List;

/** The ticks that a request asks for. */
record TickPlan(long count, Command.Tick tick, List<String> collect) {
  TickPlan {
    if (count < 0) {
      throw HatcheryException.invalid("'count' must not be negative");
    }
    collect = Names.checkAll("resource", collect);
    if (collect.contains("tick")) {
      throw HatcheryException.invalid("'collect' cannot name 'tick', which every row has already");
    }
  }
}
