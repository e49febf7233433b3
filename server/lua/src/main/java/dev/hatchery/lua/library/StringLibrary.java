package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@code string}. Letters, digits and case are ASCII's, as in the C locale. */
public final class StringLibrary {
  private static final int CASE_DISTANCE = 'a' - 'A';

  private StringLibrary() {}

  static Library create() {
    return new Library("string")
        .function("byte", StringLibrary::bytes)
        .function("char", StringLibrary::chars)
        .function("find", (state, args) -> PatternFunctions.find(state, args, true))
        .function("format", (state, args) -> new Formatter(state, args).format())
        .function("gmatch", PatternFunctions::gmatch)
        .function("gsub", PatternFunctions::gsub)
        .function("len", (state, args) -> (double) Args.string(args, 0, state).length())
        .function(
            "lower",
            (state, args) -> shiftCase(Args.string(args, 0, state), 'A', CASE_DISTANCE, state))
        .function("match", (state, args) -> PatternFunctions.find(state, args, false))
        .function("rep", StringLibrary::repeat)
        .function("reverse", StringLibrary::reverse)
        .function("sub", StringLibrary::sub)
        .function(
            "upper",
            (state, args) -> shiftCase(Args.string(args, 0, state), 'a', -CASE_DISTANCE, state));
  }

  /** Turns a position that counts from the end into one that counts from 1; 0 if it is before. */
  static int position(int position, String string) {
    return position >= 0 ? position : Math.max(0, string.length() + position + 1);
  }

  /** The bytes from one offset up to another. */
  static String slice(String string, int from, int to, LuaState state) {
    if (to - from <= 1) {
      return to <= from ? "" : LuaStrings.ofByte(string.charAt(from));
    }
    state.allocateString(to - from);
    return string.substring(from, to);
  }

  private static Object sub(LuaState state, @Nullable Object[] args) {
    String string = Args.string(args, 0, state);
    return part(string, Args.integer(args, 1, state), Args.integer(args, 2, -1, state), state);
  }

  /** {@code string.sub}, once its arguments are checked. */
  public static String part(String string, int from, int to, LuaState state) {
    int first = Math.max(position(from, string), 1);
    return slice(string, first - 1, Math.min(position(to, string), string.length()), state);
  }

  private static Object bytes(LuaState state, @Nullable Object[] args) {
    String string = Args.string(args, 0, state);
    int start = position(Args.integer(args, 1, 1, state), string);
    int last = Math.min(position(Args.integer(args, 2, start, state), string), string.length());
    int first = Math.max(start, 1);
    if (first >= last) {
      return first == last ? (Object) (double) string.charAt(first - 1) : LuaFunction.NONE;
    }
    state.allocateNumbers(last - first + 1L);
    Object[] codes = new Object[last - first + 1];
    Arrays.setAll(codes, i -> (double) string.charAt(first - 1 + i));
    return codes;
  }

  private static Object chars(LuaState state, @Nullable Object[] args) {
    byte[] bytes = newBytes(args.length, state);
    state.charge((long) Costs.ARGUMENT_STEPS * args.length);
    for (int i = 0; i < args.length; i++) {
      int code = Args.integer(args, i, state);
      if (code < 0 || code > 0xFF) {
        throw Args.bad(i, "value out of range");
      }
      bytes[i] = (byte) code;
    }
    return LuaStrings.ofBytes(bytes, bytes.length);
  }

  private static Object repeat(LuaState state, @Nullable Object[] args) {
    String string = Args.string(args, 0, state);
    int count = Args.integer(args, 1, state);
    String separator = Args.string(args, 2, "", state);
    if (count <= 0) {
      return "";
    }
    state.allocateString((long) count * string.length() + (count - 1L) * separator.length());
    return separator.isEmpty() || count == 1
        ? string.repeat(count)
        : string.concat(separator).repeat(count - 1).concat(string);
  }

  private static Object reverse(LuaState state, @Nullable Object[] args) {
    String string = Args.string(args, 0, state);
    byte[] bytes = newBytes(string.length(), state);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) string.charAt(bytes.length - 1 - i);
    }
    return LuaStrings.ofBytes(bytes, bytes.length);
  }

  /** Shifts the 26 letters from the given one on. */
  private static String shiftCase(String string, char firstLetter, int shift, LuaState state) {
    byte[] bytes = newBytes(string.length(), state);
    for (int i = 0; i < bytes.length; i++) {
      char c = string.charAt(i);
      bytes[i] = (byte) (c >= firstLetter && c < firstLetter + 26 ? c + shift : c);
    }
    return LuaStrings.ofBytes(bytes, bytes.length);
  }

  private static byte[] newBytes(int length, LuaState state) {
    state.allocateString(length);
    state.charge(length / Costs.HASHED_BYTES_PER_STEP);
    return new byte[length];
  }
}
