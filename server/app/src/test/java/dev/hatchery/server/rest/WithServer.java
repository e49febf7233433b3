package dev.hatchery.server.rest;

import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** One real server for all the tests of a class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithServer {
  HatcheryServer server;

  /** Calls as the operator. */
  Api api;

  ServerConfig.Builder config() {
    return ServerConfig.builder();
  }

  @BeforeAll
  void startServer() {
    ServerConfig config = config().build();
    server = HatcheryServer.start(config);
    api = Api.of(server.url());
    if (config.adminToken() != null) {
      api = api.as(config.adminToken());
    }
  }

  @AfterAll
  void stopServer() {
    server.close();
  }
}
