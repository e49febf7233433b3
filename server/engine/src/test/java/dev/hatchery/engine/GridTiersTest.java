package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.SystemStatus;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tiers agree on grids, and everyday uses of them run in a fast one. */
class GridTiersTest {
  private static final List<String> TYPES =
      List.of("bool", "byte", "word", "float", "double", "int", "dword");

  private Random random;
  private String own;

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static TwinWorlds twins(String type, int width, int height, boolean wraps, String label) {
    TwinWorlds twins =
        new TwinWorlds(
            """
            {resources: {p: {rate: 0.25, r: 2}}, entities: [{tags: 'a', data: {x: 1, y: 2, n: 0}, count: 20}], grids: {
              g: {size: [%d, %d], type: '%s', wrap: %s},
              h: {size: [17, 9], type: 'byte', wrap: %s}}}"""
                .formatted(width, height, type, wraps, height % 2 == 0),
            label);
    twins.both(
        world ->
            world.eval(
                """
            for _, g in pairs(world.grid) do
              for i = 0, g.width * g.height - 1 do
                local v = math.random(0, 3)
                if type(g:get(0, 0)) == 'boolean' then v = v == 0 end
                g:set(i % g.width, i // g.width, v)
              end
            end
            for e in world.select('a') do e.x, e.y = math.random() * 20 - 1, math.random(0, 9) end"""));
    return twins;
  }

