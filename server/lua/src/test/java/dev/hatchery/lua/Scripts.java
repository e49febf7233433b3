package dev.hatchery.lua;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaHost;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs scripts as a host would, with the modules and the printed lines of one test. */
final class Scripts implements LuaHost {
  static final String CHUNK = "script";

  final List<String> printed = new ArrayList<>();
  final LuaState state;
  private final Map<String, Chunk> modules = new HashMap<>();

  Scripts() {
    this(2);
  }

  Scripts(int rules) {
    state = Lua.newState(this, rules);
  }

  /** The results of a chunk in a fresh state, as {@code print} would show them. */
  static String eval(String source) {
    return new Scripts().run(source);
  }

  static LuaError errorOf(String source) {
    return requireNonNull(catchThrowableOfType(LuaError.class, () -> eval(source)), source);
  }

  static Budget steps(long steps) {
    return new Budget(steps, Budget.DEFAULT.callBytes(), Budget.DEFAULT.keptBytes(), 0);
  }

  Scripts withModule(String name, String source) {
    modules.put(name, Lua.compile(source, name));
    return this;
  }

  /** Loads a script that returns a function. */
  LuaFunction load(String source) {
    return (LuaFunction) state.load(Lua.compileSystem(source, CHUNK), Budget.DEFAULT);
  }

  String run(String source) {
    return run(source, Budget.DEFAULT);
  }

  String run(String source, Budget budget) {
    return run(Lua.compile(source, CHUNK), budget);
  }

  String run(Chunk chunk, Budget budget) {
    state.beginRun(budget, false);
    try {
      return Arrays.stream(state.callAll(chunk.instantiate(state), LuaFunction.NONE))
          .map(value -> LuaStrings.toTextLossy(LuaValues.display(value, state)))
          .collect(Collectors.joining(" "));
    } finally {
      state.endRun();
    }
  }

  @Override
  public Chunk module(String name) {
    return modules.get(name);
  }

  @Override
  public void print(String line) {
    printed.add(line);
  }
}
