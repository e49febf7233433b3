package dev.hatchery.benchmarks.rest;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hatchery.benchmarks.hosting.Scratch;
import dev.hatchery.client.Frame;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Joined;
import dev.hatchery.client.Kind;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.SystemSpec;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldSummary;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A durable server under light, steady use: a clock, spawns and deletes, references, a grid, script
 * swaps, forks, clients that come and go, and rooms that report by message. It fails if any of that
 * does, hangs or has a wrong outcome, or if heap, classes, threads or the store are larger in the
 * last third of the run than in the middle one. The argument is minutes: 15 by default.
 */
public final class Soak {
  private static final int SAMPLES = 30;
  private static final double ALLOWED_GROWTH = 1.15;

  /** Most classes are the server's own, so a leak of scripts' would add only a tenth. */
  private static final double ALLOWED_CLASS_GROWTH = 1.03;

  /**
   * The caches of compiled code hold about 850 of these. Until they are full, classes only grow.
   */
  private static final int SCRIPTS_TO_FILL_CACHES = 1500;

  private static final long PATIENCE_SECONDS = 60;

  /** Before the first sample, so that history and idempotency keys have levelled off. */
  private static final Duration WARM_UP = Duration.ofMinutes(1);

  /** Room for SQLite's write-ahead log, and for the free pages that the store keeps. */
  private static final long MAX_SPARE_BYTES = 64 << 20;

  private static final String BYTES_IN_USE =
      """
      SELECT (page_count - freelist_count) * page_size
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size""";
  private static final String MOVE = "function(e, dt) e.x = (e.x + %d * dt) %% 1000 end";
  private static final String CHURN =
      """
      function(e)
        if math.random(200) == 1 then
          world.del(e)
          local born = world.ent("mov,born" .. world.tick, {x = 0, y = e.y, ["field" .. world.tick] = {e.id}})
          born.target = world.pick("mov")
          world.emit("reborn", {id = e.id})
          print("reborn", e.id)
        end
      end
      """;

  private static final String EQUIP = "function(e) world.ent('item', {owner = e}) end";

  /** Stops the clock unless each delete has taken its item, and each tick has aged every cell. */
  private static final String AUDIT =
      """
      function()
        assert(world.count("item") == world.count("mov"), "items and owners differ")
        for e in world.select("target") do assert(world.exists(e.target), "a target is gone") end
        assert(world.grid.age:count(world.tick) == 64 * 64, "cells have missed a tick")
      end
      """;

  /** A result that is lost, repeated or out of order leaves the count apart from its number. */
  private static final String SCORE =
      "function(event) world.res.score = {count = world.res.score.count + 1, last = event.data} end";

  private static final String PLAY =
      "function(event) world.send('soak', 'result', event.data) world.close() return event.sender end";

  private record Score(long count, long last) {}

  private record Sample(long heapBytes, long classes, long threads, long storeBytes) {}

  private final Path data;
  private final ScheduledExecutorService users = Executors.newScheduledThreadPool(5);
  private final AtomicReference<Throwable> firstFailure = new AtomicReference<>();

  private Soak(Path data) {
    this.data = data;
  }

  public static void main(String[] args) throws Exception {
    Duration length = Duration.ofMinutes(args.length > 0 ? Long.parseLong(args[0]) : 15);
    List<Sample> samples;
    try (Scratch scratch = new Scratch()) {
      samples = new Soak(scratch.folder()).run(length);
    }
    List<Boolean> flat =
        List.of(
            isFlat("heap", samples, Sample::heapBytes, ALLOWED_GROWTH),
            isFlat("classes", samples, Sample::classes, ALLOWED_CLASS_GROWTH),
            isFlat("threads", samples, Sample::threads, ALLOWED_GROWTH),
            isFlat("store", samples, Sample::storeBytes, ALLOWED_GROWTH));
    System.exit(flat.contains(false) ? 1 : 0);
  }

  private List<Sample> run(Duration length) throws Exception {
    // History is trimmed a snapshot at a time, and a small limit in bytes makes those frequent.
    ServerConfig config =
        ServerConfig.builder()
            .storage(new Storage.Folder(data))
            .limit(Limit.HISTORY_TICKS, 600)
            .limit(Limit.MAX_HISTORY_BYTES, 256 << 10)
            .limit(Limit.KEY_SECONDS, 30)
            .build();
    List<Sample> samples = new ArrayList<>();
    try (HatcheryServer server = HatcheryServer.start(config);
        Hatchery hatchery = Hatchery.connect(server.url())) {
      World world = createWorld(hatchery);
      for (int n = 1; n <= SCRIPTS_TO_FILL_CACHES; n++) {
        world.system("move", "mov", MOVE.formatted(-n));
      }
      use(server.url(), world, hatchery.world("match"));
      Thread.sleep(WARM_UP.toMillis());
      System.out.println("  seconds     tick  heap KiB  classes  threads  store KiB");
      for (int i = 1; i <= SAMPLES; i++) {
        Thread.sleep(length.toMillis() / SAMPLES);
        Sample sample = sample();
        samples.add(sample);
        WorldSummary summary = world.summary();
        System.out.printf(
            "%9d %8d %9d %8d %8d %10d%n",
            length.toSeconds() * i / SAMPLES,
            summary.tick(),
            sample.heapBytes() >> 10,
            sample.classes(),
            sample.threads(),
            sample.storeBytes() >> 10);
        check(summary.running(), "the clock has stopped: " + summary.lastError());
        checkUses();
      }
      users.shutdown();
      check(users.awaitTermination(2 * PATIENCE_SECONDS, SECONDS), "a use has not ended");
      checkUses();
    } finally {
      users.shutdownNow();
    }
    return samples;
  }

