package dev.hatchery.benchmarks.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Work for an installed Lua, over an array of plain tables called {@code all}. An entity's id is
 * its place there, and a tag is a boolean field. Each table must get all its fields from its
 * constructor: one added later can double its size, and with that LuaJIT's time.
 *
 * @param program {@code luajit} or {@code lua5.2}
 * @param ticker a chunk that returns the function for one whole tick
 */
record OutsideLua(String program, int count, String spawn, String ticker, String measure) {
  private static final String HARNESS =
      """
      local all, dt = {}, 1 / 60
      local world = {
        res = {},
        ent = function(_, e) all[#all + 1] = e return e end,
        get = function(id) return all[id] end,
        has = function(e, tag) return e[tag] end,
        tag = function(e, tag) e[tag] = true end,
        unt = function(e, tag) e[tag] = false end,
      }
      %s
      for i = 1, %d do %s end
      local tick = (function() %s end)()
      for _ = 1, %d do tick() end
      local sum = 0
      for _, e in ipairs(all) do sum = sum + (%s) end
      local times = {}
      for round = 1, 7 do
        local started, ticks = os.clock(), 0
        repeat tick() ticks = ticks + 1 until os.clock() - started > 0.2
        times[round] = (os.clock() - started) / ticks
      end
      table.sort(times)
      print(string.format('%%.17g %%.17g', sum, times[4] * 1e9))
      """;

  record Measured(double checksum, double nanosPerTick) {}

  /** The ticker that calls a system's very source on every entity. */
  static String onEach(String system) {
    return "local system = (function() "
        + system
        + " end)() return function() for i = 1, #all do system(all[i], dt) end end";
  }

  /** Null if the program is not installed. */
  @Nullable Measured measure(int checkedTicks) throws IOException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder(
                  program,
                  "-e",
                  HARNESS.formatted(Noise.LUA, count, spawn, ticker, checkedTicks, measure))
              .redirectErrorStream(true)
              .start();
    } catch (IOException notInstalled) {
      return null;
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(program + " failed: " + output);
    }
    String[] numbers = output.split(" ", 2);
    return new Measured(Double.parseDouble(numbers[0]), Double.parseDouble(numbers[1]));
  }
}
