package dev.hatchery.server.rest.dispatch;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.json.EntityJson;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.Diff;
import dev.hatchery.engine.model.Entity;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * How two states differ. It holds ids alone, and reads each entity as it is written out, where
 * {@link Snapshot#diffFrom} would hold every changed entity at once.
 */
public final class Difference {
  private final Snapshot before;
  private final Snapshot after;
  private final long[] ids;

  public Difference(Snapshot before, Snapshot after) {
    this.before = before;
    this.after = after;
    ids = after.changedSince(before);
  }

  public void write(JsonOutput out) {
    Iterable<Entity> entered = () -> ids(false, true).map(id -> entity(after, id)).iterator();
    Iterable<Diff.Change> changed =
        () ->
            ids(true, true)
                .flatMap(
                    id ->
                        Stream.ofNullable(
                            Diff.Change.between(entity(before, id), entity(after, id))))
                .iterator();
    Iterable<Long> left = () -> ids(true, false).iterator();
    out.begin()
        .putArray("entered", entered, EntityJson::writeEntity)
        .putArray("changed", changed, EntityJson::writeChange)
        .put("left", left)
        .put("resources", Diff.ofResources(before.resources(), after.resources()))
        .end();
  }

  private Stream<Long> ids(boolean wasThere, boolean isThere) {
    return Arrays.stream(ids)
        .filter(id -> (before.tags(id) != null) == wasThere && (after.tags(id) != null) == isThere)
        .boxed();
  }

  private static Entity entity(Snapshot state, long id) {
    return Objects.requireNonNull(state.entity(id));
  }
}
