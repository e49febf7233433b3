package dev.hatchery.engine.state;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.model.TemplateDef;
import dev.hatchery.engine.storage.ArchetypeTable;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.SpawnFields;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes entities by the world's rules: a component's tag and field come and go together and keep
 * to their type, and the world keeps to its limits. A refusal may leave part of a change, for the
 * caller's savepoint to undo.
 */
public final class Entities {
  /** Runs a component's {@code init} script. */
  public interface Initializer {
    /** For values that were built once already. */
    Initializer NONE = (component, given) -> given;

    Object build(ComponentDef component, Object given);
  }

  /** Gives the values that a component's new definition is to hold. */
  public interface Converter {
    Converter NONE = (id, old) -> old;

    /**
     * Null gives the default, and {@link JsonObject#NULL} removes the component.
     *
     * @param old null if the entity has only the tag
     */
    @Nullable Object convert(long id, @Nullable Object old);
  }

  private static final int ROWS_BETWEEN_PAUSES = 1024;

  private final WorldState state;
  private final EntityStore store;
  private final Initializer initializer;
  private final Runnable pacer;
  private final References references;
  private int rowsSincePause;

  public Entities(WorldState state, Initializer initializer, Runnable pacer) {
    this.pacer = pacer;
    this.state = state;
    this.store = state.store();
    this.initializer = initializer;
    references = new References(state, this::pace);
  }

  public References references() {
    return references;
  }

  /** The row of a live entity, or {@code not_found}. */
  public int rowOf(long id) {
    int row = store.rowOf(id);
    if (row == Rows.NONE) {
      throw new HatcheryException(
          new Problem(ErrorCode.NOT_FOUND, "there is no entity " + id).withEntity(id));
    }
    return row;
  }

  /** What the spawn's entities will look like; the id means nothing. */
  public Entity plan(Spawn spawn) {
    Entity plan = planAhead(spawn);
    references.check(plan.data());
    return plan;
  }

  /** The same, but it may refer to entities that are yet to come. */
  Entity planAhead(Spawn spawn) {
    return plan(spawn, spawn.prototype() == null ? null : store.entity(rowOf(spawn.prototype())));
  }

  Entity plan(Spawn spawn, @Nullable Entity prototype) {
    Tags tags = spawn.tags();
    JsonObject base = JsonObject.EMPTY;
    if (prototype != null) {
      tags = prototype.tags().plus(tags);
      base = prototype.data();
    } else if (spawn.template() != null) {
      TemplateDef template =
          (TemplateDef)
              state.properties().definitions().get(Definition.Kind.TEMPLATE, spawn.template());
      tags = template.tags().plus(tags);
      base = template.data();
    }
    Entity entity = new Entity(0, tags, base.merge(spawn.data()), spawn.groups());
    if (!state.properties().components.isEmpty()) {
      entity = withComponents(entity, spawn, prototype == null ? Tags.NONE : prototype.tags());
    }
    SizeLimiter limiter = state.limiter();
    limiter.checkTags(entity.tags().size());
    limiter.checkFields(entity.data().size());
    for (int i = 0; i < entity.data().size(); i++) {
      limiter.checkDepth(entity.data().key(i), entity.data().value(i));
    }
    return entity;
  }

  private Entity withComponents(Entity entity, Spawn spawn, Tags built) {
    Tags tags = entity.tags();
    JsonObject data = entity.data();
    for (String name :
        Stream.concat(tags.names().stream(), data.keys().stream()).distinct().toList()) {
      ComponentDef component = componentOf(name);
      if (component == null) {
        continue;
      }
      Object given = data.get(name);
      boolean present =
          given != null
              || spawn.tags().contains(name)
              || !JsonObject.NULL.equals(spawn.data().get(name));
      if (component.type() == FieldType.TAG) {
        present = given == null ? present : (Boolean) component.fit(given);
        data = data.with(name, null);
      } else if (present) {
        data =
            data.with(
                name,
                given == null ? component.initial() : fit(component, given, !built.contains(name)));
      }
      if (present != tags.contains(name)) {
        tags = present ? tags.plus(component.tag()) : tags.minus(component.tag());
      }
    }
    return new Entity(0, tags, data, entity.groups());
  }

  /** Makes that many copies of a plan, with the next ids, and returns the last one's row. */
  public int spawn(Entity plan, long count) {
    WorldProperties properties = state.properties();
    admit(count, plan.bytes());
    properties.referencesOverhead += count * references.overhead(plan.data());
    for (long left = count; left > 0; left--) {
      int row = store.append(properties.nextId++, plan.tags());
      store.fill(row, plan.data(), properties.components);
      if (!plan.groups().isEmpty()) {
        store.setGroups(row, plan.groups());
      }
      if (left > 1) {
        int copies = store.repeatLast(left - 1, properties.components);
        properties.nextId += copies;
        left -= copies;
        pace(1 + copies);
      }
      checkOverhead();
    }
    return count == 0 ? Rows.NONE : store.end() - 1;
  }

