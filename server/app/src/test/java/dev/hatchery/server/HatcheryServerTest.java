package dev.hatchery.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.Hatchery;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.rest.Api;
import dev.hatchery.server.rest.Wire;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HatcheryServerTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  private ServerConfig.Builder onDisk() {
    return ServerConfig.builder().storage(new Storage.Folder(folder.resolve("data")));
  }

  private static void assertRefusesToStart(ServerConfig.Builder config, String inMessage) {
    assertThatThrownBy(() -> HatcheryServer.start(config.build()))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(inMessage)
        .hasMessageNotContaining("\n");
  }

  @Test
  void closingLeavesNoThreadBehind() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (HatcheryServer server = HatcheryServer.inMemory();
        Hatchery hatchery = Hatchery.connect(server.url())) {
      hatchery.createWorld("w").tick(1);
    }

    await()
        .pollInSameThread()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .filteredOn(
                        thread -> !thread.isDaemon() || thread.getName().startsWith("hatchery"))
                    .isEmpty());
  }

  @Test
  void aBadFlagIsRefusedBeforeTheStoreIsOpenedAndMigrated() {
    assertRefusesToStart(onDisk().jwtSecret("x"), "32 bytes");
    assertRefusesToStart(onDisk().allowedOrigins(List.of("no origin")), "no origin");

    assertThat(folder.resolve("data")).doesNotExist();
  }

  @Test
  void tokensAndBarsOutliveARestart() {
    String kept;
    String barred;
    try (HatcheryServer server = HatcheryServer.start(onDisk().build())) {
      Api api = Api.of(server.url());
      kept = api.mint("subject: 'kept', role: 'reader', worlds: ['*']");
      barred = api.mint("subject: 'barred', role: 'reader', worlds: ['*']");
      api.put("/v1/bars/barred", "").is(204);
    }

    try (HatcheryServer server = HatcheryServer.start(onDisk().build())) {
      Api.of(server.url()).as(kept).get("/v1/worlds").is(200);
      Api.of(server.url()).as(barred).get("/v1/worlds").refused("forbidden", "barred");
    }
  }

  @Test
  void beyondLoopbackAnAdminTokenIsMadeOnceAndKept() throws IOException {
    ServerConfig config = onDisk().build();
    Files.createDirectories(folder.resolve("data"));
    try (WorldStore store = Stores.open(config.storage())) {
      Secrets first = Secrets.of(config, false, store.keyValues());
      Secrets second = Secrets.of(config, false, store.keyValues());

      assertThat(List.of(first.adminTokenIsNew(), second.adminTokenIsNew()))
          .containsExactly(true, false);
      assertThat(second.adminToken()).isEqualTo(first.adminToken()).isNotEqualTo(first.jwtSecret());
      assertThat(folder.resolve("data/admin-token")).content().isEqualTo(first.adminToken() + "\n");
      assertThat(Secrets.of(config, true, store.keyValues()).adminToken()).isNull();
    }
  }

  @Test
  void whatStandsInTheWayOfAStartIsSaidInOneLine() throws IOException {
    Path file = Files.writeString(folder.resolve("file.jar"), "neither a folder, a jar nor PEM");
    try (HatcheryServer first = HatcheryServer.start(onDisk().build())) {
      assertRefusesToStart(ServerConfig.builder().port(first.port()), "port " + first.port());
      assertRefusesToStart(onDisk(), "data");
    }
    assertRefusesToStart(ServerConfig.builder().storage(new Storage.Folder(file)), "file.jar");
    assertRefusesToStart(
        ServerConfig.builder().storage(new Storage.Database("mysql://x")), "jdbc:postgresql");
    assertRefusesToStart(onDisk().jwtSecret("short"), "--jwt-secret");
    assertRefusesToStart(onDisk().allowedOrigins(List.of("game.example")), "--allow-origin");
    assertRefusesToStart(onDisk().plugins(folder), "--plugins");
    assertRefusesToStart(onDisk().plugins(folder.resolve("absent")), "--plugins");
    assertRefusesToStart(onDisk().tls(new ServerConfig.Tls(file, file)), "--tls-cert");
    HatcheryServer.start(onDisk().build()).close();
  }

  @Test
  void aRequestInProgressIsAnsweredBeforeTheServerStops() throws IOException {
    HatcheryServer server = HatcheryServer.start(onDisk().build());
    Api api = Api.of(server.url());
    Api world = api.newWorld("");
    try (Wire slow = new Wire(server.port())) {
      slow.head(
          "POST " + world.prefix() + "/entities HTTP/1.1",
          "Host: localhost",
          "Content-Length: 100002");
      slow.send(" ".repeat(100_000));
      await()
          .atMost(PATIENCE)
          .until(() -> api.get("/metrics").response().body().contains("requests_active 1.0"));
      CompletableFuture<Void> closed = CompletableFuture.runAsync(server::close);
      await()
          .atMost(PATIENCE)
          .until(() -> api.get("/readyz"), answer -> answer.status() != 200)
          .refused("unavailable");

      assertThat(slow.send("{}").reply()).startsWith("HTTP/1.1 201");
      closed.join();
    }

    try (HatcheryServer again = HatcheryServer.start(onDisk().build())) {
      Api.of(again.url()).in(world.worldName()).get("/entities/1").is(200);
    }
  }

  @Test
  void pluginsAddNativeSystems() throws IOException {
    Doubler.writeJar(folder.resolve("double.jar"));

    try (HatcheryServer server =
        HatcheryServer.start(ServerConfig.builder().plugins(folder).build())) {
      Api world = Api.of(server.url()).newWorld("");

      assertThat(world.put("/systems/s", "{native: 'double'}").is(201).get("tier").asText())
          .isEqualTo("native");
    }
  }

  @ParameterizedTest
  @CsvSource({"EC, true", "RSA, false"})
  void servesTlsFromPemFiles(String algorithm, boolean pkcs8) throws Exception {
    ServerConfig.Tls tls = TestCertificate.selfSigned(folder, algorithm, pkcs8);
    Path certificate = tls.certificate();
    Path wrongKey = TestCertificate.selfSigned(folder, algorithm, true).key();

    assertRefusesToStart(
        ServerConfig.builder().tls(new ServerConfig.Tls(certificate, wrongKey)),
        "not the certificate's");
    try (HatcheryServer server = HatcheryServer.start(ServerConfig.builder().tls(tls).build());
        Hatchery hatchery = Hatchery.builder().address(server.url()).trust(certificate).build()) {
      assertThat(server.url()).startsWith("https://");
      assertThat(hatchery.createWorld("w").tick(2).tick()).isEqualTo(2);
      assertThat(hatchery.world("w").mirror("").frame().tick()).isEqualTo(2);
      assertIsNotTrusted(Hatchery.builder().address(server.url()));
      assertIsNotTrusted(
          Hatchery.builder().address("https://localhost:" + server.port()).trust(certificate));
    }
  }

  private static void assertIsNotTrusted(Hatchery.Builder client) {
    try (Hatchery hatchery = client.build()) {
      assertThatThrownBy(hatchery::worlds).hasCauseInstanceOf(SSLHandshakeException.class);
      assertThatThrownBy(hatchery.world("w")::stream)
          .hasCauseInstanceOf(SSLHandshakeException.class);
    }
  }
}
