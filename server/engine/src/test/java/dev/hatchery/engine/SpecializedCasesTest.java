package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Corners where specialized code could part from the general tier. */
class SpecializedCasesTest {
  private static final String DOCUMENT =
      """
      {components: {body: {fields: {mass: 'float', tags: 'array'}}, flag: {type: 'tag'}},
       resources: {hits: 0, map: {cells: [1, 2, 3]}}}""";
  private static final String POPULATE =
      """
      for i = 1, 3 do
        world.ent('m', {x = i, y = 0, name = 'e' .. i, on = true, pos = {x = i, y = 2}, body = {mass = 1},
          list = {1, json.null, 3}, bag = {{n = 1}, {n = 2}, {n = 3}}})
      end""";

  /** One a line, for {@link TwinWorlds#scriptOfCase}. */
  private static final String CASES =
      """
      | e.y = -0 + -0 * e.x e.pos.x = -e.y - 0 e.x = e.y - e.y print(1 / e.y, 1 / e.pos.x, 1 / e.x)
      | local a = 1 local function f() a = a + 1 return a end print(a + f(), a .. f(), a == f(), a < f(), ({a, f()})[1]) a += f() a ..= f() print(a)
      | local t = {5} local function f() t = {6} return 1 end print(t[f()]) local u = t t[f()] = f() t[f()] += f() print(u[1], t[1])
      | local k, t = 1, {} local function f() k = k + 1 return 9 end t[k] = f() t[k], k = f(), 7 print(t[1], t[2], t[3])
      | print(tostring(e.pos), tostring(e.bag[2]), tostring(e), tostring(function() end), tostring({}))
      | local t = {} t[e.pos], t[e.bag[1]], t[e] = 1, 2, 3 for k, v in pairs(t) do print(v) end print(t[e.pos], t[e])
      | print(math.modf(e.x / 2)) print(math.frexp(e.x)) print(math.log(e.x, 2), math.log(e.x), math.fmod(e.x * 1e300, 7), e.x * 1e300 % 7, math.pow(e.x, 0.3), math.ldexp(e.x, 2.5), math.atan2(e.x, 2), math.round(-e.x / 2), math.sign(-0))
      | print(math.min(0/0, e.x), math.max(e.x, 0/0), 1 / math.min(0, -0), 1 / math.max(-0, 0), math.clamp(e.x, 5, 1), math.floor(e.x, 3), math.tan(1e300 * e.x), math.sinh(e.x))
      | print(math.random(1.5, 3.5), math.random(2.7), math.random(-2^53, 2^53), math.random(1, 1/0))
      | print(math.random(1.2, 1.4), math.random(1))
      | e.y = math.random(0.5)
      | for i = 1, 0/0 do print(i) end for i = e.x, 1, 0 do print(i) break end for i = 1, 2, 0/0 do print(i) end for i = 0.1, 1, e.x / 10 do e.y += i end
      | for i = '1', 2 do e.y += i end
      | for i = 1, 3 do local j = i i = i * 2 e.y += i + j end local fs = {} for i = 1, 2 do fs[i] = function() i = i + 1 return i end end print(fs[1](), fs[2](), {})
      | print(#e.list, e.list[2], e.list[0], e.list[1.5], e.list[0/0], e.list.x, e.pos[1], #e.pos) for i, v in ipairs(e.list) do print(i, v) end
      | e.list[2] = 4 e.list[1] = json.null e.list[3] = true e.pos.x = json.null e.pos.y = false e.on = 3 e.x = false
      | e.x = -0 e.pos.x = -0 e.list[1] = -0 world.res.hits = -0 print(1 / e.x, 1 / e.pos.x, 1 / e.list[1], 1 / world.res.hits)
      | local p = e.pos e.pos = nil p.x = 5 print(p.x, e.pos) e.pos = p
      | local p = e.pos e.pos = 4 e.pos = {x = 9} e.y = p.x
      | local item = e.bag[2] table.remove(e.bag, 1) item.n += 10 e.y = item.n e.bag[3] = {n = 0}
      | local b = e.body world.unt(e, 'body') b.mass = 4 e.y = b.mass world.tag(e, 'body') e.x = e.body.mass
      | local p = e.pos world.del(e) p.x = 7 e.x = 8 e.name = 'z' e.list[1] = 4 print(p.x, e.pos.x, e.x, e.name, e.list[1], world.has(e, 'm'), e.flag)
      | e.pos.x = (function() e.pos = {x = 1, y = 1} return 5 end)()
      | e.y = e.bag[(function() e.bag = {{n = 7}} return 1 end)()].n
      | e.body.tags = {1} e.body.tags[1] = 2 e.body.mass = nil e.y = e.body.mass e.body.tags[1] = nil
      | local cells = world.res.map.cells world.res.map = {cells = {4}} cells[1] = 9 e.y = cells[1] + world.res.map.cells[1]
      | world.res.hits += 1 for k, v in pairs(world.res) do print(k, type(v) == 'number' and v) end print(json.encode(world.res)) world.res.hits += 1 e.all = world.res
      | world.res.p = {a = e.x, q = {b = 2}} local p = world.res.p e.y = p.a + p.q.b p.a += 1 e.y += p.a * world.res.p.a p.q = {b = 5} e.y += p.q.b
      | world.res.p = {a = e.x} local p = world.res.p for i = 1, 2 do e.y += p.a + world.res.p.a world.res.p = {a = 10 * i} end
      | world.res.p = {a = e.x} e.y = world.res.p.a pcall(function() world.res.p.a = 7 end) e.y += world.res.p.a world.res.p = {a = '3'} e.y += world.res.p.a
      local W, N, H = {{1, 0}, {0, -1}, {2}}, {3, 4.5, false}, {1, nil, 3} | for i, w in ipairs(W) do e.y += i * w[1] + (w[2] or 9) end for _, n in ipairs(N) do print(n) end for _, h in ipairs(H) do e.y += h end
      local W = {{x = 1}, {x = 2}} | for i, w in ipairs(W) do w.x += 1 if i == 1 and #W < 4 then table.insert(W, {x = 7}) end e.y += w.x end
      local W = {1, 2, 3} | for i, w in ipairs(W) do W[3] = e.x > 1 and 5 or nil w += 1 e.y += w end
      | world.res.digits = ('0'):rep(99) e.y = world.res.digits + 1
      | world.spawn{prototype = world.ent('c', {x = -0, on = false, name = 'a'})} world.spawn{prototype = e} world.ent('c', {name = 'é'})
      | world.res.hits += 1 world.res.hits = nil world.res.hits = (world.res.hits or 5) + 1
      | print(world.get(0), world.get(-1), world.get(1.5), world.get(0/0), world.get(2^63), world.exists(nil), world.has(99, 'm'), world.get(nil))
      | print(world.has(e, ' m '), world.has(e, 'a_tag_with_a_name_long_enough_to_cost_steps_at_each_use')) world.tag(e, 'a, b') world.unt(e, '') world.tag(99, 'x')
      | for i = 1, 100 do world.tag(e, 't' .. i) e.y += world.has(e, 't50') and 1 or 0 end for i = 1, 100 do world.unt(e, 't' .. i) end
      | local function f(...) return select('#', ...), ... end print(f(f(f(table.unpack({}, 1, 7))))) print(#{f(table.unpack({}, 1, 30))})
      | local function f() return 1, 2, 3, 4, 5, 6, 7, 8 end print(#{f()}, #{0, f()}, #{n = 1, f()}) local t = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, string.byte('abc', 1, 3)}
      | local t = {1, e.none, 3} e.y = #t local u = {a = e.none} u.b = 1 u.a = 2 for k in pairs(u) do print(k) end
      | local t = {} t[1] = 1 t[2] = 2 t.a = 3 t[#t + 1] = 4 t['b'] = 5 local k = 'c' t[k] = 6 e.y = #t + t[-0 + 1] print({})
      | local s = '' for i = 1, 40 do s = s .. i .. ',' s ..= 'x' end e.name = s
      | local s = setmetatable({}, {__concat = function(a, b) return a end}) s = s .. 'a' .. 'b' s = s .. 1 .. 2 .. 3
      local M = {__index = function(t, k) return 3 end, __newindex = function(t, k, v) rawset(t, k, v * 2) end} | local t = setmetatable({}, M) t.a = 1 e.y = t.a + t.b
      local M = {__metatable = 1} | local t = setmetatable({x = 1}, M) print(getmetatable(t)) e.y = t.z or t[1] or 2
      local A = {k = 1} local B = setmetatable({}, {__index = A}) local C = {__index = B} | local t, name = setmetatable({}, C), 'k' e.y = t.k + t[name] + (t.z or t[2] or B.z or B[name])
      local M = {} | local t = setmetatable({}, M) e.y = t.k or 0 rawset(M, '__index', {k = 4})
      local T = {} | e.y = T.k or 0 setmetatable(T, {__index = {k = 4}})
      local T, name = {k = 1}, 'k' for i = 2, 2^15 do T['n' .. i] = 1 end | T.more = 1 e.y = T[name]
      | e.pos['a name so long that it is not plain, though it is still free when it is written out'] = 1
      local T = setmetatable({}, {__index = {1, 2}, __len = function() return 7 end, __ipairs = function() return next, {5}, nil end}) | e.y = T[1] + #T for _, v in ipairs(T) do e.y += v end
      local done = false local function finish() done = true end | while not done do pcall(finish) end e.y += 1
      local words = ('a b c d e f g h i j k l m n o p'):gmatch('%a') | print(words()) e.y = e.name + 1
      local words = ('a b c d e f g h i j k l m n o p'):gmatch('%a') | print(words()) e.y = #e.name
      | math.floor = math.ceil e.y = math.floor(0.5)
      | _G.fresh = (fresh or 0) + 1 e.y = fresh
      | local _ENV = {e = e, q = 1} q = q + 1 e.y = q
      | e.y = require('late').next()
      | e.y = os and 1 or 2 print(pcall(function() return os.time() end))
      | world.tick = 4
      | print(world.none, world.res.none, world.res[1])
      | print(pcall(error, 'x', 2)) print(pcall(function() error('y', 3) end)) print(xpcall(function() return e.none.x end, function(m) return m end))
      local function down(n) if n == 0 then return 0 end return down(n - 1) end | e.y = down(20000)
      | local near = world.near(e, 5, 'm') e.y = #near + (near[3] and 1 or 0) e.ids = near
      | for o in world.select('m pos:in') do local p = o.pos e.y += p.x e.copy = p print(pcall(function() p.x = 1 end)) end
      | for o in world.select('m') do world.unt(o.id % 3 + 1, 'm') world.ent('m', {}) break end
      | for o in world.select('nothing_has_this') do end e.y = #e.name
      | world.run('helper') e.y = #e.name
      local first = true local function spend() first = false end | pcall(spend) if first then world.run('helper') end
      | local near = world['ne' .. 'ar'] e.x += 5 e.y = #near(e, 4, 'm') e.x += 5 e.y += #near({1, 0}, 6, 'm')
      | local unused, f = {}, function() end local n = 1 local function g() n = 2 end local _ = {{}, {a = {}}} print({})
      | print(assert(e.x, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19))
      | local function f() return 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18 end local a, b = f() e.y = b
      | local function f(a, ...) local t = {...} return #t + select('#', ...), ... end e.y = f(1, 2, nil, 3) + f() + f(f(1, 2))
      | local function f(c) if c then return end return 1, 2 end print(f(e.x > 1)) e.y = math.max(0, f(e.x > 1)) print(type(f(false)))
      | local t = {} t[1] = 1 t[2] = 2 t[3] = 3 t[4] = 4 t[5] = 5 t.a = 1 t.b = 1 t.c = 1 t.d = 1 t.e = 1 t.f = 1 t.g = 1 t.h = 1 t.i = 1 t.j = 1 e.y = #t
      | local a, b = 0/0, e.x * (0/0) local t = {} print(t[a], a == b, a ~= a, a < b, not (a >= b), -b, b .. '', e.on and b or 1)
      | local v = e.name if e.x > 1 then v = 0/0 end print(v == 'e1', v == v, v) e.name = v
      | e.name = ('x'):rep(63 + e.x) e.y = e.name == ('x'):rep(64) and 1 or 0 e.name = 'Aa' e.on = e.name == 'BB' e.name = '\\255'
      | e['é'] = e.x e.pos['é'] = 2 world.res['é'] = 3 e.y = e['é'] + e.pos['é'] + world.res['é'] + (e.pos['\\255'] or 0)
      | e.y = e.name.len and 1 or 0 e.y += e.name:len() + #e.name print(e.pos.x.y)
      | local a, b = e.pos, e.pos a.x = 5 e.y = b.x print(a == b, rawequal(a, b), next(a))
      | local o = world.get(e.id % 3 + 1) local p = o.pos e.pos.x += 1 world.get(o.id).pos = {x = 7} e.y = p.x
      | for i, item in ipairs(e.bag) do if i == 1 then table.insert(e.bag, 1, {n = 9}) end item.n += 1 if i > 4 then break end end e.bag = {{n = 1}}
      | for i, item in ipairs(e.bag) do e.bag = {{n = 5}, {n = 6}} e.y += item.n end
      | (e.x > 1 and world.tag or world.unt)(e, 'on') e.y = (e.x > 2 and math.min or math.max)(e.x, 2) print((e.on and select or type)(2, 'a', 'b', 'c'))
      local function one() return 1 end | local f = one for i = 1, 3 do e.y += f(-i) f = i == e.x and math.abs or i == 2 and function() return i end or one end local g = e.x < 3 and one g()
      | e.id = 4
      | local o = world.get(2) e.y = e.x + 1 o.x += 1 e.y += e.x o.y = 'text' print(e.y) e.y = -0 print(1 / e.y)
      | local function f(c) if c then return 0 end return e.x + 1 end e.y = f(e.id == 2) + e.x if e.id > 1 then e.x = 5 end e.y += e.x
      | local a = e.x + 1 for i = 1, 3 do e.y += e.x e.x = i end e.y += e.x pcall(function() e.x = 9 end) e.y += e.x
      | local a = e.id > 1 and e.x + 1 > 2 or e.y + 1 e.y = e.x + e.y if e.id == 2 then goto over end e.x = 7 ::over:: e.y += e.x
      | local k = e.id > 1 and e.x or 'n' e.y = e.bag[e.x].n + (e.bag[1][k] or 0) e.bag[e.x].n += 1 e.pos[e.name] = 1 e.list[e.x] = k
      local M = {5, 6, 7, 8} | local x = e.x / 2 - 1 local i = math.floor(x) + 2 x += 1 print(M[i], M[x // 0.5 + 1], M[math.floor(({1, 2, 0/0, 2^31, -0, 1/0})[world.tick]) + 1])
      | e.x = -2^-1074 e.y = 2^-1074 * e.id world.res.hits = e.x print(e.x, e.y, world.res.hits) e.y = 2^1023 * world.tick
      | print(world.exists(e.id + 1), world.exists(4)) if world.tick == 2 then world.del(e.id + 1) print(world.get(e.id + 1), world.get(3)) end
      | e.y += world.has(e, 'a') and 1 or 0 for i = 1, 200 do world.tag(e, 't' .. world.tick .. i) world.unt(e, 't' .. world.tick .. i) end world.tag(e, world.tick % 2 == 0 and 'a' or 'b') world.unt(e, world.tick % 2 == 0 and 'b' or 'a')
      local M = {{1, 2, 3}, {4, 5}, {[0] = 9, 7}} | for i = 0, 3 do print(M[e.x][i]) end print(M[e.x][1] + M[e.x][e.on and 1], M[e.x].n, #M[e.x]) e.y = M[e.x][world.tick > 3 and 1.5 or 1]
      local M = {{true, false}, {false, true}, {true, true}} | e.on = M[e.x][world.tick % 2 + 1] print(M[world.tick], M[-0 + e.x][2], M[2^32 + 1], M[0/0])
      local K = {e1 = {v = 1, f = math.abs, e2 = 5}, e2 = {v = 2, e1 = 6}, e3 = {v = 'x', e1 = 7}} | local k = K[e.name] print(k.v, k.f, k[e.name], k.none, k == K.e2, K['e' .. world.tick])
      local K = {e1 = {n = 1}, e2 = {n = 2}, e3 = {n = 3}} | local k = K[e.name] K.e3.n += k.n e.y += k.n k.n += 1 e.y += K[e.name].n
      local M = {{1}, {2}, {3}} | e.y += M[e.x][1] if world.tick > 2 then table.insert(M[e.x % 3 + 1], 1, 8) end
      local M, I = {{}, {}, {}}, {__index = {n = 4}} | e.y += M[e.x].n or 1 setmetatable(M[e.x % 3 + 1], I)
      local K = {Aa = 1, BB = 2, ['a key that is too long to be free'] = 3, 4} | e.y += K[e.x > 1 and 'Aa' or 'BB'] e.key = ({'Aa', 'BB', 'BB', 'a key that is too long to be free', 1})[world.tick] e.x = K[e.key]
      local M = {[0] = 4, 5, nil, 7, [1.5] = 8, [-1] = -0} | print(M[-(e.x - 1)], M[e.x], 1 / M[e.x * 0 - 1], M[e.x / 2], M[(e.x - 2) // 2 + 1])
      local M = {{-0, 0/0}, {1/0, 2}, {3, 4}} | print(1 / M[e.x][1], M[e.x][2], M[e.x][2] == M[e.x][2]) e.y = M[e.x][1]
      local M = {{1}, {2}, {3}} | local row = M[e.x] pcall(function() M[e.x] = {9} end) e.y += row[1] + M[e.x][1]
      local M = {3, 1, 2} | e.y += M[e.x] table.sort(M) e.y += M[e.x] for _, v in ipairs(M) do e.y += v end
      local M = {1, 2, 3} | for i, v in ipairs(M) do e.y += v table.remove(M) end
      local K = {e1 = 1, e2 = 2, e3 = 3, gone = 4} K.gone = nil | e.y += K[e.name] print(K[e.on and 'gone'], K[e.none or 1]) rawset(K, 'e3', world.tick)
      local M = {{1}, setmetatable({}, {__index = function() return 7 end}), {3}} | e.y += M[e.x][1]
      | e.on = not e.on e.off = e.on if e.none == nil and e.off ~= false then e.y += 1 end e.x = e.on e.on = e.id > 1 and e.y or e.name
      | for i = 1, 3 do world.res.hits += e.x world.run('helper') e.y += world.res.hits world.res.hits = -0 e.x = 1 / world.res.hits > 0 and 1 or 2 end
      | e.x += 1 world.run('helper') e.x += 1 e.y = #world.near(e, 9, 'm', {live = true}) e.x += 20 e.y += #world.near(e, 9, 'm', {live = true})
      | for o in world.select('m') do o.y += e.x for p in world.select('m') do p.x += 1 o.y += o.x e.y += p.y end end
      | for o in world.select('m') do o.x += 1 for i = 1, 9 do world.ent('c', {x = i, name = 'n'}) end world.tag(o, 'c') o.x += world.has(o, 'c') and #o.name or 0 world.unt(o, 'c') end
      | e.flag = true e.y = world.count('flag') e.flag = nil e.body = nil e.y += world.count('body')
      local big = {} for i = 1, 600 do big[i] = {n = i} end | local o = world.get(1) if world.tick == 1 then o.bag = big end o.bag[e.id].n += 1 o.bag[#o.bag + 1] = {n = 1} e.y = o.bag[1].n
      | world.stop() e.y = #e.name
      | world.emit('a', e.pos, {after = 2}) e.y = #e.name
      | local a, b = {x = 1}, {x = 2} for i = 1, e.x do a, b = b, a end e.y = a.x * 10 + b.x
      | local a = {x = 1} local b = e.on and a or {x = 2} a.x = 3 e.y = b.x
      | local a = {x = 1} local b for i = 1, 2 do if b then e.y = b.x end a.x = a.x + 1 b = a end
      | local t = {p = {x = 1}} local q = t.p if e.on then t.p = {x = 2} end q.x = 5 e.y = t.p.x
      | local t = {f = function() return 1 end} if e.x > 1 then t.f = function() return 2 end end e.y = t.f()
      | local t = {} do local v = e.x * 2 t.f = function() return v end end local w = e.x * 5 e.y = t.f() + w
      | local function f() while true do end end if e.x > 9 then e.y = f() + 1 end if e.x > 8 then local a, b = (function() ::again:: goto again end)() e.y = a + b end
      | local function f(c) if c then return e else return nil end end local a = f(e.x > 1) print(a == nil, a == e, a ~= false, type(a), a and a.x)
      """;

