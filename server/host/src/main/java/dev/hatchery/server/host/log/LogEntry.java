package dev.hatchery.server.host.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.json.CommandCodec;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * One commit in the log. Its bytes are three fields, each after its length as a varint: the
 * subject, the command, and the checks on the world afterwards. Those are its hash or nothing, and
 * then, where there is one, a slash and its fingerprint. Format 1 had no fingerprints.
 */
public record LogEntry(LoggedCommand loggedCommand, String hash, String fingerprint) {
  public LogEntry(LoggedCommand loggedCommand, String hash) {
    this(loggedCommand, hash, "");
  }

  /** Near enough for accounting. */
  long bytes() {
    return 3L + loggedCommand.subject().length() + loggedCommand.encoded().length + hash.length();
  }

  public void writeTo(ByteArrayOutputStream out) {
    writeField(out, loggedCommand.subject().getBytes(UTF_8));
    writeField(out, loggedCommand.encoded());
    writeField(out, (fingerprint.isEmpty() ? hash : hash + "/" + fingerprint).getBytes(UTF_8));
  }

  static LogEntry read(ByteBuffer in) {
    String subject = new String(readField(in), UTF_8);
    byte[] encoded = readField(in);
    String checks = new String(readField(in), UTF_8);
    LoggedCommand loggedCommand = new LoggedCommand(CommandCodec.decode(encoded), encoded, subject);
    int slash = checks.indexOf('/');
    return slash < 0
        ? new LogEntry(loggedCommand, checks)
        : new LogEntry(loggedCommand, checks.substring(0, slash), checks.substring(slash + 1));
  }

  private static void writeField(ByteArrayOutputStream out, byte[] field) {
    int rest = field.length;
    for (; rest >= 0x80; rest >>>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
    out.writeBytes(field);
  }

  private static byte[] readField(ByteBuffer in) {
    long length = 0;
    byte next;
    int shift = 0;
    do {
      next = in.get();
      length |= (next & 0x7fL) << shift;
      shift += 7;
    } while (next < 0);
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] field = new byte[(int) length];
    in.get(field);
    return field;
  }
}
