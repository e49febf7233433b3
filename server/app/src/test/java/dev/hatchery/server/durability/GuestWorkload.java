package dev.hatchery.server.durability;

import static dev.hatchery.server.durability.ServerProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Joined;
import dev.hatchery.client.Room;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldSummary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Guests who keep joining a pattern and never connect, beside one who stays connected. The servers
 * need {@link #FLAGS} or the like, so that abandoned rooms soon go.
 */
public final class GuestWorkload implements AutoCloseable {
  public static final String FLAGS = "--seat-seconds=2";

  private static final int MAX_PLAYERS = 3;
  private static final int AT_ONCE = 4;

  /** Each restart gives rooms their time afresh, so kills would otherwise pile them up. */
  private static final int BUSY_ROOMS = 8;

  private final Hatchery hatchery;
  private final World pattern;
  private final Joined residentSeat;
  private final Hatchery resident;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> joining;
  private final Queue<Room> seen = new ConcurrentLinkedQueue<>();

  public GuestWorkload(String... urls) {
    hatchery = client(urls).build();
    pattern = hatchery.world("match");
    // The resident's room must wait for it, however slowly it connects.
    pattern.apply(document(600));
    residentSeat = pattern.joinNewRoom();
    resident = client(urls).token(residentSeat.token()).build();
    resident.world(residentSeat.world()).mirror(Subscription.view("play"));
    pattern.apply(document(0));
    joining = thread.scheduleWithFixedDelay(this::joinSome, 0, 200, TimeUnit.MILLISECONDS);
  }

  /** No room was ever too full, the resident has its seat, and every other room goes by itself. */
  public void finishAndCheck() {
    assertThat(joining).isNotDone();
    thread.shutdown();
    await().atMost(PATIENCE).until(thread::isTerminated);

    assertThat(seen.stream().map(Room::players).collect(Collectors.toSet()))
        .contains(MAX_PLAYERS)
        .allMatch(players -> players <= MAX_PLAYERS);
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(hatchery.worlds())
                    .filteredOn(world -> world.pattern() != null)
                    .map(WorldSummary::name)
                    .containsExactly(residentSeat.world()));
    assertThat(pattern.rooms()).containsExactly(new Room(residentSeat.world(), 1, false));
    assertThat(resident.world(pattern.name()).join().world()).isEqualTo(residentSeat.world());
  }

  @Override
  public void close() {
    thread.shutdownNow();
    resident.close();
    hatchery.close();
  }

  private void joinSome() {
    if (pattern.rooms().size() >= BUSY_ROOMS) {
      return;
    }
    List<CompletableFuture<Joined>> joins =
        Stream.generate(pattern.async()::join).limit(AT_ONCE).toList();
    joins.forEach(CompletableFuture::join);
    seen.addAll(pattern.rooms());
  }

  private static Map<String, Object> document(int idleSeconds) {
    return Map.of(
        "hz",
        1,
        "graceSeconds",
        600,
        "views",
        Map.of("play", Map.of()),
        "guests",
        Map.of("views", "play"),
        "rooms",
        Map.of("maxPlayers", MAX_PLAYERS, "idleSeconds", idleSeconds));
  }

  private static Hatchery.Builder client(String... urls) {
    return Hatchery.builder().address(urls).timeout(Duration.ofSeconds(10)).retryFor(PATIENCE);
  }
}
