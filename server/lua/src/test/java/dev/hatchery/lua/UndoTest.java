package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest {
  /** Changes three old tables at random, and shows all of them, in order, when given no seed. */
  private static final String SHUFFLER =
      """
      local tables, counter = {{}, {a = 1, b = 2}, {}}, 0
      for i = 1, 300 do tables[3][i], tables[3]["k" .. i] = i, i end
      local function show()
        local parts = {counter}
        for _, t in ipairs(tables) do
          parts[#parts + 1] = #t .. tostring(getmetatable(t) ~= nil)
          for k, v in pairs(t) do parts[#parts + 1] = k .. "=" .. v .. "=" .. t[k] end
        end
        return table.concat(parts, " ")
      end
      return function(changes)
        if not changes then return show() end
        for _ = 1, changes do
          local t, n, choice = tables[math.random(3)], math.random(320), math.random(12)
          if choice == 1 then t["k" .. n] = n
          elseif choice == 2 then t["k" .. n] = nil
          elseif choice == 3 then t[n % 9 + #t - 3] = n
          elseif choice == 4 then t[#t - n % 3] = nil
          elseif choice == 5 then table.insert(t, math.max(1, #t - n % 5), n)
          elseif choice == 6 then table.remove(t, #t > 0 and math.max(1, #t - n % 5) or nil)
          elseif choice == 7 then t.a = n % 2 == 0 and n or nil
          elseif choice == 8 then t.b = n
          elseif choice == 9 then t[next(t) or 1] = nil
          elseif choice == 10 then setmetatable(t, n % 2 == 0 and {} or nil)
          elseif choice == 11 then counter += n
          else table.move(t, 1, 3, 2) end
        end
      end
      """;

  private final Scripts scripts = new Scripts();
  private final LuaState state = scripts.state;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void runsAndCallsAreUndoneExactly(int rules) {
    Scripts own = new Scripts(rules);
    LuaState state = own.state;
    LuaFunction shuffle = own.load(SHUFFLER);
    Dice dice = new Dice(1);
    state.beginRun(Budget.DEFAULT, false);
    Object loaded = state.call(shuffle);
    state.endRun();
    for (int run = 0; run < 300; run++) {
      boolean savepoints = dice.oneIn(2);
      state.beginRun(Budget.DEFAULT, savepoints);
      Object before = state.call(shuffle);
      assertThat(before).as("run %d", run).isEqualTo(loaded);
      for (int call = dice.below(8); call >= 0; call--) {
        state.setRandomKey(dice.bits());
        state.call(shuffle, (double) dice.pick(List.of(1, 3, 10, 60, 400)));
        if (savepoints && dice.oneIn(2)) {
          state.undoCall();
          assertThat(state.call(shuffle)).as("run %d", run).isEqualTo(before);
        }
        before = state.call(shuffle);
      }
      state.endRun();
    }
  }

  @TestFactory
  Stream<DynamicTest> changesAreNamed() {
    return Cases.of(
        """
        local calls = 0 return function() calls += 1 end --> [calls]
        return function() total = 1 other = 2 end --> [total, other]
        local seen = {} return function() seen[7] = true end --> [seen]
        local M = {stats = {}} return function() M.stats.hits = 1 end --> [M.stats.hits]
        queue = {} return function() table.insert(queue, 1) end --> [queue]
        return function() string.shout = print end --> [string.shout]
        local t = {} return function() setmetatable(t, {}) end --> [t]
        local word = ("a b"):gmatch("%a") return function() word() end --> [a gmatch iterator]
        local busy = false return function() busy = true busy = false end --> []
        return function() local t, n = {}, 0 t.x = 1; (function() n += 1 end)() end --> []
        """,
        (script, names) -> {
          Scripts own = new Scripts();
          LuaFunction function = own.load(script);
          for (int run = 0; run < 2; run++) {
            own.state.beginRun(Budget.DEFAULT, false);
            own.state.call(function);
            assertThat(own.state.endRun()).as(script).hasToString(names);
          }
        });
  }

  @Test
  void changesLastAcrossTheCallsOfARunAndNoLonger() {
    LuaFunction count = scripts.load("local n = 0 return function() n += 1 return n end");
    for (int run = 0; run < 2; run++) {
      state.beginRun(Budget.DEFAULT, false);
      assertThat(state.dirty()).isFalse();
      assertThat(List.of(state.call(count), state.call(count))).containsExactly(1.0, 2.0);
      assertThat(state.dirty()).isTrue();
      assertThat(state.escaped()).isFalse();
      state.endRun();
    }
  }

  @Test
  void aSavepointCoversWhatEarlierCallsOfTheRunMade() {
    LuaFunction add =
        scripts.load(
            "function(item) list = list or {} list[#list + 1] = item assert(item ~= 'bad') return table.concat(list) end");
    state.beginRun(Budget.DEFAULT, true);
    state.call(add, "a");
    assertThatThrownBy(() -> state.call(add, "bad")).isInstanceOf(LuaError.class);
    state.undoCall();
    assertThat(state.call(add, "b")).isEqualTo("ab");
    assertThat(state.endRun()).containsExactly("list");
  }

  @Test
  void anUndoneCallLeavesNoWarning() {
    LuaFunction spoil = scripts.load("local n = 0 return function() n, g = 1, 1 end");
    state.beginRun(Budget.DEFAULT, true);
    state.call(spoil);
    state.undoCall();
    assertThat(state.dirty()).isFalse();
    assertThat(state.endRun()).isEmpty();
  }

  @Test
  void aSmallChangeToALargeTableCostsLittle() {
    LuaFunction poke =
        scripts.load("local t = {} for i = 1, 1e5 do t[i] = i end return function() t[5] = 0 end");
    state.beginRun(Budget.DEFAULT, true);
    state.call(poke);
    assertThat(state.stepsUsed()).isLessThan(100);
  }
}
