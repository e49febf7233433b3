package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaHost;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.syntax.Stat;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class BudgetTest {
  private static final long MEGABYTE = 1 << 20;
  private static final Budget SMALL = new Budget(5_000_000, 4 * MEGABYTE, 4 * MEGABYTE, 0);

  @TestFactory
  Stream<DynamicTest> runawaysEndWhateverCatchesThem() {
    return Cases.of(
        """
        while true do end --> STEPS
        repeat until false --> STEPS
        ::again:: goto again --> STEPS
        for i = 1, 0, 0 do end --> STEPS
        for _ in math.abs, 1 do end --> STEPS
        local function f() return f() end f() --> STEPS
        while true do pcall(error) end --> STEPS
        string.find(("a"):rep(5000), ".-.-.-.-.-b") --> STEPS
        string.find(("a"):rep(1e5), ("a"):rep(5e4) .. "b", 1, true) --> STEPS
        string.find(("("):rep(1e5), "%b()") --> STEPS
        local t = {} for i = 1, 1e3 do t[i] = "" end for i = 1, 1e4 do table.concat(t) end --> STEPS
        local t = {} for i = 1, 1e5 do t[i] = i * 7919 % 1e5 end table.sort(t) --> STEPS
        local t = {} for i = 1, 1e4 do t[-i] = i end for k in pairs(t) do t[k] = nil end for i = 1, 1e4 do next(t) end --> STEPS
        local a, b = ("x"):rep(1e6), ("x"):rep(1e6) for i = 1, 1e3 do local same = a == b end --> STEPS
        local t, key = {}, ("x"):rep(1e6) for i = 1, 1e3 do t[key] = i end --> STEPS
        local t = {} for i = 1, 40 do t = {t, t} end json.encode(t) --> STEPS
        local function f() return 1 + f() end f() --> DEPTH
        local function f() pcall(f) end f() --> DEPTH
        local t = setmetatable({}, {__index = function(t, k) return t[k] + 1 end}) return t.x --> DEPTH
        local function f() return (string.gsub("a", "a", f)) end f() --> DEPTH
        local function f() table.sort({1, 2}, f) end f() --> DEPTH
        tostring(setmetatable({}, {__tostring = tostring})) --> DEPTH
        local s = "x" while true do s = s .. s end --> CALL_BYTES
        string.rep("x", 1e10) --> CALL_BYTES
        string.rep("", 1e9, "x") --> CALL_BYTES
        local t = {} for i = 1, 1e12 do t[i] = i end --> CALL_BYTES
        local list while true do list = {list} end --> CALL_BYTES
        local f while true do local g = f f = function() return g end end --> CALL_BYTES
        local t, s = {}, ("x"):rep(1e4) for i = 1, 1e4 do s = s .. "x" t[i] = s end --> CALL_BYTES
        local s = ("x"):rep(3e3) s:gsub(".", s) --> CALL_BYTES
        local function f(...) f(1, 2, 3, 4, ...) end f() --> CALL_BYTES
        table.move({}, 1, 1e9, 1) --> CALL_BYTES
        table.sort(setmetatable({}, {__len = function() return 1e9 end})) --> CALL_BYTES
        """,
        (script, kind) -> {
          String guarded = "xpcall(function()\npcall(function() " + script + " end) end, print)";
          Scripts scripts = new Scripts();
          BudgetExceeded overrun =
              catchThrowableOfType(BudgetExceeded.class, () -> scripts.run(guarded, SMALL));
          assertThat(overrun).as(script).hasMessageStartingWith("script:2: ");
          assertThat(overrun.kind().name()).as(script).isEqualTo(kind);
          assertThat(scripts.printed).isEmpty();
          assertThat(scripts.run("return 1")).isEqualTo("1");
        });
  }

  @Test
  void stepsAreTheWeightsOnTheTree() {
    Scripts scripts = new Scripts();
    LuaClosure function =
        (LuaClosure)
            scripts.load(
                """
                function(n)
                  for i = 1, 10 do if i > 5 then n = math.floor(n ^ 2 % 7) end end
                  ::again::
                  n += 1
                  if n < 100 then goto again end
                end
                """);
    List<Stat> body = function.tree().body();
    int loop = ((Stat.NumericFor) body.get(0)).weight();
    int jump =
        ((Stat.Goto) ((Stat.If) body.get(3)).branches().get(0).body().get(0)).jump().weight();
    long steps = function.tree().weight() + 10L * loop + 98L * jump;

    scripts.state.beginRun(Scripts.steps(steps), false);
    scripts.state.call(function, 1.0);
    assertThat(scripts.state.stepsUsed()).isEqualTo(steps);
    scripts.state.setStepsLeft(steps - 1);
    assertThatThrownBy(() -> scripts.state.call(function, 1.0)).hasMessageContaining("step budget");
    scripts.state.setStepsLeft(steps);
    scripts.state.call(function, 1.0);
  }

  @Test
  void codeAfterAVastAmountOfCodeWeighsMoreButNotAfterData() {
    String function = " return function(n) return n + n end";
    List<Integer> weights =
        Stream.of(
                "",
                "t = {" + "{1, 'a'},".repeat(20_000) + "}",
                "local n = 0 " + "n = n + n ".repeat(11_000))
            .map(before -> ((LuaClosure) new Scripts().load(before + function)).tree().weight())
            .toList();
    assertThat(weights.get(1)).isEqualTo(weights.get(0));
    assertThat(weights.get(2)).isGreaterThan(5 * weights.get(0));
  }

  @Test
  void countsDoNotDependOnWhatRanBefore() {
    for (int seed = 0; seed < 40; seed++) {
      Chunk chunk = Lua.compile(ProgramGenerator.program(seed), "script");
      Set<List<Long>> counts = new HashSet<>();
      Scripts reused = new Scripts();
      for (Scripts scripts : List.of(reused, reused, new Scripts())) {
        scripts.state.beginRun(Budget.DEFAULT, false);
        scripts.state.call(chunk.instantiate(scripts.state));
        counts.add(List.of(scripts.state.stepsUsed(), scripts.state.bytesUsed()));
        scripts.state.endRun();
      }
      assertThat(counts).as("seed %d", seed).hasSize(1);
    }
  }

  @Test
  void depthIsCountedExactlyFromWhereTheHostSaysItStarts() {
    String nest = "local function f(n) if n > 1 then f(n - 1) end end f(%d) return 'ok'";
    Budget nested = new Budget(SMALL.steps(), MEGABYTE, MEGABYTE, 9_000);
    assertThat(Scripts.eval(nest.formatted(9_999))).isEqualTo("ok");
    assertThatThrownBy(() -> Scripts.eval(nest.formatted(10_000))).hasMessageContaining("depth");
    assertThatThrownBy(() -> new Scripts().run(nest.formatted(1_000), nested))
        .hasMessageContaining("depth");
  }

  @Test
  void theLargestFramesFitEvenFromASmallStack() throws Exception {
    String locals =
        IntStream.range(0, 190)
            .mapToObj(i -> "local v" + i + " = n + 1 ")
            .collect(Collectors.joining());
    String nested = "math.max(n, ".repeat(45) + "g(n)" + ")".repeat(45);
    List<String> scripts =
        List.of(
            "local g local function f(n) "
                + locals
                + "return 1 + "
                + nested
                + " end function g(n) "
                + locals
                + " return f(n) end f(1)",
            "local function f() return (string.gsub('a', 'a', function() return pcall(table.sort, {1, 2}, f) end)) end f()");
    for (String script : scripts) {
      FutureTask<BudgetExceeded> task =
          new FutureTask<>(
              () -> catchThrowableOfType(BudgetExceeded.class, () -> Scripts.eval(script)));
      new Thread(null, task, "small stack", 512 << 10).start();
      assertThat(task.get().kind()).isEqualTo(BudgetExceeded.Kind.DEPTH);
    }
  }

  @Test
  void appendingToALocalStringCountsOnlyItsGrowth() {
    assertThat(new Scripts().run("local s = '' while #s < 1e4 do s ..= 'x' end return #s", SMALL))
        .isEqualTo("10000");
  }

  @Test
  void aSmallTableThatNeverLeavesItsVariableCountsNoBytes() {
    String loop = "local n = 0 for i = 1, 1e5 do local p = {x = i, y = 1} n += %s end return n";
    assertThat(new Scripts().run(loop.formatted("p.y"), SMALL)).isEqualTo("100000");
    assertThatThrownBy(() -> new Scripts().run(loop.formatted("rawlen(p)"), SMALL))
        .hasMessageContaining("one call allocated");
  }

  @Test
  void eachCallHasItsOwnBytesButWhatTheyKeepAddsUp() {
    Scripts scripts = new Scripts();
    LuaFunction function =
        scripts.load(
            "local kept = {} return function(keep) local s = ('x'):rep(1.5e6) if keep then kept[#kept + 1] = s end end");
    LuaState state = scripts.state;
    state.beginRun(SMALL, false);
    for (int i = 0; i < 10; i++) {
      state.call(function, false);
      assertThat(state.escaped()).isFalse();
    }
    state.call(function, true);
    state.call(function, true);
    assertThat(state.escaped()).isTrue();
    assertThatThrownBy(() -> state.call(function, true))
        .hasMessageContaining("one run kept more than");
  }

  @Test
  void theHostGetsRegularCheckpointsAndMayAbort() {
    AtomicInteger checkpoints = new AtomicInteger();
    LuaState state =
        Lua.newState(
            new LuaHost() {
              @Override
              public void checkpoint() {
                if (checkpoints.incrementAndGet() == 10) {
                  throw new IllegalStateException("stop");
                }
              }
            });
    Chunk chunk =
        Lua.compile("while true do pcall(function() while true do end end) end", "script");
    assertThatThrownBy(() -> state.load(chunk, Budget.DEFAULT)).hasMessage("stop");
    assertThat(state.stepsUsed()).isBetween(1_000_000L, 1_001_000L);
  }

  @Test
  void keysWithEqualHashCodesStillWork() {
    assertThat(
            Scripts.eval(
                """
                local keys = {""}
                for i = 1, 16 do
                  local longer = {}
                  for _, key in ipairs(keys) do
                    longer[#longer + 1] = key .. "Aa"
                    longer[#longer + 1] = key .. "BB"
                  end
                  keys = longer
                end
                local t, sum = {}, 0
                for i, key in ipairs(keys) do t[key] = i end
                for i, key in ipairs(keys) do sum += t[key:lower():gsub("aa", "Aa"):gsub("bb", "BB")] - i end
                return sum, next(t) == keys[1]
                """))
        .isEqualTo("0 true");
  }
}
