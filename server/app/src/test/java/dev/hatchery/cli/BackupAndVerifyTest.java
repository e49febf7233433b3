package dev.hatchery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.store.RawSql;
import dev.hatchery.server.store.TestPostgres;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupAndVerifyTest {
  @TempDir Path folder;

  @Test
  void aBackupOfARunningServerVerifiesAndCanBeServedFromEitherKindOfStore() {
    Path live = folder.resolve("live");
    Path backup = folder.resolve("my backup");
    String hashAtTen;
    try (HatcheryServer server = serve(new Storage.Folder(live));
        Hatchery hatchery = Hatchery.connect(server.url())) {
      hashAtTen = fill(hatchery).at(10).hash();

      assertThat(new Invocation("backup", "--data", live, backup).exits(0).lines())
          .containsExactly("Copied 1 world to " + backup);
      assertThat(new Invocation("backup", "--data", live, backup).exits(1).errors())
          .contains("already holds a store");
    }
    assertThat(new Invocation("verify", "--data", backup).exits(0).lines())
        .singleElement()
        .asString()
        .startsWith("a: ok");

    String database = TestPostgres.emptySchema();
    new Invocation("backup", "--data", backup, database).exits(0);
    assertThat(
            new Invocation("verify", "--database", database, "--json", "a")
                .exits(0)
                .json()
                .get("commits")
                .asInt())
        .isGreaterThanOrEqualTo(12);
    try (HatcheryServer server = serve(new Storage.Database(database));
        Hatchery hatchery = Hatchery.connect(server.url())) {
      assertThat(hatchery.world("a").at(10).hash()).isEqualTo(hashAtTen);
      assertThat(hatchery.world("a").summary().running()).isTrue();
    }
  }

  @Test
  void verifyNamesDamageInOldHistoryThatTheServerHasNotMet() {
    Storage storage = new Storage.Folder(folder);
    try (HatcheryServer server = serve(storage);
        Hatchery hatchery = Hatchery.connect(server.url())) {
      fill(hatchery);
      hatchery.createWorld("b");
    }
    RawSql.update(storage, "UPDATE hatchery_log SET checksum = checksum + 1 WHERE last_seq = 1");

    assertThat(new Invocation("verify", "--data", folder).exits(1).lines())
        .satisfiesExactly(
            a ->
                assertThat(a)
                    .isEqualTo("a: DAMAGED: the log record of seq 1 to 1 fails its checksum"),
            b -> assertThat(b).startsWith("b: ok"));
    assertThat(new Invocation("verify", "--data", folder, "c").exits(1).errors())
        .contains("no world 'c'");
  }

  @Test
  void aFolderWithoutAStoreIsRefusedAndNothingIsMade() {
    Path absent = folder.resolve("absent");

    assertThat(new Invocation("verify", "--data", absent).exits(1).errors())
        .contains("is not a Hatchery data folder");
    new Invocation("backup", "--data", absent, folder.resolve("copy")).exits(1);

    assertThat(folder).isEmptyDirectory();
  }

  private static World fill(Hatchery hatchery) {
    World world = hatchery.createWorld("a");
    world.spawn("p", Map.of("x", 0));
    world.system("walk", "p", "function(e) e.x += math.random() end");
    world.tick(10);
    world.start(200);
    return world;
  }

  private static HatcheryServer serve(Storage storage) {
    return HatcheryServer.start(ServerConfig.builder().storage(storage).build());
  }
}
