package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Definition.Kind;
import dev.hatchery.engine.model.Limit;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Generated everyday systems give the same worlds, errors, logs and steps when specialized. */
class SpecializedAgreementTest {
  private static final int SYSTEMS = Integer.getInteger("hatchery.everydaySystems", 200);
  private static final int FIRST_SEED = Integer.getInteger("hatchery.firstSeed", 0);
  private static final int TICKS = 8;
  static final String DOCUMENT =
      """
      {components: {body: {fields: {mass: 'float', awake: 'bool'}}, level: {type: 'byte'}, flag: {type: 'tag'},
         label: {type: 'string'}, path: {type: 'array'}, extra: {fields: {n: 'int'}},
         foe: {type: 'entity'}, pals: {type: 'entities'}},
       resources: {hits: 0, map: {size: 4, at: {x: 1, y: 2}, cells: [1, 2, 3]}}}""";

  /** Takes how many entities, the share that match, and the share with a field of an odd kind. */
  static final String POPULATE =
      """
      local count, matching, odd = %d, %s, %s
      for i = 1, count do
        local function item(n) return {name = 'item' .. n, n = n, at = {x = n, y = i %% 5}} end
        local e = world.ent((i == 1 or math.random() < matching) and 'm' or 'idle', {x = i %% 9, y = math.random() * count, n = i %% 7, out = 0, on = i %% 2 == 0,
          state = ({'idle', 'walk', 'flee'})[i %% 3 + 1], name = 'e' .. i, label = 'l', level = i %% 200, body = {mass = 0.1 * i},
          pos = {x = i, y = -i / 3}, deep = {a = {b = {x = 1, y = i}}}, list = {3, i, 1, 2}, path = {1, 2, 3}, stock = {idle = 1},
          grid = {{1, 2, 3}, {4, 5, 6}, {7, 8, i}}, bag = {item(2), item(1), item(3)}, best = item(4),
          target = math.random(count + 1), friends = {1, math.random(count)}, rare = i %% 3 == 0 and 4 or nil,
          aim = i %% 2 == 0 and {x = 1, y = 1} or nil})
        if i %% 4 == 0 then world.tag(e, 'hot') end
        e.foe, e.pals = e, i > 1 and {e.id - 1, e} or {e}
        if math.random() < odd then
          local kind = math.random(5)
          if kind == 1 then e.pos.more = {1} elseif kind == 2 then e.n = '12' elseif kind == 3 then for f = 1, 300 do e['f' .. f] = f end
          elseif kind == 4 then for f = 1, 300 do e.list[f] = f e.stock['s' .. f] = f end
          else e[({'x', 'pos', 'bag', 'state'})[math.random(4)]] = ({'text', true, {x = 1}})[math.random(4)] end
        end
      end""";

  /** What may happen between two ticks, behind the back of compiled code. */
  private static final List<Function<TestWorld, Object>> DISTURBANCES =
      List.of(
          world -> world.define(Kind.COMPONENT, "n", "{type: 'int'}"),
          world -> world.define(Kind.COMPONENT, "aim", "{fields: {x: 'float', y: 'float'}}"),
          world -> world.define(Kind.MODULE, "other", "{script: 'return 1'}"),
          world -> world.eval("for e in world.select('') do e.pos = {x = 1, y = 2, w = e.id} end"),
          world -> world.eval("for e in world.select('') do e.x = e.id % 5 end error('undone')"),
          world -> world.eval("for i = 1, 2500 do world.del(world.ent('m', {x = i})) end"),
          world -> world.run("s"));

  /** A system with its members, what fills its world, and one limit. */
  record Case(String script, String members, String populate, Limit limit, long bound, int seed) {}

