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
final class RemovedEntities {
  static final RemovedEntities EMPTY = new RemovedEntities(List.of());

  private static final class Link {
    final Entity entity;
    final @Nullable Link older;
    final long bytes;
    final long ids;

    Link(Entity entity, @Nullable Link older) {
      this.entity = entity;
      this.older = older;
      bytes = entity.bytes() + (older == null ? 0 : older.bytes);
      ids = entity.id() + (older == null ? 0 : older.ids);
    }
  }

  private record Backlog(String system, Query query, @Nullable Link newest) {}

  private final List<Backlog> backlogs;
  private final long bytes;

  private RemovedEntities(List<Backlog> backlogs) {
    this.backlogs = backlogs;
    long most = 0;
    for (Backlog backlog : backlogs) {
      most = Math.max(most, backlog.newest == null ? 0 : backlog.newest.bytes);
    }
    bytes = most;
  }

  /**
   * Backlogs share their entities. Counting the fullest also means a deletion never grows a world.
   */
  long bytes() {
    return bytes;
  }

  /**
   * With a backlog for each of these systems that takes deleted entities, keeping what still
   * matches.
   */
  static RemovedEntities forSystems(
      List<SystemDef> systems, Function<String, List<Entity>> waiting) {
    List<Backlog> kept = new ArrayList<>();
    for (SystemDef system : systems) {
      Query query = system.query();
      if (query != null && query.removed()) {
        Link newest = null;
        for (Entity entity : waiting.apply(system.name())) {
          newest = query.matches(entity.tags()) ? new Link(entity, newest) : newest;
        }
        kept.add(new Backlog(system.name(), query, newest));
      }
    }
    return new RemovedEntities(kept);
  }

  /** Does not depend on the order of the deletions, which an export does not keep. */
  long checksum() {
    long sum = 0;
    for (Backlog backlog : backlogs) {
      sum =
          sum * 31
              + (backlog.newest == null
                  ? 0
                  : backlog.newest.ids * 1_000_003 + backlog.newest.bytes);
    }
    return sum;
  }

  boolean wants(Tags tags) {
    for (int i = 0; i < backlogs.size(); i++) {
      if (backlogs.get(i).query.matches(tags)) {
        return true;
      }
    }
    return false;
  }

  RemovedEntities with(Entity entity) {
    return replacing(
        backlog ->
            backlog.query.matches(entity.tags())
                ? new Link(entity, backlog.newest)
                : backlog.newest);
  }

  RemovedEntities without(String system) {
    return replacing(backlog -> backlog.system.equals(system) ? null : backlog.newest);
  }

  private RemovedEntities replacing(Function<Backlog, @Nullable Link> newest) {
    return new RemovedEntities(
        backlogs.stream()
            .map(backlog -> new Backlog(backlog.system, backlog.query, newest.apply(backlog)))
            .toList());
  }

  /** By ascending id. */
  List<Entity> waitingFor(String system) {
    List<Entity> entities = new ArrayList<>();
    for (Backlog backlog : backlogs) {
      for (Link link = backlog.system.equals(system) ? backlog.newest : null;
          link != null;
          link = link.older) {
        entities.add(link.entity);
      }
    }
    entities.sort(Comparator.comparingLong(Entity::id));
    return entities;
  }

  Map<String, List<Entity>> all() {
    return backlogs.stream()
        .filter(backlog -> backlog.newest != null)
        .collect(Collectors.toMap(Backlog::system, backlog -> waitingFor(backlog.system)));
  }
}
