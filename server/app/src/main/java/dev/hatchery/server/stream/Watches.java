package dev.hatchery.server.stream;

import dev.hatchery.engine.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** One world's watches, each kept while a subscriber uses it. Its feed owns it. */
final class Watches {
  private record Shared(Watch watch, int users) {}

  private final Map<Watch.Key, Shared> open = new HashMap<>();
  private final Steps steps;
  private Space space;

  Watches(Steps steps) {
    this.steps = steps;
    this.space = new Space(steps);
  }

  Watch acquire(Watch.Key key, Snapshot now) {
    Shared shared = open.get(key);
    Watch watch = shared == null ? new Watch(key, now, steps, space) : shared.watch();
    open.put(key, new Shared(watch, shared == null ? 1 : shared.users() + 1));
    return watch;
  }

  void release(Watch watch) {
    int users = Objects.requireNonNull(open.get(watch.key)).users() - 1;
    if (users > 0) {
      open.put(watch.key, new Shared(watch, users));
    } else if (open.remove(watch.key) != null && open.isEmpty()) {
      // Lets go of the snapshot that was indexed.
      space = new Space(steps);
    }
  }
}
