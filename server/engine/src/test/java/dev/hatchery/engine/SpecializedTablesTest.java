package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Specialized code treats a script's own tables as the general tier does, and stays in use. */
class SpecializedTablesTest {
  private static final String POPULATE =
      """
      for i = 1, 6 do
        world.ent('m', {x = i, y = 0, k = ({1, 2, 0.5, 'a', true, 0})[i], kind = ({'a', 'b', 'c'})[i % 3 + 1],
          list = {1, 2}, pos = {x = i, y = 2}})
      end""";

  /** One a line, for {@link TwinWorlds#scriptOfCase}. */
  private static final String CASES =
      """
      | local t = {} for i = 1, 3 * e.x do table.insert(t, i) t[#t + 1] = e end while #t > 2 do table.remove(t) end print(table.remove(t) == e, table.remove(t), table.remove(t))
      | local t = {} t[3], t[6] = 'c', 'f' for i = 1, e.x do table.insert(t, i) print(#t) t[#t + 1] = i print(#t) end
      | local t = {} for i = 1, 90 do t[i] = i end for i = e.x, 89 do t[i] = nil end print(table.remove(t), #t) table.insert(t, nil) t[#t] = e.none print(#t)
      local M = {__len = function() return 1 end} | local t = setmetatable({4, 5, 6}, e.x > 3 and M or nil) table.insert(t, 7) print(table.remove(t), t[1], t[2], t[3], t[4])
      | local t = e.x > 3 and e.list or {1} table.insert(t, e.x) table.insert(t, 9) e.y += table.remove(t) + #t
      local T, R = {1, 2, 3}, {n = 0} | local t, r = e.x > 1 and T or {0}, e.x > 1 and R or {n = 5} table.insert(t, e.x) t[1] += 1 r.n += 1 e.y += table.remove(t) + t[1] + r.n
      | local t = {7, 8} for i = 1, 3 do t[e.k] = (t[e.k] or 0) + i end for k, v in pairs(t) do print(k, v) end print(t[e.none], t[-0 * e.x], t[0 / 0 * e.x])
      local M = {__index = {n = 9}, __newindex = function(t, k, v) rawset(t, k, -v) end} | local all = {setmetatable({n = 1}, M), {m = 1, n = 2}, {n = 3}} for i = 1, 9 do local t = all[i % 3 + 1] print(t.n) t.n = i % 2 == 0 and i or i == 3 and 4 or t.n t.n = i == 5 and 0 or t.n rawset(t, 'n', i ~= 3 and t.n or nil) end
      | print(e.x .. ',' .. -e.x, 1021 + e.x .. e.kind .. -0 * e.x, ('%d %3d %.1f %d'):format(e.x - 3, e.x, e.x / 4, 1021 + e.x))
      local F = {'x', 'y', 'pos', 'a_name_of_over_sixteen_letters'} | for i, k in ipairs(F) do if type(e[k]) == 'number' then e[k] += i elseif i == e.x then break else print(k, e[k] == nil) end end
      local W = {b = 2, 5, a = 'x', 6, [0.5] = true} | for k, v in pairs(W) do print(k, v) if v == e.x then return end end for i, v in ipairs(W) do e.y += i * v end
      local W = {a = 1, b = 2, c = 3} W.b = nil | for k, v in pairs(W) do e.pos[k] = v end
      local W = {a = 1, b = 2, c = 3} | for k, v in pairs(W) do rawset(W, 'c', e.x > 3 and v or nil) e.y += v end
      local F = {'x', 'y'} | for _, k in ipairs(F) do if e.x > 3 then goto over end e[k] += 1 ::over:: end for _, k in ipairs(F) do if k == 'y' then goto out end e[k] += 1 end e.y = 0 ::out::
      local F = {'x', 'y'} | local fs, last = {} for i, k in ipairs(F) do local n = i fs[i] = function() n += #k return n end last = {v = n} k = k .. i print(k) end print(fs[1](), fs[2](), last.v, {})
      local R = {{name = 'x', f = function(v) return v + 1 end}, {name = 'y', f = math.abs}} | for _, r in ipairs(R) do for _, q in pairs(R) do e.pos[r.name] = q.f(e[q.name]) if e.x == 2 then break end end end
      | for i, d in ipairs({{1, 0}, {0, -1}, {e.x, e.y}}) do d[1] += i e.y += d[1] * d[2] % 5 end for _, v in ipairs({1, e.x > 4 and e.none or 2, e.none, 4}) do e.y += v end print({})
      | local t = {a = e.x, b = 2} t[1] = 7 t.c = 3 for k, v in pairs(t) do t.b += v print(k, v) end for _, v in ipairs(t) do t[1] = 0 e.y += v + t.b end
      | local t = {1, 2} for i, v in ipairs(t) do if i < 4 then t[i + 1] = v + e.x end e.y += v end local u = {a = 1, b = 2} for k in pairs(u) do u.b = nil print(k) end
      local F = {'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'} | for _, a in ipairs(F) do for _, b in ipairs(F) do for _, c in ipairs(F) do e.y += #a + #b + #c + e.pos.x end end end
      local A = {} A.__index = A function A:rate() return 1 end function A:step(e) self.n += 1 return self:rate() + self.n, e end local B = setmetatable({rate = function() return 2, 3 end}, A) B.__index = B local K = {a = setmetatable({n = 1}, A), b = setmetatable({n = 2}, B), c = setmetatable({n = 3}, B)} | e.y += K[e.kind]:step(e) local s = K[e.kind] print(s:rate()) print(s.rate(math.random(9)), s.n)
      local function class(k) local C = {} C.__index = C function C.new(e) return setmetatable({e = e, part = {get = function() return k end}}, C) end function C:twice() self.e.y += k return self end return C end local K = {a = class(1), b = class(2), c = class(3)} | e.y += K[e.kind].new(e):twice():twice().part.get() local o = K[e.kind].new(e) print(o:twice() == o, o)
      local A = {f = function(self) return self.n end} A.__index = A local K = {a = setmetatable({n = 1}, A), b = setmetatable({n = 2}, A)} | if e.x == 3 then K.c = setmetatable({n = e.x}, A) end local o = K[e.kind] if o then e.y += o:f() end
      local F = {'x', 'y', 'absent', 'id'} | local k = F[e.id % 4 + 1] print(e[k]) if k ~= 'id' then e[k] = (e[k] or 0) + 1 world.res[k] = (world.res[k] or 0) + e.x end e.y += e.x
      local F = {a = 'pos', b = 'list', c = 'pos'} | local k = F[e.kind] local held = e[k] e[k] = {x = #held + 1, y = e.y} e[k].x += 1 held[next(held)] = 5 print(json.encode(held))
      | local k = e.id > 3 and 'x' or 'y' for i = 1, 3 do e[k] += i k = i == 1 and 'x' or e.id == 2 and 'y' .. '' or k end
      | local s = e.kind .. 'bcd' for i = -6, 6, 1.5 do print(s:sub(i), s:sub(e.x - 3, i), string.sub(s, i, 1e300)) end print(s:len(), s:byte(), s:byte(2.5), ('x'):rep(2), s:sub(0 / 0, 2))
      | print(e.kind:byte(e.x - 3)) print(string.sub(e.x > 3 and 1234 or 'abcd', 2, '3'), string.len(e.x * 10))
      local V = {sub = function(a, b) return b end} V.__index = V | local all = {'text', setmetatable({}, V)} print(all[e.id % 2 + 1]:sub(2))
      | if e.x == 3 then string.len = string.upper end print(e.kind:len())
      | for _, n in ipairs({e.x * 1e9, -e.x - 0.5, 2^70 + 2^33, 0 / 0, 2^31}) do local by = (e.x - 3) * 15.5 print(bit32.band(n, -2), bit32.bor(n, e.x), bit32.bxor(n, 7), bit32.btest(n, 2^31 + 1), bit32.lshift(n, by), bit32.rshift(n, by), bit32.rshift(1, n)) end print(bit32.band(e.x, '3'))
      local function count(...) return select('#', ...) end | local t = {} for i = 1, 5 * e.x do t[i] = i end e.y = math.max(unpack(t)) + math.min(9, unpack(t)) + count(unpack(t)) + count(1, 2, 3, 4, 5, 6, unpack(t))
      local function count(...) return select('#', ...) end | local t = {} for i = 1, 5 * e.x do t[i] = i end print(1, 2, unpack(t)) e.y = math.floor(unpack(t)) count(e, e, e, unpack(t))
      local function count(...) return select('#', ...) end local function on(t) return count(1, unpack(t)) end local function all(t) return unpack(t) end | local t = {} for i = 1, 5 * e.x do t[i] = i end e.y = on(t) + count(all(t)) + count(0, 0, all(t))
      local F = {'x', 'y'} | for _, k in ipairs(F) do local t = {} t[k] = 1 if e.x > 2 then t[k] = 2 end print(t.x, t.y) end
      local S = {a = 2, b = 'many', c = 3} | for k, v in pairs(S) do if k ~= e.kind and tonumber(v) then for i = 1, v do e.y += i end end end
      local A = {} A.__index = A function A:all() return 1, 2, 3, 4, 5, 6, 7, 8, 9 end local K = {a = setmetatable({}, A), b = setmetatable({}, A), c = setmetatable({}, A)} | e.y += math.max(K[e.kind]:all())
      | local t = {e.pos, e.list, e, false} for i, v in ipairs(t) do e.pos = {x = i, y = 0} print(v and v.x, v == e.pos) end
      local F = {'x', 'y'} | for _, k in ipairs(F) do for o in world.select('m') do o[k] += e[k] % 3 if o.id == 4 then break end end end
      local F = {'x', 'y'} | for _, k in ipairs(F) do world.res[k] = (world.res[k] or 0) + 1 end local k = F[e.id % 2 + 1] world.res.x += 1 world.res[k] += 2 world.res.y += world.res[k]
      local F = {'x', 'y', 'z'} | for i, k in ipairs(F) do if e.x == 4 then table.insert(F, 'w') end if e.x == 5 and #F > 3 then table.remove(F) end print(k) if i > 6 then break end end
      local F = {'x', 'y', 'z'} local function grow(n) if n > 0 then return grow(n - 1) end F[2] = 'kind' end | for i, k in ipairs(F) do if world.tick == 3 then grow(2) end print(e[k]) end
      local F = {'x', 'y'} | local prev for _, k in ipairs(F) do local t = {v = e[k]} if prev then prev.v += 1 print(prev.v, prev == t) end prev = t end print(prev.v)
      local function find(t, want) for k, v in pairs(t) do if v == want then return k, v end end end local T = {a = 1, b = 2, c = 3} | print(find(T, e.x)) print(find({p = 4, q = e.x}, 4)) print((find({e.x, 5}, 5)))
      | local t = {[0] = 'zero'} print(select('#', table.remove(t)), t[0]) local u = json.decode('[1]') table.insert(u, false) print(table.remove(u), table.remove(u), json.encode(u), select('#', table.insert(u, 1)))
      | local t = {1, 2, 3, 4} print(t) t[4] = nil t[2] = nil print(table.remove(t), #t) t[e.x / 2] = 1 t[-e.x] = 2 t[2^32 + 1] = 3 t[#t + 1] = 4 for k, v in pairs(t) do print(k, v) end
      local function id(...) return ... end local function bump(...) local a, b = ... a = 0 return {...} end | local t = {} for i = 1, 4 * e.x do t[i] = i end local u = bump(unpack(t)) u[1] = 9 print(t[1], #table.pack(id(unpack(t))), pcall(id, unpack(t))) return id(unpack(t))
      | local t = {} for i = 1, 4 * e.x do t[i] = 65 end print(string.char(unpack(t)), ('%d'):format(unpack(t)))
      local A = {} A.__index = A function A:f(n) return n > 3 and self or nil, n end local K = {a = setmetatable({v = 1}, A), b = setmetatable({v = 2}, A)} | print(pcall(function() return K[e.kind]:f(e.x):f(e.x) end))
      local A = {} A.__index = A function A:inc(t) t.n += self.v return t end local K = {a = setmetatable({v = 1}, A), b = setmetatable({v = 2}, A), c = setmetatable({v = 3}, A)} | local t = {n = 0} local u = K[e.kind]:inc(t) u.n += 1 print(t.n, u.n) K[e.kind]:inc(e.pos.x and {n = 1})
      local A = {} A.__index = A function A:at(e) return e[self.k] end local K = {a = setmetatable({k = 'x'}, A), b = setmetatable({k = 'pos'}, A), c = setmetatable({k = 'none'}, A)} | local v = K[e.kind]:at(e) if e.kind == 'a' then e.y += v elseif v then v.x += 1 end
      local F = {'x', 'id'} | print(pcall(function() e[F[e.id % 2 + 1]] = 1 end)) for _, k in ipairs(F) do print(pcall(function() e[k] = 2 end)) end
      local A = {} A.__index = A function A:count(...) return select('#', ...) end local o = setmetatable({}, A) | local t = {} for i = 1, 5 * e.x do t[i] = i end e.y = o:count(unpack(t)) + o:count(1, unpack(t))
      """;

