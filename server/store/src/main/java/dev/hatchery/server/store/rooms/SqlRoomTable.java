package dev.hatchery.server.store.rooms;

import dev.hatchery.server.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One pattern's rooms, over the connection of a transaction. For one thread at a time. */
public final class SqlRoomTable implements RoomTable {
  private static final String PLAYERS =
      "(SELECT count(*) FROM hatchery_seats s WHERE s.room = r.name)";
  private static final String ROOMS =
      "SELECT r.name, r.code, r.entry, r.max_players, r.idle_millis, r.invited, w.status, "
          + PLAYERS
          + " FROM hatchery_rooms r JOIN hatchery_worlds w ON w.name = r.name WHERE r.pattern = ?";
  private static final String SEATS =
      "SELECT subject, room, stamp, claimed FROM hatchery_seats WHERE ";
  private static final String PUT =
      """
      INSERT INTO hatchery_rooms VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET
      entry = excluded.entry, max_players = excluded.max_players, idle_millis = excluded.idle_millis""";
  private static final String GIVE =
      """
      INSERT INTO hatchery_seats VALUES (?, ?, ?, ?, ?) ON CONFLICT (pattern, subject) DO UPDATE
      SET room = excluded.room, stamp = excluded.stamp, claimed = excluded.claimed""";

  private static final Map<String, StoredRoom.Entry> ENTRIES =
      Stream.of(StoredRoom.Entry.PUBLIC, StoredRoom.Entry.PRIVATE, StoredRoom.Entry.CLOSED)
          .collect(Collectors.toUnmodifiableMap(Enum::name, entry -> entry));

  /** Carries a failure through work that knows no SQL. */
  private static final class Failure extends RuntimeException {
    final SQLException failure;

    Failure(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  private final Sql sql;
  private final String pattern;

  private SqlRoomTable(Sql sql, String pattern) {
    this.sql = sql;
    this.pattern = pattern;
  }

  /** Lends a pattern's table. To change it, the transaction must hold the pattern's lock. */
  public static <T> T lend(Sql sql, String pattern, Function<RoomTable, T> work)
      throws SQLException {
    try {
      return work.apply(new SqlRoomTable(sql, pattern));
    } catch (Failure e) {
      throw e.failure;
    }
  }

  /** Goes with the deletion of any world: a room goes, and a pattern's rooms become private. */
  public static void worldDeleted(Sql sql, String name) throws SQLException {
    sql.update("DELETE FROM hatchery_seats WHERE room = ?", name);
    sql.update("DELETE FROM hatchery_rooms WHERE name = ?", name);
    sql.update(
        "UPDATE hatchery_rooms SET entry = 'PRIVATE' WHERE pattern = ? AND entry = 'PUBLIC'", name);
  }

  @Override
  public int count() {
    String query = "SELECT count(*) FROM hatchery_rooms WHERE pattern = ?";
    return list(query, row -> row.getInt(1), pattern).get(0);
  }

  @Override
  public List<Row> all() {
    return list(ROOMS, SqlRoomTable::row, pattern);
  }

  @Override
  public List<Row> vacant() {
    String query = ROOMS + " AND r.entry = 'PUBLIC' AND r.max_players > " + PLAYERS;
    return list(query, SqlRoomTable::row, pattern);
  }

  @Override
  public Optional<Row> named(String room) {
    return list(ROOMS + " AND r.name = ?", SqlRoomTable::row, pattern, room).stream().findAny();
  }

  @Override
  public Optional<Row> withCode(String code) {
    return list(ROOMS + " AND r.code = ?", SqlRoomTable::row, pattern, code).stream().findAny();
  }

  @Override
  public void put(StoredRoom room) {
    update(
        PUT,
        room.name(),
        pattern,
        room.code(),
        room.entry().name(),
        room.maxPlayers(),
        room.idleMillis(),
        String.join("\n", room.invited()));
  }

  @Override
  public List<Seat> seats() {
    return list(SEATS + "pattern = ?", SqlRoomTable::seat, pattern);
  }

  @Override
  public List<Seat> seatsIn(String room) {
    return list(SEATS + "room = ?", SqlRoomTable::seat, room);
  }

  @Override
  public Optional<Seat> seatOf(String subject) {
    return list(SEATS + "pattern = ? AND subject = ?", SqlRoomTable::seat, pattern, subject)
        .stream()
        .findAny();
  }

  @Override
  public void give(Seat seat) {
    update(GIVE, pattern, seat.subject(), seat.room(), seat.stamp(), seat.claimed() ? 1 : 0);
  }

  @Override
  public void free(String subject) {
    update("DELETE FROM hatchery_seats WHERE pattern = ? AND subject = ?", pattern, subject);
  }

  private static Row row(ResultSet row) throws SQLException {
    return new Row(room(row), row.getInt(8), row.getBytes(7));
  }

  /** Damage is not thrown, or one bad row would fail every transaction of its pattern. */
  private static StoredRoom room(ResultSet row) throws SQLException {
    String name = row.getString(1);
    String code = row.getString(2);
    StoredRoom.Entry entry = ENTRIES.get(String.valueOf(row.getString(3)));
    int maxPlayers = row.getInt(4);
    long idleMillis = row.getLong(5);
    String invited = row.getString(6);
    return code == null || entry == null || maxPlayers < 1 || idleMillis < 0 || invited == null
        ? StoredRoom.damaged(name)
        : new StoredRoom(name, code, entry, maxPlayers, idleMillis, invited.lines().toList());
  }

  private static Seat seat(ResultSet row) throws SQLException {
    return new Seat(row.getString(1), row.getString(2), row.getLong(3), row.getInt(4) != 0);
  }

  private <T> List<T> list(String query, Sql.Row<T> reader, Object... values) {
    try {
      return sql.list(query, reader, values);
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  private void update(String statement, Object... values) {
    try {
      sql.update(statement, values);
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }
}
