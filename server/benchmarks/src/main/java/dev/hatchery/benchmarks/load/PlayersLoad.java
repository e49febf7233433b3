package dev.hatchery.benchmarks.load;

import dev.hatchery.benchmarks.hosting.Scratch;
import dev.hatchery.client.Entity;
import dev.hatchery.client.Frame;
import dev.hatchery.client.Grant;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Kind;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.Query;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.SystemSpec;
import dev.hatchery.client.World;
import dev.hatchery.server.HatcheryServer;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Many players, each watching the area around its own avatar, in a durable world where everything
 * moves. The server and the players share this JVM.
 *
 * <p>Arguments, each optional: players, entities, seconds measured, inputs a second from each
 * player, 1 for a view that also has a viewer, walls, private fields and rounding, and 1 for packed
 * sockets.
 */
public final class PlayersLoad {
  private static final int HZ = 20;
  private static final int RADIUS = 50;
  private static final int AREA_PER_ENTITY = 200;
  private static final double STEP = 0.01;
  private static final int WARM_UP_SECONDS = 15;

  private static final String POPULATE =
      """
      local players, entities, side = ...
      world.res.side = side
      for i = 1, entities do
        local e = world.ent(i <= players and 'mover,avatar' or 'mover', {
          x = math.random() * side, y = math.random() * side,
          vx = math.random() * 60 - 30, vy = math.random() * 60 - 30})
        if i <= players then e.owner = tostring(i) end
      end
      """;
  private static final String MOVE =
      """
      function(e, dt)
        e.x = (e.x + e.vx * dt) % world.res.side
        e.y = (e.y + e.vy * dt) % world.res.side
      end
      """;
  private static final String BUILD_WALLS =
      """
      local walls = world.grid.walls
      for i = 1, walls.width * walls.height / 200 do
        walls:set(math.random() * walls.width, math.random() * walls.height, true)
      end
      """;
  private static final String IS_HIDDEN =
      "local a, b = world.get(1), world.get(...) return world.grid.walls:ray(a.x, a.y, b.x, b.y) ~= nil";
  private static final String TURN =
      "function(event) local e = world.get(tonumber(event.sender)) e.vx, e.vy = -e.vy, e.vx end";

  private final int players;
  private final int entities;
  private final int seconds;
  private final int inputHz;
  private final boolean fullView;
  private final boolean packed;

  private PlayersLoad(String[] args) {
    players = argument(args, 0, 1000);
    entities = argument(args, 1, 20_000);
    seconds = argument(args, 2, 30);
    inputHz = argument(args, 3, 0);
    fullView = argument(args, 4, 0) == 1;
    packed = argument(args, 5, 0) == 1;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    PlayersLoad load = new PlayersLoad(args);
    try (Scratch scratch = new Scratch();
        HatcheryServer server = Scratch.serve(scratch.storage());
        Hatchery admin = Hatchery.connect(server.url());
        Crowd crowd = new Crowd()) {
      load.run(server.url(), admin, crowd);
    }
  }

  static int argument(String[] args, int index, int fallback) {
    return index < args.length ? Integer.parseInt(args[index]) : fallback;
  }

  private void run(String url, Hatchery admin, Crowd crowd) throws InterruptedException {
    World world = createWorld(admin);
    if (packed) {
      crowd.pack();
    }
    for (int player = 1; player <= players; player++) {
      crowd.join(
          URI.create(
              url.replace("http", "ws")
                  + "/v1/worlds/arena/stream?view=play&token="
                  + tokenOf(admin, player)));
    }
    if (inputHz > 0) {
      crowd.repeat("{\"type\":\"emit\",\"name\":\"turn\"}", inputHz);
    }
    try (Hatchery first = Hatchery.builder().address(url).token(tokenOf(admin, 1)).build()) {
      Mirror witness = first.world("arena").mirror(Subscription.view("play"));
      world.start(HZ);
      TimeUnit.SECONDS.sleep(WARM_UP_SECONDS);
      long startTick = witness.awaitTick(world.stop().tick()).tick();

      // Or the request to start would wait behind the last deltas, and add that to every latency.
      TimeUnit.SECONDS.sleep(1);
      ThreadTimes times = new ThreadTimes();
      Deliveries deliveries = new Deliveries(startTick, HZ);
      crowd.observe(deliveries);
      world.start(HZ);
      TimeUnit.SECONDS.sleep(seconds);
      long due = deliveries.ticksDue();
      long endTick = world.stop().tick();
      Frame last = witness.awaitTick(endTick);

      String processorTime = times.perTick(endTick - startTick);
      verify(world, last, crowd);
      report(deliveries, endTick - startTick, due, last.size());
      System.out.println("ms of CPU a tick: " + processorTime);
    }
  }

