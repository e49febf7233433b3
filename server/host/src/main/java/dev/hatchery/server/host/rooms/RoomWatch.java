package dev.hatchery.server.host.rooms;

import dev.hatchery.server.host.HostedWorld;
import dev.hatchery.server.store.rooms.RoomTable;
import dev.hatchery.server.store.rooms.StoredRoom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the server of a room knows and the store does not: which seats are in use, and for how long
 * they and the room have been idle. Its times start afresh wherever the room is loaded, so no two
 * machines' clocks are compared. Owned by the rooms' thread.
 */
final class RoomWatch {
  /** A seat since it was last given or claimed. It is replaced then, which voids older verdicts. */
  static final class Watched {
    final RoomTable.Seat seat;
    private final long sinceNanos = System.nanoTime();
    private final boolean used;

    private Watched(RoomTable.Seat seat, boolean used) {
      this.seat = seat;
      this.used = used;
    }
  }

  final HostedWorld world;

  /** Whether the store may say otherwise by now. */
  boolean stale = true;

  /** Whether a question to the world, or its closing, is under way. */
  boolean busy;

  private final Map<String, List<SeatHold>> holds = new HashMap<>();
  private Map<String, Watched> seats = new HashMap<>();
  private @Nullable StoredRoom room;
  private long emptySinceNanos = System.nanoTime();

  RoomWatch(HostedWorld world) {
    this.world = world;
  }

  /** Takes in what the store says, and puts out whoever no longer has a seat. */
  void update(StoredRoom stored, List<RoomTable.Seat> taken, boolean closing) {
    if (!seats.isEmpty()) {
      emptySinceNanos = System.nanoTime();
    }
    Map<String, Watched> now = new HashMap<>();
    for (RoomTable.Seat seat : taken) {
      Watched old = seats.get(seat.subject());
      now.put(
          seat.subject(),
          old != null && old.seat.equals(seat) ? old : new Watched(seat, seat.claimed()));
    }
    Set<String> before = seats.keySet();
    room = stored;
    seats = now;
    stale = false;
    // The sockets of a closing room are left to get its last deltas.
    if (!closing) {
      holds.values().stream()
          .flatMap(List::stream)
          .filter(hold -> !now.containsKey(hold.subject))
          .toList()
          .forEach(SeatHold::lose);
      // Or the world would have more players than seats, once those are taken again.
      before.stream()
          .filter(subject -> !now.containsKey(subject))
          .sorted()
          .forEach(world::endGrace);
    }
  }

  void hold(SeatHold hold) {
    holds.computeIfAbsent(hold.subject, subject -> new ArrayList<>()).add(hold);
  }

  void release(SeatHold hold, boolean used) {
    holds.computeIfPresent(
        hold.subject, (subject, all) -> all.remove(hold) && all.isEmpty() ? null : all);
    seats.computeIfPresent(hold.subject, (subject, old) -> new Watched(old.seat, used));
  }

  /** The seats that are to be freed, unless the world still counts their subjects as players. */
  List<Watched> unused(long keptNanos) {
    long now = System.nanoTime();
    return seats.values().stream()
        .filter(each -> (each.used || now - each.sinceNanos >= keptNanos) && isUnclaimed(each))
        .toList();
  }

  /** Whether nobody has held the seat, or been given it, since it was found unused. */
  boolean isUnclaimed(Watched watched) {
    String subject = watched.seat.subject();
    return watched.equals(seats.get(subject)) && !holds.containsKey(subject);
  }

  boolean isDamaged() {
    return room != null && room.isDamaged();
  }

  boolean isClosed() {
    return room != null && room.entry() == StoredRoom.Entry.CLOSED;
  }

  /** Whether no seat has been taken for the room's idle time, and for at least the given one. */
  boolean isIdle(long minNanos) {
    return room != null
        && seats.isEmpty()
        && System.nanoTime() - emptySinceNanos
            >= Math.max(minNanos, TimeUnit.MILLISECONDS.toNanos(room.idleMillis()));
  }

  /** Whether the store may still lead players here. */
  boolean drawsPlayers() {
    return room != null && (room.entry() == StoredRoom.Entry.PUBLIC || !seats.isEmpty());
  }
}