  private static World createWorld(Hatchery hatchery) {
    hatchery
        .createWorld(
            Map.of(
                "name", "match",
                "views", Map.of("play", Map.of("sends", List.of("play"))),
                "guests", Map.of("views", List.of("play")),
                "rooms", Map.of("maxPlayers", 2)))
        .system("play", SystemSpec.script(PLAY).on("play"));
    World world = hatchery.createWorld(Map.of("name", "soak", "accepts", List.of("match")));
    world.define(Kind.COMPONENT, "owner", Map.of("type", "entity", "onDelete", "cascade"));
    world.define(Kind.COMPONENT, "target", Map.of("type", "entity"));
    world.define(Kind.GRID, "age", Map.of("size", List.of(64, 64), "type", "int"));
    world.setResource("score", new Score(0, 0));
    world.system("score", SystemSpec.script(SCORE).on("result"));
    world.system("age", SystemSpec.script("function(x, y, age) return age + 1 end").grid("age"));
    world.system("churn", "mov", CHURN);
    world.system("equip", SystemSpec.script(EQUIP).query("mov").whenEntered());
    world.system("audit", SystemSpec.script(AUDIT).stage("post"));
    world.eval("for i = 1, 500 do world.ent('mov', {x = 0, y = 0}) end");
    world.start(20);
    return world;
  }

  private void use(String url, World world, World pattern) {
    repeat(200, n -> world.delete(world.spawn("guest" + n, Map.of("n", n))));
    repeat(1000, n -> world.system("move", "mov", MOVE.formatted(n)));
    repeat(
        1000,
        n -> {
          try (Hatchery client = Hatchery.connect(url);
              Mirror mirror = client.world(world.name()).mirror("mov")) {
            long wanted = world.summary().tick() + 5;
            await("five more ticks", mirror.when(frame -> frame.tick() >= wanted));
          }
        });
    repeat(500, n -> playMatch(url, pattern, world, n));
    repeat(
        10_000,
        n -> {
          world.at(Math.max(0, world.summary().tick() - 100)).hash();
          World fork = world.fork("fork" + n);
          fork.tick(10);
          fork.deleteWorld();
        });
  }

  /** A new guest gets a room and makes one call, which reports to the world and closes the room. */
  private static void playMatch(String url, World pattern, World world, long number) {
    Joined seat = pattern.joinNewRoom();
    try (Hatchery guest = Hatchery.builder().address(url).token(seat.token()).build();
        Mirror room = guest.world(seat.world()).mirror(Subscription.view("play"));
        Mirror scores = world.mirror(Subscription.to("item").resources("score").grids("age"))) {
      String caller = await("the call's answer", room.stream().call("play", number, String.class));
      check(caller.equals(seat.subject()), "the call came from " + caller);
      Frame frame =
          await(
              "the result of match " + number,
              scores.when(it -> it.resource("score", Score.class).orElseThrow().last() == number));
      Score score = frame.resource("score", Score.class).orElseThrow();
      check(score.count() == number, "the results add up to " + score);
      check(
          frame.grid("age").orElseThrow().get(63, 63) == (double) frame.tick(),
          "the mirrored grid is stale");
      check(pattern.rooms().size() <= 2, "closed rooms are still there");
    }
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  private static <T> T await(String what, CompletableFuture<T> future) {
    try {
      return future.orTimeout(PATIENCE_SECONDS, SECONDS).join();
    } catch (CompletionException e) {
      throw new IllegalStateException("did not get " + what, e.getCause());
    }
  }

  /** Runs a step again and again, with its number. */
  @SuppressWarnings("FutureReturnValueIgnored") // Shutting down would cancel it, failed or not.
  private void repeat(long pauseMillis, LongConsumer step) {
    AtomicLong count = new AtomicLong();
    Runnable next =
        () -> {
          try {
            step.accept(count.incrementAndGet());
          } catch (RuntimeException | Error e) {
            firstFailure.compareAndSet(null, e);
          }
        };
    users.scheduleWithFixedDelay(next, 0, pauseMillis, MILLISECONDS);
  }

  private void checkUses() {
    if (firstFailure.get() != null) {
      throw new IllegalStateException("a use has failed", firstFailure.get());
    }
  }

  private Sample sample() throws IOException, SQLException {
    long storeBytes = storeBytes();
    try (Stream<Path> files = Files.list(data)) {
      long spare = files.mapToLong(file -> file.toFile().length()).sum() - storeBytes;
      check(spare <= MAX_SPARE_BYTES, "the files are " + spare + " bytes more than they hold");
    }
    System.gc();
    return new Sample(
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
        ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        storeBytes);
  }

  /** The pages in use. The files' sizes are mostly the write-ahead log's, and would hide a leak. */
  private long storeBytes() throws SQLException {
    String url = "jdbc:sqlite:" + data.resolve("hatchery.db").toUri() + "?mode=ro";
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(BYTES_IN_USE)) {
      row.next();
      return row.getLong(1);
    }
  }

  /** Compares means, since samples meet the rise and fall of history at chance points. */
  private static boolean isFlat(
      String name, List<Sample> samples, ToLongFunction<Sample> measure, double allowed) {
    int third = SAMPLES / 3;
    double middle = mean(samples.subList(third, 2 * third), measure);
    double last = mean(samples.subList(2 * third, SAMPLES), measure);
    boolean flat = last <= middle * allowed;
    System.out.printf(
        "%s: %,.0f in the middle third, %,.0f in the last: %s%n",
        name, middle, last, flat ? "flat" : "GROWING");
    return flat;
  }

  private static double mean(List<Sample> samples, ToLongFunction<Sample> measure) {
    return samples.stream().mapToLong(measure).average().orElseThrow();
  }
}
