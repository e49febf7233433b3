package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.server.host.memory.FairShareBudget;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What changed from one snapshot to a later one, worked out once for all subscribers. Its feed owns
 * it.
 */
public final class Transition {
  final Snapshot from;
  final Snapshot to;
  private final boolean keepsDefinitions;
  private final FairShareBudget.Share share;
  private final Map<Filter, long[]> unsettled = new HashMap<>();
  private final Map<EncodedEntities.Key, EncodedEntities> encoded = new HashMap<>();
  private long @Nullable [] changed;

  Transition(Snapshot from, Snapshot to, FairShareBudget.Share share) {
    this.share = share;
    this.from = from;
    this.to = to;
    this.keepsDefinitions =
        Objects.equals(from.definitions(), to.definitions())
            && from.settings().equals(to.settings());
  }

  /** Every entity that was spawned, deleted or changed, and maybe more. */
  long[] changed() {
    if (changed == null) {
      changed = to.changedSince(from);
    }
    return changed;
  }

  /**
   * Those of the entities that may have changed. When most have, asking costs more than it saves.
   */
  long[] changedAmong(long[] ids) {
    return changed().length > to.entityCount() / 2 ? ids : SortedIds.intersection(ids, changed());
  }

  /** Whether it can give any subscriber a delta, events aside. */
  public boolean isVisible() {
    return from.tick() != to.tick()
        || !keepsDefinitions()
        || !from.resources().equals(to.resources())
        || changed().length > 0;
  }

  /** Whether filters and positions mean the same at both ends. */
  public boolean keepsDefinitions() {
    return keepsDefinitions;
  }

  /**
   * The changed entities whose verdict under this filter may differ, for any player. When a
   * thousand avatars move, this spares each player from asking again which of them is its own.
   */
  long[] unsettled(Filter filter, WhereReads reads) {
    return unsettled.computeIfAbsent(
        filter,
        unused ->
            Arrays.stream(changed()).filter(id -> mayFlip(filter, reads.fields(), id)).toArray());
  }

  private boolean mayFlip(Filter filter, @Nullable List<String> read, long id) {
    Tags before = from.tags(id);
    Tags after = to.tags(id);
    boolean matched = before != null && filter.query().matches(before);
    if (!Objects.equals(before, after)) {
      return matched || (after != null && filter.query().matches(after));
    }
    return matched && (read == null || !Objects.equals(from.entity(id, read), to.entity(id, read)));
  }

  /** Encoded entities that are kept for the other trackers of the same projection. */
  EncodedEntities sharedEncoded(EncodedEntities.Key key) {
    return encoded.computeIfAbsent(key, unused -> new EncodedEntities(key.encoding(), share));
  }
}
