package dev.hatchery.engine.site;

import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.lua.runtime.FieldSite;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import org.jspecify.annotations.Nullable;

/**
 * {@code value.name}, where the value may be anything. It notes if that is an entity, so that the
 * code can be compiled again to reach the column directly.
 */
public final class NamedKeySite {
  private final FieldSite general;
  private boolean sawEntity;

  public NamedKeySite(FieldSite general) {
    this.general = general;
  }

  public boolean sawEntity() {
    return sawEntity;
  }

  public @Nullable Object get(@Nullable Object target, LuaState lua) {
    note(target);
    return FieldSite.get(target, general, lua);
  }

  public void set(@Nullable Object target, @Nullable Object value, LuaState lua) {
    note(target);
    FieldSite.set(target, value, general, lua);
  }

  private void note(@Nullable Object target) {
    if (!(target instanceof LuaTable)) {
      sawEntity |= WorldAccess.rowOfHandle(target, 0) != Rows.NONE;
    }
  }
}
