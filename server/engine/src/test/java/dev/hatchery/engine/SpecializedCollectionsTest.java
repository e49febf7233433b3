package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Specialized code walks and changes collections as the general tier does, and stays in use. */
class SpecializedCollectionsTest {
  private static final String DOCUMENT =
      """
      {components: {aim: {type: 'entity'}, pals: {type: 'entities'}, body: {fields: {mass: 'float', legs: 'byte'}}},
       resources: {book: {bids: [{n: 1}, {n: 2}, {n: 3}], asks: [{n: 4}, {n: 5}]}, scores: {a: 1, b: 2}}}""";
  private static final String POPULATE =
      """
      for i = 1, 5 do
        world.ent('m', {y = 0, pals = {}, body = {mass = i}, timers = {b = 1, d = i, f = 3}, none = {},
          effects = {burn = {left = i}, slow = {left = 2, by = {who = i}}}, names = {a = 'x', ['é'] = 'é'},
          list = {1, json.null, 'c', {4}}, bag = {{n = 1}, {n = 2}, {n = 3}}, pos = {x = i, y = 2}})
      end
      for e in world.select('m') do e.pals = {e.id % 5 + 1, (e.id + 1) % 5 + 1, e.id} end""";

  /** One a line: the body of a function of {@code e}. */
  private static final String CASES =
      """
      for k, left in pairs(e.timers) do e.timers[k] = math.max(0, left - 1) e.y += #k end
      for k, left in pairs(e.timers) do e.timers[k] = left > 1 and left - 1 or nil print(k) end
      for k in pairs(e.timers) do e.timers.a, e.timers.e, e.timers.f = 1, 2, nil print(k) end
      for k, v in pairs(e.timers) do e.timers = {z = v + 1, a = 1} print(k, v) end
      for k in pairs(e.none) do print(k) end e.none[1] = e.id for k, v in pairs(e.none) do print(k, v) end
      for k in pairs(e.names) do e.names[k] = nil if next(e.names) == nil then e.names[1] = 5 end print(k) end
      for k, v in pairs(e.names) do print(k, v) e.names[k] = v .. ('long'):rep(9) end
      e.names.a_name_of_over_sixteen_letters = 1 for k, v in pairs(e.names) do print(k, v) end
      for k, v in pairs(e.list) do print(k, type(v)) if k == 2 and #e.list < 9 then table.insert(e.list, k) end end
      for name, it in pairs(e.effects) do it.left -= 1 if it.left <= 0 then e.effects[name] = nil else e.y += it.left end end
      for name, it in pairs(e.effects) do e.effects[name] = {left = it.left + 1} it.left = 50 e.y += it.left end
      for name, it in pairs(e.effects) do if it.by then it.by.who += 1 e.y += it.by.who end for k in pairs(it) do print(k) end end
      for k, v in pairs(e.body) do e.body[k] = v + (k == 'mass' and 0.1 or 1) end
      for k, v in pairs(world.res.scores) do world.res.scores[k] = v + 1 e.y += v end
      local t = {1, 2, x = 3, [e] = 4} for k, v in pairs(t) do t[k] = nil e.y += v end
      for k, v in pairs(e.id > 3 and setmetatable({}, {__pairs = function() return next, {7} end}) or {e.id}) do e.y += v end
      local book = world.res.book.bids local bid = book[1] table.insert(book, table.remove(book, 1)) bid.n += 1 e.y += book[1].n
      local bag = e.bag for i = #bag, 1, -1 do local it = bag[i] it.n -= 1 if it.n <= 0 then table.remove(bag, i) end end
      local a, b, c = unpack(e.bag) table.insert(e.bag, 2, {n = 9}) b.n += 1 table.remove(e.bag, 1) a.n += 5 c.n += 1 print(json.encode(e.bag))
      e.pos = {x = e.pos.y, y = e.id > 2 and e.pos.x} e.body = {mass = e.id / 10, legs = e.id} e.timers = {b = 'x', d = 1, f = 2}
      local old = e.pos e.pos = {y = old.x, x = -0} old.x += 1 e.y += old.x + e.pos.y
      e.pos = {x = e.pos.x + 1, y = e.pos.y} e.y += e.pos.x e.body = {legs = e.body.legs + 1, mass = e.pos.x / 7} e.y += e.body.mass
      e.pos = {x = world.tick % 3 == 0 and 'text' or 1, y = world.tick % 4 == 0 and e.timers or 2} e.fresh = {x = e.id}
      e.pos = {x = 1, y = world.tick == 3 and json.null or 2} e.body = {mass = e.id} e.timers = {b = 1, d = 2}
      e.on = pcall(function() e.body = {mass = 1, legs = 50 * world.tick} end) e.off = pcall(function() e.pos = {x = 1, y = 1 / (world.tick - 4)} end)
      e.aim = world.get(e.id + world.tick % 3) e.y += #world.find('aim', e) if e.id == 5 and world.tick == 4 then world.del(2) end
      local o = e.pals[1] e.aim = e if world.tick == 3 and e.id == 1 then world.del(o) end e.on = pcall(function() e.aim = o end)
      local list = e.list for i = 1, 20 do list[i] = i + e.y end for i = 1, #list do list[i] += 1 end e.y = list[20] % 7
      for i = 0, #e.pals + 1 do e.y += e.pals[i] and e.pals[i].id or 9 end print(e.pals[1.5], e.pals.x)
      for _, o in ipairs(e.pals) do o.y += 1 if o.id == world.tick and o ~= e then world.del(o) end end
      local pals = e.pals e.y += #pals e.pals = {e} e.y += #pals + pals[1].id pals[1] = e
      local pals = e.pals e.y += #pals world.unt(e, 'pals') e.y += #pals world.tag(e, 'pals') e.y += #pals + #e.pals
      local pals = e.pals if #pals > 1 then pals[1], pals[2] = pals[2], pals[1] table.remove(pals) end e.y += pals[1].id
      if e.id == world.tick then e.pals = nil end local pals = e.pals if pals then e.y += #pals for k, o in pairs(pals) do e.y += k * o.id end end
      e.y += world.count('m') + world.count('c') world.ent('c') e.y += world.first('c').id if world.first('absent') then e.y = 0 end
      print(select('#'), select('#', nil, e), select(3, 1, 2), select(2, 1, 2, e.y)) print(select(-1, 1, 2))
      local ok, a, b = pcall(function(n) e.y += n return e.y, 2 end, e.id) print(ok, a, b, pcall(function() end))
      local ok, why = pcall(function() e.y += 1 return e.y % 3 > 0 and 1 or e.absent + 1 end) print(ok, why)
      local ok, also = pcall(function() return pcall(function() e.y += 1 return unpack({}, 1, e.y * 3) end) end) print(ok, also)
      table.insert(e.none, e.id) table.insert(e.none, 1, {n = e.y}) e.none[#e.none + 1] = 'é' if #e.none > 5 then e.y += #table.remove(e.none) table.remove(e.none, 2) end
      for i = 1, 7 do table.insert(e.list, i, i) end e.list[#e.list] = nil e.list[#e.list + 1] = json.null table.insert(e.list, nil)
      print(table.remove(e.none), table.remove(e.none, 1), table.remove(e.timers), table.remove(e.list, 2) == json.null) table.insert(e.list, ('x'):rep(99))
      local it = table.remove(e.bag, 1) it.n += 1 table.insert(e.bag, it) it.n += 1 e.y += e.bag[3].n
      local it = e.bag[2] table.insert(e.bag, 1, {n = 7}) it.n += 1 table.remove(e.bag, 3) it.n += 1 e.y += it.n + e.bag[2].n
      local it = e.bag[3] e.bag[#e.bag] = nil e.bag[#e.bag + 1] = {n = e.y} it.n += 1 e.y += it.n + e.bag[3].n
      e.deep = e.deep or {a = {}, b = {{}, {1}}} table.insert(e.deep.a, e) table.insert(e.deep.b[e.id % 2 + 1], e.pos) table.remove(e.deep.b[2], 1)
      e.pos.trail = e.pos.trail or {} table.insert(e.pos.trail, e.y) e.pos.x += #e.pos.trail table.insert(world.res.book.asks, {n = e.id})
      table.insert(e.list, world.tick == 3 and 1.5 or world.tick == 5 and '2' or 1, e.id) table.remove(e.list, world.tick == 4 and #e.list + 1 or 2)
      for k, v in pairs(e.list) do if k == 2 then table.remove(e.list, 1) table.insert(e.list, {v}) end print(k, type(v)) end
      table.insert(e.list, e.list) table.remove(e.list) if world.tick == 6 and e.id == 2 then world.del(e) end table.insert(e.bag, {n = 1})
      local k = e.id % 2 == 0 and 'b' or 'e' e.timers[k] = (e.timers[k] or 0) + 1 e.timers[k] = e.id == 4 and -0 or e.id == 2 or e.timers[k] e.timers[k] = 1
      e.timers['é'] = 1 local k = e.id > 2 and 'é' or '\\233' e.y += e.timers[k] or 5 for k, v in pairs(e.timers) do e.timers[k] = v + #k end
      e.stock = e.stock or {rope = 1} local k = ({'gem', 'a', 'zinc', 'rope', 'é'})[(e.id + world.tick) % 5 + 1] e.stock[k] = not e.stock[k] and -0 or nil
      e.stock = e.stock or {rope = 1, note = 'x', at = {xx = 1}} e.stock.rope = not e.stock.rope or nil e.stock.at.yy = e.id < world.tick % 5 and 2 or nil e.stock.note = nil
      e.stock = e.stock or {gem = 1} for i = 1, 3 do e.stock['k' .. e.id * world.tick + i] = i end for k in pairs(e.stock) do if #k > 2 then e.stock[k] = e.id > 2 or nil end end
      e.pos.z = world.tick % 2 == 0 and 1 or nil e.pos.mass = world.tick % 3 == 0 and 1 or nil e.timers.g, e.timers.h = e.pos.z, e.pos.mass e.effects.slow.by.at = e.pos.z
      e.y = #{pcall(function() return 1, 2, 3, 4, 5, 6, 7, 8 end)}
      """;

