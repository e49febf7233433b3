package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.model.SystemStatus;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelTierTest {
  private final TestWorld world =
      new TestWorld(
          "{modules: {lib: {script: 'return {g = 9.8, name = function(e) return e.a .. 1 end}'}}}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "function(e, dt) e.x = e.x + e.vx * dt end",
        "function(e, dt) local p, v = e.pos, e.vel p.x += v.x * dt end",
        "local g = require('lib').g return function(e, dt) e.vy -= g * dt * world.res.time.scale end",
        "local function len(x, y) return math.sqrt(x * x + y * y) end return function(e) e.speed = len(e.vx, e.vy) end",
        "function(e) e.n = (e.n or 0) + math.random(6) e.alive = e.hp > 0 end",
        "function(e) if e.hp <= 0 then world.emit('died', {id = e.id}) world.del(e) end end",
        "function(e) if e.hp > 0 then return end world.tag(e, 'dead') end",
        "function(e) for i = 1, 4 do e.x = e.x / 2 end end"
      })
  void numericSystemsRunAsKernels(String script) {
    world.system("s", "query: 'm'", script);
    assertThat(world.world.system("s"))
        .extracting(SystemStatus::tier, SystemStatus::obstacle)
        .containsExactly(SystemStatus.Tier.KERNEL, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      e.name = e.name .. '!'                    ; joins strings
      e.bag = {}                                ; makes a table
      e.x = world.get(e.target).x               ; calls world.get
      if e.x > 0 then local o = world.get(1) end ; calls world.get
      world.res.sum += e.x                      ; writes a resource
      total = e.x                               ; assigns to 'total'
      e.x = e.a.b.c                             ; more than one level
      world.del(e)                              ; calls world.del
      e.x = lib.name(e)                         ; module lib, line 1
      """)
  void othersNameTheLineThatPreventsIt(String line, String reason) {
    world.system(
        "s",
        "query: 'm'",
        "local lib = require('lib') return function(e)\n e.y = 1\n" + line + "\nend");
    SystemStatus status = world.world.system("s");
    assertThat(status.tier()).isEqualTo(SystemStatus.Tier.GENERAL);
    assertThat(status.obstacle().line()).isEqualTo(3);
    assertThat(status.obstacle().reason()).contains(reason);
  }

  @Test
  void aVeryLongSystemRunsInTheGeneralTier() {
    world.spawn("m", "{x: 0}");
    world.system("s", "query: 'm'", "function(e)\n" + "e.x = e.x + 1\n".repeat(200) + "end");
    world.tick();
    assertThat(world.world.system("s").obstacle().reason()).contains("too long");
    assertThat(world.column("x")).containsExactly(200.0);
  }

  /** Its code is short enough, but has too many values across too many jumps. */
  @Test
  void aSystemWithVeryManyValuesRunsInTheGeneralTier() {
    world.spawn("m", "{x: 0}");
    world.system(
        "s",
        "query: 'm'",
        "local function f() end local function g() return %s 1 end".formatted("f(), ".repeat(45))
            + " return function(e) local t = %s 1 %s e.x += 1 end"
                .formatted("g(), ".repeat(11), "if e.x then end ".repeat(170)));
    world.tick();
    assertThat(world.world.system("s").obstacle().reason()).contains("too long");
    assertThat(world.column("x")).containsExactly(1.0);
  }

  @Test
  void aFunctionWithManyLocalsAndBackwardJumpsRuns() {
    StringBuilder script = new StringBuilder("function(e) local v0");
    IntStream.range(1, 190).forEach(i -> script.append(", v" + i));
    script.append(" = e.x goto l100 ::l0:: e.x = v0 .. v98 .. #v99 do return end ");
    for (int i = 0; i < 100; i++) {
      script.append(
          "::l%d:: v%d = %s if e.again then goto l100 end goto l%d "
              .formatted(i + 1, i, i % 2 == 0 ? "'a'" : "{}", i));
    }
    world.spawn("m", "{x: 0}");
    world.system("s", "query: 'm'", script + "end");
    world.tick();
    assertThat(world.column("x")).containsExactly("aa0");
  }

  @Test
  void aKernelThatKeepsGivingWaySaysSo() {
    world.spawn("m", "{x: '1'}");
    world.system("s", "query: 'm'", "function(e) e.y = e.x + 1 end");
    world.tick(3);
    assertThat(world.world.system("s").warnings())
        .singleElement()
        .asString()
        .contains("lately run in the general tier");
    world.patch(1, "{x: 1}");
    world.tick();
    assertThat(world.world.system("s").warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          local t = {p = e.pos} e.x = t.p.x + 1          ; 2  ; makes tables
          local t = {p = e.pos} e.x = t.p.x + 1          ; 40 ; makes tables
          local t = {n = e.none} e.x = t.n or 1          ; 40 ; makes tables
          if e.id == 1 then world.res.n = 5 end e.x = world.res.n ; 40 ; a resource that it reads
          """)
  void soDoesOneThatLosesItsWholeRunToOneEntity(String body, int count, String reason) {
    world.eval("world.res.n = 0");
    world.eval("for i = 1, " + count + " do world.ent('m', {x = 0, pos = {x = i}}) end");
    world.system("s", "query: 'm'", "function(e) " + body + " end");
    world.tick(2);
    assertThat(world.world.system("s").warnings()).isEmpty();
    world.tick();

    SystemStatus status = world.world.system("s");
    assertThat(status.tier()).isEqualTo(SystemStatus.Tier.KERNEL);
    assertThat(status.specialized()).isTrue();
    assertThat(status.warnings()).singleElement().asString().contains(reason);
  }

  @Test
  void anEntityWithMoreFieldsThanAPageHasColumnsIsStillVisited() {
    world.eval(
        "local wide = {x = 1, n = 5} for i = 1, 500 do wide['f' .. i] = i end world.ent('m', wide) world.ent('m', {x = 1})");
    world.system("s", "query: 'm'", "function(e) e.x += e.n or 1 end");
    world.tick(2);
    assertThat(world.column("x")).containsExactly(11.0, 3.0);
  }

  @Test
  void aLabelAfterAnEffectCompiles() {
    world.spawn("m", "{hp: -5}");
    world.system(
        "s",
        "query: 'm'",
        "function(e) if e.hp < 0 then print('x') local k = 3 ::again:: e.hp += k if e.hp < 0 then goto again end end end");
    world.tick();
    assertThat(world.column("hp")).containsExactly(1.0);
  }

  @Test
  void aSystemOverPairsIsAKernelUntilItHasAnEffect() {
    world.eval("for i = 1, 3 do world.ent('m', {x = i, y = 0, n = 0}) end");
    world.system(
        "s", "query: 'm', combine: 2, within: 1", "function(a, b) a.n += 1 b.n += a.n end");
    world.system(
        "t", "query: 'm', against: 'm'", "function(a, b)\nif a.n > 9 then world.del(b) end end");
    world.tick();

    assertThat(world.column("n")).containsExactly(1.0, 2.0, 2.0);
    assertThat(world.world.system("s"))
        .extracting(SystemStatus::tier, SystemStatus::warnings)
        .containsExactly(SystemStatus.Tier.KERNEL, List.of());
    assertThat(world.world.system("t").obstacle().line()).isEqualTo(2);
  }

  @Test
  void aPairKernelNeverCopiesMuchMoreThanTheWorldHolds() {
    String absent =
        IntStream.range(0, 40)
            .mapToObj(i -> "(b.f" + i + " or 0)")
            .collect(Collectors.joining(" + "));
    world.spawn("m", "{n: 0}");
    world.system(
        "s", "query: 'm', against: 'many'", "function(a, b) a.n += 1 + " + absent + " end");
    world.batch("[{op: 'spawn', tags: 'many', count: 10}]");
    world.tick(3);
    assertThat(world.world.system("s"))
        .extracting(SystemStatus::tier, SystemStatus::warnings)
        .containsExactly(SystemStatus.Tier.KERNEL, List.of());

    world.batch("[{op: 'spawn', tags: 'many', count: 9990}]");
    world.tick(3);
    assertThat(world.world.system("s").warnings())
        .singleElement()
        .asString()
        .contains("general tier");
    assertThat(world.data(1).get("n")).isEqualTo(30_030.0);
  }

  /** The first trades its columns' arrays at each tick, while the second keeps its plan. */
  @Test
  void aKernelOverScatteredRowsSeesWhatOneOverAllWrote() {
    TestWorld world = new TestWorld();
    world.eval("for i = 1, 3000 do world.ent(i % 100 == 0 and 'm,few' or 'm', {x = 0}) end");
    world.system("all", "query: 'm'", "function(e) e.x += 1 end");
    world.system("few", "query: 'few'", "function(e) e.x *= 2 end");
    world.tick(8);

    assertThat(world.data(99).get("x")).isEqualTo(8.0);
    assertThat(world.data(100).get("x")).isEqualTo(510.0);
  }
}
