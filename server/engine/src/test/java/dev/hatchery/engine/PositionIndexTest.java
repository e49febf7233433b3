package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What searches find and cost follows from the positions alone, whatever index is kept. */
class PositionIndexTest {
  private static final List<List<String>> POSITIONS =
      List.of(
          List.of("x", "y"),
          List.of("pos.x", "pos.y", "pos.z"),
          List.of("body.at.x", "body.at.y"),
          List.of("y", "pos.z"));
  private static final List<Double> RADII = List.of(0.0, 0.5, 2.0, 5.0, 5.0, 12.0, 30.0, 1e6);
  private static final String PLACES =
      """
      local function any() return math.random(0, 200) / 2 end
      local function place(e, x, y, z)
        e.x, e.y, e.pos, e.body = x, y, {x = x, y = y, z = z}, {mass = 1, at = {x = x, y = y}}
      end
      local function spawn(n)
        for i = 1, n do place(world.ent(i % 2 == 0 and 'a' or 'a,b', {}), any(), any(), any() / 8) end
      end
      local function some(n, change)
        local share = n / world.count('a')
        for e in world.select('a') do if math.random() < share then change(e) end end
      end
      """;
  private static final List<String> CHANGES =
      List.of(
          "some(%d, function(e) place(e, any(), any(), 1) end)",
          "some(%d, function(e) e.x = any() if e.pos then e.pos.y = any() end end)",
          "some(%d, function(e) if e.body then e.body.at.x = any() end end)",
          "some(%d, function(e) place(e, 50, 50, 0) end)",
          "some(%d, function(e) e.x, e.pos, e.body = 'nowhere', nil, nil end)",
          "some(%d, function(e) world.tag(e, 'b') e.other = 1 end)",
          "some(%d, world.del)",
          "spawn(%d)",
          "some(math.min(%d, 3), function(e) for i = 1, 300 do e['f' .. i] = i end end) spawn(3)");

  /** A point's x, y and z, and a radius. */
  private record Probe(double x, double y, double z, double radius) {
    List<Double> numbers() {
      return List.of(x, y, z, radius);
    }

    boolean boxes(double[] position) {
      return IntStream.range(0, position.length)
          .allMatch(axis -> Math.abs(position[axis] - numbers().get(axis)) <= radius);
    }

