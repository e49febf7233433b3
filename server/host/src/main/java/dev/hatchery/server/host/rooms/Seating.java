package dev.hatchery.server.host.rooms;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.JoinRequest;
import dev.hatchery.server.host.model.RoomAddress;
import dev.hatchery.server.host.model.RoomListing;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.rooms.RoomTable;
import dev.hatchery.server.store.rooms.StoredRoom;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The rules of who gets which seat, applied to a pattern's table during one transaction. Each
 * method refuses before it writes, so that one refusal does not spoil the rest. Owned by the rooms'
 * thread.
 */
final class Seating {
  /** A room, with the seats that this transaction has given and freed counted in. */
  private static final class Tally {
    StoredRoom room;
    int players;
    final boolean locked;
    final boolean closing;

    /** Whether its clock was stopped by a failure, or its status cannot be read. */
    final boolean broken;

    Tally(RoomTable.Row row) {
      room = row.room();
      players = row.players();
      Optional<Summary> status = statusOf(row);
      locked = status.filter(Summary::locked).isPresent();
      closing = status.filter(Summary::closing).isPresent();
      broken = status.filter(it -> it.running() || it.lastError() == null).isEmpty();
    }

    boolean isClosed() {
      return closing || room.entry() == StoredRoom.Entry.CLOSED;
    }

    boolean takesAnybody() {
      return room.entry() == StoredRoom.Entry.PUBLIC
          && !closing
          && !locked
          && !broken
          && players < room.maxPlayers();
    }
  }

  private static final Comparator<Tally> FULLNESS =
      Comparator.<Tally>comparingInt(tally -> tally.players)
          .thenComparing(tally -> tally.room.name());

  private final RoomTable table;
  private final Map<String, Tally> known = new HashMap<>();
  private final Set<String> touched;
  private boolean knowsVacant;

  /** {@code touched} gains the rooms whose seats or terms may have changed. */
  Seating(RoomTable table, Set<String> touched) {
    this.table = table;
    this.touched = touched;
  }

  /** The rooms that are not closing, by name. */
  static List<RoomListing> list(RoomTable table) {
    return table.all().stream()
        .map(Tally::new)
        .filter(tally -> !tally.isClosed())
        .map(tally -> new RoomListing(tally.room.name(), tally.players, tally.locked))
        .sorted(Comparator.comparing(RoomListing::world))
        .toList();
  }

  static Optional<Summary> statusOf(RoomTable.Row row) {
    try {
      return Optional.of(SummaryCodec.decode(row.status()));
    } catch (DamagedException e) {
      // One damaged room must not keep players from the others.
      return Optional.empty();
    }
  }

  static String describeDamage(StoredRoom room) {
    return "the record of who may enter the room '"
        + room.name()
        + "' is damaged; its world is whole, so export or fork that, and delete the room";
  }

  /** Seats a subject in a room that exists. Empty if it needs a new one. */
  Optional<RoomAddress> join(JoinRequest request) {
    if (request.fresh()) {
      return Optional.empty();
    }
    String subject = request.subject();
    Optional<Tally> former = table.seatOf(subject).flatMap(seat -> named(seat.room()));
    Optional<Tally> chosen;
    if (request.code() != null) {
      Tally wanted = withCode(request.code());
      if (request.barred().test(wanted.room.name())) {
        throw new HatcheryException(ErrorCode.FORBIDDEN, "this subject is barred");
      }
      checkTakes(wanted, subject, former);
      chosen = Optional.of(wanted);
    } else {
      chosen =
          former
              .filter(tally -> !tally.isClosed() && !tally.room.isDamaged())
              .filter(tally -> !request.barred().test(tally.room.name()))
              .or(() -> fullest(request.barred()));
    }
    return chosen.map(tally -> give(subject, former, tally, /* claimed= */ false));
  }

  /**
   * Makes sure that a subject has a seat in one room.
   *
   * @param claimed whether it is for a socket that is opening
   */
  RoomAddress enter(String room, String subject, boolean claimed) {
    Optional<Tally> former = roomOf(subject);
    return give(subject, former, admitting(room, subject, former), claimed);
  }

  /** Refuses as {@link #enter} would, and writes nothing. */
  void checkAdmits(String room, String subject) {
    admitting(room, subject, roomOf(subject));
  }

