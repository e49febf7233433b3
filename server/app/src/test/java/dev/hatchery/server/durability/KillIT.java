package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.history.Verifier;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real server under real mistreatment. {@code -Dhatchery.kills=1000} makes a long run of it, and
 * {@code -Dhatchery.killedServers=2} shares that among two servers at a time.
 */
class KillIT {
  private static final int KILLS = Integer.getInteger("hatchery.kills", 3);

  private static final int SERVERS = Integer.getInteger("hatchery.killedServers", 1);

  /** The workloads only grow, so one store would take ever longer to load. */
  private static final int KILLS_A_STORE = 25;

  /** A rehearsal makes an archive of the server's classes, at the cost of about three kills. */
  private static final int KILLS_WORTH_AN_ARCHIVE = 10;

  /** So short that seats lapse and rooms go within one life of the server. */
  private static final String FLAGS = "--seat-seconds=1";

  /** A failure leaves its store and its server's log here. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void nothingAcknowledgedIsLostOrTornHoweverTheServerIsKilled()
      throws IOException, InterruptedException, ExecutionException {
    Instant start = Instant.now();
    String[] jvmOptions = quickStart();
    ExecutorService threads = Executors.newFixedThreadPool(SERVERS);
    try {
      List<Future<?>> rounds = new ArrayList<>();
      for (int done = 0; done < KILLS; done += KILLS_A_STORE) {
        Path store = Files.createDirectory(folder.resolve("from" + done));
        int kills = Math.min(KILLS_A_STORE, KILLS - done);
        Random random = new Random(done + kills);
        rounds.add(
            threads.submit(
                () -> {
                  killAndCheck(store, kills, random, jvmOptions);
                  return PathUtils.deleteDirectory(store);
                }));
      }
      for (int round = 0; round < rounds.size(); round++) {
        rounds.get(round).get();
        System.out.printf(
            "Checked %d of %d kills in %d s%n",
            Math.min(KILLS, (round + 1) * KILLS_A_STORE),
            KILLS,
            Duration.between(start, Instant.now()).toSeconds());
      }
    } finally {
      threads.shutdownNow();
      await().atMost(ServerProcess.PATIENCE).until(threads::isTerminated);
    }
  }

  /** The options of the JVMs that are killed, which do little but start. */
  private String[] quickStart() throws IOException {
    if (KILLS < KILLS_WORTH_AN_ARCHIVE) {
      return new String[0];
    }
    Path archive = folder.resolve("classes.jsa");
    Path store = Files.createDirectory(folder.resolve("rehearsal"));
    try (ServerProcess server = new ServerProcess(store, FLAGS).start();
        Workloads workloads = new Workloads(server)) {
      // The archive is to hold what a recovery loads, and only a clean stop writes it.
      workloads.awaitProgress(1);
      server.kill();
      server.start("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:cds*=off");
      workloads.awaitProgress(1);
      server.stop();
    }
    // Most methods run too few times in such a life to repay their compiling.
    return new String[] {"-XX:SharedArchiveFile=" + archive, "-XX:CompileThresholdScaling=4"};
  }

  private static void killAndCheck(Path folder, int kills, Random random, String[] jvmOptions) {
    try (ServerProcess server = new ServerProcess(folder, FLAGS).start(jvmOptions);
        Workloads workloads = new Workloads(server)) {
      World clock = workloads.clock;
      for (int kill = 0; kill < kills; kill++) {
        workloads.awaitProgress(1 + random.nextInt(40));
        long shown = clock.summary().tick();
        server.kill();
        if (kill % 4 == 2) {
          killDuringStartUp(server, random.nextDouble(), jvmOptions);
        }
        server.start(jvmOptions);
        assertThat(clock.summary().tick()).isGreaterThanOrEqualTo(shown);
        assertThat(clock.summary().running()).isTrue();
      }

      workloads.finishAndCheck();
      server.kill();
      // A world that fails is reloaded, and its clients' retries would hide that.
      assertThat(server.log()).doesNotContainPattern("\\bERROR\\b");
    }
    checkStore(folder.resolve("hatchery-data"));
  }

