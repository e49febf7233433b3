package dev.hatchery.cli;

import dev.hatchery.engine.SourceWarnings;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.StartupException;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.metrics.Logs;
import dev.hatchery.server.worldfile.Fault;
import dev.hatchery.server.worldfile.WorldFile;
import dev.hatchery.server.worldfile.WorldFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description =
        "Run the server. Each flag is also a variable: HATCHERY_ADMIN_TOKEN sets --admin-token.",
    sortOptions = false,
    abbreviateSynopsis = true,
    defaultValueProvider = Environment.class,
    modelTransformer = LimitFlags.class)
final class ServeCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "World files to apply at the start.")
  private List<Path> files = List.of();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen (default: 127.0.0.1).")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "0 takes a free one (default: 8420).")
  private int port = 8420;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Keep worlds in SQLite here (default: ./hatchery-data).")
  private @Nullable Path data;

  @Option(names = "--database", paramLabel = "JDBC_URL", description = "Keep worlds in PostgreSQL.")
  private @Nullable String database;

  @Option(names = "--in-memory", description = "Keep nothing on disk.")
  private boolean inMemory;

  @Option(
      names = "--admin-token",
      paramLabel = "TOKEN",
      description =
          "Ask every caller for a token. Made, if left out, when listening beyond loopback.")
  private @Nullable String adminToken;

  @Option(
      names = "--jwt-secret",
      paramLabel = "SECRET",
      description = "Signs tokens; 32 bytes or more. Made and kept, if left out.")
  private @Nullable String jwtSecret;

  @Option(
      names = "--jwt-audience",
      paramLabel = "NAME",
      description = "A token that has 'aud' must name this (default: hatchery).")
  private @Nullable String jwtAudience;

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      split = ",",
      description = "Admit web pages from these origins, or from any with '*'.")
  private List<String> allowedOrigins = List.of();

  @Option(
      names = "--tls-cert",
      paramLabel = "PEM",
      description = "Serve HTTPS with this certificate chain.")
  private @Nullable Path tlsCertificate;

  @Option(names = "--tls-key", paramLabel = "PEM", description = "The certificate's private key.")
  private @Nullable Path tlsKey;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads that run worlds (default: one a core).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "Load native systems from the jars here.")
  private @Nullable Path plugins;

  @Option(
      names = "--static",
      paramLabel = "DIR",
      description = "Serve these files to anybody, from /. The explorer is then at /explorer.")
  private @Nullable Path staticFolder;

  @Option(
      names = "--demo",
      description = "Create and start a demonstration world, unless it exists.")
  private boolean demo;

  @Option(
      names = "--start",
      description = "Start the clocks of the world files, but not of patterns.")
  private boolean start;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "plain (the default) or json.")
  private Logs.Format logFormat = Logs.Format.PLAIN;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "debug (every request), info (the default), warn or error.")
  private Logs.Threshold logLevel = Logs.Threshold.INFO;

  @Mixin private final ClusterFlags cluster = new ClusterFlags();

  @Override
  public Integer call() {
    ServerConfig config = config();
    Logs.use(logFormat, logLevel);
    try {
      List<WorldFile> worlds = files.stream().map(WorldFile::read).toList();
      worlds.forEach(world -> warn(world.warnings()));
      try (HatcheryServer server =
          HatcheryServer.start(config, started -> setUp(started, worlds))) {
        serve(server);
      }
    } catch (StartupException | WorldFileException e) {
      Terminal.line(spec.commandLine().getErr(), "hatchery: " + e.getMessage());
      return ExitCode.FAILED;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return ExitCode.OK;
  }

  ServerConfig config() {
    try {
      ServerConfig.Builder config =
          ServerConfig.builder()
              .host(host)
              .port(port)
              .storage(storage())
              .adminToken(adminToken)
              .jwtSecret(jwtSecret)
              .jwtAudience(jwtAudience)
              .allowedOrigins(allowedOrigins)
              .tls(tls())
              .threads(threads)
              .plugins(plugins)
              .staticFolder(staticFolder)
              .cluster(cluster.config());
      LimitFlags.configure(spec, config);
      return config.build();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()));
    }
  }

  private void setUp(HatcheryServer server, List<WorldFile> worlds) {
    // On standard output, and so apart from the logs.
    server
        .newAdminToken()
        .ifPresent(
            token ->
                Terminal.line(
                    spec.commandLine().getOut(), "Admin token (shown only this once): " + token));
    if (demo) {
      WorldFile world = WorldFile.demo();
      // Once it exists it is the user's, with whatever they have changed.
      if (!server.hasWorld(world.document().name())) {
        apply(server, world, true);
      }
    }
    for (WorldFile world : worlds) {
      // A pattern that ran would start each room in the middle of a match.
      apply(server, world, start && world.document().settings().rooms() == null);
      warn(SourceWarnings.of(world.document()));
    }
  }

  private void warn(List<String> warnings) {
    warnings.forEach(warning -> Terminal.line(spec.commandLine().getErr(), "warning: " + warning));
  }

  /** Serves until the process is told to stop. */
  private static void serve(HatcheryServer server) throws InterruptedException {
    Logger log = LoggerFactory.getLogger(ServeCommand.class);
    CountDownLatch stopped = new CountDownLatch(1);
    Runnable stop =
        () -> {
          server.close();
          log.info("Hatchery has stopped");
          stopped.countDown();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "hatchery-shutdown"));
    log.info("Hatchery is listening on {}", server.url());
    stopped.await();
  }

  private static void apply(HatcheryServer server, WorldFile file, boolean running) {
    try {
      server.apply(file.document());
      if (running) {
        server.startClock(file.document().name());
      }
    } catch (HatcheryException e) {
      throw file.explain(Fault.of(e.problem()));
    }
  }

  /** A flag wins over a variable, so that an image's HATCHERY_DATA gives way to --in-memory. */
  private Storage storage() {
    List<String> flags =
        Stream.of("--data", "--database", "--in-memory")
            .filter(spec.commandLine().getParseResult()::hasMatchedOption)
            .toList();
    if (flags.size() > 1) {
      throw new IllegalArgumentException("give only one of " + String.join(" and ", flags));
    }
    if (database != null && (flags.isEmpty() || flags.contains("--database"))) {
      if (inMemory && flags.isEmpty()) {
        throw new IllegalArgumentException(
            "set only one of HATCHERY_DATABASE and HATCHERY_IN_MEMORY");
      }
      return new Storage.Database(database);
    }
    return (inMemory && !flags.contains("--data"))
        ? new Storage.InMemory()
        : new Storage.Folder(Objects.requireNonNullElse(data, Path.of("hatchery-data")));
  }

  private ServerConfig.@Nullable Tls tls() {
    if (tlsCertificate != null && tlsKey != null) {
      return new ServerConfig.Tls(tlsCertificate, tlsKey);
    }
    if (tlsCertificate != null || tlsKey != null) {
      throw new IllegalArgumentException("--tls-cert and --tls-key go together");
    }
    return null;
  }
}
