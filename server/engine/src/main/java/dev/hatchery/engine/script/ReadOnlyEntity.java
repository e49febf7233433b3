package dev.hatchery.engine.script;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.script.stored.ReadOnlyView;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.script.stored.StoredView;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.value.LuaStrings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The handle that a {@code where} expression gets, or a system for an entity that is deleted. */
final class ReadOnlyEntity extends EntityHandle {
  private static final String REASON = "this entity is read-only here";

  private final StoredValues values;
  private final Map<String, ComponentDef> components;
  private final long id;
  private final Tags tags;
  private final Function<String, @Nullable Object> fields;
  private final Supplier<Entity> loader;

  /** Null in a {@code where}, which sees references as ids. */
  private @Nullable RunReferences references;

  private Set<String> referenceFields = Set.of();

  /** For the deleted target of a reference: its row if that is still there, to compare with. */
  int row = Rows.NONE;

  private @Nullable Entity whole;
  private @Nullable Map<String, StoredView> views;

  ReadOnlyEntity(StoredValues values, Map<String, ComponentDef> components, Rows rows, int row) {
    this.values = values;
    this.components = components;
    id = rows.id(row);
    tags = rows.tags(row);
    fields = field -> rows.get(row, field);
    loader = () -> rows.entity(row);
  }

  ReadOnlyEntity(StoredValues values, Map<String, ComponentDef> components, Entity entity) {
    this.values = values;
    this.components = components;
    id = entity.id();
    tags = entity.tags();
    fields = entity.data()::get;
    loader = () -> entity;
  }

  ReadOnlyEntity(RunContext context, Entity entity, int row) {
    this(context.values, context.state.properties().components(), entity);
    this.row = row;
    references = context.references;
    referenceFields = references.fieldsIn(entity.data());
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  StoredValues values() {
    return values;
  }

  @Override
  Tags tags() {
    return tags;
  }

  @Override
  Groups groups() {
    return whole().groups();
  }

  JsonObject data() {
    return whole().data();
  }

  private Entity whole() {
    if (whole == null) {
      whole = loader.get();
    }
    return whole;
  }

  @Override
  NextField fieldAfter(@Nullable String name) {
    return NextField.in(data(), name);
  }

  @Override
  @Nullable ComponentDef component(String field) {
    return components.get(field);
  }

  @Override
  @Nullable Object read(String field) {
    Object stored = fields.apply(field);
    if (stored != null && references != null && referenceFields.contains(field)) {
      return stored instanceof Double id
          ? references.followIfLive(id)
          : references.readRemoved(view(field, stored), REASON);
    }
    if (!StoredValues.isContainer(stored)) {
      return stored instanceof String text ? values.toLuaString(text) : stored;
    }
    values.lua.charge(values.costs.makeView());
    return ReadOnlyView.guard(view(field, stored), REASON);
  }

  private StoredView view(String field, @Nullable Object stored) {
    views = views != null ? views : new HashMap<>();
    return views.computeIfAbsent(field, name -> new StoredView(values, name, null, stored));
  }

  @Override
  public double getNumber(String name) {
    Object value =
        values.readsTwice || referenceFields.contains(name) ? getField(name) : fields.apply(name);
    return value instanceof Double number ? number : Double.NaN;
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    throw ReadOnlyView.refusal(
        key instanceof String name ? LuaStrings.toTextLossy(name) : "?", REASON);
  }
}
