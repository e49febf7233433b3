package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each difference between rules 1 and 2, with one chunk run under both. */
class RulesTest {
  /** Enough code to split a function, which allocates nothing and charges only its weight. */
  private static final String PADDING = " if never then " + "x = 1 ".repeat(1500) + "end ";

  /** What a call did; the steps leave out the weight of the chunk's main function. */
  private record Outcome(String results, long steps, long bytes) {}

  private static final class EmptyHostTable extends HostTable {
    @Override
    public Object get(Object key) {
      return null;
    }

    @Override
    public void set(Object key, Object value) {}

    @Override
    public int length() {
      return 0;
    }

    @Override
    public Object nextKey(Object key) {
      return null;
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 2, 0", "16, 16, 0", "17, 17, 17"})
  void aShortListCostsNoSteps(int count, long underOne, long underTwo) {
    assertSteps("select(2, 0" + ", 1".repeat(count) + ")", underOne, underTwo);
  }

  @ParameterizedTest
  @CsvSource({"2, 6, 0", "16, 48, 0", "17, 51, 51"})
  void aShortListOfBytesCostsNoSteps(int count, long underOne, long underTwo) {
    assertSteps("string.byte('" + "x".repeat(count) + "', 1, -1)", underOne, underTwo);
  }

  @ParameterizedTest
  @CsvSource({"6, 4, 0", "16, 10, 0", "17, 10, 10"})
  void aShortKeyIsFreeOnAHostTable(int length, long underOne, long underTwo) {
    assertSteps("local k = '" + "k".repeat(length) + "' host[k] = host[k]", underOne, underTwo);
  }

  @Test
  void undoCostsNoSteps() {
    long plain = stepsToOverwrite(2, false);
    assertThat(stepsToOverwrite(2, true)).isEqualTo(plain);
    // A record is 20 steps, and a copy of 1,024 slots is 256.
    assertThat(stepsToOverwrite(1, false)).isEqualTo(plain + 276);
    assertThat(stepsToOverwrite(1, true)).isEqualTo(plain + 2 * 276);
  }

  @Test
  void callsThatAreUndoneCannotMakeATableBeCopiedOverAndOver() {
    Scripts scripts = new Scripts(2);
    LuaFunction write =
        scripts.load("t = {} for i = 1, 1000 do t[-i] = 0 end return function(n) t[-1] = n end");
    LuaState state = scripts.state;
    LuaTable table = (LuaTable) state.globals().get("t");
    state.beginRun(Budget.DEFAULT, true);
    int copies = 0;
    for (double n = 1; n <= 200; n++) {
      for (int attempt = 0; attempt < 3; attempt++) {
        Object[] before = table.entryKeys();
        state.call(write, -n);
        copies += table.entryKeys() == before ? 0 : 1;
        state.undoCall();
        assertThat(table.getNumbered(-1)).isEqualTo(n - 1);
      }
      state.call(write, n);
    }
    state.endRun();
    assertThat(copies).isEqualTo(1);
    assertThat(table.getNumbered(-1)).isEqualTo(0.0);
  }

  @Test
  void theFirstFourSmallTablesAreFreeWhereverAFunctionIsCut() {
    String tables = "local a, b = {1}, {2} %s local c, d, e = {3}, {4}, {5}";
    assertThat(run(1, tables.formatted("")).bytes).isEqualTo(80);
    assertThat(run(1, tables.formatted(PADDING)).bytes).isEqualTo(3 * 80);
    assertThat(run(2, tables.formatted("")).bytes).isEqualTo(80);
    assertThat(run(2, tables.formatted(PADDING)).bytes).isEqualTo(80);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s = s .. 'x'",
        "s = s .. i .. ','",
        "s = s .. '<' .. i .. '>'",
        "s = s .. 'x' if i % 10 == 0 then kept = s end",
        "s = s .. #s .. (i == 7 and s or '')",
        "s = s .. 'x' if i == 50 then s = 'again' end",
        "s = s .. 'x' s = s .. odd .. 'y' s = s .. 'z'",
        "s = s .. 'x' s = s .. 'y' if i == 99 then s = s .. 'a' ..\n missing end",
        "s = s .. 'x' s = s .. 'y' if i == 99 then s = nil s = s .. 'a' .. 'b' end"
      })
  void appendingCostsTheSameWhereverAFunctionIsCut(String statement) {
    String start =
        "local odd = setmetatable({}, {__concat = function() return '?' end}) local s = '' ";
    String loop = "for i = 1, 100 do " + statement + " end return s";
    Outcome whole = run(2, start + loop);
    assertThat(run(2, start + PADDING + loop)).isEqualTo(whole);

    Outcome oldWhole = run(1, start + loop);
    Outcome oldSplit = run(1, start + PADDING + loop);
    assertThat(oldSplit.bytes).isGreaterThan(oldWhole.bytes);
    assertNoDearer(whole, oldWhole, statement);
    assertNoDearer(whole, oldSplit, statement);
  }

