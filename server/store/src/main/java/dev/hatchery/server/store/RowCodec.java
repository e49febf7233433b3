package dev.hatchery.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;

/** Turns records into rows with checksums, and back. Values follow the tables' column order. */
final class RowCodec {
  private static final int REQUEST_BYTES = 20;

  /** By position, since format 1 has another name for it. */
  private static final int EPOCH_COLUMN = 3;

  private RowCodec() {}

  static Object[] of(StoredWorld world) {
    return new Object[] {
      world.id(),
      world.name(),
      world.lease().epoch(),
      world.owner(),
      world.seq(),
      world.status(),
      Checksums.of(world.status(), world.id(), world.seq())
    };
  }

  /** The values that move a world's head: seq, status and checksum, then id and epoch. */
  static Object[] head(Lease lease, long seq, byte[] status) {
    int checksum = Checksums.of(status, lease.worldId(), seq);
    return new Object[] {seq, status, checksum, lease.worldId(), lease.epoch()};
  }

  static StoredWorld world(ResultSet row) throws SQLException {
    StoredWorld world =
        new StoredWorld(
            row.getString("name"),
            new Lease(row.getLong("id"), row.getLong(EPOCH_COLUMN)),
            row.getString("owner"),
            row.getLong("seq"),
            bytes(row, "status"));
    verify(row, Checksums.of(world.status(), world.id(), world.seq()), "the head record");
    return world;
  }

  static Object[] of(long worldId, LogSegment segment) {
    return new Object[] {
      worldId, segment.firstSeq(), segment.lastSeq(), checksum(worldId, segment), segment.bytes()
    };
  }

  static LogSegment segment(ResultSet row) throws SQLException {
    LogSegment segment =
        new LogSegment(row.getLong("first_seq"), row.getLong("last_seq"), bytes(row, "content"));
    String name = "the log record of seq " + segment.firstSeq() + " to " + segment.lastSeq();
    verify(row, checksum(row.getLong("world"), segment), name);
    return segment;
  }

  static Object[] of(long worldId, StoredSnapshot snapshot) {
    return new Object[] {
      worldId,
      snapshot.seq(),
      snapshot.tick(),
      snapshot.endsTick() ? 1 : 0,
      snapshot.follows(),
      hashes(snapshot),
      snapshot.logBytes(),
      snapshot.blob().id(),
      snapshot.blob().chunks(),
      snapshot.blob().bytes(),
      checksum(worldId, snapshot)
    };
  }

  static StoredSnapshot snapshot(ResultSet row) throws SQLException {
    String hashes = row.getString("hash");
    int slash = hashes.indexOf('/');
    StoredSnapshot snapshot =
        new StoredSnapshot(
            row.getLong("seq"),
            row.getLong("tick"),
            row.getInt("ends_tick") != 0,
            row.getLong("follows"),
            hashes.substring(slash + 1),
            slash < 0 ? hashes : hashes.substring(0, slash),
            row.getLong("log_bytes"),
            new Blob(row.getLong("blob_id"), row.getInt("chunks"), row.getLong("bytes")));
    verify(row, checksum(row.getLong("world"), snapshot), "the snapshot at seq " + snapshot.seq());
    return snapshot;
  }

  static Object[] ofChunk(long blobId, int index, byte[] bytes) {
    return new Object[] {blobId, index, Checksums.of(bytes, blobId, index), bytes};
  }

  static byte[] chunk(ResultSet row) throws SQLException {
    byte[] bytes = bytes(row, "content");
    int index = row.getInt("part");
    verify(row, Checksums.of(bytes, row.getLong("blob_id"), index), "chunk " + index);
    return bytes;
  }

  static Object[] of(Receipt receipt) {
    return new Object[] {
      receipt.id().world(),
      request(receipt.id()),
      receipt.expiresMillis(),
      Checksums.of(receipt.bytes(), receipt.expiresMillis()),
      receipt.bytes()
    };
  }

  static Receipt receipt(Receipt.Id id, ResultSet row) throws SQLException {
    Receipt receipt = new Receipt(id, row.getLong("expires"), bytes(row, "content"));
    verify(row, Checksums.of(receipt.bytes(), receipt.expiresMillis()), "the receipt of this key");
    return receipt;
  }

  /** A digest keeps the index small, and lets subjects and keys hold any character. */
  static byte[] request(Receipt.Id id) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, id.subject().length()));
    return Arrays.copyOf(digest.digest((id.subject() + id.key()).getBytes(UTF_8)), REQUEST_BYTES);
  }

  /** The hash, and after a slash that of the state which it follows, if that is another. */
  private static String hashes(StoredSnapshot snapshot) {
    return snapshot.followsHash().equals(snapshot.hash())
        ? snapshot.hash()
        : snapshot.hash() + "/" + snapshot.followsHash();
  }

  private static int checksum(long worldId, LogSegment segment) {
    return Checksums.of(segment.bytes(), worldId, segment.firstSeq(), segment.lastSeq());
  }

  private static int checksum(long worldId, StoredSnapshot snapshot) {
    return Checksums.of(
        hashes(snapshot).getBytes(UTF_8),
        worldId,
        snapshot.seq(),
        snapshot.tick(),
        snapshot.endsTick() ? 1 : 0,
        snapshot.follows(),
        snapshot.logBytes(),
        snapshot.blob().id(),
        snapshot.blob().chunks(),
        snapshot.blob().bytes());
  }

  private static void verify(ResultSet row, int computed, String record) throws SQLException {
    Checksums.require(row.getInt("checksum"), computed, record);
  }

  static byte[] bytes(ResultSet row, String column) throws SQLException {
    return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
  }
}
