package dev.hatchery.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.server.store.jdbc.Sql;
import dev.hatchery.server.store.messages.Backlog;
import dev.hatchery.server.store.messages.Channel;
import dev.hatchery.server.store.messages.Settlement;
import dev.hatchery.server.store.messages.StoredMessage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The statements on messages between worlds. A refusal is bytes, since it may quote any text. */
final class SqlMessages {
  private static final String INSERT =
      "INSERT INTO hatchery_messages VALUES (?, ?, ?, 0, ?, ?, ?, ?, ?)";

  /** Fixed, since each text of a statement stays prepared. */
  private static final int NAMES_AT_ONCE = 32;

  private static final String IDS =
      "SELECT name, id FROM hatchery_worlds WHERE name IN (?"
          + ", ?".repeat(NAMES_AT_ONCE - 1)
          + ")";
  private static final String ONE = " WHERE sender_id = ? AND receiver_id = ? AND ordinal = ?";

  /** Names come from the worlds that remain, so that one row's damage cannot misdirect the rest. */
  private static final String BACKLOGS =
      """
      SELECT m.sender_id, m.receiver_id, m.refused <> 0,
      COALESCE((SELECT name FROM hatchery_worlds w WHERE w.id = m.sender_id), min(m.sender)),
      COALESCE((SELECT name FROM hatchery_worlds w WHERE w.id = m.receiver_id), min(m.receiver)),
      EXISTS (SELECT 1 FROM hatchery_worlds w WHERE w.id = m.sender_id),
      EXISTS (SELECT 1 FROM hatchery_worlds w WHERE w.id = m.receiver_id),
      count(*), sum(length(m.content))
      FROM hatchery_messages m WHERE m.sender_id BETWEEN ? AND ?
      GROUP BY m.sender_id, m.receiver_id, m.refused <> 0""";

  private static final String PAGE =
      """
      SELECT * FROM hatchery_messages WHERE sender_id = ? AND receiver_id = ? AND (refused <> 0) = ?
      ORDER BY ordinal LIMIT ?""";

  private SqlMessages() {}

  static void add(Sql sql, List<StoredMessage> messages) throws SQLException {
    Map<String, Long> ids = unknownReceivers(sql, messages);
    sql.updateEach(
        INSERT,
        messages,
        each -> {
          Channel given = each.channel();
          Channel channel =
              given.receiverId() == Channel.UNKNOWN
                  ? new Channel(
                      given.senderId(), ids.getOrDefault(each.receiver(), Channel.UNKNOWN))
                  : given;
          return new Object[] {
            channel.senderId(),
            channel.receiverId(),
            each.number(),
            each.sender(),
            each.receiver(),
            new byte[0],
            checksum(channel, each),
            each.content()
          };
        });
  }

  /** The ids of the worlds that messages know only by name. */
  private static Map<String, Long> unknownReceivers(Sql sql, List<StoredMessage> messages)
      throws SQLException {
    List<String> names =
        messages.stream()
            .filter(each -> each.channel().receiverId() == Channel.UNKNOWN)
            .map(StoredMessage::receiver)
            .distinct()
            .toList();
    Map<String, Long> ids = new HashMap<>();
    for (int first = 0; first < names.size(); first += NAMES_AT_ONCE) {
      Object[] some = new Object[NAMES_AT_ONCE];
      for (int i = 0; i < some.length; i++) {
        some[i] = names.get(Math.min(first + i, names.size() - 1));
      }
      try (ResultSet rows = sql.query(IDS, some)) {
        while (rows.next()) {
          ids.put(rows.getString(1), rows.getLong(2));
        }
      }
    }
    return ids;
  }

  static int settle(Sql sql, List<Settlement> settlements) throws SQLException {
    sql.updateEach(
        "DELETE FROM hatchery_messages" + ONE,
        settlements.stream().filter(Settlement::removes).toList(),
        each ->
            new Object[] {each.channel().senderId(), each.channel().receiverId(), each.number()});
    sql.updateEach(
        "UPDATE hatchery_messages SET refused = 1, refusal = ?" + ONE,
        settlements.stream().filter(each -> !each.removes()).toList(),
        each ->
            new Object[] {
              each.refusal().getBytes(UTF_8),
              each.channel().senderId(),
              each.channel().receiverId(),
              each.number()
            });
    return settlements.size();
  }

  static List<Backlog> backlogs(Sql sql, long firstSenderId, long lastSenderId)
      throws SQLException {
    return sql.list(
        BACKLOGS,
        row ->
            new Backlog(
                new Channel(row.getLong(1), row.getLong(2)),
                row.getBoolean(3),
                row.getString(4),
                row.getString(5),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getLong(8),
                row.getLong(9)),
        firstSenderId,
        lastSenderId);
  }

  static List<StoredMessage> page(Sql sql, Channel channel, boolean refused) throws SQLException {
    List<StoredMessage> page = new ArrayList<>();
    try (ResultSet rows =
        sql.query(
            PAGE, channel.senderId(), channel.receiverId(), refused, StoredMessage.PAGE_COUNT)) {
      for (long bytes = 0; bytes < StoredMessage.PAGE_BYTES && rows.next(); ) {
        StoredMessage message = message(channel, rows);
        page.add(message);
        bytes += message.content().length;
      }
    }
    return page;
  }

  /** Damage is not thrown, or one bad row would hold up its channel for good. */
  private static StoredMessage message(Channel channel, ResultSet row) throws SQLException {
    StoredMessage read =
        new StoredMessage(
            channel,
            row.getLong("ordinal"),
            row.getString("sender"),
            row.getString("receiver"),
            RowCodec.bytes(row, "content"),
            new String(RowCodec.bytes(row, "refusal"), UTF_8));
    // A refusal comes later than the checksum, so its two columns check each other.
    boolean intact =
        row.getInt("checksum") == checksum(channel, read)
            && row.getInt("refused") == (read.refusal().isEmpty() ? 0 : 1);
    return intact ? read : read.damaged();
  }

  private static int checksum(Channel channel, StoredMessage message) {
    // No name has a slash.
    int names = Checksums.of((message.sender() + "/" + message.receiver()).getBytes(UTF_8));
    return Checksums.of(
        message.content(), channel.senderId(), channel.receiverId(), message.number(), names);
  }
}
