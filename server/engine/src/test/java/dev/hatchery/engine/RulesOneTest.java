package dev.hatchery.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.json.CommandCodec;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Rules 1 do exactly what 0.1.0 did: the same hashes, results, errors, steps and bytes after every
 * command. conformance/release/README.md says how that was recorded.
 */
class RulesOneTest {
  private static final EngineOptions STANDARD = EngineOptions.standard();

  @TestFactory
  Stream<DynamicTest> scenarios() throws IOException {
    return replayAll("scenarios", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> snippets() throws IOException {
    return replayAll("snippets", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> mixedSnippets() throws IOException {
    return replayAll("mixes", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> generatedPrograms() throws IOException {
    return replayAll("programs", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> generatedSystems() throws IOException {
    return replayAll("systems", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> generatedSystemsWithoutKernels() throws IOException {
    return replayAll("systems", STANDARD.withKernels(false));
  }

  private static Stream<DynamicTest> replayAll(String file, EngineOptions options)
      throws IOException {
    List<Recording> recordings;
    try (InputStream in =
        new GZIPInputStream(
            RulesOneTest.class.getResourceAsStream("/rules-1/" + file + ".jsonl.gz"))) {
      recordings = new String(in.readAllBytes(), UTF_8).lines().map(Recording::parse).toList();
    }
    assertThat(recordings).isNotEmpty();
    return recordings.stream().map(r -> dynamicTest(r.name(), () -> replay(r, options)));
  }

  private static void replay(Recording recording, EngineOptions options) {
    World world = recording.open(options);
    for (int i = 0; i < recording.steps().size(); i++) {
      int index = i;
      Recording.Step step = recording.steps().get(i);
      assertThat(step.play(world, options))
          .as(() -> describe(recording, index, world))
          .isEqualTo(step.seen());
    }
  }

  private static String describe(Recording recording, int index, World world) {
    Recording.Step step = recording.steps().get(index);
    Command command = step.command();
    return "%s, step %d: %s with limits %s%n%s"
        .formatted(
            recording.name(),
            index,
            command == null ? "nothing" : Recording.text(out -> CommandCodec.write(out, command)),
            step.limits(),
            world.systems().stream()
                .map(s -> "-- " + s.definition().name() + "\n" + s.definition().script())
                .collect(Collectors.joining("\n")));
  }
}
