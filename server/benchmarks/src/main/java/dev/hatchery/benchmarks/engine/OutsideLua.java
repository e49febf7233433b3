package dev.hatchery.benchmarks.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A system's very source, run by an installed Lua over an array of plain tables.
 *
 * @param program {@code luajit} or {@code lua5.2}
 */
record OutsideLua(String program, int count, String spawn, String system, String measure) {
  private static final String HARNESS =
      """
      local all = {}
      world = {ent = function(_, e) all[#all + 1] = e e.id = #all return e end, get = function(id) return all[id] end}
      %s
      for i = 1, %d do %s end
      local system = (function() %s end)()
      local function tick() for i = 1, #all do system(all[i], 1 / 60) end end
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

  /** Null if the program is not installed. */
  @Nullable Measured measure(int checkedTicks) throws IOException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder(
                  program,
                  "-e",
                  HARNESS.formatted(Noise.LUA, count, spawn, system, checkedTicks, measure))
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