  static Stream<String> cases() {
    return CASES.lines();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void bothTiersAgree(String line) {
    TwinWorlds twins = warmedUp(line);
    long steps = twins.fast.world.system("s").lastSteps();
    for (long limit = steps + 1; limit >= steps - 1; limit--) {
      twins.limit(Limit.STEPS_PER_RUN, limit);
      twins.tick();
    }
    twins.compareStates();
  }

  /** A kind of guess that is often wrong is given up, and arithmetic must not go with it. */
  @Test
  void unexpectedKeysLeaveNumbersUnboxed() {
    String unexpected = " do local k = e.x > 3 and 'x' local unused = e[k] end";
    TwinWorlds twins =
        warmedUp("|" + unexpected.repeat(6) + " for i = 1, 2000 do e.y = (e.y + e.x) % 7 end");
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    twins.fast.tick();
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(6 * 2000 * 8);
  }

  private static TwinWorlds warmedUp(String line) {
    TwinWorlds twins = new TwinWorlds("{}", line);
    Object defined =
        twins.both(
            world -> {
              world.eval(POPULATE);
              return world.system("s", "query: 'm'", TwinWorlds.scriptOfCase(line));
            });
    assertThat(defined).isInstanceOf(Outcome.class);
    for (int tick = 0; tick < 8; tick++) {
      assertThat(twins.tick()).isInstanceOf(Outcome.class);
    }
    twins.compareStates();
    assertThat(twins.fast.world.system("s").specialized()).as(line).isTrue();
    return twins;
  }
}
