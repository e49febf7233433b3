package dev.hatchery.server.stream.delta;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.hatchery.engine.value.Values;
import dev.hatchery.server.stream.wire.Encoding;
import java.util.Arrays;

/**
 * Writes a {@link NumberChange} in JSON, as {@link EntityChange#write} would, from pieces that are
 * encoded once. A generator's checks cost more than the numbers do. Its maker owns it.
 */
final class JsonNumberChange {
  private static final byte[] START = "{\"id\":".getBytes(US_ASCII);
  private static final byte[] SET = ",\"set\":".getBytes(US_ASCII);

  /** Enough for any number and the punctuation around a member. */
  private static final int NUMBER_BYTES = 32;

  private final NumberChange change;
  private final byte[][] keys;
  private final byte[] out;

  JsonNumberChange(NumberChange change) {
    this.change = change;
    keys = new byte[change.names.length][];
    int most = START.length + NUMBER_BYTES + SET.length;
    for (int i = 0; i < keys.length; i++) {
      keys[i] = quoted(change.names[i]);
      most += keys[i].length + NUMBER_BYTES;
    }
    out = Arrays.copyOf(START, most);
  }

  /** One of these is made for every tick, and nearly no name needs the generator's escapes. */
  private static byte[] quoted(String name) {
    for (int i = 0; i < name.length(); i++) {
      char letter = name.charAt(i);
      if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
        return Encoding.JSON.encode(json -> json.value(name));
      }
    }
    return ('"' + name + '"').getBytes(US_ASCII);
  }

  /** The change that was last read, in which at least one field differs. */
  byte[] encode(long id) {
    int at = copy(SET, NumberOutput.outputLong(id, out, START.length));
    for (int i = 0; i < change.count; i++) {
      out[at++] = (byte) (i == 0 ? '{' : ',');
      at = copy(keys[change.fields[i]], at);
      out[at++] = ':';
      at = number(change.after[i], at);
    }
    out[at++] = '}';
    out[at++] = '}';
    return Arrays.copyOf(out, at);
  }

  @SuppressWarnings("deprecation") // That getBytes is right for ASCII, and makes no array.
  private int number(double number, int at) {
    if (Values.isExactWhole(number)) {
      return NumberOutput.outputLong((long) number, out, at);
    }
    if (Math.abs(number) > Values.MAX_EXACT) {
      return copy(Encoding.JSON.encode(json -> json.value(number)), at);
    }
    String digits = NumberOutput.toString(number, true);
    digits.getBytes(0, digits.length(), out, at);
    return at + digits.length();
  }

  private int copy(byte[] piece, int at) {
    System.arraycopy(piece, 0, out, at, piece.length);
    return at + piece.length;
  }
}