  static Stream<String> cases() {
    return CASES.lines();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void bothTiersAgree(String body) {
    TwinWorlds twins = new TwinWorlds(DOCUMENT, body);
    Object defined =
        twins.both(
            world -> {
              world.eval(POPULATE);
              return world.system("s", "query: 'm'", "function(e) e.seen = 'yes' " + body + " end");
            });
    assertThat(defined).isInstanceOf(Outcome.class);
    for (int tick = 0; tick < 8; tick++) {
      assertThat(twins.tick()).isInstanceOf(Outcome.class);
    }
    twins.compareStates();
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  /** The general tier gives the room back only when it stores its view, after the call. */
  @ParameterizedTest
  @ValueSource(strings = {"table.remove(e.list)", "e.list[#e.list] = nil", "e.stock.rope = nil"})
  void aRemovalMakesNoRoomUntilItsCallEnds(String removal) {
    TwinWorlds twins = new TwinWorlds("{}", removal);
    twins.both(
        world -> {
          world.eval(
              "world.ent('m', {note = '', list = {1, ('x'):rep(99)}, stock = {gem = 1, rope = 1}})");
          return world.system(
              "s", "query: 'm'", "function(e) " + removal + " e.note = 'eight up' end");
        });
    twins.limit(Limit.WORLD_BYTES, twins.fast.world.bytes() + 2);

    assertThat(twins.tick().toString()).contains("worldBytes");
    twins.compareStates();
  }

  /** A large value's view outlasts its call, and only the general tier makes one for a read. */
  @Test
  void norUntilTheRunEndsIfAnEarlierCallLeftAViewOpen() {
    TwinWorlds twins = new TwinWorlds("{}", "an open view");
    twins.both(
        world -> {
          world.eval("world.ent('m', {note = '', names = {a = 'x', b = ('x'):rep(9000)}})");
          world.eval("for i = 1, 3 do world.emit('a', i) end");
          return world.system(
              "s",
              "on: 'a'",
              """
              function(event)
                local e = world.get(1)
                if event.data == 1 then print(e.names.a)
                elseif event.data == 2 then e.names.b = nil
                else e.note = ('x'):rep(5000) end
              end""");
        });
    twins.limit(Limit.WORLD_BYTES, twins.fast.world.bytes() + 2);

    assertThat(twins.tick().toString()).contains("worldBytes");
    twins.compareStates();
  }

  /** What watches a field sees the changes that are made in its columns. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "e.pos.x = (e.id + world.tick) % 2 == 0 and e.id or nil",
        "local k = world.tick % 2 == 0 and 'z' or 'y' e.pos[k] = not e.pos[k] and 1 or nil",
        "table.insert(e.list, e.id) if world.tick % 2 == 0 then table.remove(e.list) end",
        "local pos = e.pos if e.id == world.tick then world.del(e) end pos.on = not pos.on or nil",
        "local list = e.list if e.id == world.tick then world.del(e) end table.insert(list, 1)",
        "table.insert(e.none, 1) table.remove(e.none) table.insert(e.body.marks, e.id)"
      })
  void searchesAndObserversFollowChangesOfShape(String change) {
    TwinWorlds twins =
        new TwinWorlds("{components: {body: {fields: {mass: 'float', marks: 'array'}}}}", change);
    String search = " e.y += #world.near({x = 0, y = 0}, 4, 'm', {live = true}) ";
    String show = "function(e) print(json.encode({e.pos, e.list, e.none, e.body})) end";
    twins.both(
        world -> {
          world.eval(
              """
              for i = 1, 8 do
                world.ent('m', {y = 0, pos = {x = i, y = 1, mass = 1}, list = {}, none = {}, body = {}})
              end""");
          world.system("s", "query: 'm'", "function(e)" + search + change + search + "end");
          world.system("gone", "query: 'm', when: 'left'", show);
          return world.system(
              "seen", "query: 'm', when: 'changed', fields: ['pos', 'list', 'none']", show);
        });
    for (int tick = 0; tick < 6; tick++) {
      assertThat(twins.tick()).isInstanceOf(Outcome.class);
      twins.snapshot();
    }
    twins.compareStates();
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }
}
