package dev.hatchery.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.OptionalLong;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * One subscriber's cursors: a {@code seq}, signed together with all that must be the same for a
 * delta from there to be right. So a player cannot make one up to look at the past. Its feed owns
 * it.
 */
final class CursorSigner {
  /** The packed format has room for just this many. */
  private static final int SIGNATURE_BYTES = 10;

  private final MessageDigest sha256 = DigestUtils.getSha256Digest();
  private final byte[] key;

  /** {@code identity} must include something that clients cannot know. */
  CursorSigner(String identity) {
    key = sha256.digest(identity.getBytes(UTF_8));
  }

  String at(long seq) {
    sha256.update(key);
    byte[] signature = sha256.digest(ByteBuffer.allocate(Long.BYTES).putLong(seq).array());
    return seq + "-" + HexFormat.of().formatHex(signature, 0, SIGNATURE_BYTES);
  }

  /** The {@code seq} of a cursor that an equal subscription was given. */
  OptionalLong read(String cursor) {
    try {
      long seq = Long.parseLong(cursor.substring(0, Math.max(0, cursor.indexOf('-'))));
      boolean ours = MessageDigest.isEqual(at(seq).getBytes(UTF_8), cursor.getBytes(UTF_8));
      return ours ? OptionalLong.of(seq) : OptionalLong.empty();
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }
}
