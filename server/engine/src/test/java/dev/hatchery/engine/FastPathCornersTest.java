package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.SystemStatus;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What specialized code keeps at hand for models: parameters, constant lists and positions. */
class FastPathCornersTest {
  private static final String DOCUMENT =
      """
      {wrap: [10, 10], resources: {n: 1, p: {a: 1, q: {b: 2}, 'é': 3, 'Ã©': 4, '1': 5, list: [6]}}}""";

  /** One a line, for {@link TwinWorlds#scriptOfCase}. */
  private static final String CASES =
      """
      | e.v = world.res.p['é'] + 10 * (world.res.p['\\xe9'] or 7)
      | e.v = world.res.p['1'] + (world.res.p[1] or 7) + (world.res.p.list['1'] or 8)
      | e.v = world.res.p.a world.run('replace') e.v += 10 * world.res.p.a
      | e.v = world.res.p.a world.run('change') e.v += 10 * world.res.p.a + world.res.p.q.b
      | local p = world.res.p e.v = p.a world.run('replace') e.v += 10 * p.a
      | local q = world.res.p.q e.v = q.b world.run('change') e.v += 10 * q.b
      | e.v = world.res.p.a pcall(world.run, 'replaceAndFail') e.v += 10 * world.res.p.a + world.res.n
      | e.v = world.res.p.a pcall(world.run, 'changeAndFail') e.v += 10 * world.res.p.a + world.res.n
      | e.v = world.res.p.a world.run('someSkipped') e.v += 10 * world.res.p.a + world.res.n
      | local a = world.res.p.a world.res.p = nil e.v = world.res.p and world.res.p.a or -1 world.res.p = {a = a + 1}
      | local a = world.res.p.a world.res.p = 5 world.res.p += 1 world.res.p = {a = a + world.res.p} e.v = world.res.p.a
      | e.v = world.res.p.a rawset(world.res.p, 'a', e.v + 1) e.v += world.res.p.a
      | e.v = world.res.p.a for k, v in pairs(world.res) do if k == 'p' then v.a += 1 end end e.v += world.res.p.a
      | e.v = world.res.p.a world.res[e.id > 0 and 'p' or 'n'].a += 1 e.v += world.res.p.a
      | for i = 1, 3 do e.v += world.res.p.q.b world.res.p.q.b += i end world.res.p.q = {b = e.id}
      local L = {1, 2, 3} | for i, v in ipairs(L) do e.v += v if i == 1 then L[3], L[4] = 10, 20 end end
      local L = {1, 2, 3} | for i, v in ipairs(L) do e.v += v table.remove(L) end
      local L = {{x = 1}, {x = 2}} | for _, v in ipairs(L) do v.x += 1 e.v += v.x end
      local L = {1, false, 'a', {}} | for i, v in ipairs(L) do e.v += v and i or 100 end
      local L = {1, 2, nil, 4, [0] = 5, [2.5] = 6, n = 7} | for i, v in ipairs(L) do e.v += v end
      local L = {1, 2, [2.5] = 6} | for i, v in ipairs(L) do e.v += v end
      local L = {n = 1} | for i, v in ipairs(L) do e.v += v end
      local L = setmetatable({1}, {__index = {[2] = 5}}) | for i, v in ipairs(L) do e.v += v end
      local L = {setmetatable({}, {__index = {x = 4}}), {x = 2}} | for i, v in ipairs(L) do e.v += v.x end
      | e.v = #world.near({x = '1', y = e.id}, 3)
      | e.v = #world.near({x = e.id, y = 1}, '3', nil, {live = true})
      | e.v = #world.near({e.id * 1e306, -1e-320}, 1/0, 'm', {live = true})
      | e.v = #world.near(e, (e.id - 2) / (e.id - 2), 'm', {live = true})
      | e.v = #world.near(e, 3, nil, {live = false}) + #world.near(e, -0, 'm', {live = true})
      | local o = world.ent('n', {x = 1, y = 2}) world.del(o) e.v = #world.near(o, 3, 'm', {live = true})
      | for _, o in ipairs(world.near(e, 1, 'm')) do world.del(o) e.v += world.offset(e, o) end
      | for _, o in ipairs(world.near(e, 1, 'm')) do world.del(o) e.v += #world.near(o, 2, 'm', {live = true}) end
      | for _, o in ipairs(world.near(e, 2, 'm', {live = true})) do o.x = nil e.v += world.offset(e, o) end
      | for _, o in ipairs(world.near(e, 3, 'm', {live = true})) do e.v += world.offset(e, o) o.x += 0.25 e.v += world.offset(o, e) end
      | local all = world.near(e, 3, 'm', {live = true}) local n = world.ent('n', {x = e.id, y = 2}) e.v += world.offset(e, n) + #world.near(n, 2, 'm', {live = true}) n.x = 0 e.v += world.offset(e, n)
      | local n = world.ent('n', {x = 7, y = 2}) world.del(n) e.v += #world.near(e, 3, 'm', {live = true}) + world.offset(e, n)
      | for _, o in ipairs(world.near(e, 3, 'm', {live = true})) do world.run('shift') e.v += world.offset(e, o) end
      | for _, o in ipairs(world.near(e, 3, 'm', {live = true})) do pcall(world.run, 'moveAndFail') e.v += world.offset(o, world.get(7)) end
      | e.x = -e.x * 1e30 for _, o in ipairs(world.near(e, 4, 'm', {live = true})) do e.v += world.offset(e, o) end
      | e.v = #world.near(e, 2, 'm', {live = true}) e.x += 1 world.run('search') e.v += world.res.n
      | e.v = #world.near(e, 2, 'm', {live = true}) pcall(world.run, 'moveAndFail') e.v += #world.near(e, 2, 'm', {live = true})
      | e.v = #world.near(e, 2, 'm', {live = true}) e.x += 1 if world.tick > 2 then e.v += #world['ne' .. 'ar'](e, 2) end""";

