package dev.hatchery.server.host.rooms;

import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.HostedWorld;
import dev.hatchery.server.host.RoomWorlds;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.rooms.RoomTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the rooms on this server: frees their seats, and closes them. All that it does
 * follows from what is stored, so after a kill it, or the next owner's, simply goes on. Owned by
 * the rooms' thread.
 */
final class RoomKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(RoomKeeper.class);
  private static final Caller HOST = Caller.of("");

  /** Gives a running clock the time to handle the last {@code player.left}. */
  private static final long MIN_IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Up to this many rooms are read one by one, and more with all the rest of their pattern's. */
  private static final int MAX_SINGLE_READS = 64;

  private final RoomWorlds worlds;
  private final Executor thread;
  private final Function<PatternKey, SeatQueue> queues;
  private final long seatNanos;
  private final Map<String, RoomWatch> watches = new HashMap<>();

  RoomKeeper(RoomWorlds worlds, Executor thread, Function<PatternKey, SeatQueue> queues) {
    this.worlds = worlds;
    this.thread = thread;
    this.queues = queues;
    seatNanos = TimeUnit.SECONDS.toNanos(worlds.context().limits().get(Limit.SEAT_SECONDS));
  }

  /** Gives a socket a seat in a room that is served here. */
  CompletableFuture<SeatHold> admit(HostedWorld room, SeatHold hold) {
    if (worlds.summaryOf(room).isEmpty()) {
      return CompletableFuture.failedFuture(CloseReason.RELOADING.refusal(room.name()));
    }
    RoomWatch watch = watch(room);
    return queueOf(watch)
        .change(
            seating -> {
              seating.enter(room.name(), hold.subject, /* claimed= */ true);
              // At once, so that nothing later in this transaction frees the seat.
              watch.hold(hold);
              var unused =
                  hold.released().thenAcceptAsync(used -> release(watch, hold, used), thread);
              return hold;
            });
  }

  /** Reads again those of some rooms that are here. */
  void changed(PatternKey key, Set<String> rooms) {
    List<RoomWatch> here = rooms.stream().map(watches::get).filter(Objects::nonNull).toList();
    here.forEach(watch -> watch.stale = true);
    read(key, here);
  }

  /** Looks at every room. Only in a cluster can the store have news that this server has not. */
  void sweep() {
    List<HostedWorld> here = worlds.here();
    Set<HostedWorld> current = new HashSet<>(here);
    watches.values().removeIf(watch -> !current.contains(watch.world));
    List<RoomWatch> watched =
        here.stream()
            .filter(room -> worlds.isHeldBack(room) || worlds.summaryOf(room).isPresent())
            .map(this::watch)
            .toList();
    watched.stream()
        .filter(watch -> watch.stale || worlds.isShared())
        .collect(Collectors.groupingBy(watch -> PatternKey.of(watch.world, worlds)))
        .forEach(this::read);
    watched.forEach(this::review);
  }

  private RoomWatch watch(HostedWorld room) {
    return watches.compute(
        room.name(),
        (name, old) -> old != null && old.world.equals(room) ? old : new RoomWatch(room));
  }

  private SeatQueue queueOf(RoomWatch watch) {
    return queues.apply(PatternKey.of(watch.world, worlds));
  }

  private record Reading(List<RoomTable.Row> rows, List<RoomTable.Seat> seats) {}

  /** If the store fails, the rooms stay stale and a later sweep reads them. */
  private void read(PatternKey key, List<RoomWatch> wanted) {
    if (wanted.isEmpty() || !worlds.context().health().isWell()) {
      return;
    }
    Set<String> names =
        wanted.stream().map(watch -> watch.world.name()).collect(Collectors.toSet());
    Reading reading;
    try {
      reading = key.store().readRooms(key.pattern(), table -> read(table, names));
    } catch (StoreException e) {
      worlds.context().health().failed(e);
      return;
    }
    Map<String, List<RoomTable.Seat>> seats =
        reading.seats().stream().collect(Collectors.groupingBy(RoomTable.Seat::room));
    for (RoomTable.Row row : reading.rows()) {
      String name = row.room().name();
      RoomWatch watch = watches.get(name);
      if (watch != null && names.contains(name)) {
        if (row.room().isDamaged() && !watch.isDamaged()) {
          LOG.error("Nobody can be seated: {}", Seating.describeDamage(row.room()));
        }
        boolean closing = Seating.statusOf(row).filter(Summary::closing).isPresent();
        watch.update(row.room(), seats.getOrDefault(name, List.of()), closing);
      }
    }
  }

  private static Reading read(RoomTable table, Set<String> names) {
    return names.size() > MAX_SINGLE_READS
        ? new Reading(table.all(), table.seats())
        : new Reading(
            names.stream().flatMap(name -> table.named(name).stream()).toList(),
            names.stream().flatMap(name -> table.seatsIn(name).stream()).toList());
  }

  private void release(RoomWatch watch, SeatHold hold, boolean used) {
    watch.release(hold, used);
    review(watch);
  }

  private void review(RoomWatch watch) {
    if (watch.busy || watch.stale) {
      return;
    }
    HostedWorld room = watch.world;
    Optional<Summary> summary = worlds.summaryOf(room);
    List<RoomWatch.Watched> unused = watch.unused(seatNanos);
    if (summary.isEmpty()) {
      if (worlds.isHeldBack(room) && watch.drawsPlayers()) {
        busyWith(watch, change(watch, seating -> seating.vacate(room.name())));
      }
    } else if (summary.get().closing() || watch.isClosed()) {
      busyWith(watch, close(room));
    } else if (watch.isIdle(MIN_IDLE_NANOS)) {
      busyWith(watch, change(watch, seating -> seating.closeIfEmpty(room.name())));
    } else if (!unused.isEmpty()) {
      // The answer also shows that this server still owns the room.
      busyWith(
          watch, room.players().thenComposeAsync(players -> free(watch, unused, players), thread));
    }
  }

  private CompletableFuture<?> free(
      RoomWatch watch, List<RoomWatch.Watched> unused, Set<String> players) {
    List<RoomWatch.Watched> gone =
        unused.stream().filter(each -> !players.contains(each.seat.subject())).toList();
    return gone.isEmpty()
        ? CompletableFuture.completedFuture(gone)
        : change(
            watch,
            seating ->
                gone.stream().filter(watch::isUnclaimed).forEach(each -> seating.free(each.seat)));
  }

  /**
   * The one way in which a room ends by itself. Once the first step is durable the room runs no
   * more scripts, so its outbox only empties.
   */
  private CompletableFuture<?> close(HostedWorld room) {
    return room.submit(new Write.CloseRoom(), HOST)
        .thenCompose(closed -> room.messagesOut())
        .thenCompose(out -> worlds.delete(room));
  }

  private CompletableFuture<?> change(RoomWatch watch, Consumer<Seating> work) {
    return queueOf(watch)
        .change(
            seating -> {
              work.accept(seating);
              return watch;
            });
  }

  /** What fails is tried again by a later sweep. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void busyWith(RoomWatch watch, CompletableFuture<?> work) {
    watch.busy = true;
    work.whenCompleteAsync(
        (done, failure) -> {
          watch.busy = false;
          if (failure != null) {
            LOG.debug("A chore of room '{}' must wait", watch.world.name(), failure);
          }
        },
        thread);
  }
}
