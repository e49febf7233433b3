package dev.hatchery.engine.script;

import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.ReferenceCosts;
import dev.hatchery.engine.script.stored.StoredView;
import dev.hatchery.engine.state.References;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one run reads and writes references, and pays for what its deletes do to their holders. */
final class RunReferences implements References.Effects {
  private final RunContext context;
  private final boolean declared;

  RunReferences(RunContext context) {
    this.context = context;
    declared = !context.state.references().isEmpty();
  }

  /** Whether the field holds references. */
  boolean areIn(String field) {
    ComponentDef component = declared ? context.component(field) : null;
    return component != null && component.isReference();
  }

  /**
   * The fields of a deleted entity that hold references. It is not converted when a component's
   * type changes, so a value may not be one.
   */
  Set<String> fieldsIn(JsonObject data) {
    if (!declared || data.isEmpty()) {
      return Set.of();
    }
    Set<String> fields = new HashSet<>();
    for (ComponentDef component : context.state.references()) {
      Object value = data.get(component.name());
      if (component.type() == FieldType.ENTITY
          ? isId(value)
          : value instanceof JsonArray list
              && list.items().stream().allMatch(RunReferences::isId)) {
        fields.add(component.name());
      }
    }
    return fields;
  }

  private static boolean isId(@Nullable Object value) {
    return value instanceof Double id && id >= 1 && FieldType.INT64.fit(id.doubleValue()) == id;
  }

  /**
   * A row's stored reference, or list of them, as a Lua value.
   *
   * @param readOnly why a list may not be written, or null
   */
  Object read(int row, String field, Object stored, @Nullable String readOnly) {
    return stored instanceof Double id
        ? follow(id)
        : new ReferenceList(context, context.views.open(row, field), this::follow, readOnly);
  }

  /** Only a deleted holder has a deleted target, and both rows last until the command ends. */
  private Object follow(double id) {
    return context.handle(context.store.rowOfEvenDeleted((long) id));
  }

  /** The list of an entity that was deleted before this run. */
  Object readRemoved(StoredView ids, String readOnly) {
    return new ReferenceList(context, ids, this::followIfLive, readOnly);
  }

  /** Whether a deleted target's row is still there depends on the layout, so it has only its id. */
  Object followIfLive(double id) {
    int row = context.store.rowOfEvenDeleted((long) id);
    if (row != Rows.NONE && context.store.isLive(row)) {
      return context.handle(row);
    }
    Entity bare = new Entity((long) id, Tags.NONE, JsonObject.EMPTY, Groups.NONE);
    return new ReadOnlyEntity(context, bare, row);
  }

  /** A script's assignment to a whole field of references. */
  void assign(int row, String field, @Nullable Object value) {
    RootView old = context.views.find(row, field);
    if (value instanceof ReferenceList list && list.shows(old)) {
      return;
    }
    Object stored = context.values.toStored(value, field, 0);
    context.values.lua.charge(ReferenceCosts.WRITE);
    chargeCheck(stored);
    if (old != null) {
      old.ensureLoaded();
    }
    try {
      context.assignField(row, field, stored);
      context.views.detach(old);
    } finally {
      if (old != null && old.attached) {
        old.unload();
      }
    }
  }

  /** Charges for checking the lists in a new entity's data. */
  void chargeChecks(JsonObject data) {
    for (ComponentDef component : context.state.references()) {
      chargeCheck(data.get(component.name()));
    }
  }

  void chargeCheck(@Nullable Object stored) {
    if (stored instanceof JsonArray list) {
      charge((long) ReferenceCosts.CHECK_PER_ELEMENT * list.size());
    }
  }

  @Override
  public void charge(long steps) {
    context.values.lua.charge(steps);
  }

  @Override
  public void reaching(int row, boolean deletes) {
    context.touch(row);
    context.retags++;
    if (deletes) {
      context.views.storeRow(row);
    }
  }
}
