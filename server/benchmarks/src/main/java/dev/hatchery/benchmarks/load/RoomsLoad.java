package dev.hatchery.benchmarks.load;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.hatchery.benchmarks.hosting.Scratch;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Joined;
import dev.hatchery.client.WorldSummary;
import dev.hatchery.server.HatcheryServer;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/**
 * Guests fill the durable rooms of one pattern, connect and play. The server and the players share
 * this JVM.
 *
 * <p>Arguments, each optional: rooms, seconds measured, inputs a second from each player.
 */
public final class RoomsLoad {
  private static final int HZ = 20;
  private static final int PLAYERS = 4;
  private static final int JOINS_AT_ONCE = 32;

  /**
   * A clock is read part of the way through a tick, at both ends, and only once that is durable.
   */
  private static final int SLACK_TICKS = 3;

  private static final String PATTERN =
      """
      {"name": "arena", "hz": %d, "guests": {"views": ["play"]}, "rooms": {"maxPlayers": %d},
       "views": {"play": {"query": "avatar", "fields": ["x", "y"], "sends": ["turn"]}},
       "entities": [{"tags": "mover", "data": {"x": 0, "y": 0, "vx": 3, "vy": 4}, "count": 16}],
       "systems": [
        {"name": "enter", "on": "player.joined", "script":
         "function(ev) world.ent('mover,avatar', {owner = ev.sender, x = 0, y = 0, vx = 1 + math.random(), vy = 1}) end"},
        {"name": "turn", "on": "turn", "script":
         "function(ev) for e in world.select('avatar') do if e.owner == ev.sender then e.vx, e.vy = -e.vy, e.vx end end end"},
        {"name": "move", "query": "mover", "script":
         "function(e, dt) e.x = (e.x + e.vx * dt) %% 100 e.y = (e.y + e.vy * dt) %% 100 end"}]}
      """
          .formatted(HZ, PLAYERS);

  private final int rooms;
  private final int seconds;
  private final int inputHz;

  private RoomsLoad(String[] args) {
    rooms = PlayersLoad.argument(args, 0, 500);
    seconds = PlayersLoad.argument(args, 1, 30);
    inputHz = PlayersLoad.argument(args, 2, 1);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    RoomsLoad load = new RoomsLoad(args);
    try (Scratch scratch = new Scratch();
        HatcheryServer server = Scratch.serve(scratch.storage());
        Hatchery client = Hatchery.connect(server.url());
        Crowd crowd = new Crowd()) {
      load.run(server.url(), client, crowd);
    }
  }

  private void run(String url, Hatchery client, Crowd crowd) throws InterruptedException {
    client.createWorld(new RawValue(PATTERN));
    long start = System.nanoTime();
    List<Joined> seats = joinAll(client);
    double joinSeconds = secondsSince(start);
    start = System.nanoTime();
    crowd.joinAll(seats.stream().map(seat -> streamOf(url, seat)).toList());
    double connectSeconds = secondsSince(start);
    if (inputHz > 0) {
      crowd.repeat("{\"type\":\"emit\",\"name\":\"turn\"}", inputHz);
    }
    TimeUnit.SECONDS.sleep(seconds / 2);

    // The first listing is slow, which would skew the time of a reading.
    client.worlds();
    LongAdder deltas = new LongAdder();
    ThreadTimes times = new ThreadTimes();
    Clocks before = Clocks.read(client);
    crowd.observe((tick, bytes) -> deltas.increment());
    TimeUnit.SECONDS.sleep(seconds);
    long received = deltas.sum();
    Clocks after = Clocks.read(client);
    long due = (long) ((after.nanos() - before.nanos()) / 1e9 * HZ);
    LongSummaryStatistics ran = after.since(before);

    String processorTime = times.perTick(due);
    verify(client, crowd);
    System.out.printf(
        "%,d rooms of %d players, %d Hz, %d inputs a second each, %d s%n",
        rooms, PLAYERS, HZ, inputHz, seconds);
    System.out.printf(
        "joins:   %,.0f a second, %d at once, one in %d making a room%n",
        seats.size() / joinSeconds, JOINS_AT_ONCE, PLAYERS);
    System.out.printf(
        "sockets: %,.0f a second, to the first snapshot%n", seats.size() / connectSeconds);
    System.out.printf(
        "clocks:  %s (the slowest ran %d of %d ticks, the mean %.1f)%n",
        ran.getMin() >= due - SLACK_TICKS ? "held" : "FELL BEHIND",
        ran.getMin(),
        due,
        ran.getAverage());
    System.out.printf(
        "deltas:  %,d (%.1f%% of one a tick)%n",
        received, 100.0 * received / ((long) seconds * HZ * seats.size()));
    System.out.println("ms of CPU a tick of all rooms: " + processorTime);
  }

  private List<Joined> joinAll(Hatchery client) throws InterruptedException {
    Semaphore turns = new Semaphore(JOINS_AT_ONCE);
    List<CompletableFuture<Joined>> joins = new ArrayList<>();
    for (int i = 0; i < rooms * PLAYERS; i++) {
      turns.acquire();
      joins.add(
          client.async().world("arena").join().whenComplete((seat, failure) -> turns.release()));
    }
    return joins.stream().map(CompletableFuture::join).toList();
  }

  private static URI streamOf(String url, Joined seat) {
    return URI.create(
        url.replace("http", "ws")
            + "/v1/worlds/"
            + seat.world()
            + "/stream?view=play&token="
            + seat.token());
  }

  /** Every room's tick, timed by the middle of the request that read them. */
  private record Clocks(Map<String, Long> ticks, long nanos) {
    static Clocks read(Hatchery client) {
      long start = System.nanoTime();
      List<WorldSummary> worlds = client.worlds();
      long middle = start + (System.nanoTime() - start) / 2;
      return new Clocks(
          worlds.stream()
              .filter(world -> world.pattern() != null)
              .collect(Collectors.toMap(WorldSummary::name, WorldSummary::tick)),
          middle);
    }

    LongSummaryStatistics since(Clocks earlier) {
      return earlier.ticks.entrySet().stream()
          .mapToLong(room -> ticks.getOrDefault(room.getKey(), 0L) - room.getValue())
          .summaryStatistics();
    }
  }

  private void verify(Hatchery client, Crowd crowd) {
    long full =
        client.world("arena").rooms().stream().filter(room -> room.players() == PLAYERS).count();
    if (full != rooms || crowd.connected() != (long) rooms * PLAYERS) {
      throw new IllegalStateException(
          full + " rooms are full, and " + crowd.connected() + " players are still connected");
    }
  }

  private static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