  static Stream<String> cases() {
    return CASES.lines();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void bothTiersAgree(String line) {
    String script = TwinWorlds.scriptOfCase(line);
    TwinWorlds twins = new TwinWorlds(DOCUMENT, script);
    assertThat(twins.both(world -> setUp(world, script))).isInstanceOf(Outcome.class);
    twins.compareOver(5);
    SystemStatus status = twins.fast.world.system("s");
    assertThat(status.specialized()).isEqualTo(status.lastError() == null);
  }

  private static Outcome setUp(TestWorld world, String script) {
    world.eval("for i = 1, 40 do world.ent('m', {x = i % 10, y = i // 4, v = 0}) end");
    String replace = "world.res.p = {a = world.res.p.a + 1} world.res.n += 1 ";
    String change = "world.res.p.a += 1 world.res.p.q.b += 1 world.res.n += 1 ";
    manual(world, "replace", "", replace);
    manual(world, "change", "", change);
    manual(world, "replaceAndFail", "", replace + "error('undone')");
    manual(world, "changeAndFail", "", change + "error('undone')");
    manual(
        world, "someSkipped", ", query: 'm', onError: 'skipEntity'", replace + "assert(e.id < 40)");
    manual(world, "shift", "", "world.get(7).x += 0.01 world.near({1, 1}, 2, 'm', {live = true})");
    manual(world, "search", "", "world.res.n = #world.near({1, 1}, 3)");
    manual(
        world,
        "moveAndFail",
        "",
        "world.get(7).x += 3 world.ent('m', {x = 1, y = 1}) world.near({1, 1}, 2, 'm', {live = true}) error('undone')");
    return world.system("s", "query: 'm', onError: 'skipEntity'", script);
  }

  private static void manual(TestWorld world, String name, String members, String body) {
    world.system(name, "stage: 'manual'" + members, "function(e) " + body + " end");
  }
}
