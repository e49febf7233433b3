package dev.hatchery.server.socket;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.hatchery.client.Grant;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A real server on loopback, an admin's client, and raw sockets to it. */
public final class Rig implements AutoCloseable {
  public static final String ADMIN_TOKEN = "the-admin-token-of-these-tests-0123456789";

  private static final ObjectMapper RELAXED =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build();

  private final ServerConfig config;
  private final AtomicInteger worlds = new AtomicInteger();
  private final List<Wire> wires = new CopyOnWriteArrayList<>();
  private volatile HatcheryServer server;
  private Hatchery admin;

  public Rig() {
    this(ServerConfig.builder());
  }

  public Rig(ServerConfig.Builder builder) {
    config = builder.adminToken(ADMIN_TOKEN).build();
    start();
  }

  /** Reads JSON in which names need no quotes. */
  public static JsonNode json(String relaxed) {
    try {
      return RELAXED.readTree(relaxed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Hatchery admin() {
    return admin;
  }

  public String url() {
    return server.url();
  }

  public int port() {
    return server.port();
  }

  /** Creates a world of a new name from a document. */
  public World world(String document) {
    return admin.createWorld(
        ((ObjectNode) json(document)).put("name", "w" + worlds.incrementAndGet()));
  }

  public String playerToken(World world, String subject, String... views) {
    return admin.mintToken(Grant.player(subject, world.name()).views(views));
  }

  /** Stops the server and starts it on the same storage, on another port. */
  public void restart() {
    admin.close();
    server.close();
    start();
  }

  Wire open(World world, String parameters) {
    return open(world, parameters, ADMIN_TOKEN);
  }

  Wire open(World world, String parameters, String token, String... subprotocols) {
    String path = "/v1/worlds/" + world.name() + "/stream";
    Wire wire = new Wire(port(), path, "token=" + token + "&" + parameters, subprotocols);
    wires.add(wire);
    return wire;
  }

  /** A socket that has been sent its first snapshot. */
  Wire watching(World world, String parameters) {
    return open(world, parameters).loaded();
  }

  Wire playing(World world, String subject, String view) {
    return open(world, "view=" + view, playerToken(world, subject, view)).loaded();
  }

  private void start() {
    server = HatcheryServer.start(config);
    admin = Hatchery.builder().address(url()).token(ADMIN_TOKEN).build();
  }

  @Override
  public void close() {
    wires.forEach(Wire::close);
    admin.close();
    server.close();
  }
}
