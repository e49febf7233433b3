package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.lua.value.LuaStrings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's pure-Lua libraries load unchanged as modules, and do what they do under stock Lua. */
class InstalledLibrariesTest {
  private static final Path LIBRARIES = Path.of("/usr/share/lua/5.2");

  @TempDir Path folder;

  @Test
  void dkjson() throws Exception {
    compare(
        "dkjson",
        """
        local value = lib.decode('{"list": [1, 2.5e3, "\\\\u00e9\\\\ud83d\\\\ude00", {"deep": [true]}], "n": -0.1}')
        return lib.encode(value, {indent = true, keyorder = {"n", "list"}}) .. select(3, lib.decode("[1, oops]"))
        """);
  }

  @Test
  void inspect() throws Exception {
    compare(
        "inspect",
        """
        local t = setmetatable({1, "two\\n", {x = 0.5}, ["odd key"] = print}, {kind = "meta"})
        t.self = t
        return lib(t)
        """);
  }

  @Test
  void argparse() throws Exception {
    compare(
        "argparse",
        """
        local parser = lib("game", "Plays a game.")
        parser:argument("map", "Where to play."):args("+")
        parser:option("-p --players", "How many.", "2"):convert(tonumber)
        local _, good = parser:pparse{"cave", "-p", "4", "hill"}
        local _, bad = parser:pparse{"cave", "--playrs"}
        return parser:get_help() .. good.players + #good.map .. bad
        """);
  }

  private void compare(String name, String use) throws Exception {
    Path file = LIBRARIES.resolve(name + ".lua");
    ReferenceLua.require(Files.exists(file), file.toString());
    String script = "local lib = require '" + name + "'\n" + use;
    String expected = LuaStrings.toTextLossy(ReferenceLua.run(List.of(script), folder).get(0));
    assertThat(new Scripts().withModule(name, Files.readString(file)).run(script))
        .isEqualTo(expected);
  }
}
