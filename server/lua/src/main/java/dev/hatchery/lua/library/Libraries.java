package dev.hatchery.lua.library;

import dev.hatchery.lua.runtime.LuaState;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a state the standard libraries. */
public final class Libraries {
  private static final List<Consumer<LuaState>> RULES_ONE =
      installers(TableLibrary.create(), MathLibrary.create());
  private static final List<Consumer<LuaState>> NEWEST =
      installers(TableLibrary.createWithShuffle(), MathLibrary.createWithDraws());

  private Libraries() {}

  private static List<Consumer<LuaState>> installers(Library table, Library math) {
    return all(table, math).map(Library::installer).toList();
  }

  public static Set<String> globalNames() {
    return Stream.concat(
            Stream.of("_G"),
            all(TableLibrary.create(), MathLibrary.create())
                .flatMap(library -> library.globalNames().stream()))
        .collect(Collectors.toSet());
  }

  private static Stream<Library> all(Library table, Library math) {
    return Stream.of(
        BaseLibrary.create(),
        StringLibrary.create(),
        table,
        math,
        Bit32Library.create(),
        JsonLibrary.create());
  }

  /** A library's keys are part of the state's rules. */
  public static void install(LuaState state) {
    (state.underRulesOne() ? RULES_ONE : NEWEST).forEach(installer -> installer.accept(state));
    state.globals().set("_G", state.globals());
    state.stringMetatable().set("__index", state.globals().get("string"));
  }
}