    boolean finds(double[] position) {
      return IntStream.range(0, position.length)
              .mapToDouble(axis -> position[axis] - numbers().get(axis))
              .map(distance -> distance * distance)
              .sum()
          <= radius * radius;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Placed(long id, boolean isB, double[] position) {}

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void searchesEqualBruteForceAsTheWorldChanges(int seed) {
    Random random = new Random(seed);
    TestWorld world = populated(seed);
    for (int round = 0; round < 60; round++) {
      String change =
          PLACES
              + CHANGES
                  .get(random.nextInt(CHANGES.size()))
                  .formatted(List.of(1, 3, 3, 20, 20, 100, 100, 900).get(random.nextInt(8)));
      TestWorld current = world;
      switch (random.nextInt(20)) {
        case 0, 1, 2 ->
            assertThat(
                    refusal(() -> current.eval(change + " world.run('find') error('undo')"))
                        .detail())
                .contains("undo");
        case 3 -> {
          world =
              new TestWorld(
                  World.fork(
                      current.world.snapshot(), null, JsonObject.EMPTY, EngineOptions.standard()));
          check(world, probes(random, 2));
          world.eval(change);
          check(current, probes(random, 2));
        }
        case 4 -> usePosition(world, POSITIONS.get(random.nextInt(POSITIONS.size())));
        default -> world.eval(change);
      }
      List<Probe> probes = probes(random, 6);
      long steps = check(world, probes);
      if (round % 6 == 0) {
        TestWorld restored =
            new TestWorld(
                World.restore(
                    world.world.snapshot().toDocument("copy"), 0, EngineOptions.standard()));
        assertThat(check(restored, probes)).isEqualTo(steps);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void layoutsThatDefeatAGridChangeNoResultOrCost(int seed) {
    Random random = new Random(seed);
    TestWorld world = populated(seed);
    world.eval(PLACES + "some(2000, function(e) place(e, 50, 50, 0) end)");
    List<Probe> probes = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      probes.add(new Probe(50.5 + 1e-13 * i + 1e-13, 50, 0, 0.5));
    }
    probes.addAll(probes(random, 60));
    check(world, probes);

    world.eval(PLACES + "some(250, function(e) e.x, e.pos = nil, nil end)");
    check(world, probes(random, 200));
  }

  @Test
  void aCrowdThatHasLeftIsNeitherFoundNorCharged() {
    TestWorld world = populated(0);
    world.eval("for id = 100, 300 do local e = world.get(id) e.x, e.y = -9, -9 end");
    List<Probe> probes = IntStream.range(0, 300).mapToObj(i -> new Probe(-9, -9, 0, 1)).toList();
    check(world, probes);
    world.eval("for id = 101, 300 do world.get(id).x = 7 end");
    check(world, probes);
  }

  @Test
  void aRunKeepsItsPositionsWhileANestedRunSeesLaterOnes() {
    TestWorld world = populated(0);
    world.system(
        "inner",
        "stage: 'manual'",
        "function() world.res.inner = #world.near({-9, -9}, 1, '') end");
    assertThat(
            world.eval(
                """
                local before = #world.near({-9, -9}, 1, '')
                for id = 100, 104 do local e = world.get(id) e.x, e.y = -9, -9 end
                world.run('inner')
                return {before, world.res.inner, #world.near({-9, -9}, 1, '')}"""))
        .isEqualTo(Values.of(List.of(0, 5, 0)));
    assertThat(world.eval("return #world.near({-9, -9}, 1, '')")).isEqualTo(5.0);
  }

  @Test
  void aWarmIndexDoesNotSpareTheSetUp() {
    TestWorld world = populated(0);
    check(world, probes(new Random(0), 1));
    Limits low = new Limits(Map.of(Limit.STEPS_PER_RUN, 30_000L));
    Settings settings = world.world.settings();
    change(world, settings.withLimits(low.over(settings.limits())));
    assertThat(refusal(() -> world.run("cost")).code()).isEqualTo(ErrorCode.BUDGET_EXCEEDED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pairsPayForTheCandidatesThatTheirOrderAllows(boolean kernels) {
    TestWorld world = new TestWorld("{}", EngineOptions.standard().withKernels(kernels));
    world.eval(PLACES + "spawn(600) some(200, function(e) place(e, 50, 50, 0) end)");
    List<Placed> all = placed(world);
    for (boolean ordered : List.of(false, true)) {
      long expected = 16L * (all.size() + (ordered ? all.size() / 2 : all.size()));
      long calls = 0;
      for (Placed a : all) {
        Probe around = new Probe(a.position[0], a.position[1], 0, 6);
        for (Placed b : all) {
          if ((ordered ? b.isB : b.id > a.id) && around.boxes(b.position)) {
            expected += around.finds(b.position) ? 1 + 4 + 6 : 1;
            calls += around.finds(b.position) && a.id != b.id ? 1 : 0;
          }
        }
      }
      String members = "query: 'a', within: 6, " + (ordered ? "against: 'b'" : "combine: 2");
      world.system("pairs", members, "function(a, b) end");
      world.run("pairs");
      assertThat(world.world.system("pairs").lastSteps())
          .isEqualTo(expected + calls * stepsOfAnEmptyCall());
    }
  }

  private static long stepsOfAnEmptyCall() {
    TestWorld world = new TestWorld("{entities: [{tags: ['a']}, {tags: ['b']}]}");
    world.system("pairs", "query: 'a', against: 'b'", "function(a, b) end");
    world.run("pairs");
    return world.world.system("pairs").lastSteps() - 6;
  }

  private static TestWorld populated(int seed) {
    TestWorld world = new TestWorld("{seed: " + seed + "}");
    usePosition(world, POSITIONS.get(seed % POSITIONS.size()));
    // Too many to be searched one by one, and never found: so no result adds to the steps.
    world.eval(PLACES + "for i = 1, 17 do world.ent('unplaced', {}) end spawn(3000)");
    world.eval("world.res.probes, world.res.found = {}, {}");
    String loop = "for i, p in ipairs(world.res.probes) do ";
    world.system(
        "find",
        "stage: 'manual'",
        "function() local found = {} "
            + loop
            + "found[i] = world.near({p[1], p[2], p[3]}, p[4], 'b') end world.res.found = found end");
    world.system(
        "cost",
        "stage: 'manual'",
        "function() " + loop + "world.near({p[1], p[2], p[3]}, p[4], 'unplaced') end end");
    return world;
  }

  private static void usePosition(TestWorld world, List<String> fields) {
    Settings old = world.world.settings();
    change(
        world, new Settings(old.seed(), old.hz(), old.stages(), fields, old.limits(), null, true));
  }

  private static void change(TestWorld world, Settings settings) {
    world.world.apply(new Command.Apply(settings, world.world.definitions(), JsonObject.EMPTY));
  }

  private static List<Probe> probes(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Probe(
                    random.nextInt(4) == 0 ? 50 : random.nextInt(101),
                    random.nextInt(4) == 0 ? 50 : random.nextInt(101),
                    random.nextInt(8),
                    RADII.get(random.nextInt(RADII.size()))))
        .toList();
  }

  /** Checks what the probes find and cost, and returns the steps of finding it. */
  private static long check(TestWorld world, List<Probe> probes) {
    List<Placed> all = placed(world);
    List<List<Long>> found = new ArrayList<>();
    long steps = 0;
    for (Probe probe : probes) {
      List<Placed> boxed = all.stream().filter(entity -> probe.boxes(entity.position)).toList();
      List<Placed> within = boxed.stream().filter(entity -> probe.finds(entity.position)).toList();
      steps += boxed.size() + 4L * within.size();
      found.add(within.stream().filter(Placed::isB).map(Placed::id).toList());
    }
    long findingSteps = run(world, "find", probes);
    assertThat(world.resource("found")).isEqualTo(Values.of(found));
    List<Probe> inVain = probes.stream().map(probe -> new Probe(-1e9, 0, 0, 5)).toList();
    assertThat(run(world, "cost", probes) - run(world, "cost", inVain)).isEqualTo(steps);
    return findingSteps;
  }

  private static long run(TestWorld world, String system, List<Probe> probes) {
    world.world.apply(
        new Command.Eval(
            "world.res.probes = ...",
            (JsonArray) Values.of(List.of(probes.stream().map(Probe::numbers).toList()))));
    world.run(system);
    return world.world.system(system).lastSteps();
  }

  private static List<Placed> placed(TestWorld world) {
    List<String> fields = world.world.settings().position();
    List<Placed> all = new ArrayList<>();
    for (Entity entity : world.entities()) {
      double[] position = fields.stream().mapToDouble(path -> number(entity, path)).toArray();
      if (Arrays.stream(position).noneMatch(Double::isNaN)) {
        all.add(new Placed(entity.id(), entity.tags().contains("b"), position));
      }
    }
    return all;
  }

  private static double number(Entity entity, String path) {
    Object value = entity.data();
    for (String step : path.split("\\.", -1)) {
      value = value instanceof JsonObject object ? object.get(step) : null;
    }
    return value instanceof Double number ? number : Double.NaN;
  }
}
