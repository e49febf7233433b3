package dev.hatchery.lua.library;

import dev.hatchery.lua.runtime.LuaState;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gives a state the standard libraries. */
public final class Libraries {
  private static final List<Consumer<LuaState>> INSTALLERS =
      Stream.of(
              BaseLibrary.create(),
              StringLibrary.create(),
              TableLibrary.create(),
              MathLibrary.create(),
              Bit32Library.create(),
              JsonLibrary.create())
          .map(Library::installer)
          .toList();

  private Libraries() {}

  public static void install(LuaState state) {
    INSTALLERS.forEach(installer -> installer.accept(state));
    state.globals().set("_G", state.globals());
    state.stringMetatable().set("__index", state.globals().get("string"));
  }
}
