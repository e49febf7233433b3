package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.json;
import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.json.CommandCodec;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.value.Amount;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrapped and live searches against brute force, and sizes that come from resources. */
class TorusTest {
  /**
   * Brute force in Lua, which uses nothing of the engine's geometry. Coordinates are quarters, so
   * it is exact.
   */
  private static final String BRUTE =
      """
      local SIZES, AXES, NESTED = {%s}, {%s}, %s
      local M = {}
      local function at(e) if NESTED then return e.pos or {} end return e end
      local function gap(a, b, size)
        local d = math.abs(a - b)
        if size > 0 then d %%= size d = math.min(d, size - d) end
        return d
      end
      function M.distance2(a, b)
        local sum = 0
        for i, axis in ipairs(AXES) do
          local from, to = at(a)[axis], at(b)[axis]
          if type(from) ~= 'number' or type(to) ~= 'number' then return 1 / 0 end
          sum += gap(from, to, SIZES[i] or 0) ^ 2
        end
        return sum
      end
      function M.near(e, r, q)
        local found = {}
        for o in world.select(q) do
          if o ~= e and M.distance2(e, o) <= r * r then found[#found + 1] = o.id end
        end
        return table.concat(found, ' ')
      end
      function M.check(e, r, q, options)
        local found = {}
        for i, o in ipairs(world.near(e, r, q, options)) do
          found[i] = o.id
          local dx, dy, dz = world.offset(e, o)
          assert(dx * dx + dy * dy + (dz or 0) ^ 2 == M.distance2(e, o), 'WRONG offset')
        end
        local got, wanted = table.concat(found, ' '), M.near(e, r, q)
        assert(got == wanted, 'WRONG near ' .. e.id .. ' within ' .. r .. ': ' .. got .. ' for ' .. wanted)
      end
      function M.place(e)
        local p = {}
        for _, axis in ipairs(AXES) do p[axis] = math.random(-40, 120) / (math.random() < 0.5 and 4 or 1) end
        if NESTED then e.pos = p else for axis, v in pairs(p) do e[axis] = v end end
        return e
      end
      function M.step(e) local p = at(e) if type(p.x) == 'number' then p.x += math.random(-2, 2) end end
      function M.lose(e) local p = at(e) if math.random() < 0.5 then p.y = nil else p.y = 'far' end end
      function M.edit(e) local p = at(e) if NESTED then p.list = {1} end p.y = math.random(20) end
      return M""";

  private static final List<String> WRAPS =
      List.of("20, 12.5", "0, 16", "", "7, 7", "20, 20, 5", "9, 9");

  static IntStream seeds() {
    return IntStream.range(0, 18);
  }