  static Stream<String> cases() {
    return CASES.lines();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void bothTiersAgree(String line) {
    compare(twins(TwinWorlds.scriptOfCase(line)));
  }

  /** A loop holds a page's arrays, while what it calls replaces them. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "world.get(e.id % 2500 + 1).x += 1 e.y = e.x",
        "local o = world.get(e.id * 7 % 2500 + 1) o.on = o.on ~= true e.on = e.id % 3 == 0 o.x = -o.y",
        "world.get(e.id).x += 1 e.y = e.x e.x += 1",
        "e.x += 1 if e.id % 700 == 0 then world.run('helper') end e.x += 1",
        "e.x += 1 if e.id == 1500 then e.y = #world['ne' .. 'ar'](e, 3, 'm') end e.x += 1",
        "e.x += 1 e.y += #world.near(e, 1, 'm', {live = true}) e.x -= 2",
        "world.get(e.id % 2500 + 1).x = 'text' e.y = e.x == 'text' and 1 or 2",
        "if world.has(e, 'c') then world.unt(e, 'c') else world.tag(e.id + 1, 'c') end e.on = world.has(e, 'c')",
        "if e.id % 900 == 0 then for o in world.select('m') do o.x += e.x e.y += o.x % 3 end end"
      })
  void columnsAreReplacedUnderALoop(String body) {
    TwinWorlds twins = twins("return function(e) e.seen = 'yes' " + body + " end");
    twins.both(world -> world.eval("for i = 4, 2500 do world.ent('m', {x = i, y = 0}) end"));
    twins.tick();
    twins.snapshot();
    compare(twins);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  /** A round that makes a call is finished by a second copy of the loop's body. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "local n = e.x + 1 if e.id % 7 == 0 then e.name = 'a' .. n n *= 2 end e.x = n + e.y",
        "if e.id % 5 == 0 then world.del(e.id + 1) elseif e.id % 5 == 2 then return end e.y += 1",
        "e.x += e.id % 3 == 0 and world.emit('a') or 1 if e.x % 4 == 0 then goto over end e.y += e.x ::over::"
      })
  void aRoundGoesOnAfterItsCall(String body) {
    for (String script :
        List.of(
            "return function(e) e.seen = 'yes' " + body + " end",
            "return function(o) if o.id == 1 then for e in world.select('m') do "
                + body
                + " end end end")) {
      TwinWorlds twins = twins(script);
      twins.both(world -> world.eval("for i = 4, 150 do world.ent('m', {x = i, y = 0}) end"));
      compare(twins);
      assertThat(twins.fast.world.system("s").specialized()).isTrue();
    }
  }

  @Test
  void aSystemThatHasNoRoomForASecondCopyIsSpecializedWithout() {
    TwinWorlds twins =
        twins(
            "return function(o) for e in world.select('m') do "
                + "e.x = e.x * 0.5 + e.y ".repeat(40)
                + "end "
                + "o.y = o.x % 7 + o.y * 0.5 ".repeat(160)
                + "end");
    compare(twins);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  /** Such a column is copied for undo before the run only while writes to it are common. */
  @Test
  void writesToOtherEntitiesMayComeAndGo() {
    TwinWorlds twins =
        twins(
            "return function(e) if world.tick % 12 < 2 or e.id == 7 then"
                + " world.get(e.id * 7 % 1500 + 1).x += 1 end"
                + " assert(world.res.fails ~= e.id) end");
    twins.both(world -> world.eval("for i = 4, 1500 do world.ent('m', {x = i}) end"));
    for (int tick = 0; tick < 26; tick++) {
      twins.tick();
      twins.snapshot();
    }
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
    twins.both(world -> world.eval("world.res.fails = 1400"));
    compare(twins);
  }

  @Test
  void writesInAnyOrderPassOverTheGapAfterAShortPage() {
    TwinWorlds twins = twins("return function(e) e.x += 1 world.pick('m').x += 2 end");
    twins.both(world -> world.eval("for i = 4, 2100 do world.ent('m', {x = i}) end"));
    twins.both(world -> world.eval(TwinWorlds.SHORTEN_FIRST_PAGE));
    compare(twins);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  @Test
  void aNestedRunGetsNoBytesThatItsCallerHasUsed() {
    TwinWorlds twins =
        twins(
            """
            local function x(p) return p.x end
            return function(e)
              if e.id > 1 then return end
              for i = 1, 300 do e.y += x({x = i}) end
              world.run('greedy')
            end""");
    twins.both(
        world -> world.system("greedy", "stage: 'manual'", "function() ('x'):rep(80000) end"));
    twins.limit(Limit.BYTES_PER_CALL, 100_000);
    assertThat(((Outcome) twins.tick()).errors()).hasSize(1);
    compare(twins);
  }

  /** Specialized code remembers from its last run who has a tag, with no need to parse it. */
  @Test
  void aNestedRunDoesNotPayForATagThatItsCallerAskedAbout() {
    TwinWorlds twins =
        twins(
            "return function(e) e.on = world.has(e, 'm') if e.id == 1 then world.run('asks') end end");
    twins.both(
        world -> world.system("asks", "stage: 'manual'", "function() world.has(1, 'm') end"));
    compare(twins);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  /** The general tier lets go of them after each call, so the last call pays for all again. */
  @Test
  void viewsThatOutliveTheirCallsAreStillCounted() {
    TwinWorlds twins =
        twins(
            """
            local last
            return function(e)
              if e.id % 500 == 1 then last = 'text' end
              next(e.pos)
              if e.id == 16003 then for o in world.select('m') do rawlen(rawget(o, 'pos')) end end
            end""");
    twins.both(
        world -> world.eval("for i = 1, 16000 do world.ent('m', {pos = {x = 1}}) end return 1"));
    twins.limit(Limit.BYTES_PER_CALL, 760_000);
    assertThat(((Outcome) twins.tick()).errors()).hasSize(1);
    compare(twins);
  }

  @ParameterizedTest
  @ValueSource(strings = {"if c then return 1 end return 2", "do return end"})
  void callsThatMultiplyInLineAreCutShort(String innermost) {
    String names = IntStream.range(0, 190).mapToObj(i -> "v" + i).collect(Collectors.joining(","));
    StringBuilder script = new StringBuilder();
    script.append("local function g(c) " + innermost + " end\n");
    script.append("local function f0(c) local " + names + " = g(c) return 1 end\n");
    for (int i = 1; i <= 4; i++) {
      String term = "f" + (i - 1) + "(c) + ";
      script.append("local function f" + i + "(c) return " + term.repeat(4) + "1 end\n");
    }
    TwinWorlds twins = twins(script + "return function(e) e.seen = 'yes' e.y = f4(e.on) end");
    compare(twins);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  private static void compare(TwinWorlds twins) {
    twins.compareOver(6);
  }

  private static TwinWorlds twins(String script) {
    TwinWorlds twins = new TwinWorlds(DOCUMENT, script);
    Object defined =
        twins.both(
            world -> {
              world.eval(POPULATE);
              world.module("late", "local n = 0 return {next = function() n += 1 return n end}");
              world.system(
                  "helper",
                  "stage: 'manual'",
                  "local n = 0 return function() n += 1 world.res.hits += n end");
              return world.system("s", "query: 'm', onError: 'skipEntity'", script);
            });
    assertThat(defined).isInstanceOf(Outcome.class);
    twins.limit(Limit.STEPS_PER_RUN, 5_000_000);
    return twins;
  }
}
