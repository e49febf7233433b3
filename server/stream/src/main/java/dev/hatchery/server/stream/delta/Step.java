package dev.hatchery.server.stream.delta;

import dev.hatchery.server.host.memory.Budget;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Tags;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The way from one snapshot to a later one, worked out once for all who take it. Its feed owns it.
 */
public final class Step {
  final Snapshot from;
  final Snapshot to;
  private final boolean keepsRules;
  private final Budget.Share share;
  private final Map<Filter, long[]> unsettled = new HashMap<>();
  private final Map<Fragments.Key, Fragments> fragments = new HashMap<>();
  private long @Nullable [] changed;

  Step(Snapshot from, Snapshot to, Budget.Share share) {
    this.share = share;
    this.from = from;
    this.to = to;
    this.keepsRules =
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
    return changed().length > to.entityCount() / 2 ? ids : Ids.intersection(ids, changed());
  }

  /** Whether it can give any subscriber a delta, events aside. */
  public boolean isVisible() {
    return from.tick() != to.tick()
        || !keepsRules()
        || !from.resources().equals(to.resources())
        || changed().length > 0;
  }

  /** Whether filters and positions mean the same at both ends. */
  public boolean keepsRules() {
    return keepsRules;
  }

  /**
   * The changed entities whose verdict under this filter may differ, for any player. When a
   * thousand avatars move, this spares each player from asking again which of them is its own.
   */
  long[] unsettled(Filter filter) {
    return unsettled.computeIfAbsent(
        filter,
        unused -> {
          List<String> read = WhereText.fieldsRead(filter);
          return Arrays.stream(changed()).filter(id -> mayFlip(filter, read, id)).toArray();
        });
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

  /** Encoded entities that are kept for the other watches of the same shape. */
  Fragments sharedFragments(Fragments.Key key) {
    return fragments.computeIfAbsent(key, unused -> new Fragments(this, key, share));
  }
}
