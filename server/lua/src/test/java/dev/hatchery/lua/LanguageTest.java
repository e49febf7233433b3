package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.value.LuaRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What stock Lua cannot judge for us, and corners that generated programs do not reach. */
class LanguageTest {
  @TestFactory
  Stream<DynamicTest> additions() {
    return Cases.results(
        """
        return 7 // 2, -7 // 2, 7.5 // -2, 1 // 0, "9" // 2 --> 3 -4 -4 inf 4
        return setmetatable({}, {__idiv = function(_, n) return n end}) // 3 --> 3
        return 1 != 2, 1 != 1 --> true false
        local n = 1 n += 4 n -= 1 n *= 2 + 1 n /= 2 n %= 4 return n --> 2
        s = "a" s ..= 1 .. "b" return s --> a1b
        local calls, t = 0, {5} local function at() calls += 1 return t end at()[calls] += 1 return calls, t[1] --> 1 6
        local n = 1 local function bump() n += 1 end bump() bump() return n --> 3
        return math.clamp(5, 0, 3), math.clamp(-1, 0, 3), math.sign(-2), math.sign(0) --> 3 0 -1 0
        return math.round(2.5), math.round(-2.5), math.round(0.49999999999999994), math.round(2^52 + 1) - 2^52 --> 3 -3 0 1
        return table.concat(table.move({1, 2, 3}, 1, 3, 2), ","), #table.move({1, 2}, 1, 2, 1, {}) --> 1,1,2,3 2
        return unpack({1, 2}) --> 1 2
        """);
  }

  @TestFactory
  Stream<DynamicTest> corners() {
    return Cases.results(
        """
        local _ENV = {a = 1} b = 2 return a, _ENV.b, print --> 1 2 nil
        local G = _G _ENV = setmetatable({}, {__index = G}) x = 1 return x, G.x, type(x) --> 1 nil number
        local function with(_ENV) return y end return with{y = 4} --> 4
        setmetatable(_G, {__index = function(_, name) return name end}) return undefined --> undefined
        local function f(n) if n == 0 then return "done" end return f(n - 1) end return f(1e6) --> done
        local o = setmetatable({}, {__call = function(o, n) if n == 0 then return n end return o(n - 1) end}) return o(1e5) --> 0
        local function a(n) if n > 0 then return pcall(a, n - 1) end end local function b() return a(2) end return b() --> true true
        local function f() return f end local g = f f = nil return g() --> nil
        local n = 1 local function f() n = 10 return 1 end return n + f() --> 11
        local t, i = {}, 1 local function f() i = 2 return "v" end t[i] = f() return t[1], t[2] --> nil v
        local t = setmetatable({}, {__pairs = function() return ipairs{"p"} end}) for k, v in pairs(t) do return k, v end --> 1 p
        local t = setmetatable({}, {__ipairs = function() return next, {a = 1} end}) for k in ipairs(t) do return k end --> a
        return getmetatable(setmetatable({}, {__metatable = "mine", __gc = true, __mode = "k"})) --> mine
        local t = setmetatable({1, 2, 3}, {__len = function() return 2 end}) table.insert(t, 1, 0) return unpack(t, 1, 3) --> 0 1 2
        getmetatable("").__mod = string.format return "%d!" % 3 --> 3!
        local t = {[0] = "z"} t[-0] = "y" return t[0], t[-1 / math.huge], t[0 / 0] --> y y nil
        return #{1, nil, 3}, #{1, 2, nil}, #{n = 1, [1] = 1, [2] = 2}, ({[1] = "k", "item"})[1] --> 3 2 2 item
        for i = "1", "2" do return i, type(i) end --> 1 number
        local function max(...) return ... end return max(1, max("b", {} == {})) --> 1 b false
        return 0 / 0, -(0 / 0), 1 / 0, -0.0 --> nan nan inf -0
        return math.fmod(1e308, 3e-300) == math.fmod(1e308, -3e-300), math.fmod(2^200, 3), 1 ^ (0 / 0) --> true 1 1
        return xpcall(error, error, "x") --> false x
        local ok, e = pcall(assert, false, {code = 1}) return e.code --> 1
        """);
  }

