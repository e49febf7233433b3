package dev.hatchery.server.stream.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The bytes of values in {@code hatchery.packed}, as docs/packed.md defines them. Clients depend on
 * every code here. Its maker owns it.
 */
public final class PackedOutput {
  /** Counts of decimal units stay below this, so that any client's doubles find them exactly. */
  private static final double MAX_COUNT = 0x1p48;

  static final int NULL = 0xc0;
  static final int FALSE = 0xc1;
  static final int TRUE = 0xc2;
  static final int ARRAY = 0xc8;
  static final int OBJECT = 0xc9;
  static final int END = 0xca;
  static final int DELTA = 0xcb;

  private static final int SHORT = 64;
  private static final int SHORT_STRING = 0x40;
  private static final int WORD = 0x80;
  private static final int POSITIVE = 0xc3;
  private static final int NEGATIVE = 0xc4;
  private static final int FLOAT = 0xc5;
  private static final int DOUBLE = 0xc6;
  private static final int STRING = 0xc7;
  private static final int DECIMAL = 0xd0;
  private static final int MAX_PLACES = 6;
  private static final double SMALLEST_UNITS = 1e6;

  private static final List<String> WORDS =
      List.of(
          ("type sub tick seq cursor ack size entered changed left resources grids events id tags"
                  + " data groups name x y z cells snapshot part last entities hz result ref value"
                  + " default")
              .split(" "));
  private static final Map<String, Integer> CODES =
      WORDS.stream().collect(Collectors.toMap(word -> word, word -> WORD + WORDS.indexOf(word)));

  private final FastByteArrayOutputStream out;

  public PackedOutput(FastByteArrayOutputStream out) {
    this.out = out;
  }

  /** Folds the sign into the lowest bit, so that numbers near 0 are small. */
  public static long zigzag(long number) {
    return (number << 1) ^ (number >> 63);
  }

  /** Seven bits a byte, lowest first. */
  public void varint(long number) {
    long rest = number;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
  }

  public void whole(long number) {
    if (number >= 0 && number < SHORT) {
      out.write((int) number);
    } else {
      out.write(number < 0 ? NEGATIVE : POSITIVE);
      varint(Math.abs(number));
    }
  }

  public void string(String text) {
    Integer code = text.length() < SHORT ? CODES.get(text) : null;
    if (code != null) {
      out.write(code);
      return;
    }
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length < SHORT) {
      out.write(SHORT_STRING + bytes.length);
    } else {
      out.write(STRING);
      varint(bytes.length);
    }
    out.write(bytes, 0, bytes.length);
  }

  /** Any stored number, as a {@code JsonOutput} would write it. */
  public void number(double number) {
    if (Values.isExactWhole(number)) {
      whole((long) number);
    } else {
      fraction(number);
    }
  }

  /** A number that {@link #whole} cannot take, in a short form that gives back the same bits. */
  void fraction(double number) {
    if (isCountOf(number, SMALLEST_UNITS)) {
      double units = 10;
      for (int places = 1; places <= MAX_PLACES; places++, units *= 10) {
        if (isCountOf(number, units)) {
          out.write(DECIMAL + places);
          varint(zigzag(Math.round(number * units)));
          return;
        }
      }
    }
    if ((double) (float) number == number) {
      out.write(FLOAT);
      bigEndian(Float.floatToIntBits((float) number), Float.BYTES);
    } else {
      out.write(DOUBLE);
      bigEndian(Double.doubleToLongBits(number), Double.BYTES);
    }
  }

  /** Whether the number is exactly some whole count divided by {@code units}. */
  public static boolean isCountOf(double number, double units) {
    double count = Math.rint(number * units);
    return Math.abs(count) < MAX_COUNT && count / units == number;
  }

  void code(int code) {
    out.write(code);
  }

  private void bigEndian(long bits, int bytes) {
    for (int shift = Byte.SIZE * (bytes - 1); shift >= 0; shift -= Byte.SIZE) {
      out.write((int) (bits >>> shift));
    }
  }
}