  @Test
  void appendingSeveralPiecesMakesOneString() {
    assertSteps("local s = '' s = s .. 'a' .. 'b'", 8, 4);
    assertSteps("local s = '' s = s .. 'a' .. 'b' .. 'c'", 8, 4);
  }

  @Test
  void aFrameIsFreeUnlessTheSourceHoldsOverAThousandValues() {
    assertThat(run(1, holding(3)).bytes).isPositive();
    assertThat(run(2, holding(3)).bytes).isZero();
    assertThat(run(2, holding(8)).bytes).isBetween(900L * 16, run(1, holding(8)).bytes);
  }

  @ParameterizedTest
  @CsvSource({"n + %s, 1.0, 10.0", "n > %s + 5, false, true"})
  void aLargeExpressionReadsACapturedLocalWhenASmallOneDoes(
      String expression, String early, String late) {
    String script = "local n = 1 local function f() n = 10 return 0 end return " + expression;
    String small = script.formatted("f()");
    String large = script.formatted("f(" + "g, ".repeat(200) + "g)");
    assertThat(Lua.hasLargeExpression(Lua.compile(small, "script").tree())).isFalse();
    assertThat(Lua.hasLargeExpression(Lua.compile(large, "script").tree())).isTrue();
    assertThat(List.of(run(1, small), run(1, large), run(2, small), run(2, large)))
        .extracting(Outcome::results)
        .containsExactly(late, early, late, late);
  }

  /** The bytes are those of 0.1.0, on each side of the length at which it splits the function. */
  @ParameterizedTest
  @CsvSource({
    "x = 1, 493, 0",
    "x = 1, 494, 80",
    "s = s .. n .. '#' u = n .. '#', 127, 7314",
    "s = s .. n .. '#' u = n .. '#', 128, 30565"
  })
  void functionsAreSplitWhereRulesOneExpect(String statement, int repeats, long bytes) {
    String code =
        IntStream.range(0, repeats)
            .mapToObj(i -> statement.replace("#", Integer.toString(i)) + " ")
            .collect(Collectors.joining("", "local s, n = '', 1 ", "local p = {1} return #s + #p"));
    assertThat(run(1, code).bytes).isEqualTo(bytes);
  }

  @Test
  void generatedProgramsGiveTheSameAndCostNoMore() {
    for (int seed = 0; seed < 100; seed++) {
      Chunk chunk = Lua.compile(ProgramGenerator.program(seed), "script");
      assertNoDearer(run(2, chunk), run(1, chunk), "seed " + seed);
    }
  }

  /** Nested calls, each with 240 arguments waiting. */
  private static String holding(int levels) {
    return "if never then "
        + ("f(" + "g, ".repeat(240)).repeat(levels)
        + "g"
        + ")".repeat(levels)
        + " end";
  }

  private static long stepsToOverwrite(int rules, boolean savepoints) {
    Scripts scripts = new Scripts(rules);
    LuaFunction overwrite =
        scripts.load(
            "local t = {} for i = 1, 1000 do t[i] = i end return function() for i = 1, 1000 do t[i] = 0 end end");
    scripts.state.beginRun(Budget.DEFAULT, savepoints);
    scripts.state.call(overwrite);
    return scripts.state.stepsUsed();
  }

  private static void assertSteps(String source, long underOne, long underTwo) {
    Chunk chunk = Lua.compile(source, "script");
    assertThat(List.of(run(1, chunk).steps, run(2, chunk).steps))
        .containsExactly(underOne, underTwo);
  }

  private static void assertNoDearer(Outcome newer, Outcome older, String what) {
    assertThat(newer.results).as(what).isEqualTo(older.results);
    assertThat(newer.steps).as(what).isLessThanOrEqualTo(older.steps);
    assertThat(newer.bytes).as(what).isLessThanOrEqualTo(older.bytes);
  }

  private static Outcome run(int rules, String source) {
    return run(rules, Lua.compile(source, "script"));
  }

  private static Outcome run(int rules, Chunk chunk) {
    Scripts scripts = new Scripts(rules);
    LuaState state = scripts.state;
    state.globals().set("host", new EmptyHostTable());
    state.beginRun(Budget.DEFAULT, false);
    String results;
    try {
      results =
          Arrays.stream(state.callAll(chunk.instantiate(state), LuaFunction.NONE))
              .map(String::valueOf)
              .collect(Collectors.joining(" "));
    } catch (LuaError error) {
      results = error.getMessage();
    }
    return new Outcome(
        results + String.join("\n", scripts.printed),
        state.stepsUsed() - chunk.tree().weight(),
        state.bytesUsed());
  }
}