  @TestFactory
  Stream<DynamicTest> order() {
    String keys =
        "local function keys(t) local s = '' for k in pairs(t) do s ..= tostring(k) .. ';' end return s end ";
    return Cases.of(
        """
        return keys{z = 1, "a", y = 1, "b"} --> 1;2;z;y;
        local t = {} t[3] = 1 t.k = 1 t[9] = 1 t[2] = 1 t[1] = 1 return keys(t) --> 1;2;3;k;9;
        local t = {a = 1, b = 2, c = 3} t.a = nil t.b = 5 t.a = 1 return keys(t) --> b;c;a;
        local t = {1, 2, 3, x = 1} local n = 0 for k in next, t do t[k] = nil t[3] = nil n += 1 end return n, keys(t) .. "." --> 3 .
        local t = {{1, "a"}, {0, "b"}, {1, "c"}, {0, "d"}} table.sort(t, function(a, b) return a[1] < b[1] end) return t[1][2] .. t[2][2] .. t[3][2] --> bda
        """,
        (script, expected) -> assertThat(Scripts.eval(keys + script)).isEqualTo(expected));
  }

  @TestFactory
  Stream<DynamicTest> json() {
    return Cases.results(
        """
        return json.encode{b = {1, 2.5, json.null}, a = "é\\n\\1\\"", c = {}, d = json.array()} --> {"a":"é\\n\\u0001\\"","b":[1,2.5,null],"c":{},"d":[]}
        return json.encode{0.1, -0.0, 2^53, 1e300, 1 / 3, -1e-7, false} --> [0.1,0,9007199254740992,1e+300,0.3333333333333333,-1e-07,false]
        return json.encode(json.decode' {"a": [ ], "b": null, "c": [null, -1.5e2]} ') --> {"a":[],"c":[null,-150]}
        return json.decode'"\\\\ud83d\\\\ude00\\\\u00e9\\\\/"', json.decode"null" == json.null, json.null --> 😀é/ true null
        local t = json.array{1} t[1] = nil return json.encode(t) --> []
        """);
  }

  @TestFactory
  Stream<DynamicTest> jsonRefusals() {
    return Cases.of(
        """
        json.encode{print} --> cannot hold a function
        local t = {} t.t = t json.encode(t) --> contains itself
        json.encode(0 / 0) --> cannot hold nan
        json.encode"\\255" --> not valid UTF-8
        json.encode{1, x = 2} --> sparse or mixed
        json.encode{[2] = 1} --> sparse or mixed
        json.encode{1, nil, 3} --> no element 2
        local t = {} for i = 1, 300 do t = {t} end json.encode(t) --> nested more than 200
        json.decode"[1,]" --> byte 4: expected a value
        json.decode"{} x" --> expected the end
        json.decode"01" --> expected the end
        json.decode"1e999" --> a finite number
        json.decode'"\\\\ud83d"' --> surrogate pair
        json.decode(("["):rep(1e5)) --> 200 levels
        """,
        (script, expected) -> assertThat(Scripts.errorOf(script)).hasMessageContaining(expected));
  }

  @Test
  void tostringTellsTablesApartTheSameWayInEveryRun() {
    String script = "return tostring({}), tostring({}), tostring(function() end), print";
    Scripts scripts = new Scripts();
    String first = scripts.run(script);
    assertThat(first).matches("table: (\\d+) table: (?!\\1)\\d+ function: \\d+ function: print");
    assertThat(scripts.run(script)).isEqualTo(first).isEqualTo(Scripts.eval(script));
  }

  @Test
  void printGoesToTheHostAsText() {
    Scripts scripts = new Scripts();
    scripts.run("print('é', nil, 1.5, '\\255') print()");
    assertThat(scripts.printed).containsExactly("é\tnil\t1.5\t\uFFFD", "");
  }

  @Test
  void randomFollowsTheKeyAndCounter() {
    Scripts scripts = new Scripts();
    LuaFunction roll =
        scripts.load(
            "function() math.randomseed(1) return math.random() + math.random(10, 20) end");
    scripts.state.beginRun(Budget.DEFAULT, false);
    for (long key : new long[] {1, 2, 1}) {
      scripts.state.setRandomKey(key);
      assertThat(scripts.state.call(roll))
          .isEqualTo(LuaRandom.draw(key, 0) + LuaRandom.between(LuaRandom.draw(key, 1), 10, 20));
    }
  }

  @Test
  void randomIsUniform() {
    assertThat(
            Scripts.eval(
                """
                local counts = {0, 0, 0, 0, 0, 0}
                for i = 1, 60000 do counts[math.random(6)] += 1 end
                return math.min(unpack(counts)) > 9600, math.max(unpack(counts)) < 10400
                """))
        .isEqualTo("true true");
  }
}
