package dev.hatchery.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.syntax.LuaSyntaxError;
import dev.hatchery.lua.value.LuaStrings;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What Jazzer runs. The first byte chooses source text, a stream of tokens that is more often
 * valid, or a call of the string library. Anything but a result or a Lua failure is a finding.
 */
public final class FuzzTarget {
  static final char SOURCE = 0;

  private static final Budget BUDGET = new Budget(30_000, 1 << 20, 1 << 20, 0);
  private static final List<String> TOKENS =
      List.of(
          ("a b c t _ENV ... nil true 0 1 2.5 1e308 's' '%d' + - * / // % ^ .. == ~= < >= and or not # = += ..= , ; . : ( ) { } [ ] "
                  + "local function end return if then else elseif while do for in repeat until break goto ::a:: ::b:: "
                  + "math.max pcall pairs next select setmetatable __index __call __concat table.insert table.sort error")
              .split(" ", -1));
  private static final Chunk CALLS =
      Lua.compile(
          """
          local s, p, r, n = ...
          pcall(string.find, s, p, n) pcall(string.gsub, s, p, r, n) pcall(string.format, p, n, s)
          pcall(tonumber, s) pcall(function() json.encode(json.decode(s)) end)
          for _ in s:gmatch(p) do end
          """,
          "calls");

  private FuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length < 2) {
      return;
    }
    String rest = new String(input, 1, input.length - 1, ISO_8859_1);
    try {
      switch (input[0] & 3) {
        case SOURCE -> run(Lua.compile(LuaStrings.toTextLossy(rest), "source"));
        case 1 -> run(Lua.compile("local a, b, t = 1, 's', {} " + tokens(rest), "tokens"));
        default -> {
          String[] parts = (rest.substring(1) + "~~").split("~", -1);
          run(CALLS, parts[0], parts[1], parts[2], (double) input[1]);
        }
      }
    } catch (LuaSyntaxError | LuaException expected) {
      requireNonNull(expected.getMessage());
    }
  }

  private static String tokens(String bytes) {
    return bytes
        .chars()
        .mapToObj(b -> TOKENS.get(b % TOKENS.size()))
        .collect(Collectors.joining(" "));
  }

  private static void run(Chunk chunk, Object... arguments) {
    LuaState state = new Scripts().state;
    state.beginRun(BUDGET, true);
    try {
      state.callAll(chunk.instantiate(state), arguments);
    } finally {
      state.endRun();
    }
  }
}