  private Optional<Tally> roomOf(String subject) {
    return table.seatOf(subject).flatMap(seat -> named(seat.room()));
  }

  private Tally admitting(String room, String subject, Optional<Tally> former) {
    Tally wanted =
        named(room)
            .filter(tally -> !tally.isClosed())
            .orElseThrow(() -> CloseReason.DELETED.refusal(room));
    checkTakes(wanted, subject, former);
    return wanted;
  }

  /** Frees a seat, unless it has been given again since it was read. */
  void free(RoomTable.Seat seat) {
    touched.add(seat.room());
    if (table.seatOf(seat.subject()).equals(Optional.of(seat))) {
      named(seat.room()).ifPresent(tally -> tally.players--);
      table.free(seat.subject());
    }
  }

  void closeIfEmpty(String room) {
    touched.add(room);
    named(room)
        .filter(tally -> tally.players == 0)
        .ifPresent(tally -> put(tally, tally.room.withEntry(StoredRoom.Entry.CLOSED)));
  }

  /** Sends nobody more to a room that cannot be served, and lets its players go elsewhere. */
  void vacate(String room) {
    table.seatsIn(room).forEach(this::free);
    named(room).ifPresent(tally -> put(tally, tally.room.notPublic()));
  }

  /** Nobody loses a seat by this. A room that is now too full takes no more. */
  void setTerms(String room, Settings.Rooms terms) {
    named(room)
        .ifPresent(
            tally ->
                put(
                    tally,
                    tally.room.withLimits((int) terms.maxPlayers(), RoomPlan.idleMillis(terms))));
  }

  private void put(Tally tally, StoredRoom changed) {
    if (!changed.equals(tally.room) && !tally.room.isDamaged()) {
      table.put(changed);
      tally.room = changed;
      touched.add(changed.name());
    }
  }

  private RoomAddress give(String subject, Optional<Tally> former, Tally tally, boolean claimed) {
    String room = tally.room.name();
    table.give(new RoomTable.Seat(subject, room, RoomPlan.randomLong(), claimed));
    former.ifPresent(
        left -> {
          left.players--;
          touched.add(left.room.name());
        });
    tally.players++;
    touched.add(room);
    return new RoomAddress(room, tally.room.code());
  }

  private static void checkTakes(Tally tally, String subject, Optional<Tally> former) {
    if (tally.room.isDamaged()) {
      throw new HatcheryException(ErrorCode.UNAVAILABLE, describeDamage(tally.room));
    }
    if (former.equals(Optional.of(tally))) {
      return;
    }
    List<String> invited = tally.room.invited();
    if (!invited.isEmpty() && !invited.contains(subject)) {
      throw new HatcheryException(ErrorCode.CONFLICT, "the room's seats are for other players");
    }
    if (tally.locked) {
      throw new HatcheryException(ErrorCode.CONFLICT, "the room is locked");
    }
    if (tally.players >= tally.room.maxPlayers()) {
      throw new HatcheryException(
          ErrorCode.CONFLICT, "the room is full: its 'maxPlayers' is " + tally.room.maxPlayers());
    }
  }

  private Optional<Tally> fullest(Predicate<String> barred) {
    if (!knowsVacant) {
      table.vacant().forEach(this::tally);
      knowsVacant = true;
    }
    return known.values().stream()
        .filter(tally -> tally.takesAnybody() && !barred.test(tally.room.name()))
        .max(FULLNESS);
  }

  private Tally withCode(String given) {
    // A stranger's text reaches the database only if it has a code's form.
    return Optional.of(given.toLowerCase(Locale.ROOT))
        .filter(RoomPlan::isCode)
        .flatMap(table::withCode)
        .map(this::tally)
        .filter(tally -> !tally.isClosed())
        .orElseThrow(() -> new HatcheryException(ErrorCode.NOT_FOUND, "no room has that code"));
  }

  private Optional<Tally> named(String room) {
    return Optional.ofNullable(known.get(room)).or(() -> table.named(room).map(this::tally));
  }

  private Tally tally(RoomTable.Row row) {
    return known.computeIfAbsent(row.room().name(), name -> new Tally(row));
  }
}
