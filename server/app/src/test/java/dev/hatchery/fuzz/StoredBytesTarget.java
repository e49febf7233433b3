package dev.hatchery.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.Formats;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.WorldDocument;
import java.io.IOException;
import java.util.List;

/** Any bytes are refused as a snapshot, or give a world that ticks and can be stored again. */
final class StoredBytesTarget {
  private static final EngineOptions OPTIONS = EngineOptions.standard();

  private StoredBytesTarget() {}

  static List<byte[]> seeds() {
    World world = World.create(SmallWorld.document("w"), OPTIONS);
    byte[] created = stored(world.snapshot());
    world.apply(new Command.Presence("p", true));
    world.apply(new Command.Tick(null));
    return List.of(created, stored(world.snapshot()));
  }

  static void check(byte[] input) throws IOException {
    Snapshot state;
    try {
      World world = load(input);
      world.apply(new Command.Tick(null));
      state = world.snapshot();
    } catch (HatcheryException refused) {
      return;
    }
    assertRestores(state);
  }

  /** Loading checks every value against its component or grid, and that references are live. */
  static void assertRestores(Snapshot state) throws IOException {
    assertThat(load(stored(state)).snapshot().hash()).isEqualTo(state.hash());
  }

  static World load(byte[] bytes) throws IOException {
    try (JsonParser parser = Formats.cbor().createParser(bytes)) {
      WorldDocument document = DocumentJson.readWritten(parser);
      return World.restore(
          document.withSettings(document.settings().withLimits(SmallWorld.LIMITS)), 0, OPTIONS);
    }
  }

  private static byte[] stored(Snapshot state) {
    return JsonOutput.cbor(out -> DocumentJson.write(out, state.toDocument("w")));
  }
}
