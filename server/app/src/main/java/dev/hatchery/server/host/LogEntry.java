package dev.hatchery.server.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.json.CommandCodec;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * One commit in the log. Its bytes are three fields, each after its length as a varint: the
 * subject, the command, and the hash of the world afterwards, which is mostly left empty.
 */
record LogEntry(Order order, String hash) {
  void writeTo(ByteArrayOutputStream out) {
    writeField(out, order.subject().getBytes(UTF_8));
    writeField(out, order.encoded());
    writeField(out, hash.getBytes(UTF_8));
  }

  static LogEntry read(ByteBuffer in) {
    String subject = new String(readField(in), UTF_8);
    byte[] encoded = readField(in);
    String hash = new String(readField(in), UTF_8);
    return new LogEntry(new Order(CommandCodec.decode(encoded), encoded, subject), hash);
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
