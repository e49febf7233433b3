package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.Batch;
import dev.hatchery.client.Entity;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Kind;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.SystemSpec;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldSummary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Clients that keep writing to one world through whatever happens to its server, and know at the
 * end exactly what it must hold. The SDK sends each write again, with its key, until it is
 * answered.
 */
public final class Workload implements AutoCloseable {
  private static final int WRITERS = 3;
  private static final int TICKS_A_REQUEST = 7;

  private static final int LINKS = 5;

  /** Each tick adds a link with a part, and deletes the oldest link past the limit. */
  private static final String CHAIN =
      """
      function()
        local link = world.ent('link', {n = world.tick, previous = world.find('n', world.tick - 1, 'link')[1]})
        world.ent('part', {whole = link})
        if world.count('link') > %d then world.del(world.first('link')) end
      end"""
          .formatted(LINKS);

  private final World world;
  private final Mirror mirror;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<Long>> clients = new ArrayList<>();
  private final AtomicLongArray answered = new AtomicLongArray(WRITERS + 1);
  private final AtomicLong mirrorWentBack = new AtomicLong();
  private volatile boolean stopping;

  public Workload(Hatchery hatchery, String name) {
    world = hatchery.createWorld(name);
    world.spawn("counter", Map.of("n", 0, "noise", 0, "gone", 0));
    world.system("count", "counter", "function(e) e.n += 1 e.noise += math.random() end");
    world.define(Kind.GRID, "ticks", Map.of("size", List.of(3, 2)));
    world.system("cells", SystemSpec.script("function(x, y, n) return n + x end").grid("ticks"));
    world.define(Kind.COMPONENT, "previous", Map.of("type", "entity"));
    world.define(Kind.COMPONENT, "whole", Map.of("type", "entity", "onDelete", "cascade"));
    world.system("chain", SystemSpec.script(CHAIN));
    world.system(
        "mourn",
        SystemSpec.script("function() world.get(1).gone += 1 end").query("part").whenLeft());
    AtomicLong seen = new AtomicLong();
    mirror =
        world
            .mirror(Subscription.to("").grids("ticks"))
            .onFrame(
                frame ->
                    mirrorWentBack.addAndGet(frame.seq() < seen.getAndSet(frame.seq()) ? 1 : 0));
    for (int i = 0; i < WRITERS; i++) {
      int writer = i;
      repeat(writer, n -> world.batch(pair(writer, n)));
    }
    repeat(WRITERS, n -> world.tick(TICKS_A_REQUEST));
  }

  public World world() {
    return world;
  }

  /** Waits until each client has had some more writes answered. */
  public void awaitProgress(int writes) {
    long[] before = IntStream.range(0, answered.length()).mapToLong(answered::get).toArray();
    await()
        .atMost(ServerProcess.PATIENCE)
        .pollInterval(Duration.ofMillis(5))
        .until(
            () -> {
              clients.forEach(client -> client.getNow(0L));
              return IntStream.range(0, before.length)
                  .allMatch(i -> answered.get(i) >= before[i] + writes);
            });
  }

  /** Stops the clients, and checks that each answered write is there, whole and once. */
  public void finishAndCheck() {
    stopping = true;
    List<Long> writes = clients.stream().map(CompletableFuture::join).toList();
    WorldSummary summary = world.summary();
    List<Entity> entities = world.entities("").toList();
    long ticks = writes.get(WRITERS) * TICKS_A_REQUEST;

    assertThat(summary.tick()).isEqualTo(ticks);
    assertThat(entities.get(0).number("n")).isEqualTo((double) ticks);
    assertThat(world.cells("ticks").get(2, 1)).isEqualTo(2.0 * ticks);
    for (int writer = 0; writer < WRITERS; writer++) {
      String tag = "writer" + writer;
      List<Long> found =
          entities.stream().filter(it -> it.has(tag)).map(it -> (long) it.number("n")).toList();
      assertThat(found)
          .isEqualTo(LongStream.range(0, 2 * writes.get(writer)).map(n -> n / 2).boxed().toList());
    }
    await().atMost(ServerProcess.PATIENCE).until(() -> mirror.frame().seq() >= summary.seq());
    assertThat(mirror.frame().entities()).isEqualTo(entities);
    assertThat(mirror.frame().grid("ticks")).contains(world.cells("ticks"));
    assertThat(mirrorWentBack).hasValue(0);
    checkChain(entities, ticks);
  }

  /** Each delete cleared one reference and cascaded once, and the observer saw that once. */
  private static void checkChain(List<Entity> entities, long ticks) {
    List<Entity> links = entities.stream().filter(it -> it.has("link")).toList();
    List<Long> ids = links.stream().map(Entity::id).toList();
    assertThat(links).hasSize(LINKS);
    assertThat(links.get(0).has("previous")).isFalse();
    assertThat(links.subList(1, LINKS))
        .map(it -> it.get("previous", Long.class))
        .isEqualTo(ids.subList(0, LINKS - 1));
    assertThat(entities)
        .filteredOn(it -> it.has("part"))
        .map(it -> it.get("whole", Long.class))
        .isEqualTo(ids);
    assertThat(entities.get(0).number("gone")).isEqualTo((double) (ticks - LINKS));
  }

  @Override
  public void close() {
    stopping = true;
    mirror.close();
    threads.shutdownNow();
  }

  private static Batch pair(int writer, long n) {
    return new Batch()
        .spawn("writer" + writer, Map.of("n", n))
        .spawn("twin,writer" + writer, Map.of("n", n));
  }

  private void repeat(int client, LongFunction<?> write) {
    clients.add(
        CompletableFuture.supplyAsync(
            () -> {
              while (!stopping) {
                assertThat(write.apply(answered.get(client))).isNotNull();
                answered.incrementAndGet(client);
              }
              return answered.get(client);
            },
            threads));
  }
}
