package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.history.Verifier;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.TestPostgres;
import dev.hatchery.server.store.WorldStore;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stores that the 0.1.0 jar wrote still give every moment as it did. conformance/release/README.md
 * says how they were made.
 */
class ReleasedStoresTest {
  private static final Path ZIP = Fixture.FILES.resolve("stores.zip");

  /** For each world: its last tick, seq, hash and export, and hashes by tick and by seq. */
  private static JsonNode worlds;

  @TempDir Path folder;

  @BeforeAll
  static void readExpected() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(ZIP)) {
      worlds = new ObjectMapper().readTree(Files.readAllBytes(zip.getPath("expected.json")));
    }
    assertThat(worlds).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"killed", "stopped"})
  void onSqlite(String ending) throws IOException {
    unpack(ending);
    assertOpensAndGoesOn(new Storage.Folder(folder));
  }

  @ParameterizedTest
  @ValueSource(strings = {"killed", "stopped"})
  void onPostgres(String ending) throws IOException, SQLException {
    String url = TestPostgres.emptySchema();
    unpack(ending);
    copyTables("jdbc:sqlite:" + folder.resolve("hatchery.db").toUri(), url);
    assertOpensAndGoesOn(new Storage.Database(url));
  }

  @Test
  void theirExportsImport() throws IOException {
    try (HatcheryServer server = HatcheryServer.inMemory();
        Hatchery hatchery = Hatchery.connect(server.url())) {
      for (Map.Entry<String, JsonNode> world : worlds.properties()) {
        Path file = folder.resolve(world.getKey() + ".json");
        Files.writeString(file, world.getValue().get("export").toString());
        assertThat(hatchery.createWorld(file).hash())
            .as(world.getKey())
            .isEqualTo(world.getValue().get("hash").asText());
      }
    }
  }

  private static void assertOpensAndGoesOn(Storage storage) {
    assertVerifies(storage, worlds);
    JsonNode later = worlds.deepCopy();
    try (HatcheryServer server =
            HatcheryServer.start(ServerConfig.builder().storage(storage).build());
        Hatchery hatchery = Hatchery.connect(server.url())) {
      forEach(
          worlds,
          (name, expected) -> {
            World world = hatchery.world(name);
            assertThat(world.hash()).as(name).isEqualTo(expected.get("hash").asText());
            world.tick(1);
            assertThat(world.summary().tick())
                .as(name)
                .isEqualTo(expected.get("tick").asLong() + 1);
            later.withObjectProperty(name).put("hash", world.hash());
            assertPast(name, world, expected);
          });
    }
    assertVerifies(storage, later);
  }

  private static void assertPast(String name, World world, JsonNode expected) {
    forEach(
        expected.get("at"),
        (tick, hash) ->
            assertThat(world.at(Long.parseLong(tick)).hash())
                .as("%s at tick %s", name, tick)
                .isEqualTo(hash.asText()));
    forEach(
        expected.get("atSeq"),
        (seq, hash) ->
            assertThat(world.atSeq(Long.parseLong(seq)).hash())
                .as("%s at seq %s", name, seq)
                .isEqualTo(hash.asText()));
    // Later formats may add members.
    JsonNode export = world.atSeq(expected.get("seq").asLong()).export();
    forEach(
        expected.get("export"),
        (member, value) -> {
          if (!member.equals("format")) {
            assertThat(export.get(member)).as("%s's exported %s", name, member).isEqualTo(value);
          }
        });
  }

  private static void assertVerifies(Storage storage, JsonNode expectedWorlds) {
    try (WorldStore store = Stores.inspect(storage)) {
      forEach(
          expectedWorlds,
          (name, expected) -> {
            Verifier.Verdict verdict =
                Verifier.verify(store, name, EngineOptions.standard()).orElseThrow();
            assertThat(verdict.fault()).as(name).isNull();
            assertThat(verdict.hash()).as(name).isEqualTo(expected.get("hash").asText());
          });
    }
  }

  private static void forEach(JsonNode object, BiConsumer<String, JsonNode> action) {
    object.properties().forEach(member -> action.accept(member.getKey(), member.getValue()));
  }

  private void unpack(String ending) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(ZIP);
        Stream<Path> files = Files.list(zip.getPath(ending))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName().toString()));
      }
    }
  }

  /** Format 1 has the same tables and rows in both databases. */
  private static void copyTables(String sqlite, String postgres) throws SQLException {
    try (Connection from = DriverManager.getConnection(sqlite);
        Connection to = DriverManager.getConnection(postgres);
        Statement listing = from.createStatement();
        Statement creating = to.createStatement();
        ResultSet parts =
            listing.executeQuery(
                "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid")) {
      while (parts.next()) {
        creating.execute(
            parts.getString("sql").replace(" WITHOUT ROWID", "").replace("BLOB", "BYTEA"));
        if (parts.getString("type").equals("table")) {
          copyRows(parts.getString("name"), from, to);
        }
      }
    }
  }

  private static void copyRows(String table, Connection from, Connection to) throws SQLException {
    try (Statement reading = from.createStatement();
        ResultSet rows = reading.executeQuery("SELECT * FROM " + table)) {
      int columns = rows.getMetaData().getColumnCount();
      String marks = String.join(", ", Collections.nCopies(columns, "?"));
      try (PreparedStatement insert =
          to.prepareStatement("INSERT INTO " + table + " VALUES (" + marks + ")")) {
        while (rows.next()) {
          for (int column = 1; column <= columns; column++) {
            insert.setObject(column, rows.getObject(column));
          }
          insert.addBatch();
        }
        insert.executeBatch();
      }
    }
  }
}
