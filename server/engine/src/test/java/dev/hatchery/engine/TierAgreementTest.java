package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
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
  private static final int FIRST_SEED = Integer.getInteger("hatchery.firstSeed", 0);

  /** With some hundreds, the optimizing JIT gets to vectorise the sweeps. */
  private static final int EDGE_TICKS = Integer.getInteger("hatchery.edgeTicks", 2);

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

  /** Takes the script of a system that runs one that draws. */
  private static final String ROLLS =
      """
      {tick: 1, nextId: 3, entities: [{id: 1, tags: 'm', data: {x: 1}}, {id: 2, tags: 'm', data: {x: 2}}],
       systems: [{name: 'roll', stage: 'manual', script: 'function() world.res.roll = math.random() end'},
         {name: 's', query: 'm', script: '%s'}]}""";

  private static final String ROLLS_ONCE =
      "function(e) e.x += 1 if e.id == 2 then world.tag(e, [[lucky]]) world.run([[roll]]) end end";

  @AfterAll
  static void stopHelpers() {
    HELPERS.shutdown();
  }

  /** A system with its members, and what fills its world. */
  private record Case(String script, String members, String populate, long steps) {}

  @Test
  void bothTiersAgree() {
    compareTiers(
        SYSTEMS,
        random -> {
          boolean large = random.nextInt(8) == 0;
          return new Case(
              new SystemGenerator(random).system(),
              pick(random, "query: 'm'", "query: 'm'", "query: 'm', order: 'random'"),
              POPULATE.formatted(
                  large ? 2300 : 25,
                  large ? pick(random, 1.0, 0.99, 0.5, 0.04) : 0.99,
                  pick(random, 0, 0.05)),
              steps(random, 1500));
        });
  }

  @Test
  void theyAgreeWherePagesAreSwept() {
    compareTiers(
        SYSTEMS / 3,
        random ->
            new Case(
                new SystemGenerator(random).smoothSystem(),
                "query: 'm'",
                POPULATE.formatted(2300, pick(random, 1.0, 0.99, 0.8), pick(random, 0, 0.005)),
                steps(random, 40_000)));
  }

  @Test
  void theyAgreeOnVectors() {
    compareTiers(
        SYSTEMS / 5,
        random ->
            new Case(
                new SystemGenerator(random).vectorSystem(),
                pick(random, "query: 'm'", "query: 'm', order: 'random'"),
                POPULATE.formatted(pick(random, 25, 25, 25, 1100), 0.99, pick(random, 0, 0, 0.05)),
                steps(random, 5000)));
  }

  /** Java's {@code min} and {@code max} are not Lua's for NaN and -0, and a select multiplies. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "math.min(a, b / a)",
        "math.max(b / a, a)",
        "math.clamp(b, a / a, a * b)",
        "math.clamp(a * b, -a, a)",
        "math.min(a * b * 1e308, 5)",
        "math.max(a, math.sqrt(b))",
        "math.min(1 / math.min(a * b, -a * b), 5)",
        "math.max(-1 // math.max(-a, a), -5)",
        "math.max(1, 7 % math.min(-a, b))",
        "math.min(a, b % a) < 1 and 2 or 3",
        "math.random() * a < b and -a or a * b",
        "math.random() * a == b * b and 1 or 2",
        "math.random() < 0.5 and a / b or b / a",
        "math.random() <= b / a and 1 or 2",
        "math.random(a, b)"
      })
  void sweepsAgreeOnTheEdgesOfNumbers(String result) {
    TwinWorlds twins = new TwinWorlds("{}", result);
    // Few enough are odd that the sweep stays worthwhile.
    twins.both(
        world ->
            world.eval(
                """
                local odd = {0, 1, -1, 5e-324, -5e-324, 1e-200, 1.7e308, -1.7e308}
                for i = 0, 2047 do
                  local k = i % 32 == 0 and i // 32
                  world.ent('m', {a = k and odd[k % 8 + 1] or 2, b = k and odd[k // 8 + 1] or 3, r = 9})
                end"""));
    String script = "function(e) local a, b = e.a, e.b e.r = " + result + " end";
    twins.both(world -> world.system("s", "query: 'm', onError: 'skipEntity'", script));
    for (int tick = 0; tick < EDGE_TICKS; tick++) {
      twins.tick();
    }
    twins.compareStates();
    assertThat(twins.fast.world.system("s").tier()).isEqualTo(SystemStatus.Tier.KERNEL);
  }

  @Test
  void theyAgreeOnPairs() {
    compareTiers(
        SYSTEMS / 2,
        random ->
            new Case(
                new SystemGenerator(random).pairSystem(),
                "query: 'm', "
                    + pick(random, "combine: 2", "against: 'idle'", "against: ''")
                    + pick(random, "", ", within: 3"),
                POPULATE.formatted(pick(random, 12, 12, 70), 0.7, pick(random, 0, 0, 0.05))
                    + " for e in world.select('') do e.seen = 0 end",
                steps(random, 4000)));
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Now and then a budget near what the run needs. */
  private static long steps(Random random, int tight) {
    return random.nextInt(5) == 0 ? tight + random.nextInt(3 * tight) : 50_000_000;
  }

  private static void compareTiers(int count, Function<Random, Case> cases) {
    int kernels = 0;
    int committed = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Case given = cases.apply(random);
      String members =
          given.members
              + ", onError: '"
              + pick(random, "fail", "skip", "skipEntity", "skipEntity")
              + "'";
      String label = "seed " + seed + ", " + members + ":\n" + given.script;
      TestWorld fast = new TestWorld(DOCUMENT);
      TestWorld plain = new TestWorld(DOCUMENT, GENERAL);
      for (TestWorld world : List.of(fast, plain)) {
        world.eval(given.populate + (seed % 3 == 0 ? TwinWorlds.SHORTEN_FIRST_PAGE : ""));
        Settings settings =
            world.world.settings().withLimits(Limits.UNSET.with(Limit.STEPS_PER_RUN, given.steps));
        world.world.apply(new Command.Apply(settings, world.world.definitions(), JsonObject.EMPTY));
        world.system("s", members, given.script);
      }
      kernels += fast.world.system("s").tier() == SystemStatus.Tier.KERNEL ? 1 : 0;
      for (int tick = 0; tick < 3; tick++) {
        assertThat(attemptTick(fast)).as(label).isEqualTo(attemptTick(plain));
      }
      assertThat(fast.entities()).as(label).isEqualTo(plain.entities());
      assertThat(fast.world.snapshot().hash()).isEqualTo(plain.world.snapshot().hash());
      fast.checkStorage();
      committed += fast.world.tick() > 0 ? 1 : 0;
    }
    assertThat(kernels).as("systems in the kernel tier").isGreaterThan(count * 9 / 10);
    assertThat(committed).as("systems that ticked").isGreaterThan(count / 2);
  }

  @Test
  void aKernelThatGivesWayLeavesNoTraceOfTheSystemsThatItRan() {
    TwinWorlds twins = new TwinWorlds(ROLLS.formatted(ROLLS_ONCE), "a nested run that draws");

    twins.tick();

    twins.both(world -> world.resource("roll"));
    assertThat(twins.fast.world.system("s").tier()).isEqualTo(SystemStatus.Tier.KERNEL);
    assertThat(twins.fast.world.system("roll").runs()).isEqualTo(1);
  }

  /** Logs of the first release hold such runs. */
  @Test
  void underRulesOneTheUndoneRunHasUsedUpItsRandomNumbers() {
    TestWorld undone = TestWorld.underRulesOne(ROLLS.formatted(ROLLS_ONCE));
    // This one is no kernel.
    TestWorld rollsTwice =
        TestWorld.underRulesOne(ROLLS.formatted("function(e) world.run([[roll]]) end"));

    undone.tick();
    rollsTwice.tick();

    assertThat(undone.world.system("s").tier()).isEqualTo(SystemStatus.Tier.KERNEL);
    assertThat(undone.resource("roll")).isEqualTo(rollsTwice.resource("roll"));
  }

  /** A few matches keep their plan from tick to tick, whatever happens around them. */
  @ParameterizedTest
  @ValueSource(strings = {"i % 300 == 0", "i > 1000 and i <= 1060"})
  void theyAgreeOnFewMatchesThroughFailuresAndSnapshots(String matches) {
    List<List<Object>> outcomes = new ArrayList<>();
    for (TestWorld world : List.of(new TestWorld(), new TestWorld("{}", GENERAL))) {
      world.eval(
          "for i = 1, 3000 do world.ent((" + matches + ") and 'm' or 'idle', {x = i, v = 1}) end");
      world.system("move", "query: 'm'", "function(e) e.x += e.v end");
      world.system("again", "query: 'm', stage: 'manual'", "function(e) e.v += 1 end");
      world.system(
          "check", "", "function(dt) world.run('again') world.run('again') assert(dt == 1) end");
      List<Snapshot> snapshots = new ArrayList<>();
      Random random = new Random(1);
      for (int step = 0; step < 300; step++) {
        int id = 1 + random.nextInt(3000);
        switch (random.nextInt(12)) {
          case 0 -> snapshots.add(world.world.snapshot());
          case 1, 2 -> refusal(() -> world.world.apply(new Command.Tick(2.0)));
          case 3 ->
              world.eval(
                  pick(
                          random,
                          "world.tag(%d, 'm')",
                          "world.del(%d)",
                          "world.first('m').x = %d",
                          "world.ent('m', {x = %d, v = 2})",
                          "for e in world.select('') do e.x = e.x %% %d end")
                      .formatted(id));
          default -> world.tick();
        }
      }
      world.checkStorage();
      outcomes.add(List.of(snapshots.stream().map(Snapshot::hash).toList(), world.entities()));
    }
    assertThat(outcomes.get(0)).isEqualTo(outcomes.get(1));
  }

  /**
   * Columns trade arrays with their drafts, and reuse them, under every kind of undo and reader.
   */
  @ParameterizedTest
  @ValueSource(strings = {"x", "body.mass", "level"})
  void theyAgreeWhenSeveralKernelsWriteOneColumn(String field) {
    TwinWorlds twins = new TwinWorlds(DOCUMENT, field);
    twins.both(world -> world.eval(POPULATE.formatted(2100, 0.99, 0)));
    String step = "e.%1$s = (e.%1$s + 3) %% 251".formatted(field);
    String add = "function(e) " + step + " end";
    twins.both(world -> world.system("a", "query: 'm'", add));
    twins.both(world -> world.system("b", "query: 'idle'", add));
    twins.both(world -> world.system("c", "query: 'm', onError: 'skip'", add));
    twins.both(world -> world.system("inner", "query: 'm', stage: 'manual'", add));
    twins.both(
        world ->
            world.system(
                "d",
                "onError: 'skip', every: 3",
                "function() world.run('inner') local e = world.first('m') "
                    + step
                    + " world.run('inner') assert(world.tick % 2 == 0) end"));
    twins.both(
        world ->
            world.system(
                "e",
                "query: 'm', when: 'changed', fields: ['%s'], every: 7"
                    .formatted(field.replace(".mass", "")),
                "function(e) world.res.hits += 1 end"));
    twins.both(world -> world.system("f", "query: 'm'", add));
    twins.both(world -> world.system("g", "stage: 'post'", "function(dt) assert(dt ~= 2) end"));
    assertThat(twins.fast.world.systems()).hasSize(8);
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      switch (random.nextInt(10)) {
        case 0 -> twins.snapshot();
        case 1, 2 -> twins.both(world -> world.world.apply(new Command.Tick(2.0)));
        default -> assertThat(twins.tick()).isInstanceOf(Outcome.class);
      }
    }
    twins.compareStates();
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
