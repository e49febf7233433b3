package dev.hatchery.server.host.history;

import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.server.host.log.CommitBatch;
import dev.hatchery.server.host.log.LogEntry;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.log.WorldStorage;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.store.FencedException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a world that has just been loaded to the newest rules. The command is durable before the
 * world is served, so no client sees it under the old ones.
 */
final class RulesUpgrade {
  private static final Logger LOG = LoggerFactory.getLogger(RulesUpgrade.class);

  private RulesUpgrade() {}

  /** Applies and logs the command, if there are newer rules. Returns the bytes that it logged. */
  static long run(WorldStorage storage, World world, Summary before) {
    if (world.rules() == RulesVersion.newest()) {
      return 0;
    }
    LoggedCommand loggedCommand =
        LoggedCommand.of(new Command.UpgradeRules(RulesVersion.newest()), "");
    try {
      world.apply(loggedCommand.command());
    } catch (HatcheryException e) {
      // Only a script's own error gets here. The world is served all the same, so that the script
      // can be fixed.
      LOG.warn(
          "World '{}' stays under rules {} until it is next loaded, since a script does not load under rules {}: {}",
          storage.name(),
          world.rules(),
          RulesVersion.newest(),
          e.getMessage());
      return 0;
    }
    CommitBatch batch = new CommitBatch();
    long bytes = batch.log(new LogEntry(loggedCommand, ""));
    batch.seal(world);
    Summary after = before.at(world, before.oldestTick());
    if (!storage
        .store()
        .append(List.of(CommitBatch.merge(storage.lease(), List.of(batch), after)))
        .isEmpty()) {
      throw new FencedException();
    }
    return bytes;
  }
}
