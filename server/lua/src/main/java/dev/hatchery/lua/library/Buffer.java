package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;

/** A Lua string being built, which is charged for before it grows. */
final class Buffer {

  private final LuaState state;
  private byte[] bytes = new byte[48];
  private int length;

  Buffer(LuaState state) {
    this.state = state;
    state.charge(Costs.BUFFER_STEPS);
  }

  Buffer add(char c) {
    reserve(1);
    bytes[length++] = (byte) c;
    return this;
  }

  Buffer add(String string) {
    return add(string, 0, string.length());
  }

  @SuppressWarnings("deprecation") // It takes the low byte of each char, as is wanted.
  Buffer add(String string, int from, int to) {
    if (to - from <= 1) {
      return to == from ? this : add(string.charAt(from));
    }
    reserve(to - from);
    string.getBytes(from, to, bytes, length);
    length += to - from;
    return this;
  }

  String finish() {
    state.allocateString(length, 0);
    return LuaStrings.ofBytes(bytes, length);
  }

  private void reserve(int more) {
    state.allocate(more);
    state.charge(Costs.BUFFER_PIECE_STEPS + more / Costs.BUFFERED_BYTES_PER_STEP);
    if (more > bytes.length - length) {
      state.checkLength((long) length + more);
      bytes =
          Arrays.copyOf(
              bytes, Math.max(length + more, length + Math.min(2 * length, 1 << 16) + length / 2));
    }
  }
}
