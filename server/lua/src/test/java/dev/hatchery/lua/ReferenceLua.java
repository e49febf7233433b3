package dev.hatchery.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hatchery.lua.value.LuaStrings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs chunks under Debian's {@code lua5.2}, which tests take as the definition of the language.
 */
final class ReferenceLua {
  private static final String PROGRAM = "lua5.2";
  private static final String DRIVER =
      """
      for size in io.lines(nil, "*n") do
        io.read(1)
        local result = assert(load(io.read(size), "=script"))()
        io.write(#result, " ", result)
      end
      """;

  private ReferenceLua() {}

  /** Skips the test if something that CI installs is missing, unless this is CI. */
  static void require(boolean present, String what) {
    if (System.getenv("HATCHERY_REQUIRE_TOOLS") != null) {
      assertThat(present).as("%s is installed", what).isTrue();
    }
    assumeTrue(present, what + " is not installed");
  }

  /** The string that each chunk returns, as a Lua string. */
  static List<String> run(List<String> chunks, Path folder)
      throws IOException, InterruptedException {
    require(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, PROGRAM))),
        PROGRAM);
    Path input = folder.resolve("input");
    Path output = folder.resolve("output");
    Files.writeString(
        input,
        chunks.stream()
            .map(LuaStrings::fromText)
            .map(chunk -> chunk.length() + " " + chunk)
            .collect(Collectors.joining()),
        ISO_8859_1);
    Process process =
        new ProcessBuilder(PROGRAM, "-e", DRIVER)
            .redirectInput(input.toFile())
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("%s ends", PROGRAM).isTrue();
      assertThat(process.exitValue())
          .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
          .isZero();
    } finally {
      process.destroyForcibly();
    }
    return split(Files.readString(output, ISO_8859_1));
  }

  private static List<String> split(String output) {
    List<String> results = new ArrayList<>();
    int position = 0;
    while (position < output.length()) {
      int start = output.indexOf(' ', position) + 1;
      position = start + Integer.parseInt(output.substring(position, start - 1));
      results.add(output.substring(start, position));
    }
    return results;
  }
}