  private static TwinWorlds twins(int seed, int count) {
    String wrap = WRAPS.get(seed % WRAPS.size());
    boolean nested = seed / WRAPS.size() == 1;
    List<String> axes = seed % WRAPS.size() < 4 ? List.of("x", "y") : List.of("x", "y", "z");
    String position =
        axes.stream()
            .map(axis -> (nested ? "'pos." : "'") + axis + "'")
            .collect(Collectors.joining(", "));
    TwinWorlds twins =
        new TwinWorlds(
            "{seed: %d, wrap: [%s], position: [%s]}".formatted(seed, wrap, position),
            "seed " + seed);
    twins.both(
        world -> {
          world.module("brute", BRUTE.formatted(wrap, position.replace("pos.", ""), nested));
          return world.eval(
              "for i = 1, %d do require('brute').place(world.ent(i %% 50 == 0 and 'a few' or i %% 3 == 0 and 'b' or 'a')) end"
                  .formatted(count));
        });
    return twins;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void wrappedSearchesAgreeWithBruteForce(int seed) {
    TwinWorlds twins = twins(seed, 120);
    TestWorld world = twins.fast;
    Snapshot snapshot = world.world.snapshot();
    for (double radius : new double[] {0, 1.25, 3.5, 6.25, 10, 300}) {
      world.eval(
          "for id = 1, 120, 9 do for _, q in ipairs{'a', 'few'} do require('brute').check(world.get(id), %s, q) end end"
              .formatted(radius));
      for (long id = 1; id < 120; id += 41) {
        long center = id;
        double[] point = snapshot.position(id);
        long[] found = snapshot.near(point, radius);
        assertThat(
                Arrays.stream(found)
                    .filter(other -> other != center)
                    .mapToObj(Long::toString)
                    .collect(Collectors.joining(" ")))
            .isEqualTo(
                world.eval(
                    "return require('brute').near(world.get(%d), %s, '')".formatted(id, radius)));
        assertThat(
                LongStream.rangeClosed(1, 120)
                    .filter(other -> snapshot.isNear(other, point, radius))
                    .toArray())
            .isEqualTo(found);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void wrappedPairsAgreeWithBruteForce(int seed) {
    TwinWorlds twins = twins(seed, 60);
    double radius = seed % 4 * 2.5;
    twins.both(world -> world.eval("for e in world.select('') do e.met = 0 end"));
    String members =
        (seed % 2 == 0 ? "combine: 2" : "against: 'b'") + ", query: 'a', within: " + radius;
    twins.both(
        world -> world.system("s", members, "function(a, b) a.met += b.id b.met += a.id end"));
    twins.tick();
    twins.compareStates();
    assertThat(
            twins.fast.eval(
                """
        for e in world.select('a') do
          local sum = 0
          for id in require('brute').near(e, %s, '%s'):gmatch('%%d+') do sum += id end
          if sum ~= e.met then return e.id end
        end"""
                    .formatted(radius, seed % 2 == 0 ? "a" : "b")))
        .isNull();
  }

  /**
   * Every way to change a position, among searches of changing radius, in calls of which some are
   * undone.
   */
  @ParameterizedTest
  @MethodSource("seeds")
  void liveSearchesAgreeWithBruteForce(int seed) {
    TwinWorlds twins = twins(seed, seed % 7 == 0 ? 1100 : 100);
    String x = seed / WRAPS.size() == 1 ? "e.pos.x" : "e.x";
    twins.both(
        world ->
            world.system(
                "drift", "stage: 'manual', query: 'few'", "function(e) " + x + " += 1 end"));
    String script =
        """
        local b = require('brute')
        local RADII = {0, 0, 1, 1, 2.5, 9, 40}
        return function(e)
          local o, act = world.pick(''), math.random(12)
          if act <= 3 then b.step(e) elseif act == 4 then b.place(o) elseif act == 5 then b.place(world.ent('a'))
          elseif act == 6 and not world.has(o, 'few') then world.del(o) elseif act == 7 and not world.has(o, 'few') then b.lose(o)
          elseif act == 8 then b.edit(o) elseif act == 9 then world.tag(o, 'a')
          elseif act == 10 and math.random() < 0.1 then %s
          elseif act == 11 and math.random() < 0.1 then for other in world.select('b') do b.step(other) end end
          local r = RADII[math.random(#RADII)]
          if math.random() < 25 / world.count('a') then b.check(e, r, math.random() < 0.1 and 'few' or 'a', {live = true})
          else e.seen = #world.near(e, r, 'a', {live = true}) end
          if %s and math.random() < 0.05 then error('undone') end
        end"""
            .formatted(seed % 4 < 2 ? "world.run('drift')" : "b.place(e)", seed % 2 == 1);
    String members =
        "query: 'a'"
            + (seed % 2 == 1 ? ", onError: 'skipEntity'" : "")
            + (seed % 5 < 2 ? ", order: 'random'" : "");
    twins.both(world -> world.system("s", members, script));
    for (int tick = 0; tick < 2; tick++) {
      assertThat(twins.tick())
          .isInstanceOfSatisfying(
              Outcome.class,
              outcome ->
                  assertThat(outcome.errors())
                      .allMatch(problem -> problem.detail().contains("undone")));
    }
    twins.compareStates();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4})
  void liveSearchesStayRightAfterManyMoreMovesThanEntities(int seed) {
    String script =
        """
        local b, live = require('brute'), {live = true}
        for i = 1, 4000 do
          local e = world.pick('a')
          b.place(e)
          if i % 400 == 0 then b.check(e, 3, 'a', live) else world.near(e, 1, 'a', live) end
        end
        return true""";
    assertThat(twins(seed, 200).fast.eval(script)).isEqualTo(true);
  }

  /**
   * The moved rows are indexed for the first radius, which wastes work at others until they become
   * a layer.
   */
  @ParameterizedTest
  @ValueSource(ints = {0, 4, 6})
  void liveSearchesStayRightAsTheirIndexIsRebuilt(int seed) {
    assertThat(
            twins(seed, 1500)
                .fast
                .eval(
                    """
        local b, live = require('brute'), {live = true}
        world.near(1, 0, 'a', live)
        for round, moves in ipairs{100, 60, 900, 20} do
          for i = 1, moves do
            local e = world.pick('')
            if i % 9 == 0 then world.del(e) elseif i % 9 == 1 then b.place(world.ent('a')) else b.place(e) end
          end
          local last = world.pick('a')
          b.check(last, 300, 'a', live)
          for i = 1, 400 do world.near(last, 0, 'a', live) end
          for i = 1, 3 do b.check(world.pick('a'), i, 'a', live) end
        end
        return true"""))
        .isEqualTo(true);
  }

  /** Searches and offsets as specialized code makes them, in worlds whose settings then change. */
  @ParameterizedTest
  @MethodSource("seeds")
  void specializedSearchesAgree(int seed) {
    TwinWorlds twins = twins(seed, 150);
    boolean isFlat = seed % WRAPS.size() < 4;
    String script =
        """
        local b = require('brute')
        return function(e)
          local r, sum = e.id %% 4 * 1.25, 0
          b.step(e)
          for _, o in ipairs(world.near(e, r, 'a', {live = true})) do
            local dx, dy, dz = world.offset(e, o)
            sum += o.id + dx - 3 * dy + (dz or 0.125)
          end
          if world.tick >= 3 then sum += 100 * #world.near(e, r) end
          e.sum = sum + #world.near(%s, 2, 'b', {live = true})
        end"""
            .formatted(!isFlat ? "e" : seed % 2 == 0 ? "{e.id, -1}" : "{x = 3, y = e.id}");
    twins.both(world -> world.system("s", "query: 'a', order: 'random'", script));
    for (int tick = 0; tick < 6; tick++) {
      assertThat(twins.tick()).isInstanceOf(Outcome.class);
      if (tick == 3) {
        twins.both(world -> world.world.apply(withWrapOfSix(world.world)));
      }
    }
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
    twins.compareStates();
  }

  private static Command withWrapOfSix(World world) {
    Settings.Wrap wrap = Settings.Wrap.of(List.of(new Amount.Fixed(6), new Amount.Fixed(6)));
    return new Command.Apply(
        world.settings().toBuilder().wrap(wrap).build(), world.definitions(), JsonObject.EMPTY);
  }

  /** A large world starts with layers, and takes to a table once many have moved. */
  @ParameterizedTest
  @ValueSource(strings = {"", "200, 150.5"})
  void aLiveSearchFindsAndCostsWhatOneOfTheStartDoes(String wrap) {
    TestWorld world =
        new TestWorld("{wrap: [%s], entities: [{tags: 'a', count: 17000}]}".formatted(wrap));
    world.eval(
        "for e in world.select('a') do e.x, e.y = math.random(-9, 220), math.random() * 160 end");
    String script =
        """
        function()
          local sum = #world.near({0, 0}, 2, 'a', {live = %1$s})
          for id = 1, 6000 do
            local e = world.get(id)
            e.x = e.x + 1 - 1
            for i, o in ipairs(world.near(e, id %% 3 + 1, 'a', {live = %1$s})) do sum += i * o.id end
          end
          world.res.sum = sum
        end""";
    world.eval("world.res.sum = 0");
    assertLiveAgreesWithStart(world, script);
  }

  /**
   * The script takes the option {@code live}, and leaves its result in the resource {@code sum}.
   */
  private static void assertLiveAgreesWithStart(TestWorld world, String script) {
    List<List<Object>> outcomes = new ArrayList<>();
    for (boolean live : List.of(false, true)) {
      world.system("s", "", script.formatted(live));
      world.tick();
      outcomes.add(
          List.of(world.eval("return world.res.sum"), world.world.system("s").lastSteps()));
    }
    assertThat(outcomes.get(1)).isEqualTo(outcomes.get(0));
  }

  /**
   * Points lie on a lattice and a rounding beside it, so many are just at the radius or an edge.
   */
  @ParameterizedTest
  @ValueSource(doubles = {1e-320, 1e-160, 1e-9, 0.1, 1, 7e13, 1e149, 6e306})
  void liveSearchesAgreeWithThoseOfTheStartAtAnyScale(double unit) {
    String script =
        """
        function()
          local unit, sum = world.res.unit, #world.near({0, 0}, 0, 'a', {live = %1$s})
          for _, radius in ipairs{0, 1e-17, 1, 2, 5, 6 - 1e-15, 6, 7, 40, 1 / 0} do
            for e in world.select('a') do
              for i, o in ipairs(world.near(e, radius * unit, 'a', {live = %1$s})) do sum += i * o.id end
            end
          end
          world.res.sum = sum
        end""";
    List<String> wraps = List.of("", "0, " + 12 * unit, 12 * unit + ", " + 14 * unit);
    // No torus is as large as the last units.
    for (String wrap : unit < 1e14 ? wraps : List.of("")) {
      TestWorld world =
          new TestWorld("{wrap: [%s], resources: {unit: %s, sum: 0}}".formatted(wrap, unit));
      world.eval(
          """
          local function any() return (math.random(-14, 28) + math.random(-1, 1) * 2e-15) * world.res.unit end
          for i = 1, 90 do world.ent('a', {x = any(), y = any()}) end""");
      assertLiveAgreesWithStart(world, script);
    }
  }

  @Test
  void aCrowdThatHasLeftIsNotFound() {
    TestWorld world = new TestWorld("{entities: [{tags: 'a', data: {x: 0, y: 0}, count: 600}]}");
    assertThat(
            world.eval(
                """
        local wrong = 0
        for e in world.select('a') do
          e.x = e.id
          wrong += math.abs(#world.near({0, 0}, 0, 'a', {live = true}) - (600 - e.id))
        end
        for id = 1, 600 do wrong += #world.near({0, 0}, 0, 'a', {live = true}) + #world.near(id, 0.5, 'a', {live = true}) end
        return wrong"""))
        .isEqualTo(0.0);
  }

  @Test
  void anUndoneSpawnIsNotFound() {
    TestWorld world =
        new TestWorld(
            "{entities: [{tags: 'a', data: {x: 0, y: 0}, count: 2}, {data: {x: 5, y: 5}, count: 1022}]}");
    world.system(
        "s",
        "query: 'a', onError: 'skipEntity'",
        """
        function(e)
          if e.id == 1 then world.ent('b', {x = 0, y = 0}) end
          e.seen = #world.near(e, 1, '', {live = true})
          assert(e.id == 2, 'undone')
        end""");
    assertThat(world.tick().errors()).hasSize(1);
    assertThat(world.data(2).get("seen")).isEqualTo(1.0);
  }

  @Test
  void aLiveSearchCostsWhatIsAroundItWhateverHasMoved() {
    List<Long> steps = new ArrayList<>();
    for (String distance : List.of("0", "1000")) {
      TestWorld world = new TestWorld("{entities: [{tags: 'a', data: {x: 0, y: 0}, count: 2000}]}");
      world.eval("for e in world.select('a') do e.x = e.id + %s end".formatted(distance));
      world.system(
          "s",
          "",
          """
          function()
            world.near({-9, -9}, 1, 'a', {live = true})
            for e in world.select('a') do e.x = e.id end
            for e in world.select('a') do assert(#world.near(e, 1, 'a', {live = true}) <= 2) end
          end""");
      world.tick();
      steps.add(world.world.system("s").lastSteps());
    }
    assertThat(steps.get(0)).isEqualTo(steps.get(1)).isLessThan(2000 * 150);
  }

  @Test
  void searchesOfTheStartAndOfNowGoTogether() {
    TestWorld world =
        new TestWorld(
            "{wrap: [100, 100], entities: [{data: {x: 1, y: 50}}, {data: {x: 98, y: 50}}, {data: {x: 70, y: 0}, count: 30}]}");
    assertThat(
            world.eval(
                """
        local before = {world.offset(1, 2)}
        world.get(2).x = 240
        return {before, {world.offset({x = 90, y = 0}, 2)}, world.near({40, 50}, 0, '', {live = true}), world.near(1, 5), world.near(1, 5, '', {live = true})}"""))
        .isEqualTo(json("[[-3, 0], [-50, 50], [2], [2], []]"));
    assertThat(world.data(2).get("x")).isEqualTo(240.0);
  }

  @Test
  void roundingAtTheEdgesLosesNothing() {
    TestWorld world = new TestWorld("{wrap: [0.7, 1e9]}");
    world.eval(
        """
        for i = 1, 150 do
          world.ent('a', {x = math.random(-2, 2) * 0.7 + math.random(-3, 3) * 10 ^ -math.random(15, 20), y = math.random(-3, 3) * 1e-7})
        end""");
    assertThat(
            world.eval(
                """
        for e in world.select('a') do
          local dx, dy = world.offset(e, world.pick('a'))
          local r, count = math.sqrt(dx * dx + dy * dy), 0
          for o in world.select('a') do
            local x, y = world.offset(e, o)
            if o ~= e and x * x + y * y <= r * r then count += 1 end
          end
          if #world.near(e, r, 'a') ~= count then return e.id end
        end"""))
        .isNull();
  }

  private static TestWorld sized() {
    return new TestWorld(
        "{resources: {p: {size: 10, sight: 1}}, wrap: [{resource: 'p.size'}, 0], entities: [{data: {x: 1, y: 0, n: 0}}, {data: {x: 9, y: 0, n: 0}}]}");
  }

  private static Object way(TestWorld world) {
    return world.eval("return (world.offset(1, 2))");
  }

  private static void apply(TestWorld world, List<Amount> wrap) {
    Settings settings = Settings.builder().wrap(Settings.Wrap.of(wrap)).build();
    Command command =
        new Command.Apply(settings, world.world.definitions(), (JsonObject) json("{q: 11}"));
    world.world.apply(CommandCodec.decode(CommandCodec.encode(command)));
  }

  @Test
  void aSizeThatWasReadStaysWhenItsResourceChanges() {
    TestWorld world = sized();
    world.eval("world.res.p.size = 'gone'");
    apply(world, world.world.settings().wrap().declared());
    assertThat(List.of(way(world), way(world.throughJson()), way(world.reimported())))
        .containsOnly(-2.0);
    apply(world, List.of(new Amount.OfResource("q"), new Amount.Fixed(0)));
    assertThat(way(world)).isEqualTo(-3.0);
    apply(world, List.of());
    assertThat(way(world)).isEqualTo(8.0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[5]",
        "[1, 2, 3, 4]",
        "[1, 2, 3]",
        "[-1, 5]",
        "[{resource: 'no'}, 5]",
        "[{resource: 'low'}, 5]",
        "[{resource: 'text'}, 5]"
      })
  void aBadWrapIsRefused(String wrap) {
    assertThat(
            refusal(() -> new TestWorld("{resources: {low: -1, text: 'a'}, wrap: " + wrap + "}"))
                .detail())
        .contains("'wrap'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.n += 1", "a.n += #world.groups(b) + 1"})
  void withinIsReadAtEachRun(String body) {
    TestWorld first = sized();
    first.system(
        "s",
        "query: '', combine: 2, within: {resource: 'p.sight'}",
        "function(a, b) " + body + " end");
    TestWorld world = first.throughJson();
    world.tick();
    world.eval("world.res.p.sight = 2");
    world.tick();
    assertThat(world.data(1).get("n")).isEqualTo(1.0);
    for (String bad : List.of("-1", "nil", "'far'")) {
      world.eval("world.res.p.sight = " + bad);
      Problem problem = refusal(world::tick);
      assertThat(problem.detail()).contains("'within'", "p.sight");
      assertThat(problem.system()).isEqualTo("s");
    }
  }
}
