package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.syntax.LuaSyntaxError;
import dev.hatchery.lua.syntax.Variable;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompilerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "function(n) return n + 1 end",
        "\uFEFF-- adds\r\nfunction (n)\r\n\treturn n + 1\r\nend; --[[ done ]]\r\n",
        "#!/usr/bin/lua\nlocal one = 1 return function(n) return n + one end",
        "function add(n) return n + 1 end return add"
      })
  void aSystemIsAFunctionOrAChunkThatReturnsOne(String source) {
    Scripts scripts = new Scripts();
    LuaFunction function = scripts.load(source);
    scripts.state.beginRun(Budget.DEFAULT, false);
    assertThat(scripts.state.call(function, 1.0)).isEqualTo(2.0);
  }

  @Test
  void anExpressionIsAFunctionOfItsParameters() {
    LuaState state = new Scripts().state;
    Chunk chunk = Lua.compileExpression("#a == b -- comment", "where", List.of("a", "b"));
    LuaFunction function = (LuaFunction) state.load(chunk, Budget.DEFAULT);
    state.beginRun(Budget.DEFAULT, false);
    assertThat(state.call(function, "xy", 2.0)).isEqualTo(true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1 end, function() return 2", "1) or (2", "1, 2", "1; x = 1", "..."})
  void anExpressionCannotBeEscaped(String source) {
    assertThatThrownBy(() -> Lua.compileExpression(source, "where", List.of("e")))
        .isInstanceOf(LuaSyntaxError.class);
  }

  static Stream<String> longScripts() {
    int n = 5_000;
    return Stream.of(
        "local n = 0 " + "n = n + 1 ".repeat(n) + "return n",
        "local t = {n = 0} for i = 1, 2 do " + "t.n += 0.5 ".repeat(n) + "end return t.n",
        "local t = {" + "{name = 'x', cost = {1, 2}},".repeat(n) + "} return #t",
        "local k = 1 local t = {" + "{name = k, cost = {k, 2}},".repeat(n) + "} return #t",
        "local t = {" + "function() end,".repeat(n) + "} return #t",
        "local x = " + n + " if not x then " + numbered(n, "elseif x == # then return x ") + "end",
        "local n = 0 goto l1 "
            + numbered(n, "::l#:: n += 1 if n < 0 then goto l1 end ")
            + "return n",
        "local x = tonumber'2.5' return x" + " + x".repeat(1_999),
        "local x = 'abcde' return #(x" + " .. x".repeat(999) + ")",
        "return #'" + "é".repeat(50_000) + "' / 20",
        numbered(200, "local v# = 25 ")
            + "return (function() v1 = 25 return 0"
            + numbered(200, " + v#")
            + " end)()");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("longScripts")
  void veryLongCodeCompilesAndRuns(String source) {
    assertThat(Scripts.eval(source)).isEqualTo("5000");
  }

  static Stream<String> scriptsPastALimit() {
    int n = 50_000;
    return Stream.of(
        "return " + "(".repeat(n) + "1" + ")".repeat(n),
        "return " + "{".repeat(n),
        "return " + "not ".repeat(n) + "x",
        "return x" + " + x".repeat(n),
        "return x" + " .. x".repeat(n),
        "return x" + " ^ x".repeat(n),
        "return x" + ".x".repeat(n),
        "return " + "(".repeat(50) + "x" + (" + x".repeat(1_000) + ")").repeat(50),
        "function x" + ".x".repeat(n) + "() end",
        "do ".repeat(n),
        "local x ".repeat(n),
        "f(" + "1,".repeat(n) + "1)",
        "x = function() end ".repeat(n),
        ";".repeat(3_000_000),
        " ".repeat(17 << 20));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("scriptsPastALimit")
  void sourcePastALimitIsRefusedAsSuch(String source) {
    LuaSyntaxError error = catchThrowableOfType(LuaSyntaxError.class, () -> Scripts.eval(source));
    assertThat(error.pastLimit()).as(error.getMessage()).isTrue();
  }

  @Test
  void anErrorFarIntoALongFunctionKeepsItsLineAndName() {
    assertThat(
            Scripts.errorOf(
                "local t = {n = 0}\n"
                    + "t.n = t.n + 1\n".repeat(3_000)
                    + "return t.gone"
                    + " + t.n".repeat(500)))
        .hasMessage("script:3002: attempt to perform arithmetic on field 'gone' (a nil value)");
  }

  @Test
  void aChunkKnowsThatItsFunctionsTakeMemory() {
    assertThat(Lua.compile("return 1", "small").bytes()).isBetween(1_000L, 10_000L);
    assertThat(Lua.compile("f = function() end ".repeat(100), "many").bytes())
        .isGreaterThan(100 * 2_000L);
  }

  @Test
  void aClosureShowsItsTreeAndUpvalues() {
    LuaClosure closure =
        (LuaClosure)
            new Scripts()
                .load(
                    "local a, b, floor = 1, 2, math.floor b = 3 return function() return floor(a + b) end");
    List<Variable> upvalues = closure.tree().upvalues();
    assertThat(upvalues).extracting(Variable::name).containsExactly("floor", "a", "b");
    assertThat(upvalues).extracting(Variable::reassigned).containsExactly(false, false, true);
    assertThat(((Builtin) closure.upvalue(upvalues.get(0))).name()).isEqualTo("math.floor");
    assertThat(closure.upvalue(upvalues.get(1))).isEqualTo(1.0);
    assertThat(closure.upvalue(upvalues.get(2))).isEqualTo(3.0);
  }

  @Test
  void oneChunkServesManyStatesOnManyThreads() {
    Chunk chunk =
        Lua.compile(
            """
            string.mark = (string.mark or 0) + 1
            local shapes, n = {{a = 1, b = 2}, {b = 3, a = 4}}, 0
            for i = 1, 20000 do n += shapes[i % 2 + 1].a end
            return n + ("").mark
            """,
            "shared");
    assertThat(
            IntStream.range(0, 32)
                .parallel()
                .mapToObj(i -> new Scripts().run(chunk, Budget.DEFAULT)))
        .containsOnly("50001");
  }

  @Test
  void theClassesOfDroppedChunksUnload() {
    int replacements = 20_000;
    List<WeakReference<Class<?>>> classes = new ArrayList<>();
    for (int i = 0; i < replacements; i++) {
      Scripts scripts = new Scripts();
      LuaFunction system = scripts.load("function() return " + i + " end");
      scripts.state.beginRun(Budget.DEFAULT, false);
      assertThat(scripts.state.call(system)).isEqualTo((double) i);
      classes.add(new WeakReference<>(system.getClass()));
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              System.gc();
              return classes.stream().filter(type -> type.get() != null).count() <= 1;
            });
  }

  private static String numbered(int count, String template) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> template.replace("#", Integer.toString(i)))
        .collect(Collectors.joining());
  }
}
