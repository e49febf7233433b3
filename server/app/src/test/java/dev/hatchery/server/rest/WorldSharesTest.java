package dev.hatchery.server.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One world's requests leave room for every other's. */
class WorldSharesTest {
  private static final String ENDLESS = "{\"count\": 1000000}";
  private static final String SLOW =
      "systems: [{name: 'spin', script: 'function() for i = 1, 1e7 do end end'}]";

  private final List<Wire> wires = new ArrayList<>();
  private HatcheryServer server;
  private Api api;

  private void start(Limit limit, long value) {
    server =
        HatcheryServer.start(
            ServerConfig.builder().limit(limit, value).limit(Limit.MAX_IDLE_SECONDS, 600).build());
    api = Api.of(server.url());
  }

  @AfterEach
  void stop() throws IOException {
    hangUp();
    server.close();
  }

  private void hangUp() throws IOException {
    for (Wire wire : wires) {
      wire.close();
    }
  }

  private Wire send(String method, String target, String body) throws IOException {
    Wire wire = new Wire(server.port());
    wires.add(wire);
    return wire.head(
            method + " " + target + " HTTP/1.1",
            "Host: localhost",
            "Content-Length: " + body.length())
        .send(body);
  }

  @ParameterizedTest
  @CsvSource({"MAX_REQUESTS, 16", "MAX_CONNECTIONS, 17"})
  void aBusyWorldGetsHalfAndCanStillBeDeleted(Limit limit, long value) throws IOException {
    start(limit, value);
    Api busy = api.newWorld(SLOW);
    Api other = api.newWorld("");
    api.awaitRequestsInProgress(0);
    for (int i = 0; i < 8; i++) {
      send("POST", busy.prefix() + "/tick", ENDLESS);
    }
    api.awaitRequestsInProgress(8);

    busy.get("").refused("unavailable", "its share", limit.flag());
    other.post("/tick", "").is(200);
    api.get("/v1/worlds").is(200);
    busy.delete("").is(204);
    api.awaitRequestsInProgress(0);
  }

  @Test
  void silentConnectionsMakeWayForAHealthCheckButAWaitingRequestDoesNot() throws IOException {
    start(Limit.MAX_CONNECTIONS, 8);
    Api busy = api.newWorld(SLOW);
    api.awaitRequestsInProgress(0);
    Wire ticking = send("POST", busy.prefix() + "/tick", ENDLESS);
    api.awaitRequestsInProgress(1);
    for (int i = 0; i < 7; i++) {
      wires.add(new Wire(server.port()));
    }

    assertThat(send("GET", "/healthz", "").reply()).startsWith("HTTP/1.1 200");
    assertThat(send("DELETE", busy.prefix(), "").reply()).startsWith("HTTP/1.1 204");
    assertThat(ticking.reply()).startsWith("HTTP/1.1 404");
  }

  @Test
  void readsAndDryRunsWhoseClientsHaveGoneAreDropped() throws IOException {
    start(Limit.MAX_WORLD_READS, 1);
    Api busy = api.newWorld(SLOW + ", entities: [{}]");
    // Together these would take many times our patience.
    String where = Api.encoded("(function() for i = 1, 1e8 do end end)()");
    for (int i = 0; i < 300; i++) {
      send("GET", busy.prefix() + "/count?where=" + where, "");
    }
    send("POST", busy.prefix() + "/tick?dryRun=true", ENDLESS);
    Wire waiting = send("GET", busy.prefix() + "/count?where=true", "");
    wires.remove(waiting);
    hangUp();
    wires.add(waiting.head("GET /healthz HTTP/1.1", "Host: localhost"));

    assertThat(waiting.reply()).contains("\"count\":1");
    assertThat(waiting.reply()).startsWith("HTTP/1.1 200");
    api.awaitRequestsInProgress(0);
    assertThat(api.get("/metrics").response().body())
        .containsPattern("hatchery_http_errors_total\\{code=\"unavailable\"} [23]\\d\\d");
  }
}
