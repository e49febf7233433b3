package dev.hatchery.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.SystemStatus;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels that make small tables and follow metatables, beside the general tier. */
class KernelTablesTest {
  private static final String LIBRARY =
      SystemGenerator.VECTORS
          + """
      local function unlessNegative(x) if x >= 0 then return vec(x, 1) end end
      local function orNumber(x) if x > 0 then return vec(x, 1) end return 2 end
      local function orPlain(x) if x > 0 then return vec(x, 1) end return {x = 1, y = 2} end
      local NO_INDEX = {}
      function V:rest(...) return self.x end
      local function nine() return 1, 2, 3, 4, 5, 6, 7, 8, 9 end
      local function more() return 1, 2, 3, 4, 5, 6, 7, 8, nine() end
      local COMPUTED = {__index = function() return 4 end}
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local p = vec(e.x, e.y) + vec(1, e.id) * dt e.x, e.y = p.x, p.y",
        "e.x, e.y = (-vec(e.x, e.y) - DOWN * dt):parts()",
        "e.x = DOWN:length() + vec(e.x, e.y):sum() + vec(1, 2).scale + (DOWN.none or 1)",
        "e.x, e.y = (vec(e.x, e.y):unit() * 2):parts()",
        "e.x = (e.id / vec(e.x, 2)).y + (setmetatable({a = 1}, NO_INDEX).b or 5)",
        "local box = {low = vec(e.x, 0), on = e.x > 2, of = e} if box.on then box.of.y += box.low.x end",
        "local n = e.x n += 1 local v = {a = n} n += 1 e.x = 0 e.y = v.a + n",
        "local v = vec(e.x, e.y) for i = 1, 3 do e.x += v:length() end",
        "e.y = (vec(e.x, 1) or DOWN).x + (e.x > 1 and vec(e.y, 2):length() or 0)"
      })
  void theseRunAsKernels(String body) {
    SystemStatus status = compare(twins("query: 'm'", "e, dt", body));
    assertThat(status.tier()).isEqualTo(SystemStatus.Tier.KERNEL);
    assertThat(status.specialized()).isFalse();
    assertThat(status.lastError()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "e.x = setmetatable({scale = e.rare}, V).scale",
        "e.x = (unlessNegative(e.x) or DOWN).y",
        "e.x = unlessNegative(e.x).y",
        "e.x = (e.name / vec(1, 2)).y",
        "e.y = (1 / vec(e.x, e.x)).x",
        "e.y = (vec(e.x, 1) * e.rare).x"
      })
  void anEntityThatSurprisesItHasTheWholeRunDoneAgain(String body) {
    assertThat(compare(twins("query: 'm'", "e, dt", body)).tier())
        .isEqualTo(SystemStatus.Tier.KERNEL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local v = vec(e.x, 1) if v.x > 4 then print({}) end",
        "local t = {x = e.x} setmetatable(t, V) e.x = t.scale",
        "local v = vec(e.x, 1) v.x = 2 e.x = v.x",
        "for i = 1, 3 do e.x += vec(i, 1):sum() end",
        "e.x = orNumber(e.x).x",
        "e.x = orPlain(e.x).scale or 0",
        "e.x = setmetatable({a = e.x}, COMPUTED).b",
        "e.x = (vec(1, 2) % 2).x",
        "e.x = (vec(1, 2) / e.x).y",
        "e.x = vec(1, 2) == vec(1, 2)",
        "e.pos = vec(e.x, 1)",
        "e.x = DOWN:rest(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)",
        "e.x = V.rest(e, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)",
        "e.x = more()",
        "e.x = assert(1, 2, 3, 4, 5, 6, 7, 8, nine())",
        "local n = e.x n += 1 if n == 5 then print(function() return n end) end"
      })
  void theseDoNot(String body) {
    assertThat(compare(twins("query: 'm'", "e, dt", body)).tier())
        .isEqualTo(SystemStatus.Tier.GENERAL);
  }

  @Test
  void aTableThatAnEffectStoresDoesNotCount() {
    String body = "e.x += 1 if e.x == 3 then e.pos = vec(1, 2) print({}) end";
    assertThat(compare(twins("query: 'm'", "e", body)).tier()).isEqualTo(SystemStatus.Tier.KERNEL);
  }

  @Test
  void pairsMayUseThem() {
    String body = "a.x += (vec(b.x, b.y) - vec(a.x, a.y)):unit().x";
    assertThat(compare(twins("query: 'm', combine: 2", "a, b", body)).tier())
        .isEqualTo(SystemStatus.Tier.KERNEL);
  }

  @Test
  void theirBytesAreHeldToTheLimit() {
    TwinWorlds twins = twins("query: 'm'", "e", "e.x = (DOWN" + " + DOWN".repeat(50) + ").y");
    assertThat(compare(twins).tier()).isEqualTo(SystemStatus.Tier.KERNEL);
    twins.limit(Limit.BYTES_PER_CALL, 4600);
    assertThat(((Outcome) twins.tick()).errors()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 40})
  void soAreThoseOfViews(int sums) {
    int objects = sums == 0 ? 60 : 3;
    String members =
        IntStream.rangeClosed(1, objects).mapToObj(i -> " + e.p" + i + ".x").collect(joining());
    TwinWorlds twins =
        twins("query: 'm'", "e", "e.x = (DOWN" + " + DOWN".repeat(sums) + ").y" + members);
    String fill = "for e in world.select('m') do for i = 1, %d do e['p' .. i] = {x = i} end end";
    twins.both(world -> world.eval(fill.formatted(objects)));
    assertThat(compare(twins).tier()).isEqualTo(SystemStatus.Tier.KERNEL);
    int needed = 96 * sums + 48 * objects;
    for (int limit : new int[] {needed - 1, needed}) {
      assertThat(twins.limit(Limit.BYTES_PER_CALL, limit)).isInstanceOf(Outcome.class);
      assertThat(((Outcome) twins.tick()).errors().isEmpty()).isEqualTo(limit == needed);
    }
  }

  private static SystemStatus compare(TwinWorlds twins) {
    twins.compareOver(3);
    return twins.fast.world.system("s");
  }

  private static TwinWorlds twins(String options, String parameters, String body) {
    TwinWorlds twins = new TwinWorlds("{}", body);
    Object defined =
        twins.both(
            world -> {
              world.eval(
                  "for i = 1, 14 do world.ent('m', {x = i - 3, y = i % 3, name = i == 9 and '4' or 2, rare = i > 1 and i or nil}) end");
              return world.system(
                  "s",
                  options + ", onError: 'skipEntity'",
                  LIBRARY + "return function(" + parameters + ") " + body + " end");
            });
    assertThat(defined).isInstanceOf(Outcome.class);
    return twins;
  }
}
