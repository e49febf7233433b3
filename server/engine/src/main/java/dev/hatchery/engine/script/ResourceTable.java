package dev.hatchery.engine.script;

import dev.hatchery.engine.rules.WorldCosts;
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

  private static @Nullable String nameOf(Session session, Object key) {
    if (!(key instanceof String bytes)) {
      return null;
    }
    String text = session.values.toText(bytes);
    if (text == null || text.length() == bytes.length() || text.length() > 1024) {
      return text;
    }
    session.values.lua.charge((long) WorldCosts.NORMALIZE_PER_CHAR * text.length());
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  @Override
  public @Nullable Object get(Object key) {
    Session session = script.session();
    String name = nameOf(session, key);
    Object stored = name == null ? null : session.resource(name);
    if (name != null && StoredValues.isContainer(stored)) {
      return session.views.open(RootView.RESOURCE, name);
    }
    return stored instanceof String text ? session.values.toLuaString(text) : stored;
  }

  @Override
  public double getNumber(String name) {
    Session session = script.session();
    Object value = session.values.readsTwice ? getField(name) : session.resource(name);
    return value instanceof Double number ? number : Double.NaN;
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    Session session = script.session();
    String name = nameOf(session, key);
    if (name == null) {
      throw new LuaError("a resource needs a string for its name");
    }
    RootView old = session.views.find(RootView.RESOURCE, name);
    if (old != null && old.equals(value)) {
      return;
    }
    Object stored = session.values.toStored(value, name, 0);
    session.views.detach(old);
    session.assignResource(name, stored);
  }

  @Override
  public int length() {
    return 0;
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    Session session = script.session();
    JsonObject resources = session.state.ledger().resources();
    String name = key == null ? null : nameOf(session, key);
    int index = name == null ? -1 : resources.indexOf(name);
    int next = index < 0 ? ~index : index + 1;
    session.values.lua.charge(WorldCosts.NEXT_RESOURCE);
    return next < resources.size() ? session.values.toLuaString(resources.key(next)) : null;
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
