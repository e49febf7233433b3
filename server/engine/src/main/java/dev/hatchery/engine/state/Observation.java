package dev.hatchery.engine.state;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.SystemDef;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an observer finds as one run starts. Its baseline stays as it was until the run {@link #end
 * ends}, so a run that is undone does not count. Owned by the writer.
 */
public final class Observation {
  private final WorldState state;
  private final Runnable pacer;
  private final Baseline atStart;
  private final long[] ids;
  private final Long2ObjectMap<Entity> deleted = new Long2ObjectOpenHashMap<>();

  /** The newest of the deleted entities that are in that map. */
  private RemovedEntities.@Nullable Link indexed;

  public Observation(WorldState state, String system, Runnable pacer) {
    this.state = state;
    this.pacer = pacer;
    Baseline then = requireNonNull(state.properties().baselines().of(system));
    Baseline.Difference difference = then.compare(state.store(), pacer);
    atStart = then.after(difference);
    LongArrayList wanted = new LongArrayList();
    for (MatchTable.Change change : difference.changes()) {
      if (then.when() == kindOf(change)) {
        wanted.add(change.id());
      }
    }
    ids = wanted.toLongArray();
  }

  private static SystemDef.When kindOf(MatchTable.Change change) {
    return change.before() == null
        ? SystemDef.When.ENTERED
        : change.after() == null ? SystemDef.When.LEFT : SystemDef.When.CHANGED;
  }

  /**
   * Gives each of the world's observers a baseline: its own if it still asks the same, and else
   * things as they stand.
   */
  public static void register(WorldState state, Runnable pacer) {
    WorldProperties properties = state.properties();
    List<Baseline> all = new ArrayList<>();
    List<Baseline> fresh = new ArrayList<>();
    for (SystemDef system : properties.definitions().systems()) {
      if (system.when() != null) {
        Baseline empty = Baseline.empty(system, properties.components);
        Baseline old = properties.baselines().of(system.name());
        Baseline kept = old == null ? null : old.keptAs(empty);
        all.add(kept != null ? kept : empty);
        if (kept == null) {
          fresh.add(empty);
        }
      }
    }
    properties.setBaselines(new Baselines(all));
    for (Baseline empty : fresh) {
      properties.setBaselines(properties.baselines().with(empty.caughtUp(state.store(), pacer)));
      state.checkSize();
    }
  }

  /** The entities to call it for, ascending. */
  public long[] ids() {
    return ids;
  }

  /** One that has left, as it was when it was deleted: before this run or in it. */
  public @Nullable Entity deleted(long id) {
    RemovedEntities.Link newest =
        requireNonNull(state.properties().baselines().of(atStart.system())).deleted();
    // After an undo the last one indexed may be gone, and then all are indexed again.
    for (RemovedEntities.Link link = newest;
        link != null && !link.equals(indexed);
        link = link.older) {
      deleted.put(link.entity.id(), link.entity);
    }
    indexed = newest;
    return deleted.get(id);
  }

  /** Makes things as they now stand the observer's baseline, if the world has room for that. */
  public void end() {
    WorldProperties properties = state.properties();
    Baselines old = properties.baselines();
    Baselines now = old.with(ids.length == 0 ? atStart : atStart.caughtUp(state.store(), pacer));
    properties.setBaselines(now);
    state.checkSizeIf(now.bytes > old.bytes || now.overhead > old.overhead);
  }
}
