package dev.hatchery.lua.error;

import dev.hatchery.lua.cost.Costs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A failure of Lua code. It has no Java stack trace, and learns its place and its traceback from
 * the Lua functions that it unwinds.
 */
public abstract class LuaException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_FRAMES = 20;

  /** A Lua function that was running; {@code function} reads as in "function 'move'". */
  public record Frame(String chunkName, int line, String function) {}

  private final transient List<Frame> frames = new ArrayList<>();
  private int skippedFrames;
  private int unwound;
  private boolean leftLuaLast;
  private transient @Nullable Frame place;

  protected LuaException(@Nullable Throwable cause) {
    super(null, cause, false, false);
  }

  /** The message, as Unicode text. */
  @Override
  public abstract String getMessage();

  /** The chunk of {@link #line}, or null if no Lua function was running. */
  public final @Nullable String chunkName() {
    return place == null ? null : place.chunkName;
  }

  /** The line that the message names, or else the line that was running; 0 if there was none. */
  public final int line() {
    return place == null ? 0 : place.line;
  }

  /** The functions that were running, innermost first; of many, the first and the last ten. */
  public final List<Frame> frames() {
    return List.copyOf(frames);
  }

  /** The same as text, in stock Lua's form. */
  public final String traceback() {
    StringBuilder text = new StringBuilder("stack traceback:");
    for (int i = 0; i < frames.size(); i++) {
      if (i == MAX_FRAMES / 2 && skippedFrames > 0) {
        text.append("\n\t... (").append(skippedFrames).append(" more)");
      }
      Frame frame = frames.get(i);
      text.append("\n\t").append(frame.chunkName).append(':').append(frame.line);
      text.append(": in ").append(frame.function);
    }
    return text.toString();
  }

  /** Called by each compiled function that this unwinds, with the site that it was at. */
  public final LuaException leave(DebugInfo function, int siteIndex) {
    ErrorSite site = function.sites().get(siteIndex);
    Frame frame = new Frame(function.chunkName(), site.line(), function.tree().name());
    if (frames.size() == MAX_FRAMES) {
      frames.remove(MAX_FRAMES / 2);
      skippedFrames++;
    }
    frames.add(frame);
    unwound++;
    // A function that has tail-called another is no longer a level of the stack.
    boolean replaced = site.tailCall() && leftLuaLast;
    if ((!replaced && atLevel(frame, site)) || place == null) {
      place = frame;
    }
    leftLuaLast = true;
    return this;
  }

  /** Called by each built-in function that this unwinds. */
  public void leaveBuiltin(String name) {
    unwound++;
    leftLuaLast = false;
  }

  /** Sees one Lua level of the stack, and says whether that is where the failure belongs. */
  protected boolean atLevel(Frame frame, ErrorSite site) {
    return false;
  }

  protected final boolean hasUnwound() {
    return unwound > 0;
  }

  /** The steps that raising and catching it cost. */
  public long steps() {
    return (1L + unwound) * Costs.UNWIND_STEPS;
  }
}