  private static void checkStore(Path data) {
    try (WorldStore store = Stores.inspect(new Storage.Folder(data))) {
      assertThat(store.backlogs()).isEmpty();
      assertThat(store.names())
          .as("the workloads' six worlds, and the resident's room")
          .hasSize(7)
          .map(name -> Verifier.verify(store, name, EngineOptions.standard()).orElseThrow())
          .allSatisfy(verdict -> assertThat(verdict.fault()).isNull());
    }
  }

  @Test
  void aFullDiskGivesRefusalsUntilThereIsRoomAgain() {
    try (ServerProcess server = new ServerProcess(folder).start();
        Hatchery hatchery = connect(server);
        Workload workload = new Workload(hatchery, "busy")) {
      workload.awaitProgress(5);

      server.limitFileSize("4096");
      await().atMost(ServerProcess.PATIENCE).until(() -> server.status("GET", "/readyz") == 503);
      assertThat(server.status("POST", "/v1/worlds/busy/tick")).isEqualTo(503);
      assertThat(server.status("GET", "/healthz")).isEqualTo(200);
      server.limitFileSize("unlimited");

      server.awaitReady();
      workload.awaitProgress(5);
      workload.finishAndCheck();
    }
  }

  @Test
  void aSecondServerOnTheFolderSaysSoAndExits() {
    try (ServerProcess first = new ServerProcess(folder).start();
        ServerProcess second = new ServerProcess(folder).launch()) {
      assertThat(second.awaitExit()).isEqualTo(1);
      assertThat(second.log()).contains("another server is using the data folder");
      assertThat(first.status("GET", "/readyz")).isEqualTo(200);
    }
  }

  /** Kills it that far into a start, however long a start takes on this machine. */
  private static void killDuringStartUp(
      ServerProcess server, double fraction, String[] jvmOptions) {
    long nanos = (long) (fraction * server.latestStart().toNanos());
    server.launch(jvmOptions);
    Executor later = CompletableFuture.delayedExecutor(nanos, TimeUnit.NANOSECONDS);
    CompletableFuture.runAsync(server::kill, later).join();
  }

  private static Hatchery connect(ServerProcess server) {
    return Hatchery.builder()
        .address(server.url())
        .timeout(ServerProcess.PATIENCE)
        .retryFor(ServerProcess.PATIENCE)
        .build();
  }

  /** All that a server is doing when it is killed. */
  private static final class Workloads implements AutoCloseable {
    final World clock;
    private final Hatchery hatchery;
    private final Workload writers;
    private final GuestWorkload guests;
    private final MatchWorkload matches;

    Workloads(ServerProcess server) {
      hatchery = connect(server);
      writers = new Workload(hatchery, "busy");
      guests = new GuestWorkload(server.url());
      matches = new MatchWorkload(hatchery, "board");
      // Costly ticks and short retention, so that kills also land in snapshots and trims.
      clock =
          hatchery.createWorld(
              Map.of(
                  "name",
                  "clock",
                  "history",
                  Map.of("ticks", 20),
                  "entities",
                  List.of(Map.of("count", 2000, "data", Map.of("x", 0)))));
      clock.system("churn", "", "function(e) e.name = 'n' .. math.random(1000) end");
      clock.start(50);
    }

    void awaitProgress(int writes) {
      matches.awaitProgress();
      writers.awaitProgress(writes);
    }

    void finishAndCheck() {
      writers.awaitProgress(1);
      writers.finishAndCheck();
      matches.finishAndCheck();
      guests.finishAndCheck();
    }

    @Override
    public void close() {
      matches.close();
      guests.close();
      writers.close();
      hatchery.close();
    }
  }
}
