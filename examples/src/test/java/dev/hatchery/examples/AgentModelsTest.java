package dev.hatchery.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hatchery.client.Hatchery;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.worldfile.WorldFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent models give the results that are known for them. */
class AgentModelsTest {
  @TempDir Path scratch;

  private static World start(Path file, long seed, String parameter, double value) {
    WorldDocument document = WorldFile.read(file).document();
    World world =
        World.create(
            document.withSettings(document.settings().withSeed(seed)), EngineOptions.standard());
    world.apply(
        new Command.SetResource("p", ((JsonObject) world.resource("p")).with(parameter, value)));
    return world;
  }

  /** Runs until the model stops itself, or for that many ticks. */
  private static World run(World world, int ticks) {
    for (int i = 0; i < ticks; i++) {
      Outcome outcome = world.apply(new Command.Tick(null));
      assertThat(outcome.warnings()).isEmpty();
      if (outcome.stop()) {
        break;
      }
    }
    return world;
  }

  private static double census(World world, String name) {
    return (Double) ((JsonObject) world.resource("census")).get(name);
  }

  @Test
  void theFireCrossesTheForestFromADensityNear593() {
    assertThat(crossings(0.575)).isLessThanOrEqualTo(2);
    assertThat(crossings(0.593)).isBetween(4.0, 12.0);
    assertThat(crossings(0.611)).isGreaterThanOrEqualTo(14);
  }

  /** Of 16 forests. */
  private static double crossings(double density) {
    return IntStream.range(0, 16)
        .mapToDouble(
            seed ->
                census(
                    run(start(Path.of("fire/world.yaml"), seed, "density", density), 5000),
                    "crossed"))
        .sum();
  }

  @Test
  void aMildWishSortsTheTown() {
    World town = start(Path.of("schelling/world.yaml"), 1, "wanted", 0.4);
    assertThat(census(run(town, 1), "alike")).isLessThan(0.6);
    assertThat(census(run(town, 200), "alike")).isGreaterThan(0.75);
    assertThat(census(town, "unhappy")).isZero();
  }

  @Test
  void wolvesAndSheepRiseAndFallWithoutDyingOut() {
    World meadow = start(Path.of("wolves/world.yaml"), 1, "regrowth", 30);
    DoubleSummaryStatistics wolves =
        IntStream.range(0, 500)
            .mapToDouble(tick -> census(run(meadow, 1), "wolves"))
            .summaryStatistics();
    // A pack that dwindles to a handful has a wide range too, and is gone soon after.
    assertThat(wolves.getMin()).isGreaterThan(20).isLessThan(wolves.getMax() / 2);
    assertThat(census(meadow, "sheep")).isPositive();
    assertThat(meadow.systems())
        .filteredOn(system -> system.runs() > 1)
        .allMatch(system -> system.specialized() || system.tier() == SystemStatus.Tier.KERNEL);
  }

  /** The model is the one in the docs. In id order, the same test finds a trend. */
  @Test
  void wealthHasNoTrendByIdInRandomOrder() throws IOException {
    String model =
        Files.readString(Path.of("../docs/simulation.md"))
            .split("```yaml\n", 2)[1]
            .split("```", 2)[0];
    assertThat(advantageOfEarlyIds(model)).isCloseTo(0, within(0.05));
    assertThat(Math.abs(advantageOfEarlyIds(model.replace("order: random", "order: id"))))
        .isGreaterThan(0.2);
  }

  /** How many more coins each of the first half has than each of the second, over time. */
  private double advantageOfEarlyIds(String model) throws IOException {
    World world =
        run(start(Files.writeString(scratch.resolve("wealth.yaml"), model), 1, "people", 500), 50);
    double difference = 0;
    for (int sample = 0; sample < 100; sample++) {
      for (Entity person : run(world, 10).snapshot().find(Filter.ALL, 0, 500)) {
        difference += (person.id() <= 250 ? 1 : -1) * (Double) person.data().get("coins");
      }
    }
    return difference / 100 / 250;
  }

  @Test
  void thePythonEnvironmentRewardsALockdownAndLeavesNothingBehind() throws Exception {
    try (HatcheryServer server = HatcheryServer.inMemory();
        Hatchery hatchery = Hatchery.connect(server.url())) {
      WorldDocument epidemic = WorldFile.read(Path.of("epidemic/world.yaml")).document();
      hatchery.createWorld(
          Files.write(
              scratch.resolve("world.json"),
              JsonOutput.json(out -> DocumentJson.write(out, epidemic))));

      List<Double> rewards =
          python("", server.url(), "environment.py").stream()
              .map(line -> Double.parseDouble(line.split(": ", 2)[1]))
              .toList();

      assertThat(rewards).hasSize(2).doesNotHaveDuplicates().isSorted();
      assertThat(hatchery.worlds()).hasSize(1);
    }
  }

  @Test
  void thePythonSweepAveragesEachValue() throws Exception {
    assertThat(
            python(
                "p.n,seed,tick,census.x\n1,1,9,0\n1,2,9,1\n2,1,9,2\n",
                "",
                "sweep.py",
                "p.n",
                "census.x"))
        .map(line -> line.strip().replaceAll(" +", " "))
        .containsExactly("1 0.500 " + "#".repeat(10), "2 2.000 " + "#".repeat(40));
  }

  private List<String> python(String input, String url, String... arguments) throws Exception {
    assumeTrue(
        System.getenv("HATCHERY_REQUIRE_TOOLS") != null
            || Files.isExecutable(Path.of("/usr/bin/python3")),
        "skipped: Python is not installed");
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("python3", "-B"), Stream.of(arguments)).toList())
            .directory(new File("python"))
            .redirectInput(Files.writeString(scratch.resolve("input"), input).toFile())
            .redirectErrorStream(true);
    builder.environment().putAll(Map.of("HATCHERY_URL", url, "no_proxy", "*"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.lines().toList();
  }
}
