package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Unboxed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A library's fixed-arity entry points must do and cost just what its array form does. */
class FixedArityTest {
  private static final String VALUES =
      """
      list = {1, 2, 3}
      odd = setmetatable({1}, {
        __len = function() return 2 end, __ipairs = function() return 1 end, __pairs = error})
      local locked = setmetatable({}, {__metatable = 1})
      local values = {list, odd, locked, 0, 1, 2.5, 4, 0 / 0, "2", "x"}
      return function(i) return values[i] end
      """;
  private static final int VALUE_COUNT = 11;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "math.random",
        "table.insert",
        "table.remove",
        "type",
        "ipairs",
        "pairs",
        "setmetatable"
      })
  void everyEntryPointAgrees(String name) {
    for (int rules = 1; rules <= 2; rules++) {
      Scripts scripts = new Scripts(rules);
      LuaFunction function = scripts.load("return " + name);
      LuaFunction show =
          scripts.load(
              "function() return table.concat({unpack(list, 1, 1) or 0, #list, rawlen(odd), type(getmetatable(list))}, ' ') end");
      for (Object[] arguments : argumentLists(scripts)) {
        for (int depth : new int[] {0, Budget.MAX_DEPTH}) {
          Trial trial = new Trial(scripts.state, arguments, depth, show);
          List<Object> expected = trial.of(function::invoke);
          assertThat(trial.of((state, args) -> direct(function, state, args)))
              .as(Arrays.toString(arguments))
              .isEqualTo(expected);
          if (arguments.length == 1 || arguments.length == 2) {
            assertThat(trial.of((state, args) -> unboxed(function, state, args)))
                .as(Arrays.toString(arguments))
                .isEqualTo(expected);
          }
        }
      }
    }
  }

  private static final class Trial {
    private final LuaState state;
    private final Object[] arguments;
    private final int depth;
    private final LuaFunction show;

    Trial(LuaState state, Object[] arguments, int depth, LuaFunction show) {
      this.state = state;
      this.arguments = arguments;
      this.depth = depth;
      this.show = show;
    }

    /** All that can be seen of one call. */
    List<Object> of(BiFunction<LuaState, Object[], Object> entry) {
      List<Object> seen = new ArrayList<>();
      state.beginRun(new Budget(1 << 20, 1 << 20, 1 << 20, depth), false);
      state.setRandomKey(7);
      try {
        for (Object result : LuaFunction.all(entry.apply(state, arguments))) {
          seen.add(LuaValues.display(result, state));
        }
      } catch (LuaException error) {
        seen.add(error.getMessage());
      }
      seen.addAll(List.of(state.stepsUsed(), state.bytesUsed(), state.depth(), state.nextRandom()));
      if (depth == 0) {
        seen.add(state.call(show));
      }
      seen.add(state.endRun());
      return seen;
    }
  }

  private static List<Object[]> argumentLists(Scripts scripts) {
    LuaFunction valueAt = scripts.load(VALUES);
    List<Object> values = new ArrayList<>();
    scripts.state.beginRun(Budget.DEFAULT, false);
    for (double i = 1; i <= VALUE_COUNT; i++) {
      values.add(scripts.state.call(valueAt, i));
    }
    scripts.state.endRun();
    List<Object[]> lists = new ArrayList<>();
    lists.add(LuaFunction.NONE);
    for (Object a : values) {
      lists.add(new Object[] {a});
      for (Object b : values) {
        lists.addAll(List.of(new Object[] {a, b}, new Object[] {a, b, "new"}));
      }
    }
    return lists;
  }

  private static Object direct(LuaFunction function, LuaState state, Object[] args) {
    return switch (args.length) {
      case 0 -> function.call(state);
      case 1 -> function.call(state, args[0]);
      case 2 -> function.call(state, args[0], args[1]);
      default -> function.call(state, args[0], args[1], args[2]);
    };
  }

  private static Object unboxed(LuaFunction function, LuaState state, Object[] args) {
    double first = Unboxed.of(args[0], state);
    return Unboxed.box(
        args.length == 1
            ? function.callUnboxed(state, first)
            : function.callUnboxed(state, first, Unboxed.of(args[1], state)),
        state);
  }
}
