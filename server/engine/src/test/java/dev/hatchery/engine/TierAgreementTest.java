package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Generated systems give the same worlds, errors, logs and steps in either tier, on any number of
 * threads.
 */
class TierAgreementTest {
  private static final int SYSTEMS = Integer.getInteger("hatchery.generatedSystems", 400);
  private static final ExecutorService HELPERS = Executors.newFixedThreadPool(3);
  private static final EngineOptions GENERAL = EngineOptions.standard().withKernels(false);
  private static final String DOCUMENT =
      """
      {components: {body: {fields: {mass: 'float'}}, level: {type: 'byte'}},
       modules: {config: {script: 'return {speed = 2.5, half = function(v) return v / 2 end}'}},
       resources: {wind: 0.5, hits: 0, map: {size: 64}}}""";
  private static final String POPULATE =
      """
      for i = 1, %d do
        local e = world.ent(math.random() < %s and 'm' or 'idle', {x = math.random(-9, 9), y = math.random() * 5, n = i %% 7, on = i %% 2 == 0,
          pos = {x = i, y = -i / 3}, body = {mass = 0.1 * i}, level = i %% 200, rare = i %% 11 == 0 and 4 or nil})
        if math.random() < %s then e[({'x', 'n', 'pos', 'on', 'rare'})[math.random(5)]] = ({'12', 'text', true, {x = 1}})[math.random(5)] end
      end""";

  @AfterAll
  static void stopHelpers() {
    HELPERS.shutdown();
  }

  @Test
  void bothTiersAgree() {
    int kernels = 0;
    int committed = 0;
    for (int seed = 0; seed < SYSTEMS; seed++) {
      Random random = new Random(seed);
      long steps = random.nextInt(5) == 0 ? 1500 + random.nextInt(4000) : 50_000_000;
      String script = new SystemGenerator(random).system();
      String members =
          "query: 'm', onError: '"
              + List.of("fail", "skip", "skipEntity", "skipEntity").get(random.nextInt(4))
              + "'";
      boolean large = seed % 8 == 0;
      String populate =
          POPULATE.formatted(
              large ? 2300 : 25,
              List.of(1.0, 0.99, 0.5, 0.04).get(large ? random.nextInt(4) : 1),
              random.nextBoolean() ? 0 : 0.05);
      TestWorld fast = new TestWorld(DOCUMENT);
      TestWorld plain = new TestWorld(DOCUMENT, GENERAL);
      for (TestWorld world : List.of(fast, plain)) {
        world.eval(populate);
        Settings settings =
            world.world.settings().withLimits(Limits.UNSET.with(Limit.STEPS_PER_RUN, steps));
        world.world.apply(new Command.Apply(settings, world.world.definitions(), JsonObject.EMPTY));
        world.system("s", members, script);
      }
      kernels += fast.world.system("s").tier() == SystemStatus.Tier.KERNEL ? 1 : 0;
      for (int tick = 0; tick < 3; tick++) {
        assertThat(attemptTick(fast))
            .as("seed %d, %s:%n%s", seed, members, script)
            .isEqualTo(attemptTick(plain));
      }
      assertThat(fast.entities()).as("seed %d:%n%s", seed, script).isEqualTo(plain.entities());
      assertThat(fast.world.snapshot().hash()).isEqualTo(plain.world.snapshot().hash());
      fast.checkStorage();
      committed += fast.world.tick() > 0 ? 1 : 0;
    }
    assertThat(kernels).as("systems in the kernel tier").isGreaterThan(SYSTEMS * 9 / 10);
    assertThat(committed).as("systems that ticked").isGreaterThan(SYSTEMS / 2);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void oneThreadEqualsMany(long seed) {
    Random random = new Random(seed);

    List<TestWorld> worlds =
        List.of(
            new TestWorld(DOCUMENT, EngineOptions.standard().withHelpers(HELPERS, 4)),
            new TestWorld(DOCUMENT),
            new TestWorld(DOCUMENT, GENERAL));
    List<String> scripts =
        List.of(
            "function(e) e.x += math.random() end",
            "function(e) e.pos.y = e.pos.y * 0.5 + e.n end",
            "function(e) e.body.mass += 0.1 if e.id % 999 == world.tick then world.del(e) end end",
            new SystemGenerator(random).system(),
            "function(e) e.level = e.id % 256 end");
    List<List<Object>> outcomes = new ArrayList<>();
    for (TestWorld world : worlds) {
      world.eval(POPULATE.formatted(20_000, 0.99, seed % 2 * 0.001));
      for (int i = 0; i < scripts.size(); i++) {
        world.system("s" + i, "query: 'm', onError: 'skipEntity'", scripts.get(i));
      }
      outcomes.add(List.of(attemptTick(world), attemptTick(world), world.world.snapshot().hash()));
    }
    assertThat(worlds.get(0).world.schedule().stages().get(2).groups().get(0).systems())
        .containsExactly("s0", "s1", "s2");
    assertThat(outcomes).containsOnly(outcomes.get(0));
  }

  private static Object attemptTick(TestWorld world) {
    try {
      return List.of(
          world.tick(),
          world.world.systems().stream().map(SystemStatus::lastSteps).toList(),
          world.world.bytes());
    } catch (HatcheryException e) {
      return e.problem();
    }
  }
}
