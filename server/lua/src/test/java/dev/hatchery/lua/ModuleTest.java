package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import org.junit.jupiter.api.Test;

class ModuleTest {
  private final Scripts scripts =
      new Scripts()
          .withModule(
              "counter",
              "print('loading', ...) helper = 1 local M = {n = 0} function M.bump() M.n += 1 return M.n end return M")
          .withModule("empty", "")
          .withModule("ping", "require 'pong'")
          .withModule("pong", "require 'ping'")
          .withModule("dice", "return math.random()");
  private final LuaState state = scripts.state;

  @Test
  void aModuleLoadsOnceForEachState() {
    assertThat(
            scripts.run(
                "return require'counter' == require'counter', require'empty', require'math' == math"))
        .isEqualTo("true true true");
    assertThat(scripts.printed).containsExactly("loading\tcounter");
  }

  @Test
  void theStateKnowsWhatItAskedForEvenIfItWasMissing() {
    scripts.load("require'empty' pcall(require, 'optional') require'counter' return print");
    assertThat(state.requestedModules()).containsExactly("counter", "empty", "optional");
  }

  @Test
  void aModuleFirstRequiredInARunGoesWithItAndWarnsOnlyOfLaterChanges() {
    LuaFunction use =
        scripts.load("function(bump) local M = require'counter' return bump and M.bump() end");
    for (int run = 0; run < 2; run++) {
      state.beginRun(Budget.DEFAULT, false);
      assertThat(state.call(use, true)).isEqualTo(1.0);
      assertThat(state.endRun()).containsExactly("counter.n");
    }
    state.beginRun(Budget.DEFAULT, false);
    state.call(use, false);
    assertThat(state.endRun()).isEmpty();
    assertThat(scripts.printed).hasSize(3);
    assertThat(state.globals().get("helper")).isNull();
  }

  @Test
  void failuresAreClear() {
    assertThatThrownBy(() -> scripts.run("require'ping'"))
        .hasMessage("pong:1: modules require each other in a cycle: ping -> pong -> ping");
    assertThatThrownBy(() -> scripts.run("require'nope'"))
        .hasMessage("script:1: module 'nope' not found");
    assertThatThrownBy(() -> scripts.run("require'dice'"))
        .hasMessageStartingWith("dice:1: math.random cannot be used while");
    assertThat(scripts.run("pcall(require, 'dice') return math.random(1)")).isEqualTo("1");
  }
}
