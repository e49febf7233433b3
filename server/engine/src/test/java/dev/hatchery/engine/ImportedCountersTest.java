package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.Formats;
import dev.hatchery.engine.json.JsonOutput;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportedCountersTest {
  private static final long MOST = 1L << 52;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{tick: %d}",
        "{runsSinceTick: %d}",
        "{nextEventId: %d}",
        "{events: [{id: %d, tick: 5, name: 'due'}]}"
      })
  void aCounterMustLeaveRoomToGoOn(String export) throws IOException {
    assertThat(refusal(() -> new TestWorld(export.formatted(2 * MOST))).detail()).contains("2^52");
    assertThat(refusal(() -> new TestWorld(export.formatted(MOST + 1))).detail()).contains("2^52");

    TestWorld world = new TestWorld(export.formatted(MOST));
    world.tick();
    world.eval("world.emit('late', 1, {after = 1e15})");

    assertThat(restored(world).snapshot().hash()).isEqualTo(world.world.snapshot().hash());
  }

  @Test
  void entitiesMayUseEveryIdAndStillBeImported() {
    TestWorld world = new TestWorld("{entities: [{id: %d}]}".formatted(2 * MOST - 2));
    world.spawn("last", "{}");

    assertThat(refusal(() -> world.spawn("more", "{}")).detail()).contains("ids end at 2^53");
    assertThat(world.throughJson().ids("last")).containsExactly(2 * MOST - 1);
  }

  /** As a store would give it back. */
  private static World restored(TestWorld world) throws IOException {
    byte[] stored =
        JsonOutput.cbor(out -> DocumentJson.write(out, world.world.snapshot().toDocument("copy")));
    return World.restore(
        DocumentJson.readWritten(Formats.cbor().createParser(stored)), 0, EngineOptions.standard());
  }
}
