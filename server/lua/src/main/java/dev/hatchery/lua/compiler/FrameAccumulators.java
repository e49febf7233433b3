package dev.hatchery.lua.compiler;

import dev.hatchery.lua.operation.Concatenation;
import dev.hatchery.lua.runtime.LuaState;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What compiled code calls for a local that is appended to and lives in a frame. Its slot holds a
 * wrapper for as long as it alone has the string, so a plain store ends that too.
 */
public final class FrameAccumulators {
  private record Owned(@Nullable Object string) {}

  private FrameAccumulators() {}

  /** Reads it for a use that cannot keep the value. */
  public static @Nullable Object peek(@Nullable Object[] frame, int index) {
    return frame[index] instanceof Owned owned ? owned.string : frame[index];
  }

  /** Reads it for any other use. */
  public static @Nullable Object share(@Nullable Object[] frame, int index) {
    frame[index] = peek(frame, index);
    return frame[index];
  }

  /** {@link Concatenation#append}, and the store. Under rules 1 it never owns its string. */
  public static void append(
      @Nullable Object s,
      @Nullable Object piece,
      @Nullable Object[] frame,
      int index,
      LuaState state) {
    boolean owns = Concatenation.arePlain(s, piece) && !state.underRulesOne();
    Object result = Concatenation.append(s, piece, frame[index] instanceof Owned, state);
    frame[index] = owns ? new Owned(result) : result;
  }

  /** {@link Concatenation#pieceOfAll} of a chain without its first operand. */
  public static @Nullable Object pieceAfterFirst(@Nullable Object[] operands, LuaState state) {
    return Concatenation.pieceOfAll(Arrays.copyOfRange(operands, 1, operands.length), state);
  }
}
