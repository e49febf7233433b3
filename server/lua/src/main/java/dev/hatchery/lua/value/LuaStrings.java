package dev.hatchery.lua.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.lua.cost.Costs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Converts between Unicode text and Lua strings. A Lua string is a {@link String} that holds one
 * byte in each char. ASCII is the same in both forms, and is returned as it is.
 */
public final class LuaStrings {
  private static final String[] SINGLE_BYTES = new String[256];

  static {
    Arrays.setAll(SINGLE_BYTES, b -> String.valueOf((char) b).intern());
  }

  private LuaStrings() {}

  /** The Lua string that holds the text's UTF-8 bytes. */
  public static String fromText(String text) {
    return isAscii(text) ? text : new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** The text that a Lua string encodes, or null if it is not valid UTF-8. */
  public static @Nullable String toText(String bytes) {
    if (isAscii(bytes)) {
      return bytes;
    }
    String text = toTextLossy(bytes);
    return text.indexOf('\uFFFD') < 0 || fromText(text).equals(bytes) ? text : null;
  }

  /** The text that a Lua string encodes, with U+FFFD for bytes that are not valid UTF-8. */
  public static String toTextLossy(String bytes) {
    return isAscii(bytes) ? bytes : new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  /** The Lua string of the first bytes of an array. */
  @SuppressWarnings("deprecation") // It makes each byte a char, and is small enough to inline.
  public static String ofBytes(byte[] bytes, int length) {
    return new String(bytes, 0, 0, length);
  }

  /** The shared string of one byte. */
  public static String ofByte(int value) {
    return SINGLE_BYTES[value];
  }

  /** Whether C's {@code isspace} holds. */
  public static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  /** Whether it is an ASCII digit. */
  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  /** Whether it is an ASCII letter. */
  public static boolean isLetter(int c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }

  /** The value of an ASCII digit or letter in the given base, or -1. */
  public static int digit(int c, int base) {
    return c < 0x80 ? Character.digit(c, base) : -1;
  }

  /** Whether it costs nothing to look up as a key, nor to convert to or from text. */
  public static boolean isFreeKey(String string) {
    return string.length() <= Costs.FREE_KEY_LENGTH && isAscii(string);
  }

  /** Whether it reads the same as bytes and as text. */
  public static boolean isAscii(String string) {
    for (int i = 0; i < string.length(); i++) {
      if (string.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }
}
