package dev.hatchery.engine.state;

import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.Tags;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For each {@code REMOVED} system, the deleted entities that it has yet to see. Immutable. */
final class Graveyard {
  static final Graveyard EMPTY = new Graveyard(List.of());

  private static final class Grave {
    final Entity entity;
    final @Nullable Grave older;
    final long bytes;
    final long ids;

    Grave(Entity entity, @Nullable Grave older) {
      this.entity = entity;
      this.older = older;
      bytes = entity.bytes() + (older == null ? 0 : older.bytes);
      ids = entity.id() + (older == null ? 0 : older.ids);
    }
  }

  private record Plot(String system, Query query, @Nullable Grave newest) {}

  private final List<Plot> plots;
  private final long bytes;

  private Graveyard(List<Plot> plots) {
    this.plots = plots;
    long most = 0;
    for (Plot plot : plots) {
      most = Math.max(most, plot.newest == null ? 0 : plot.newest.bytes);
    }
    bytes = most;
  }

  /** Plots share their entities. Counting the fullest also means a deletion never grows a world. */
  long bytes() {
    return bytes;
  }

  /**
   * With a plot for each of these systems that takes deleted entities, keeping what still matches.
   */
  static Graveyard forSystems(List<SystemDef> systems, Function<String, List<Entity>> waiting) {
    List<Plot> kept = new ArrayList<>();
    for (SystemDef system : systems) {
      Query query = system.query();
      if (query != null && query.removed()) {
        Grave newest = null;
        for (Entity entity : waiting.apply(system.name())) {
          newest = query.matches(entity.tags()) ? new Grave(entity, newest) : newest;
        }
        kept.add(new Plot(system.name(), query, newest));
      }
    }
    return new Graveyard(kept);
  }

  /** Does not depend on the order of the deletions, which an export does not keep. */
  long checksum() {
    long sum = 0;
    for (Plot plot : plots) {
      sum = sum * 31 + (plot.newest == null ? 0 : plot.newest.ids * 1_000_003 + plot.newest.bytes);
    }
    return sum;
  }

  boolean wants(Tags tags) {
    for (int i = 0; i < plots.size(); i++) {
      if (plots.get(i).query.matches(tags)) {
        return true;
      }
    }
    return false;
  }

  Graveyard with(Entity entity) {
    return replacing(
        plot -> plot.query.matches(entity.tags()) ? new Grave(entity, plot.newest) : plot.newest);
  }

  Graveyard without(String system) {
    return replacing(plot -> plot.system.equals(system) ? null : plot.newest);
  }

  private Graveyard replacing(Function<Plot, @Nullable Grave> newest) {
    return new Graveyard(
        plots.stream().map(plot -> new Plot(plot.system, plot.query, newest.apply(plot))).toList());
  }

  /** By ascending id. */
  List<Entity> waitingFor(String system) {
    List<Entity> entities = new ArrayList<>();
    for (Plot plot : plots) {
      for (Grave grave = plot.system.equals(system) ? plot.newest : null;
          grave != null;
          grave = grave.older) {
        entities.add(grave.entity);
      }
    }
    entities.sort(Comparator.comparingLong(Entity::id));
    return entities;
  }

  Map<String, List<Entity>> all() {
    return plots.stream()
        .filter(plot -> plot.newest != null)
        .collect(Collectors.toMap(Plot::system, plot -> waitingFor(plot.system)));
  }
}
