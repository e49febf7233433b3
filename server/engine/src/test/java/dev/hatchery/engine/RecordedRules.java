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

/** The recordings of one version of the rules, as tests that replay them. */
abstract class RecordedRules {
  static final EngineOptions STANDARD = EngineOptions.standard();

  private final int rules;
  private final Recording.Extras extras;

  RecordedRules(int rules, Recording.Extras extras) {
    this.rules = rules;
    this.extras = extras;
  }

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

  Stream<DynamicTest> replayAll(String file, EngineOptions options) throws IOException {
    List<Recording> recordings;
    try (InputStream in =
        new GZIPInputStream(
            RecordedRules.class.getResourceAsStream(
                "/rules-" + rules + "/" + file + ".jsonl.gz"))) {
      recordings = new String(in.readAllBytes(), UTF_8).lines().map(Recording::parse).toList();
    }
    assertThat(recordings).isNotEmpty();
    return recordings.stream().map(r -> dynamicTest(r.name(), () -> replay(r, options)));
  }

  private void replay(Recording recording, EngineOptions options) {
    World world = recording.open(options);
    assertThat(world.rules()).isEqualTo(rules);
    for (int i = 0; i < recording.steps().size(); i++) {
      int index = i;
      Recording.Step step = recording.steps().get(i);
      assertThat(step.play(world, options, extras))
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