  private World createWorld(Hatchery admin) {
    World world = admin.createWorld("arena");
    long side = Math.round(Math.sqrt((double) entities * AREA_PER_ENTITY));
    world.eval(POPULATE, players, entities, side);
    world.system("move", "mover", MOVE);
    world.system("turn", SystemSpec.script(TURN).on("turn"));
    Map<String, Object> view =
        new HashMap<>(Map.of("query", "mover", "fields", "x,y", "sends", "turn"));
    if (fullView) {
      world.define(Kind.GRID, "walls", Map.of("size", List.of(side, side), "type", "bool"));
      world.eval(BUILD_WALLS);
      view.put("viewer", Map.of("query", "avatar", "where", "e.owner == player"));
      view.put(
          "near",
          Map.of("query", "avatar", "where", "e == viewer", "radius", RADIUS, "sight", "walls"));
      view.put("private", Map.of("where", "e.owner == player", "fields", "vx,vy"));
      view.put("precision", Map.of("x", STEP, "y", STEP));
    } else {
      view.put("near", Map.of("query", "avatar", "where", "e.owner == player", "radius", RADIUS));
    }
    world.define(Kind.VIEW, "play", view);
    return world;
  }

  private static String tokenOf(Hatchery admin, int player) {
    return admin.mintToken(Grant.player(Integer.toString(player), "arena").views("play"));
  }

  /** One player keeps a real mirror, which must end equal to a search by brute force. */
  private void verify(World world, Frame seen, Crowd crowd) {
    Entity avatar = world.get(1);
    List<String> expected =
        world
            .entities(Query.of("mover").fields("x", "y"))
            .filter(
                e ->
                    Math.hypot(
                            e.number("x") - avatar.number("x"), e.number("y") - avatar.number("y"))
                        <= RADIUS)
            .filter(e -> !fullView || !world.eval(IS_HIDDEN, e.id()).as(Boolean.class))
            .map(this::describe)
            .toList();
    if (!seen.entities().stream().map(this::describe).toList().equals(expected)) {
      throw new IllegalStateException("a player's mirror differs from the world");
    }
    if (crowd.connected() != players) {
      throw new IllegalStateException("only " + crowd.connected() + " players are still connected");
    }
  }

  private String describe(Entity entity) {
    return fullView
        ? entity.id()
            + " "
            + Math.rint(entity.number("x") / STEP)
            + " "
            + Math.rint(entity.number("y") / STEP)
        : entity.id() + " " + entity.data();
  }

  private void report(Deliveries deliveries, long ticks, long due, int inView) {
    System.out.printf(
        "%,d players, %,d moving entities, %d Hz, %d inputs a second each, %d s%n",
        players, entities, HZ, inputHz, seconds);
    // The last tick that was due may not have started when the clock was stopped.
    System.out.printf(
        "clock:          %s (%d of %d ticks)%n",
        ticks >= due - 1 ? "held" : "FELL BEHIND", ticks, due);
    System.out.printf(
        "deltas:         %,d (%.1f%% of one a tick), %,d bytes each; one player ends with %d in view%n",
        deliveries.count(),
        100.0 * deliveries.count() / (ticks * players),
        deliveries.meanBytes(),
        inView);
    System.out.printf(
        "tick to client: p50 %.1f ms, p99 %.1f ms, max %.1f ms%n",
        deliveries.percentileMillis(50),
        deliveries.percentileMillis(99),
        deliveries.percentileMillis(100));
    System.out.printf(
        "a median tick:  first delta at %.1f ms, last at %.1f ms%n",
        deliveries.firstMillis(), deliveries.lastMillis());
  }
}
