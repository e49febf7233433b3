package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Definition;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps that another script takes on a system's behalf count once, however it ends. */
class UnseenStepsTest {
  private static final String LIMITS =
      "limits: {stepsPerRun: 100000, stepsPerTick: 400000, bytesPerCall: 100000}";
  private static final String CROWD = LIMITS + ", entities: [{tags: 'm', count: 100}]";
  private static final String RUNAWAY = "while true do end";

  private static Outcome tickCalling(TestWorld world, String failure) {
    world.system("inner", "stage: 'manual'", "function() print('began') " + failure + " end");
    world.system(
        "outer", "query: 'm', onError: 'skipEntity'", "function(e) world.run('inner') end");
    return world.tick();
  }

  @ParameterizedTest
  @ValueSource(strings = {RUNAWAY, "for i = 1, 8000 do end local s = ('x'):rep(200000)"})
  void aNestedRunThatPassesABudgetUsesItsCallersSteps(String failure) {
    Outcome outcome = tickCalling(new TestWorld("{" + CROWD + "}"), failure);

    assertThat(outcome.logs()).hasSizeBetween(2, 20);
    assertThat(outcome.errors().get(0).detail()).startsWith("outer:1: inner:1: ");
    assertThat(outcome.errors()).last().asString().contains("further calls were skipped");
  }

  @Test
  void underRulesOneItWasFree() {
    TestWorld world = TestWorld.underRulesOne("{tick: 0, nextId: 1}");
    world.eval("for i = 1, 100 do world.ent('m') end");

    Outcome outcome = tickCalling(world, "for i = 1, 4000 do end local s = ('x'):rep(2e9)");

    assertThat(outcome.errors()).hasSize(100);
    assertThat(world.world.system("outer").lastSteps()).isLessThan(100 * 4000);
  }

  @Test
  void aSendersNestedRunawayIsForgivenAsAPlainOneIs() {
    assertThat(errorsOfFlood("world.run('inner')")).isEqualTo(errorsOfFlood(RUNAWAY));
  }

  private static int errorsOfFlood(String body) {
    TestWorld world = new TestWorld("{" + LIMITS + "}");
    world.system("inner", "stage: 'manual'", "function() " + RUNAWAY + " end");
    world.system("hear", "on: 'a'", "function() " + body + " end");
    for (int i = 0; i < 6; i++) {
      world.world.apply(new Command.PostEvent("a", Map.of(), "ann", false));
    }
    Outcome outcome = world.tick();
    assertThat(world.world.system("hear").lastSteps()).isGreaterThan(10_000);
    return outcome.errors().size();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "e.seen = 'yes' world.ent('', {slow = 1}) assert(e.id == 1 or world.tick < 4)",
        "if e.id > 0 then world.ent('', {slow = 1}) assert(e.id == 1 or world.tick < 4) end"
      })
  void anInitCountsOnceThoughAFastTiersRunIsDoneAgain(String body) {
    TwinWorlds twins = new TwinWorlds("{" + LIMITS + ", entities: [{tags: 'm', count: 2}]}", body);
    twins.both(
        world -> {
          world.define(
              Definition.Kind.COMPONENT,
              "slow",
              "{type: 'double', init: 'function() for i = 1, 4000 do local x = i + i end return 1 end'}");
          for (int i = 0; i < 8; i++) {
            world.system(
                "s" + i, "query: 'm', onError: 'skipEntity'", "function(e) " + body + " end");
          }
          return 0;
        });

    twins.compareOver(4);

    assertThat(twins.fast.ids("slow")).isNotEmpty();
  }
}