  static IntStream seeds() {
    int first = Integer.getInteger("hatchery.firstSeed", 0);
    return IntStream.range(first, first + 90);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void generatedSystemsAgree(int seed) {
    random = new Random(104_729L * seed + 3);
    String type = TYPES.get(seed % TYPES.size());
    own = type.equals("bool") ? "true" : "1";
    String result =
        type.equals("bool")
            ? "n % 3 == 1"
            : any("n % 4", "math.floor(n) % 4", "n / 4", "n > 2 and 1 or nil");
    String body = "local n = " + number() + " + " + number() + " ";
    boolean onCells = seed % 3 > 0;
    String script =
        "local DIAMOND = {diagonal = false} return function"
            + (onCells ? "(x, y, v) " : "(e) local x, y = e.x, e.y ")
            + "local g, h = world.grid.g, world.grid.h "
            + (onCells ? "" : "local v = g:get(x, y) ")
            + body
            + (onCells
                ? any("", "", "if n == 2 then return end ", "h:set(x % 17, y % 9, 2) ")
                    + "return "
                    + result
                : "e.n = n " + effect(result))
            + " end";
    TwinWorlds twins =
        twins(type, 1 + random.nextInt(70), 1 + random.nextInt(50), random.nextBoolean(), script);
    String members =
        (onCells ? "grid: 'g'" : "query: 'a'") + any("", "", ", onError: 'skipEntity'");
    twins.both(world -> world.system("s", members, script));
    twins.tick();
    twins.snapshot();
    twins.tick();
    twins.tick();
    twins.limit(
        Limit.STEPS_PER_RUN,
        Math.max(200, twins.fast.world.system("s").lastSteps() + random.nextInt(3) - 1));
    twins.tick();
    twins.compareStates();
  }

  /** Cells and results on both sides of what a table of rules holds, and of their type's range. */
  @ParameterizedTest
  @CsvSource({
    "byte, 0, 255",
    "word, 0, 65535",
    "int, -2147483648, 2147483647",
    "dword, 0, 4294967295"
  })
  void theyAgreeOnLargeWholeNumbers(String type, long least, long most) {
    for (String result :
        List.of(
            "v == 3 and " + most + " or v // 2",
            "v == 2 and " + least + " or v == 1 and 2 or 1",
            "(v * 7 + 500 + world.grid.g:count(1, x, y, 1)) % " + Math.min(most, 1025),
            "math.random() < 0.5 and " + least + " or math.random(" + most + ")",
            "v - 1")) {
      TwinWorlds twins = twins(type, 100, 95, true, type + ": " + result);
      twins.both(
          world -> world.system("s", "grid: 'g'", "function(x, y, v) return " + result + " end"));
      for (int tick = 0; tick < 3; tick++) {
        twins.tick();
        twins.snapshot();
      }
      twins.compareStates();
    }
  }

  /** Specialized code keeps coordinates as ints where it knows that they are whole. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "for y = -12, g.height + 11, 3 do for x = g.width + 1, -20, -1 do see(g:get(x, y - 1)) end end",
        "for x, y in h:cells(1) do for _, d in ipairs(SIDES) do local a = x - d[1] see(g:get(a, y + d[2])) see(1 / (a - a) > 0) end h:set(x, y, 2) end",
        "for i = 0, 8 do g:set(i, 8 - i, g:get(0, i)) see(g:get(h:get(i, i) - 2, i)) see(g:get(g:pick(g:get(i, 0)))) end",
        "for x = 2^26 - 2, 2^26 + world.tick - 3 do see(g:get(x, -x)) local far = x + x + x + x far = far + far see(g:get(far + far + far + far + far, 1)) end",
        "for x = 1, 2^31 + e.id, 2^29 do see(g:get(x, x + x + x)) end for x = 0.5, 3 do see(g:get(x, 1)) end for x = -0, 0 / 0 do see(x) end",
        "for x = 1, math.huge do see(g:get(x, 2^30 + x)) see(g:get(x - 2^30 + 1 - 2^30, 0)) if x > 3 then break end x = x + 0.5 see(g:get(x, 0)) end",
        "for i = -1, 1 do for x = 3, 2, i do see(g:get(x, i)) if i == 0 then break end end see(pcall(function() h:set(i, 10 - i, 3) end)) end",
        "for i = 1, 3 do see(g:get(ODD[i], 0)) see(1 / ODD[i] > 0) see(g:get(e.x + i, i)) end"
      })
  void theyAgreeOnWholeCoordinates(String body) {
    String script =
        """
        local SIDES, ODD = {{-1, 0}, {1, 0}, {0, -128}, {0, 127}}, {-0, -1, 2}
        return function(e)
          local g, h = world.grid.g, world.grid.h
          local function see(v) e.n = (e.n * 3 + (v == true and 5 or v == false and 6 or v or 7)) %% 1009 end
          e.seen = 'yes' %s
        end"""
            .formatted(body);
    List<String> types = List.of("bool", "byte", "double", "int");
    for (int i = 0; i < 2 * types.size(); i++) {
      TwinWorlds twins = twins(types.get(i / 2), 11, 10, i % 2 == 0, body);
      twins.both(world -> world.system("s", "query: 'a'", script));
      twins.compareOver(7);
      assertThat(twins.fast.world.system("s").specialized()).as(body).isTrue();
    }
  }

  /** A swept result is rounded once, as its grid stores it. */
  @ParameterizedTest
  @ValueSource(strings = {"v / 3 + 0.1", "-1e-60 * v", "v * 1.2e38", "x == 7 and v or y / 7"})
  void theyAgreeOnFloats(String result) {
    TwinWorlds twins = twins("float", 40, 30, true, result);
    twins.both(
        world -> world.system("s", "grid: 'g'", "function(x, y, v) return " + result + " end"));
    twins.tick();
    twins.both(world -> world.eval("return world.grid.g:count(0)"));
    twins.compareStates();
  }

  private String number() {
    String place = any("x, y", "x, y", "x, y", "x + 1, y - 2", "x / 2, y", "y, x");
    String around =
        place
            + ", "
            + any("1", "1", "2", "0", "9", "world.res.p.r")
            + any("", "", ", {diagonal = false}", ", DIAMOND");
    return any(
        "g:count(" + own + ", " + around + ")",
        "g:count(" + own + ", x, y, 1)",
        "g:count(v or " + own + ", " + around + ")",
        "h:count(2, " + around + ")",
        "g:sum(" + around + ") * world.res.p.rate",
        "(h:get(" + place + ") or 5)",
        "(g:get(" + place + ") == " + own + " and 1 or 0)",
        any("x", "y", "g.width", "math.random(3)", "h:get(x, y)", "g:count(" + own + ")"));
  }

  private String effect(String result) {
    return any(
        "",
        "g:set(x, y, " + result + ")",
        "local a, b = g:pick(" + own + ") if a then e.x, e.y = a, b end",
        "for a, b in h:cells(3) do if math.random() < 0.1 then h:set(a, b, 0) end end",
        "local a = h:pick(9) e.found = a ~= nil",
        "e.steps = #(h:path(x, y, 3, 3) or {}) e.hit = h:ray(x, y, 8, 4)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "bool | grid: 'g' | function(x, y, alive) local n = world.grid.g:count(true, x, y, 1) return n == 3 or (alive and n == 2) end",
        "byte | grid: 'g' | function(x, y, v) if v == 1 and world.grid.g:count(2, x, y, 1, {diagonal = false}) > 0 then return 2 end end",
        "double | grid: 'g' | function(x, y, v) return v + world.res.p.rate * (world.grid.g:sum(x, y, 1) / 8 - v) end",
        "word | grid: 'g' | function(x) return x == 0 and 2 or math.random() < world.res.p.rate and 1 or 0 end",
        "float | grid: 'g' | local g = world.grid.g return function(x, y, v) return ((g:get(x - 1, y) or 0) + v) / 3 end",
        "byte | query: 'a' | function(e) if world.grid.g:get(e.x + 1, e.y) == 0 then e.x += 1 end end"
      })
  void readingIsAKernel(String type, String members, String script) {
    SystemStatus status = afterSomeTicks(type, members, script);
    assertThat(status.obstacle()).isNull();
    assertThat(status.warnings()).isEmpty();
    assertThat(status.specialized()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "query: 'a' | function(e) local g = world.grid.g if g:count(1, e.x, e.y, world.res.p.r) > 1 then local x, y = g:pick(0) g:set(x, y, 1) end end",
        "stage: 'post' | function() local g = world.grid.g for x, y in g:cells(1) do g:set(x, y, 2) end world.res.n = g:count(2) end",
        "grid: 'g' | function(x, y, v) if v == 3 then world.emit('full') return 0 end end"
      })
  void theRestIsSpecialized(String members, String script) {
    assertThat(afterSomeTicks("byte", members, script).specialized()).isTrue();
  }

  private static SystemStatus afterSomeTicks(String type, String members, String script) {
    // Large enough to be shared between threads.
    TwinWorlds twins = twins(type, 150, 120, !type.equals("float"), script);
    twins.both(world -> world.system("s", members, script));
    for (int i = 0; i < 4; i++) {
      assertThat(twins.tick()).isInstanceOf(Outcome.class);
    }
    twins.compareStates();
    return twins.fast.world.system("s");
  }
}
