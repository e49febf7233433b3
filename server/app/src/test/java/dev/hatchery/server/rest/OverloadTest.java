package dev.hatchery.server.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("small-heap")
class OverloadTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** More than the server has threads for requests, with one transfer allowed. */
  private static final int CROWD = 100;

  private HatcheryServer server;
  private Api api;

  private void start(Limit limit, long value) {
    // Connections that a test leaves stalled must outlast a slow machine.
    ServerConfig.Builder config = ServerConfig.builder().limit(Limit.MAX_IDLE_SECONDS, 3600);
    server = HatcheryServer.start(config.limit(limit, value).build());
    api = Api.of(server.url());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private static Api.Answer firstRefusal(Supplier<Api.Answer> request) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(5))
        .until(request::get, answer -> answer.status() >= 400);
  }

  @ParameterizedTest
  @CsvSource({
    "MAX_REQUESTS, 1",
    "MAX_TRANSFERS, 1",
    "MAX_IMPORTS, 1",
    "MAX_BUFFERED_BYTES, 300000"
  })
  void whatAStalledUploadHoldsIsRefusedToOthersUntilItEnds(Limit limit, long value)
      throws IOException {
    start(limit, value);
    Api world = api.newWorld("");
    String padding = " ".repeat(400_000);
    Api.Answer busy =
        await()
            .atMost(PATIENCE)
            .until(() -> refusalBesideAStalledUpload(world, padding), Objects::nonNull);

    busy.refused("unavailable", limit.flag());
    assertThat(busy.header("Retry-After")).isEqualTo("1");
    api.awaitRequestsInProgress(0);
    world.raw("POST", "/apply", padding + "{}").is(200);
  }

  /** Null if the other request came before the upload had taken its share. */
  private Api.@Nullable Answer refusalBesideAStalledUpload(Api world, String padding)
      throws IOException {
    api.awaitRequestsInProgress(0);
    try (Wire stalled = new Wire(server.port())) {
      stalled.head(
          "POST " + world.prefix() + "/apply HTTP/1.1",
          "Host: localhost",
          "Content-Length: " + (padding.length() + 2));
      stalled.send(padding);
      api.awaitRequestsInProgress(1);
      Api.Answer other = world.raw("POST", "/apply", padding + "{}");
      api.get("/healthz").is(200);
      stalled.send("{}").reply();
      return other.status() == 200 ? null : other;
    }
  }

  @Test
  void aReaderThatStallsHoldsUpNoShortReply() throws IOException {
    start(Limit.MAX_TRANSFERS, 1);
    Api world =
        api.newWorld("entities: [{data: {text: '" + "x".repeat(1000) + "'}, count: 25000}]");
    try (Wire stalled = new Wire(server.port())) {
      stalled.head("GET " + world.prefix() + "/export HTTP/1.1", "Host: localhost").reply();

      world.get("/entities").refused("unavailable", "--max-transfers");
      world.get("/entities?limit=10").is(200);
      world.post("/tick", "").is(200);
    }
    api.awaitRequestsInProgress(0);
    world.get("/entities").is(200);
  }

  @Test
  void shortBodiesThatNeverComeHoldNoThread() throws IOException {
    start(Limit.MAX_TRANSFERS, 1);
    Api world = api.newWorld("");
    List<Wire> stalled = new ArrayList<>();
    for (int i = 0; i < CROWD; i++) {
      stalled.add(
          new Wire(server.port())
              .head(
                  "POST " + world.prefix() + "/entities HTTP/1.1",
                  "Host: localhost",
                  "Content-Length: 2")
              .send("{"));
    }

    assertThat(world.post("/entities", "{}").is(201).get("id").asInt()).isOne();
    for (Wire wire : stalled) {
      try (wire) {
        assertThat(wire.send("}").reply()).startsWith("HTTP/1.1 201");
      }
    }
  }

  @Test
  void requestsThatWaitForABusyWorldHoldNoThread() {
    start(Limit.MAX_TRANSFERS, 1);
    Api busy =
        api.newWorld("systems: [{name: 'spin', script: 'function() for i = 1, 1e7 do end end'}]");
    List<CompletableFuture<Api.Answer>> waiting =
        Stream.generate(
                () -> busy.start("POST", "/tick", BodyPublishers.ofString("{\"count\": 1000000}")))
            .limit(CROWD)
            .toList();
    api.awaitRequestsInProgress(CROWD);

    api.newWorld("").post("/tick", "").is(200);

    busy.delete("").is(204);
    assertThat(waiting).allSatisfy(answer -> answer.join().refused("not_found"));
  }

  @Test
  void eachSubjectHasARateOfItsOwn() {
    start(Limit.MAX_SUBJECT_RATE, 1);
    Api fast = api.as(api.mint("subject: 'fast', role: 'reader', worlds: ['*']"));
    Api calm = api.as(api.mint("subject: 'calm', role: 'reader', worlds: ['*']"));

    Api.Answer refusal = firstRefusal(() -> fast.get("/v1/worlds"));

    refusal.refused("rate_limited", "--max-subject-rate");
    assertThat(refusal.header("Retry-After")).isEqualTo("1");
    calm.get("/v1/worlds").is(200);
    await().atMost(PATIENCE).until(() -> fast.get("/v1/worlds").status() == 200);
  }

  @Test
  void aConnectionPastTheLimitWaitsForAnIdleOneToBeClosed() throws IOException {
    server =
        HatcheryServer.start(
            ServerConfig.builder()
                .limit(Limit.MAX_CONNECTIONS, 1)
                .limit(Limit.MAX_IDLE_SECONDS, 1)
                .build());
    String[] request = {"GET /healthz HTTP/1.1", "Host: localhost"};
    try (Wire idle = new Wire(server.port())) {
      assertThat(idle.head(request).reply()).startsWith("HTTP/1.1 200");
      assertThat(Wire.exchange(server.port(), request)).startsWith("HTTP/1.1 200");
      // Had the second not waited, the first would still be open.
      assertThatIOException().isThrownBy(() -> idle.head(request).reply());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUploadThatStopsOrTricklesIsCutOff(boolean trickles) throws IOException {
    start(Limit.MAX_IDLE_SECONDS, 1);
    Api world = api.newWorld("");
    try (Wire slow = new Wire(server.port())) {
      slow.head(
              "POST " + world.prefix() + "/entities HTTP/1.1",
              "Host: localhost",
              "Content-Length: 100000")
          .send("{}");
      await()
          .atMost(PATIENCE)
          .until(() -> slow.hasReply() || slow.send(trickles ? " " : "").hasReply());
      assertThat(slow.reply()).startsWith("HTTP/1.1 400").contains("--max-idle-seconds");
    }
    assertThat(world.read("").get("seq").asInt()).isZero();
  }

  @Test
  void aRequestThatIsBeingWorkedOnIsNotIdle() throws IOException {
    start(Limit.MAX_IDLE_SECONDS, 1);
    Api busy =
        api.newWorld("systems: [{name: 'spin', script: 'function() for i = 1, 1e7 do end end'}]");
    CompletableFuture<Api.Answer> ticking =
        busy.start("POST", "/tick", BodyPublishers.ofString("{\"count\": 1000000}"));
    api.awaitRequestsInProgress(1);
    try (Wire idle = new Wire(server.port())) {
      assertThatIOException().isThrownBy(idle::reply).withMessageContaining("ended");
    }

    assertThat(
            Wire.exchange(
                server.port(), "DELETE " + busy.prefix() + " HTTP/1.1", "Host: localhost"))
        .startsWith("HTTP/1.1 204");
    ticking.join().refused("not_found");
  }
}
