package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.client.Hatchery;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.history.Verifier;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What format 1 wrote, every later version must open, and carry on from to the same hash. */
class FormatOneTest {
  @TempDir Path folder;

  @Test
  void itsDataFolderOpensWithItsHistory() throws IOException {
    Files.copy(Fixture.FILES.resolve("hatchery.db"), folder.resolve("hatchery.db"));
    Storage storage = new Storage.Folder(folder);
    try (WorldStore store = Stores.inspect(storage)) {
      assertThat(
              Verifier.verify(store, Fixture.WORLD, EngineOptions.standard()).orElseThrow().hash())
          .isEqualTo(Fixture.HASH);
    }

    try (HatcheryServer server =
            HatcheryServer.start(ServerConfig.builder().storage(storage).build());
        Hatchery hatchery = Hatchery.connect(server.url())) {
      assertThat(hatchery.world(Fixture.WORLD).at(0).count("bird")).isEqualTo(12);
      Fixture.assertContinues(hatchery.world(Fixture.WORLD));
    }
  }

  @Test
  void itsExportImports() {
    try (HatcheryServer server = HatcheryServer.inMemory();
        Hatchery hatchery = Hatchery.connect(server.url())) {
      Fixture.assertContinues(hatchery.createWorld(Fixture.FILES.resolve("export.json")));
    }
  }

  @Test
  void theSameRequestsStillGiveTheSameWorld() {
    try (HatcheryServer server = HatcheryServer.inMemory();
        Hatchery hatchery = Hatchery.connect(server.url())) {
      Fixture.assertContinues(Fixture.play(hatchery));
    }
  }
}
