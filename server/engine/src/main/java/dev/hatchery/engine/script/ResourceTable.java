package dev.hatchery.engine.script;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/** {@code world.res}. */
public final class ResourceTable extends HostTable {
  private final Script script;

  ResourceTable(Script script) {
    this.script = script;
  }

  private static @Nullable String nameOf(RunContext context, Object key) {
    if (!(key instanceof String bytes)) {
      return null;
    }
    String text = context.values.toText(bytes);
    if (text == null || text.length() == bytes.length() || text.length() > 1024) {
      return text;
    }
    context.values.lua.charge((long) WorldCosts.NORMALIZE_PER_CHAR * text.length());
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  @Override
  public @Nullable Object get(Object key) {
    RunContext context = script.context();
    String name = nameOf(context, key);
    Object stored = name == null ? null : context.resource(name);
    if (name != null && StoredValues.isContainer(stored)) {
      return context.views.open(RootView.RESOURCE, name);
    }
    return stored instanceof String text ? context.values.toLuaString(text) : stored;
  }

  @Override
  public double getNumber(String name) {
    RunContext context = script.context();
    Object value = context.values.readsTwice ? getField(name) : context.resource(name);
    return value instanceof Double number ? number : Double.NaN;
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    RunContext context = script.context();
    String name = nameOf(context, key);
    if (name == null) {
      throw new LuaError("a resource needs a string for its name");
    }
    RootView old = context.views.find(RootView.RESOURCE, name);
    if (old != null && old.equals(value)) {
      return;
    }
    Object stored = context.values.toStored(value, name, 0);
    context.views.detach(old);
    context.assignResource(name, stored);
  }

  @Override
  public int length() {
    return 0;
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    RunContext context = script.context();
    JsonObject resources = context.state.properties().resources();
    String name = key == null ? null : nameOf(context, key);
    int index = name == null ? -1 : resources.indexOf(name);
    int next = index < 0 ? ~index : index + 1;
    context.values.lua.charge(WorldCosts.NEXT_RESOURCE);
    return next < resources.size() ? context.values.toLuaString(resources.key(next)) : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return 2;
  }
}
