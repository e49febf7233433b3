package dev.hatchery.server;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.auth.Access;
import dev.hatchery.server.auth.Bars;
import dev.hatchery.server.auth.JwtCodec;
import dev.hatchery.server.auth.Origins;
import dev.hatchery.server.auth.Principal;
import dev.hatchery.server.cluster.Clustering;
import dev.hatchery.server.config.ClusterConfig;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.Host;
import dev.hatchery.server.host.messages.MessageService;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.rooms.RoomService;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.metrics.Metrics;
import dev.hatchery.server.rest.RestApi;
import dev.hatchery.server.rest.dispatch.ApiContext;
import dev.hatchery.server.rest.dispatch.OtherNodes;
import dev.hatchery.server.rest.http.WaitingClient;
import dev.hatchery.server.socket.SocketServer;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running server. In a test:
 *
 * <pre>{@code
 * try (HatcheryServer server = HatcheryServer.inMemory();
 *     Hatchery hatchery = Hatchery.connect(server.url())) { ... }
 * }</pre>
 *
 * Thread-safe.
 */
public final class HatcheryServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HatcheryServer.class);
  private static final Caller OPERATOR = Caller.of(Principal.OPERATOR.subject());

  /** Closed last to first. Guarded by this server. */
  private final Deque<AutoCloseable> parts;

  private final HttpListener listener;
  private final Secrets secrets;
  private final Host host;
  private final RoomService rooms;
  private final MessageService messages;
  private final RestApi api;
  private final @Nullable Clustering cluster;

  private HatcheryServer(ServerConfig config, Deque<AutoCloseable> parts) {
    this.parts = parts;
    ServerLimits limits = config.limits();
    listener = own(new HttpListener(config));
    EngineOptions engine =
        config
            .worldLimits()
            .applyTo(EngineOptions.standard())
            .withNatives(own(new Plugins(config.plugins())).systems());
    // Opening the store may migrate it, which a start that is bound to fail must not do.
    boolean open = config.adminToken() == null && listener.onLoopback();
    Origins origins = new Origins(config.allowedOrigins(), open);
    JwtCodec givenCodec = config.jwtSecret() == null ? null : codec(config.jwtSecret(), config);
    WorldStore store = own(Stores.open(config.storage(), Clustering::refuseOlderNodes));
    secrets = Secrets.of(config, listener.onLoopback(), store.keyValues());
    Access access =
        new Access(
            secrets.adminToken(),
            givenCodec != null ? givenCodec : codec(secrets.jwtSecret(), config),
            new Bars(store.keyValues(), limits),
            limits,
            Clock.systemUTC());
    PrometheusMeterRegistry meters = own(new Metrics()).registry();
    ClusterConfig node = config.cluster();
    cluster =
        node == null ? null : own(new Clustering(config, node, listener.port(), store.keyValues()));
    host = own(Host.start(store, limits, engine, config.threads(), meters, cluster));
    rooms = own(new RoomService(host));
    messages = own(new MessageService(host, rooms));
    SocketServer streams = own(new SocketServer(host, rooms, access, limits, meters));
    OtherNodes others = cluster == null ? OtherNodes.NONE : cluster::post;
    api =
        own(
            new RestApi(
                new ApiContext(host, rooms, streams, others, access, limits, meters), origins));
    if (cluster != null) {
      cluster.attach(host, () -> access.bars().refresh(streams::disconnect), meters);
    }
  }

  private void open(Consumer<HatcheryServer> setUp) {
    if (cluster == null) {
      setUp.accept(this);
    }
    listener.serve(
        api,
        cluster == null
            ? null
            : cluster.router(host.memory().requests(), WaitingClient::hasHungUp));
    parts.push(listener::drain);
    host.open();
    rooms.start();
    messages.start();
    if (cluster != null) {
      // Worlds are handed over first of all, while this node still answers for them.
      own(cluster).join();
      setUp.accept(this);
    }
  }

  /** Starts an open server on a free loopback port, which keeps nothing on disk. */
  public static HatcheryServer inMemory() {
    return start(ServerConfig.builder().build());
  }

  /**
   * Starts a server, and returns once its stored worlds are loaded and it answers.
   *
   * @throws StartupException if the port, the store or a setting is unfit
   */
  public static HatcheryServer start(ServerConfig config) {
    return start(config, server -> {});
  }

  /**
   * As {@link #start(ServerConfig)}, and runs {@code setUp} before any request is answered. A node
   * of a cluster must be answering first, since the worlds may live elsewhere.
   */
  public static HatcheryServer start(ServerConfig config, Consumer<HatcheryServer> setUp) {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      HatcheryServer server = new HatcheryServer(config, parts);
      server.open(setUp);
      return server;
    } catch (RuntimeException e) {
      closeAll(parts);
      boolean explained = e instanceof StoreException || e instanceof IllegalArgumentException;
      throw explained ? new StartupException(String.valueOf(e.getMessage()), e) : e;
    }
  }

  /** Such as {@code http://127.0.0.1:8420}. */
  public String url() {
    return listener.url();
  }

  public int port() {
    return listener.port();
  }

  /** The admin token, if the server has just made it. Later starts keep it to themselves. */
  public Optional<String> newAdminToken() {
    return Optional.ofNullable(secrets.adminToken()).filter(token -> secrets.adminTokenIsNew());
  }

  /**
   * Creates the document's world, or gives the one of that name its definitions and keeps its
   * state.
   *
   * @throws HatcheryException if the document is refused
   */
  public void apply(WorldDocument document) {
    atOwner(
        document.name(),
        () -> applyHere(document),
        "POST",
        "/apply",
        out -> DocumentJson.write(out, document));
  }

  private void applyHere(WorldDocument document) {
    if (hasWorld(document.name())) {
      Command update =
          new Command.Apply(document.settings(), document.definitions(), document.resources());
      await(host.world(document.name()).submit(new Write.Apply(update), OPERATOR));
    } else {
      await(host.create(document));
    }
  }

  /** Whether a world of that name exists, here or on another node. */
  public boolean hasWorld(String name) {
    return host.list().stream().anyMatch(world -> world.name().equals(name));
  }

  /** Starts a world's clock. */
  public void startClock(String world) {
    Runnable here = () -> await(host.world(world).submit(new Write.Clock(true, null), OPERATOR));
    atOwner(world, here, "PUT", "/clock", out -> out.begin().put("running", true).end());
  }

  private void atOwner(
      String world, Runnable here, String method, String path, Consumer<JsonOutput> body) {
    if (cluster == null) {
      here.run();
    } else {
      cluster.deliver(
          world,
          here,
          new Clustering.OwnerRequest(method, path, JsonOutput.json(body), secrets.adminToken()));
    }
  }

  /** Lets requests end, closes sockets, saves each world, and frees the port. */
  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private static JwtCodec codec(String secret, ServerConfig config) {
    return new JwtCodec(secret, config.jwtAudience(), Clock.systemUTC());
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.error("a part of the server failed to close", e);
      }
    }
  }

  private static void await(CompletableFuture<?> work) {
    try {
      work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof HatcheryException refusal ? refusal : e;
    }
  }
}
