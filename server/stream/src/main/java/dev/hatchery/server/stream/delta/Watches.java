package dev.hatchery.server.stream.delta;

import dev.hatchery.server.host.memory.Budget;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.util.HashMap;
import java.util.Map;

/** One world's watches, each kept while a subscriber uses it. Its feed owns it. */
public final class Watches {
  private final Map<Watch.Key, Watch> open = new HashMap<>();
  private final Steps steps;
  private final Budget.Share share;
  private final ServerLimits limits;
  private Space space;

  public Watches(Steps steps, Budget budget, ServerLimits limits) {
    this.steps = steps;
    this.share = budget.open();
    this.limits = limits;
    this.space = new Space(steps);
  }

  public Watch acquire(Watch.Key key, Snapshot now) {
    Watch watch =
        open.computeIfAbsent(key, unused -> new Watch(key, now, steps, space, this::charge));
    watch.addUser();
    return watch;
  }

  public void release(Watch watch) {
    if (watch.removeUser() && open.remove(watch.key, watch) && open.isEmpty()) {
      // Lets go of the snapshot that was indexed.
      space = new Space(steps);
    }
  }

  public void close() {
    share.close();
  }

  /** Counts a change in the ids that a watch holds, and refuses growth past the budget. */
  private void charge(long bytes) {
    if (bytes <= 0) {
      share.add(bytes);
    } else if (!share.tryAdd(bytes)) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE, limits.exceeded(Limit.MAX_STREAM_MEMORY_BYTES));
    }
  }
}
