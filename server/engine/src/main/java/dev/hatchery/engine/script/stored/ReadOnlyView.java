package dev.hatchery.engine.script.stored;

import dev.hatchery.engine.error.Wording;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import org.jspecify.annotations.Nullable;

/** A view that refuses writes, however deep. It equals the view that it guards. */
public final class ReadOnlyView extends HostTable {
  final StoredView view;
  private final String reason;

  private ReadOnlyView(StoredView view, String reason) {
    this.view = view;
    this.reason = reason;
  }

  /** The Lua value, guarded if it is a view. */
  public static @Nullable Object guard(@Nullable Object value, String reason) {
    return value instanceof StoredView view ? new ReadOnlyView(view, reason) : value;
  }

  public static LuaError refusal(String field, String reason) {
    return new LuaError("cannot write " + Wording.quote(field) + ": " + reason, field, null);
  }

  @Override
  public @Nullable Object get(Object key) {
    return guard(view.get(key), reason);
  }

  @Override
  public double getNumber(String name) {
    return view.getNumber(name);
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    throw refusal(view.field, reason);
  }

  @Override
  public int length() {
    return view.length();
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    return view.nextKey(key);
  }

  @Override
  public boolean isArray() {
    return view.isArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return view.equals(other);
  }

  @Override
  public int hashCode() {
    return view.hashCode();
  }
}
