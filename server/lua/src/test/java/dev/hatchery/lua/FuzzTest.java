package dev.hatchery.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A short seeded run of Jazzer. For a long one, set {@code -Dlua.fuzzRuns} and {@code -Dlua.seed}.
 */
class FuzzTest {
  private static final int RUNS = Integer.getInteger("lua.fuzzRuns", 10_000);
  private static final List<String> SEEDS =
      List.of(
          "\0local t = {1, x = 2, [3] = ...} for k, v in pairs(t) do t[k] = v .. 'a' end return #t",
          "\0local function f(n, ...) if n < 1 or not n then goto e end do return f(n - 1, n) end ::e:: end f(3)",
          "\0local n = 0 repeat n += math.max(n, 1) // 2 ^ -1 until n > 9 return ('%5.2f'):format(n)",
          "\0local o = setmetatable({}, {__index = rawget, __call = pcall}) for i = 1, 2 do o(o.x, [[\n]]) end",
          "\2\1one (two) 33~^(%a+)%s*%b()%f[%s]()[^%d-z]?.-%1$~<%1%%>",
          "\2\1{\"a\": [1.5e3, null, \"\\u00e9\"]}~%-5d%q%10.3g~");

  @TempDir Path folder;

  @Test
  void anyInputGivesAResultOrALuaFailure() throws Exception {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (int i = 0; i < SEEDS.size(); i++) {
      Files.writeString(corpus.resolve("seed" + i), SEEDS.get(i), ISO_8859_1);
    }
    Path log = folder.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzTarget.class.getName(),
                "--instrumentation_includes=dev.hatchery.lua.**",
                "--custom_hook_includes=dev.hatchery.lua.**",
                "-seed=" + (1 + Integer.getInteger("lua.seed", 0)),
                "-runs=" + RUNS,
                "-max_len=2000",
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor(300 + RUNS / 100, TimeUnit.SECONDS)).as("Jazzer ends").isTrue();
    } finally {
      jazzer.destroyForcibly();
    }
    String output = Files.readString(log, ISO_8859_1);
    assertThat(jazzer.exitValue()).as(output).isZero();
    assertThat(output).contains("Done " + RUNS + " runs");
  }
}
