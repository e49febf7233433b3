package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.syntax.LuaSyntaxError;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorTest {
  @TestFactory
  Stream<DynamicTest> messages() {
    return Cases.errors(
        """
        local e = {x = 1}¶e.x += e.vx --> script:2: attempt to perform arithmetic on field 'vx' (a nil value)
        local e = {} e.hp -= 1 --> script:1: attempt to perform arithmetic on field 'hp' (a nil value)
        local t = {} local function f() t.a.b = 1 end¶f() --> script:1: attempt to index field 'a' (a nil value)
        local t = {} t:go() --> script:1: attempt to call method 'go' (a nil value)
        local u local function f() return u() end f() --> script:1: attempt to call upvalue 'u' (a nil value)
        local t = {} t[nil] = 1 --> script:1: table index is nil
        for i = 1, {} do end --> script:1: 'for' limit must be a number
        ("x"):rep() --> script:1: bad argument #1 to 'rep' (number expected, got no value)
        local function f() error("mine", 2) end¶f() --> script:2: mine
        local function f() error("mine", 3) end local function g() f() end¶¶g() --> script:3: mine
        local function f() error("mine", 2) end¶local function g() return f() end¶g() --> script:3: mine
        local function f()¶return error("mine") end local function g() return f() end g() --> script:2: mine
        error("bare", 0) --> bare
        error() --> (error object is a nil value)
        error{} --> (error object is a table value)
        error{message = "why"} --> why
        error{code = 7, why = "no", {}} --> (error object is a table value: code = 7, why = no)
        error(setmetatable({}, {__tostring = function() return "shown" end})) --> shown
        local t = {} t.__index = t setmetatable(t, t) return t.x --> script:1: loop in gettable
        table.sort{1, "a"} --> script:1: attempt to compare string with number
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "io|io.write()",
        "os|local os = os os.time()",
        "coroutine|coroutine.wrap(print)",
        "debug|debug.traceback()",
        "load|load('')",
        "dofile|dofile('')",
        "io|require('io')"
      })
  void whatIsLeftOutSaysSo(String name, String use) {
    assertThat(Scripts.eval("return " + name)).isEqualTo("nil");
    assertThat(Scripts.errorOf(use)).hasMessageContaining("Hatchery leaves out '" + name + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "return 1 + e.hp",
        "return e.hp < 1",
        "return 1 > e.hp",
        "return e.hp.max",
        "return '' .. e.hp",
        "return math.floor(e.hp)"
      })
  void theFieldInvolvedIsNamed(String use) {
    assertThat(Scripts.errorOf("local e = {} " + use).field()).isEqualTo("hp");
  }

  @Test
  void anErrorCarriesItsPlaceValueAndTraceback() {
    Scripts scripts =
        new Scripts()
            .withModule("ai", "local ai = {}\nfunction ai.think()\n  error(42, 0)\nend\nreturn ai");
    LuaError error =
        catchThrowableOfType(
            LuaError.class,
            () -> scripts.run("local function step()\n  require('ai').think()\nend\nstep()"));
    assertThat(error.value()).isEqualTo(42.0);
    assertThat(error.chunkName()).isEqualTo("ai");
    assertThat(error.line()).isEqualTo(3);
    assertThat(error.getStackTrace()).isEmpty();
    assertThat(error.traceback())
        .isEqualTo(
            "stack traceback:\n\tai:3: in function 'ai.think'\n\tscript:2: in function 'step'\n\tscript:4: in main chunk");
  }

  @Test
  void longTracebacksAndMessagesAreCut() {
    LuaError error =
        Scripts.errorOf(
            "local function f(n) if n == 0 then error(('x'):rep(1e6)) end f(n - 1) end f(500)");
    assertThat(error.traceback()).hasLineCount(22).contains("(482 more)").endsWith("main chunk");
    assertThat(error.getMessage()).hasSizeLessThan(5000);
  }

  @TestFactory
  Stream<DynamicTest> syntaxErrors() {
    return Cases.of(
        """
        x = 1¶x = = 1 --> script:2: unexpected symbol near '='
        if x then¶¶ --> script:3: 'end' expected (to close 'if' at line 1) near <eof>
        x = "abc¶ --> script:1: unfinished string near '"abc'
        x = [==[¶]] --> script:2: unfinished long string near <eof>
        x = "\\q" --> script:1: invalid escape sequence near '\\q'
        x = "\\256" --> script:1: decimal escape too large near '\\256'
        x = 1.2.3 --> script:1: malformed number near '1.2.3'
        x = “a” --> script:1: unexpected symbol near '“'
        (x) = 1 --> script:1: syntax error near '='
        f() += 1 --> script:1: syntax error near '+='
        return 1 x = 2 --> script:1: <eof> expected near 'x'
        function f() return ... end --> script:1: cannot use '...' outside a vararg function near '...'
        ¶break --> script:2: <break> at line 2 not inside a loop
        goto a do ::a:: end --> script:1: no visible label 'a' for <goto> at line 1
        ::a::¶::a:: --> script:2: label 'a' already defined on line 1
        goto a local x ::a:: x = 1 --> script:1: <goto a> at line 1 jumps into the scope of local 'x'
        """,
        (script, message) -> {
          LuaSyntaxError error =
              catchThrowableOfType(LuaSyntaxError.class, () -> Scripts.eval(script));
          assertThat(error)
              .hasMessage(message)
              .hasMessageStartingWith("script:" + error.line() + ":");
          assertThat(error.pastLimit()).isFalse();
        });
  }
}
