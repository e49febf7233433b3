package dev.hatchery.server.host;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What all the worlds of a host share.
 *
 * @param node this server's address if it is in a cluster
 */
record Services(
    ServerLimits limits,
    EngineOptions engine,
    HostThreads threads,
    MemoryBudget memory,
    StoreHealth health,
    HostMetrics metrics,
    @Nullable String node) {

  long historyTicks(Settings settings) {
    return Objects.requireNonNullElse(settings.historyTicks(), limits.get(Limit.HISTORY_TICKS));
  }

  /** The engine leaves this check to its host, so that a replay does not depend on the maxima. */
  void checkLimitsOf(Command command) {
    if (command instanceof Command.Apply apply) {
      apply.settings().limits().checkWithin(engine.maxima());
    }
  }
}
