package dev.hatchery.lua.library;

import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.value.JsonNull;
import org.jspecify.annotations.Nullable;

/**
 * {@code json}. It is written here, not borrowed, so that it works on bytes and counts its steps.
 */
final class JsonLibrary {
  static final int MAX_DEPTH = 200;

  /** The characters that have a short escape, and the letters that stand for them. */
  static final String ESCAPED = "\"\\\b\f\n\r\t";

  static final String ESCAPES = "\"\\bfnrt";

  private JsonLibrary() {}

  static Library create() {
    return new Library("json")
        .function("array", JsonLibrary::array)
        .function("decode", (state, args) -> JsonDecoder.decode(Args.string(args, 0, state), state))
        .function("encode", (state, args) -> JsonEncoder.encode(Args.any(args, 0), state))
        .constant("null", JsonNull.VALUE);
  }

  /** A new empty array, or the given table marked as one. */
  private static Object array(LuaState state, @Nullable Object[] args) {
    if (Args.get(args, 0) == null) {
      return LuaTable.newArray(state);
    }
    AnyTable table = Args.table(args, 0);
    if (table instanceof LuaTable plain) {
      plain.markAsArray();
    }
    return table;
  }
}
