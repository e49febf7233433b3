package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Op;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.CommandCodec;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.InputDef;
import dev.hatchery.engine.value.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The values, paths and observers that an embedding program gives. */
class EmbeddedWorldTest {
  static Stream<Function<Object, Command>> commands() {
    return Stream.of(
        value -> new Command.SetResource("r", value),
        value -> new Command.PostEvent("e", value, null),
        value -> new Command.Receive("w", "e", value),
        value -> new Command.Batch(List.of(new Op.SetResource("r", value))),
        value -> new Command.Batch(List.of(new Op.Emit("e", value, null))),
        value ->
            new Command.Define(new ComponentDef("c", FieldType.ANY, new TreeMap<>(), value, null)),
        value -> {
          InputDef.Rule rule = new InputDef.Rule(FieldType.ANY, null, null, null, value);
          return new Command.Define(
              new InputDef("i", new TreeMap<>(Map.of("n", rule)), null, null));
        });
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aCommandHoldsWhatItsLogGivesBack(Function<Object, Command> command) {
    Command plain = command.apply(Map.of("a", List.of(1, -0.0)));

    assertThat(plain).isEqualTo(command.apply(json("{a: [1, 0]}")));
    assertThat(CommandCodec.decode(CommandCodec.encode(plain))).isEqualTo(plain);
    assertThatThrownBy(() -> command.apply(Double.NaN))
        .isInstanceOf(HatcheryException.class)
        .hasMessageStartingWith("NaN cannot be stored");
  }

  @Test
  void aScriptSeesAnIntegerAsANumber() {
    TestWorld world = new TestWorld();
    world.world.apply(new Command.SetResource("n", 5));
    assertThat(world.eval("return world.res.n + 1")).isEqualTo(6.0);
  }

  @Test
  void anObserverThatThrowsChangesNothing() {
    TestWorld world = new TestWorld();
    world.world.observe(
        new WorldObserver() {
          @Override
          public void printed(long tick, String system, String line) {
            throw new IllegalStateException(line);
          }
        });

    assertThatThrownBy(() -> world.eval("world.res.n = 1 print('said')")).hasMessage("said");
    assertThat(world.resource("n")).isNull();
    assertThat(world.world.seq()).isZero();
  }

  @Test
  void aPathToSetHasALimit() {
    String name = "a".repeat(1022);
    Snapshot start = new TestWorld("{resources: {p: {" + name + ": 1}}}").world.snapshot();
    Function<String, Variation> setting =
        path -> new Variation(null, JsonObject.EMPTY, JsonObject.of(Map.of(path, 2)));

    assertThat(
            World.fork(start, setting.apply("p." + name), EngineOptions.standard()).resource("p"))
        .isEqualTo(json("{" + name + ": 2}"));
    assertThatThrownBy(() -> setting.apply(".".repeat(1025)))
        .isInstanceOf(HatcheryException.class)
        .hasMessageEndingWith("longer than 1024 characters");
  }
}
