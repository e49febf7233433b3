package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** What {@code world.msk} returns: an entity's tags at that moment, as a read-only set. */
final class TagMask extends HostTable {
  private final StoredValues values;
  private final Tags tags;

  TagMask(StoredValues values, Tags tags) {
    this.values = values;
    this.tags = tags;
  }

  Tags tags() {
    return tags;
  }

  @Override
  public @Nullable Object get(Object key) {
    String tag = key instanceof String bytes ? values.toText(bytes) : null;
    return (tag != null && tags.contains(tag)) ? true : null;
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    throw new LuaError("the result of world.msk is read-only; use world.tag and world.unt");
  }

  @Override
  public int length() {
    return 0;
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    values.lua.charge(WorldCosts.NEXT_TAG);
    int index =
        key instanceof String bytes
            ? Collections.binarySearch(tags.names(), LuaStrings.toTextLossy(bytes))
            : -1;
    int next = index < 0 ? ~index : index + 1;
    return next < tags.size() ? values.toLuaString(tags.names().get(next)) : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TagMask mask && mask.tags.equals(tags);
  }

  @Override
  public int hashCode() {
    return tags.hashCode();
  }
}