  /**
   * Makes one entity that fits the components already, and returns its row.
   *
   * @param referencesOverhead see {@link SpawnFit#overhead}
   */
  public int spawn(Tags tags, SpawnFields data, long referencesOverhead) {
    WorldProperties properties = state.properties();
    admit(1, Values.bytes(JsonObject.EMPTY) + tags.bytes() + data.bytes());
    long overhead = store.overhead();
    properties.referencesOverhead += referencesOverhead;
    int row = store.append(properties.nextId++, tags);
    store.fill(row, data, properties.components);
    // With no more overhead, it has grown by at most what was admitted.
    if (referencesOverhead > 0 || store.overhead() != overhead) {
      checkOverhead();
    }
    return row;
  }

  /** What a new entity adds beyond its bytes is known only once it is there. */
  private void checkOverhead() {
    if (state.properties().countsOverhead()) {
      state.checkSize();
    }
  }

  /** Whether an entity may have those tags and fields. */
  public boolean allows(Tags tags, SpawnFields fields) {
    SizeLimiter limiter = state.limiter();
    return limiter.allowsTags(tags.size())
        && limiter.allowsFields(fields.size())
        && limiter.allowsLevels(fields.depth());
  }

  private void admit(long count, long bytesEach) {
    if (count > Values.MAX_EXACT - state.properties().nextId) {
      throw new HatcheryException(ErrorCode.TOO_LARGE, "entity ids end at 2^53");
    }
    state.limiter().admit(count, bytesEach, state.bytes(), store);
  }

  /** Deletes the entity, unless it is deleted already, and deals with those that refer to it. */
  public void delete(int row) {
    delete(row, References.Effects.NONE);
  }

  public void delete(int row, References.Effects effects) {
    if (!store.isLive(row)) {
      return;
    }
    if (state.references().isEmpty()) {
      keepForSystems(row);
      store.delete(row);
    } else {
      delete(new int[] {row}, effects);
    }
  }

  /** The same for many live rows at once, which ascend. */
  public void delete(int[] rows, References.Effects effects) {
    for (int from = 0, to = 0; from < rows.length; from = to) {
      for (; to < rows.length && rows[to] >> Page.BITS == rows[from] >> Page.BITS; to++) {
        keepForSystems(rows[to]);
        references.deleting(rows[to]);
      }
      store.delete(rows, from, to);
      pace(to - from);
    }
    if (!state.references().isEmpty()) {
      references.afterDeleting(new IntArrayList(rows), this::remove, effects);
    }
  }

  private void remove(int row) {
    if (store.isLive(row)) {
      keepForSystems(row);
      references.deleting(row);
      store.delete(row);
    }
  }

  /** Keeps a row that is about to be deleted, for the systems that have yet to hear of that. */
  private void keepForSystems(int row) {
    WorldProperties properties = state.properties();
    if (properties.removedEntities().wants(store, row)) {
      properties.setRemovedEntities(properties.removedEntities().with(store.entity(row)));
    }
    if (!properties.baselines().isEmpty()) {
      properties.setBaselines(properties.baselines().withDeleted(store, row));
    }
  }

  /** Sets a field to a stored value, or removes it by null. */
  public void set(int row, String field, @Nullable Object value) {
    Names.field(field);
    if (!state.limiter().allowsDepth(value)) {
      state.limiter().checkDepth(field, value, store.get(row, field));
    }
    long growths = store.growths();
    ComponentDef component = componentOf(field);
    if (component == null) {
      put(row, field, value, null);
    } else if (component.type() == FieldType.TAG) {
      retag(row, component.tag(), value != null && (Boolean) component.fit(value));
    } else {
      Object fitted = value == null ? null : fit(component, value, store.get(row, field) == null);
      references.check(component, fitted);
      put(row, field, fitted, component);
      retag(row, component.tag(), value != null);
    }
    state.checkSizeIf(store.growths() != growths);
  }

  /** Replaces a list of references by one that the caller has checked. */
  public void setChecked(int row, ComponentDef component, JsonArray list) {
    long growths = store.growths();
    put(row, component.name(), list, component);
    state.checkSizeIf(store.growths() != growths);
  }

  /** Applies a merge patch to the entity's data. */
  public void patch(int row, JsonObject patch) {
    // Removals go first, so that trading one field for another fits wherever its result does.
    patch.forEach(
        (field, change) -> {
          if (change == JsonObject.NULL) {
            set(row, field, null);
          }
        });
    patch.forEach(
        (field, change) -> {
          if (change != JsonObject.NULL) {
            set(row, field, JsonObject.patched(store.get(row, field), change));
          }
        });
  }

