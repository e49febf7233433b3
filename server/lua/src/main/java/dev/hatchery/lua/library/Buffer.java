package dev.hatchery.lua.library;

import dev.hatchery.lua.runtime.Costs;
import dev.hatchery.lua.runtime.LuaState;

/** A Lua string being built, which is charged for before it grows. */
final class Buffer {
  private static final int STEPS = 6;

  private final StringBuilder text = new StringBuilder();
  private final LuaState state;

  Buffer(LuaState state) {
    this.state = state;
    state.charge(STEPS);
  }

  Buffer add(char c) {
    reserve(1);
    text.append(c);
    return this;
  }

  Buffer add(String string) {
    reserve(string.length());
    text.append(string);
    return this;
  }

  Buffer add(String string, int from, int to) {
    return from == to
        ? this
        : to - from == 1 ? add(string.charAt(from)) : add(string.substring(from, to));
  }

  String finish() {
    state.allocateString(text.length(), 0);
    return text.toString();
  }

  private void reserve(int length) {
    state.checkLength((long) text.length() + length);
    state.allocate(length);
    state.charge(1 + 2L * length / Costs.COPIED_BYTES_PER_STEP);
  }
}
