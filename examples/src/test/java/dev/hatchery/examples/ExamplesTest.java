package dev.hatchery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Query;
import dev.hatchery.client.TickResult;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldSummary;
import dev.hatchery.engine.SourceWarnings;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.examples.WhatIf.Outcome;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.worldfile.WorldFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @AutoClose private final HatcheryServer server = HatcheryServer.inMemory();
  @AutoClose private final Hatchery hatchery = Hatchery.connect(server.url());
  @TempDir Path scratch;

  @Test
  void theHatcheryOutlivesItsFirstClutch() throws IOException {
    World world = load("hatchery");
    run(world, 1);
    assertThat(world.count("")).isEqualTo(300);
    run(world, 2000);
    assertThat(world.count(Query.all().where("e.id <= 300"))).isZero();
    assertThat(List.of("egg", "chick", "hen"))
        .allSatisfy(stage -> assertThat(world.count(stage)).isBetween(30L, 900L));
  }

  @Test
  void theBoidsFormFlocks() throws IOException {
    World world = load("boids");
    run(world, 1);
    double scattered = world.resource("order", Double.class);
    run(world, 400);
    assertThat(world.resource("order", Double.class)).isGreaterThan(scattered + 0.3);
  }

  @Test
  void anEarlierLockdownSparesMorePeople() throws IOException {
    World epidemic = load("epidemic");
    List<Outcome> outcomes = WhatIf.compare(epidemic);
    assertThat(outcomes.get(0).everInfected()).isGreaterThan(outcomes.get(1).everInfected());
    assertThat(outcomes.get(1).everInfected()).isGreaterThan(outcomes.get(2).everInfected());
    assertThat(hatchery.worlds()).extracting(WorldSummary::name).containsExactly("epidemic");
    assertThat(epidemic.summary().tick()).isZero();
  }

  /** The other tests also refuse the warnings that only running can raise. */
  @Test
  void noExampleRaisesAWarning() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(""))) {
      assertThat(folders.map(folder -> folder.resolve("world.yaml")).filter(Files::exists))
          .hasSizeGreaterThanOrEqualTo(5)
          .allSatisfy(
              path -> {
                WorldFile file = WorldFile.read(path);
                assertThat(file.warnings()).isEmpty();
                assertThat(SourceWarnings.of(file.document())).isEmpty();
              });
    }
  }

  private World load(String example) throws IOException {
    WorldFile file = WorldFile.read(Path.of(example, "world.yaml"));
    byte[] document = JsonOutput.json(out -> DocumentJson.write(out, file.document()));
    return hatchery.createWorld(Files.write(scratch.resolve("world.json"), document));
  }

  private static void run(World world, int ticks) {
    TickResult result = world.tick(ticks);
    assertThat(result.errors()).isEmpty();
    assertThat(result.warnings()).isEmpty();
  }
}