  /** Adds or removes tags, with their components' fields. Does nothing to a deleted entity. */
  public void setTags(int row, Tags change, boolean adds) {
    if (adds && !state.references().isEmpty() && store.isLive(row)) {
      requireDefaults(change.minus(store.tags(row)));
    }
    if (!retag(row, change, adds)) {
      return;
    }
    if (!state.properties().components.isEmpty()) {
      for (String tag : change) {
        ComponentDef component = componentOf(tag);
        if (component != null
            && component.type() != FieldType.TAG
            && adds == (store.get(row, tag) == null)) {
          put(row, tag, adds ? component.initial() : null, component);
        }
      }
    }
    if (adds) {
      state.checkSize();
    }
  }

  /** Does the same to each live row that it is given, and is quickest while they are alike. */
  public IntConsumer retagger(Tags change, boolean adds) {
    if (change.names().stream().anyMatch(state.properties().components::containsKey)) {
      return row -> setTags(row, change, adds);
    }
    ArchetypeTable.Edge[] last = new ArchetypeTable.Edge[1];
    return row -> {
      ArchetypeTable.Edge edge = last[0];
      if (edge == null || edge.from != store.archetype(row)) {
        edge = store.edge(row, change, adds);
        last[0] = edge;
      }
      setTags(row, edge);
    };
  }

  /** The same by an edge whose tags are no components that hold values. */
  public void setTags(int row, ArchetypeTable.Edge edge) {
    if (store.retag(row, edge) && edge.tagsAfter > edge.tagsBefore) {
      state.limiter().checkTags(edge.tagsAfter);
      state.checkSize();
    }
  }

  /** Refuses before anything is changed, since a script may catch the refusal and go on. */
  private void requireDefaults(Tags added) {
    for (String tag : added) {
      ComponentDef component = componentOf(tag);
      if (component != null && component.isReference()) {
        var unused = component.initial();
      }
    }
  }

  /** Leaves the tag on exactly those groups' members, and returns how many they are. */
  public int enableGroups(Tags tag, Groups groups) {
    int count = 0;
    for (int row = store.nextLive(0); row != Rows.NONE; row = store.nextLive(row + 1)) {
      boolean member = store.groups(row).containsAny(groups);
      setTags(row, tag, member);
      count += member ? 1 : 0;
      pace(1);
    }
    return count;
  }

  /** Adds or removes group labels. Does nothing to a deleted entity. */
  public void setGroups(int row, Groups change, boolean adds) {
    if (store.isLive(row)) {
      store.setGroups(row, adds ? store.groups(row).plus(change) : store.groups(row).minus(change));
      state.checkSizeIf(adds);
    }
  }

  /**
   * Converts every entity that has a newly defined component's tag or field, or refuses with 409.
   */
  public void conform(ComponentDef component, Converter converter) {
    String name = component.name();
    // Most of a document's many components are on few pages, or none.
    boolean tagged = store.tagSets().anyMatch(tags -> tags.contains(name));
    for (int row = store.nextLive(0); row != Rows.NONE; row = store.nextLive(row + 1)) {
      Page page = store.page(row >> Page.BITS);
      if (!tagged && !page.overflows() && page.column(name, null) == null) {
        row |= Page.MASK;
        continue;
      }
      Object value = store.get(row, name);
      if (value == null && !store.tags(row).contains(name)) {
        continue;
      }
      value = converter.convert(store.id(row), value);
      Object converted = value == JsonObject.NULL ? null : convert(row, component, value);
      boolean isTag = component.type() == FieldType.TAG;
      put(row, name, isTag ? null : converted, component);
      retag(
          row,
          component.tag(),
          converted != null && (!isTag || value == null || converted.equals(true)));
      state.checkSize();
      pace(1);
    }
  }

  private void pace(int rows) {
    rowsSincePause += rows;
    if (rowsSincePause >= ROWS_BETWEEN_PAUSES) {
      rowsSincePause = 0;
      pacer.run();
    }
  }

  private Object convert(int row, ComponentDef component, @Nullable Object value) {
    try {
      Object fitted = value == null ? component.initial() : component.fit(value);
      references.check(component, fitted);
      return fitted;
    } catch (HatcheryException e) {
      long id = store.id(row);
      throw e.with(
          problem ->
              problem
                  .as(
                      ErrorCode.CONFLICT,
                      "entity " + id + " does not fit the component: " + problem.detail())
                  .withEntity(id));
    }
  }

  private boolean retag(int row, Tags change, boolean adds) {
    boolean changed = store.retag(row, change, adds);
    if (changed && adds) {
      state.limiter().checkTags(store.tags(row).size());
    }
    return changed;
  }

  private void put(
      int row, String field, @Nullable Object value, @Nullable ComponentDef component) {
    if (component != null && component.isReference()) {
      references.replacing(row, component, value);
    }
    boolean added = store.set(row, field, value, component) && value != null;
    if (added && !state.limiter().allowsFields(store.fieldCountBound(row))) {
      state.limiter().checkFields(store.fieldCount(row));
    }
  }

  private Object fit(ComponentDef component, Object given, boolean isNew) {
    return component.fit(
        isNew && component.init() != null ? initializer.build(component, given) : given);
  }

  private @Nullable ComponentDef componentOf(String name) {
    return state.properties().components.get(name);
  }
}
