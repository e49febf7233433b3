package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.plugin.Columns;
import dev.hatchery.engine.plugin.NativeSystem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeSystemTest {
  private static final class Fall implements NativeSystem {
    @Override
    public String name() {
      return "fall";
    }

    @Override
    public String query() {
      return "heavy";
    }

    @Override
    public List<String> reads() {
      return List.of("mass");
    }

    @Override
    public List<String> writes() {
      return List.of("pos.y");
    }

    @Override
    public void run(Columns columns, double dt) {
      double[] mass = columns.read("mass");
      double[] y = columns.write("pos.y");
      for (int i = 0; i < columns.size(); i++) {
        if (mass[i] < 0) {
          throw new IllegalStateException("entity " + columns.id(i) + " would rise");
        }
        y[i] -= dt / mass[i];
      }
    }
  }

  private final TestWorld world =
      new TestWorld(
          "{entities: [{tags: 'heavy', data: {mass: 2, pos: {y: 0}}, count: 3000}, {data: {mass: 2, pos: {y: 0}}}]}",
          EngineOptions.standard().withNatives(List.of(new Fall())));

  @Test
  void itRunsOverItsMatchesBesideScripts() {
    world.define(Definition.Kind.SYSTEM, "gravity", "{native: 'fall'}");
    world.system("age", "query: ''", "function(e) e.age = world.tick end");
    world.tick(2);
    assertThat(world.ids("", "e.pos.y == -1 and e.age == 2")).hasSize(3000);
    assertThat(world.world.system("gravity").tier()).isEqualTo(SystemStatus.Tier.NATIVE);
    assertThat(world.world.schedule().stages().get(2).groups())
        .singleElement()
        .extracting(Schedule.Group::systems)
        .isEqualTo(List.of("gravity", "age"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"-1;would rise", "0;does not fit 'pos.y'", "null;needs a number in 'mass'"})
  void aFaultNamesItsEntityAndCanBeSkipped(String mass, String detail) {
    world.patch(1500, "{mass: " + mass + "}");
    world.define(Definition.Kind.SYSTEM, "gravity", "{native: 'fall'}");
    Problem problem = refusal(world::tick);
    assertThat(problem.entity()).isEqualTo(1500);
    assertThat(problem.detail()).contains(detail);
    assertThat(world.ids("", "e.pos.y ~= 0")).isEmpty();

    world.define(Definition.Kind.SYSTEM, "gravity", "{native: 'fall', onError: 'skipEntity'}");
    assertThat(world.tick().errors()).hasSize(1);
    assertThat(world.ids("", "e.pos.y == 0")).containsExactly(1500L, 3001L);
  }

  @Test
  void aScriptSeesWhatANestedNativeRunWrote() {
    world.define(Definition.Kind.SYSTEM, "gravity", "{native: 'fall', stage: 'manual'}");
    world.system(
        "s",
        "",
        "function() local pos = world.get(1).pos pos.note = 'kept' world.run('gravity') world.res.y = pos.y .. pos.note end");
    world.tick();
    assertThat(world.resource("y")).isEqualTo("-0.5kept");
  }

  @Test
  void andWhatOneWroteBeforeItFailed() {
    world.patch(3000, "{mass: 0}");
    world.define(Definition.Kind.SYSTEM, "gravity", "{native: 'fall', stage: 'manual'}");
    world.system(
        "s",
        "",
        "function() local pos = world.get(1).pos pos.note = 'kept' assert(not pcall(world.run, 'gravity')) pos.note = pos.y end");
    world.tick();
    assertThat(world.data(1).get("pos")).isEqualTo(TestWorld.json("{note: -0.5, y: -0.5}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "RUN",
        "list[#list + 1] = 7 RUN",
        "list[2] = 7 RUN",
        "first.n = 50 RUN first.n = 60 list[1].n = 70",
        "RUN first.n = 60 table.remove(list, 1) RUN list[#list + 1] = 7"
      })
  void aSkippedCallThatRanANativeSystemLosesNoOtherCallsWrites(String skipped) {
    world.define(Definition.Kind.SYSTEM, "gravity", "{native: 'fall', stage: 'manual'}");
    world.eval("for i = 1, 3 do world.ent('call', {i = i}) end");
    // With appends the list has a draft from the first call on, and otherwise not.
    for (boolean appends : List.of(true, false)) {
      world.eval(
          "local list = {} for i = 1, 200 do list[i] = {n = 0} end world.get(1).list = list");
      world.system(
          "s",
          "query: 'call', onError: 'skipEntity'",
          "function(e) local list = world.get(1).list local first = list[1] if e.i == 2 then "
              + skipped.replace("RUN", "world.run('gravity')")
              + " error('skip') end first.n += 1 "
              + (appends ? "list[#list + 1] = e.i end" : "end"));
      assertThat(world.tick().errors()).hasSize(1);
      assertThat(world.eval("local e = world.get(1) return {#e.list, e.list[1].n, e.pos.y}"))
          .isEqualTo(TestWorld.json(appends ? "[202, 2, 0]" : "[200, 2, 0]"));
    }
  }

  @Test
  void anUnknownPluginIsRefused() {
    assertThat(
            refusal(() -> world.define(Definition.Kind.SYSTEM, "s", "{native: 'falls'}")).detail())
        .contains("did you mean 'fall'");
  }
}