  @Test
  void bothTiersAgree() {
    int specialized = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SYSTEMS; seed++) {
      specialized += compare(generate(seed)) > 0 ? 1 : 0;
    }
    assertThat(specialized).as("systems that ran specialized").isGreaterThan(SYSTEMS * 2 / 3);
  }

  /** Whatever specialized code counts too low, some bound on the way down lets it alone pass. */
  @ParameterizedTest
  @EnumSource(names = {"BYTES_PER_CALL", "BYTES_PER_RUN", "CALL_DEPTH"})
  void theyAgreeAsALimitTightens(Limit limit) {
    int specialized = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SYSTEMS / 50; seed++) {
      specialized += tighten(seed, limit) > 0 ? 1 : 0;
    }
    assertThat(specialized).as("systems that ran specialized").isGreaterThan(SYSTEMS / 150);
  }

  static int tighten(int seed, Limit limit) {
    // Only a call that keeps something counts against the run's bytes.
    String script =
        new EverydayGenerator(new Random(new SplittableRandom(seed).nextLong()))
            .system("function(e, dt) seen.last = 'kept'");
    Case given =
        new Case(
            script,
            "query: 'm', onError: 'skipEntity'",
            POPULATE.formatted(2, 0, 0),
            limit,
            0,
            seed);
    TwinWorlds twins = new TwinWorlds(DOCUMENT, given.toString());
    twins.both(world -> define(world, given));
    int specialized = 0;
    for (long bound = limit == Limit.CALL_DEPTH ? 40 : 8000; bound > 1; bound = bound * 9 / 10) {
      twins.limit(limit, bound);
      twins.tick();
      specialized += twins.fast.world.system("s").specialized() ? 1 : 0;
    }
    twins.compareStates();
    return specialized;
  }

  static Case generate(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    EverydayGenerator generator = new EverydayGenerator(random);
    String members =
        pick(
            random,
            "query: 'm'",
            "query: 'm'",
            "query: 'm', order: 'random'",
            "query: 'm path:in'");
    String script;
    boolean large = false;
    switch (random.nextInt(12)) {
      case 0 -> {
        members = "on: 'ping'";
        String reject = " if math.random() < 0.3 then world.reject() end ";
        script =
            generator
                .system("function(event, dt) local e = world.get(event.data.id)" + reject)
                .replaceFirst("end$", reject + "end");
      }
      case 1 -> {
        members = "query: 'm', " + pick(random, "combine: 2", "against: 'hot', within: 6");
        script = generator.system("function(e, e_0, dt)", "e_0");
      }
      case 2 -> {
        members = "query: 'REMOVED'";
        script =
            generator.system(
                "function(gone, dt) local e, a_0, n_0 = world.first(''), gone, gone.pos.x",
                "a_0",
                "n_0");
      }
      case 3 -> {
        members = "stage: 'update'";
        script = generator.system("function(dt) local e = world.first('')");
      }
      default -> {
        script = generator.system("function(e, dt)");
        large = random.nextInt(40) == 0;
      }
    }
    if (!members.startsWith("on")) {
      members += ", onError: '" + pick(random, "fail", "skip", "skipEntity") + "'";
    }
    String populate =
        large
            ? POPULATE.formatted(2100, pick(random, 1.0, 0.05), pick(random, 0, 0.001))
                + (seed % 2 == 0 ? TwinWorlds.SHORTEN_FIRST_PAGE : "")
            : POPULATE.formatted(pick(random, 1, 4, 4, 9, 9, 40), 0.8, pick(random, 0, 0, 0, 0.15));
    Limit limit = pick(random, Limit.values());
    return random.nextInt(3) == 0
        ? new Case(script, members, populate, limit, tight(limit, random), seed)
        : new Case(script, members, populate, Limit.STEPS_PER_RUN, 3_000_000, seed);
  }

  /** A bound near what a run needs. */
  private static long tight(Limit limit, Random random) {
    return switch (limit) {
      case STEPS_PER_RUN, STEPS_PER_TICK -> 3000 + random.nextInt(20_000);
      case CALL_DEPTH -> 2 + random.nextInt(20);
      case BYTES_PER_CALL, BYTES_PER_RUN -> 200L << random.nextInt(7);
      case WORLD_BYTES -> 8000 + random.nextInt(40_000);
      case ENTITIES -> 9 + random.nextInt(4);
      case TAGS_PER_ENTITY -> 8 + random.nextInt(3);
      case FIELDS_PER_ENTITY -> 23 + random.nextInt(3);
      case VALUE_DEPTH -> 3 + random.nextInt(2);
    };
  }

  /** Returns how many of the runs were specialized. */
  static int compare(Case given) {
    TwinWorlds twins = new TwinWorlds(DOCUMENT, given.toString());
    assertThat(twins.both(world -> define(world, given))).isInstanceOf(Outcome.class);
    twins.limit(given.limit, given.bound);
    Random random = new Random(given.seed);
    int specialized = 0;
    for (int tick = 0; tick < TICKS; tick++) {
      twins.tick();
      specialized += twins.fast.world.system("s").specialized() ? 1 : 0;
      if (random.nextInt(3) == 0) {
        twins.snapshot();
      }
      if (random.nextInt(16) == 0) {
        twins.both(DISTURBANCES.get(random.nextInt(DISTURBANCES.size())));
      }
      if (tick == TICKS / 2 && given.seed % 2 == 1) {
        // The code goes on in another world.
        twins.fast.world.retire();
        twins.fork();
      }
    }
    twins.compareStates();
    return specialized;
  }

  private static Outcome define(TestWorld world, Case given) {
    world.module("lib", EverydayGrammar.MODULE);
    world.eval(given.populate);
    return defineSystems(world, given);
  }

  static Outcome defineSystems(TestWorld world, Case given) {
    world.system("drift", "query: 'm', stage: 'manual'", "function(e) e.pos.y += 1 e.x += 1 end");
    world.system(
        "shuffle",
        "query: 'hot', stage: 'manual'",
        "function(e) e.bag[1], e.best = e.best, e.bag[1] world.res.hits += 1 end");
    world.system(
        "feed",
        "onError: 'skip'",
        """
        function()
          local first = world.first('')
          world.emit('ping', {id = first.id})
          world.emit('ping', {id = first.id})
          world.del(world.spawn{prototype = first})
        end""");
    return world.system("s", given.members, given.script);
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
