package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.ClosureFactory;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.UpvalueCell;
import dev.hatchery.lua.syntax.Stat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What a host that compiles closures for itself may ask of them, their tables and their state. */
class InspectionTest {
  private final Scripts scripts = new Scripts();
  private final LuaState state = scripts.state;

  @Test
  void aFactoryMakesWhatCompiledCodeMakes() {
    LuaClosure outer =
        (LuaClosure)
            scripts.load(
                """
                local n, step = 0, tonumber"2"
                return function()
                  local function add(times) n += step return times > 1 and add(times - 1) or n end
                  return add
                end
                """);
    Stat.LocalFunction add = (Stat.LocalFunction) outer.tree().body().get(0);
    Object[] captures =
        add.function().upvalues().stream()
            .map(variable -> variable.equals(add.variable()) ? null : outer.capture(variable))
            .toArray();
    ClosureFactory factory = outer.factoryOf(add.function());

    state.beginRun(Budget.DEFAULT, false);
    Object compiled = state.call(outer);
    long bytes = state.bytesUsed();
    String name = LuaValues.display(compiled, state);
    state.endRun();

    state.beginRun(Budget.DEFAULT, false);
    LuaClosure made = factory.create(state, captures);
    assertThat(state.bytesUsed()).isEqualTo(bytes);
    assertThat(LuaValues.display(made, state)).isEqualTo(name);
    assertThat(made).hasSameClassAs(compiled);
    assertThat(state.call(made, 3.0)).isEqualTo(6.0);
    assertThat(state.endRun()).containsExactly("n");
    assertThat(outer.factoryOf(add.function())).isSameAs(factory);
    assertThatThrownBy(() -> outer.factoryOf(Lua.compile("", "other").tree()))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aSkippedBirthStandsForATable() {
    String afterTable = scripts.run("local t = {} return {}");
    Scripts other = new Scripts();
    other.state.skipBirth();
    assertThat(other.run("return {}")).isEqualTo(afterTable);
  }

  @TestFactory
  Stream<DynamicTest> aRunKnowsWhichTablesAndKeysItMayHaveChanged() {
    String manyFields =
        IntStream.range(0, 20).mapToObj(i -> "t.f" + i + " = 1 ").collect(Collectors.joining());
    return Cases.of(
        """
        local x = t.a --> false false
        t.b = 2 --> true false
        t.a = 2 t.a = 1 --> true true
        local k = "a" t[k] = 2 --> true true
        setmetatable(t, {}) --> true true
        require"writer" --> true true
        require"idle" t.b = 2 --> true false
        MANY t.a = 2 --> true true
        """,
        (body, expected) -> {
          for (boolean savepoints : List.of(false, true)) {
            Scripts own = new Scripts().withModule("writer", "t.a = 2").withModule("idle", "");
            LuaFunction function =
                own.load(
                    "t = {a = 1} return function() " + body.replace("MANY", manyFields) + " end");
            LuaTable table = (LuaTable) own.state.globals().get("t");
            own.state.beginRun(Budget.DEFAULT, savepoints);
            own.state.call(function);
            assertThat(own.state.changed(table) + " " + own.state.changed(table, "a"))
                .as(body)
                .isEqualTo(expected);
          }
        });
  }

  @Test
  void anUndoneChangeCountsUntilTheRunEnds() {
    LuaClosure spoil = (LuaClosure) scripts.load("local n = 0 return function() n, g = 1, 1 end");
    UpvalueCell cell = (UpvalueCell) spoil.capture(spoil.tree().upvalues().get(0));
    for (int run = 0; run < 2; run++) {
      state.beginRun(Budget.DEFAULT, true);
      assertThat(state.changed(cell)).isFalse();
      assertThat(state.changed(state.globals())).isFalse();
      state.call(spoil);
      assertThat(state.changed(cell)).isTrue();
      state.undoCall();
      assertThat(state.changed(cell)).isTrue();
      assertThat(state.changed(state.globals(), "g")).isTrue();
      assertThat(state.changed(state.stringMetatable())).isFalse();
      state.endRun();
    }
  }

  @Test
  void tablesOfOneConstructorShareTheirKeysUntilTheyGainOne() {
    scripts.load(
        "local function new(x) return {x = x, y = 2} end a, b, c = new(1), new(), new(3) c.z = 4 return new");
    LuaTable a = (LuaTable) state.globals().get("a");
    LuaTable b = (LuaTable) state.globals().get("b");
    LuaTable c = (LuaTable) state.globals().get("c");
    assertThat(a.entryKeys()).containsExactly("x", "y").isSameAs(b.entryKeys());
    assertThat(List.of(a.hasLayoutKeys(), c.hasLayoutKeys())).containsExactly(true, false);
    assertThat(List.of(b.entryCount(), c.entryCount())).containsExactly(2, 3);
    assertThat(b.entryValue(0)).isNull();
    assertThat(c.entryValue(2)).isEqualTo(4.0);
  }

  @Test
  void aChunkKnowsTheNamesThatItMentions() {
    Chunk chunk =
        Lua.compile(
            """
            local hidden = {a = "b"}
            local function f() c.d += hidden:e() end
            if g then h() else do i = 1 end end
            while j do repeat k() until l end
            for _ = m, n, o do for _ in p do q() end end
            return function() return r%s end
            """
                .formatted(".s".repeat(1900)),
            "script");
    assertThat("abcdeghijklmnopqrs".split("")).allMatch(chunk::mentions);
    assertThat(List.of("hidden", "f", "_")).noneMatch(chunk::mentions);
  }
}
