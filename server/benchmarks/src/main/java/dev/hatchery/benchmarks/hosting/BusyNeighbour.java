package dev.hatchery.benchmarks.hosting;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.World;
import dev.hatchery.server.HatcheryServer;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * How long a small world takes to acknowledge a durable write: alone, and beside a world in which
 * every entity changes at 20 Hz, unwatched and streamed. The three take turns.
 *
 * <p>Arguments, each optional: entities, rounds.
 */
public final class BusyNeighbour {
  private static final int HZ = 20;
  private static final int WATCHED = 100;
  private static final Duration TURN = Duration.ofSeconds(3);
  private static final List<String> CASES =
      List.of("alone", "beside it, unwatched", "beside it, streamed");

  private BusyNeighbour() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int entities = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000;
    int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 5;
    try (Scratch scratch = new Scratch();
        HatcheryServer server = Scratch.serve(scratch.storage());
        Hatchery hatchery = Hatchery.connect(server.url())) {
      World small = hatchery.createWorld(Map.of("name", "small", "entities", List.of(Map.of())));
      // Two of them, since a world's feed outlasts its last socket.
      World unwatched = large(hatchery, "unwatched", entities);
      World streamed = large(hatchery, "streamed", entities);
      Mirror mirror = streamed.mirror(Subscription.to("watched"));
      List<LongArrayList> nanos = CASES.stream().map(name -> new LongArrayList()).toList();
      for (int round = 0; round <= rounds; round++) {
        if (round == 1) {
          // That was the warm-up.
          nanos.forEach(LongArrayList::clear);
        }
        write(small, nanos.get(0));
        unwatched.start(HZ);
        write(small, nanos.get(1));
        unwatched.stop();
        streamed.start(HZ);
        write(small, nanos.get(2));
        long tick = streamed.stop().tick();
        if (mirror.awaitTick(tick).entities().stream().filter(e -> e.number("x") == tick).count()
            != WATCHED) {
          throw new IllegalStateException("the mirror differs from the world");
        }
      }
      System.out.printf(
          Locale.ROOT,
          "A write's acknowledgement; the neighbour changes %,d entities a tick, and made %d of about %d ticks%n",
          entities,
          streamed.summary().tick(),
          (rounds + 1) * TURN.toSeconds() * HZ);
      for (int i = 0; i < CASES.size(); i++) {
        report(CASES.get(i), nanos.get(i), nanos.get(0));
      }
    }
  }

  private static World large(Hatchery hatchery, String name, int entities) {
    Map<String, Object> start = Map.of("x", 0, "y", 0);
    World world =
        hatchery.createWorld(
            Map.of(
                "name",
                name,
                "entities",
                List.of(
                    Map.of("tags", "mover,watched", "data", start, "count", WATCHED),
                    Map.of("tags", "mover", "data", start, "count", entities - WATCHED))));
    world.system("move", "mover", "function(e) e.x += 1 e.y += 0.5 end");
    return world;
  }

  /** At random moments: in a tight loop, a stall would hold up only one of very many writes. */
  private static void write(World world, LongArrayList nanos) throws InterruptedException {
    for (long end = System.nanoTime() + TURN.toNanos(); System.nanoTime() < end; ) {
      TimeUnit.MILLISECONDS.sleep(ThreadLocalRandom.current().nextInt(1, 10));
      long start = System.nanoTime();
      world.update(1, Map.of("n", nanos.size()));
      nanos.add(System.nanoTime() - start);
    }
  }

  private static void report(String name, LongArrayList nanos, LongArrayList alone) {
    StringBuilder line = new StringBuilder(String.format(Locale.ROOT, "%-22s", name));
    for (int percent : new int[] {50, 90, 99}) {
      double millis = percentileMillis(nanos, percent);
      line.append(
          String.format(
              Locale.ROOT,
              "  p%d %6.2f ms (%.1fx)",
              percent,
              millis,
              millis / percentileMillis(alone, percent)));
    }
    System.out.println(line);
  }

  private static double percentileMillis(LongArrayList nanos, int percent) {
    nanos.unstableSort(null);
    return nanos.getLong((nanos.size() - 1) * percent / 100) / 1e6;
  }
}
