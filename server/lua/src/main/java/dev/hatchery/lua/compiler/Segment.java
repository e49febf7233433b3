package dev.hatchery.lua.compiler;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.cost.RulesOneCosts;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a function that is too long for one JVM method. The compiler generates the subclasses.
 */
public abstract class Segment {
  /** A jump to an operation in another segment. */
  record Exit(int segment, int entry) {}

  /** All of a function's segments. */
  public static final class Chain {
    private final ChunkLoader loader;
    private final List<String> classNames;

    /** Filled in on first use. Threads may race to do so, since segments have no state. */
    private final @Nullable Segment[] segments;

    private final int frameSize;

    /** Bounds the frame, whatever the cuts. It is never more than rules 1 charge. */
    private final long heldBytes;

    Chain(ChunkLoader loader, List<String> classNames, int frameSize, int mostHeld) {
      this.loader = loader;
      this.classNames = classNames;
      this.segments = new Segment[classNames.size()];
      this.frameSize = frameSize;
      this.heldBytes = (long) Math.max(0, mostHeld - Costs.FREE_HELD_VALUES) * Costs.SLOT_BYTES;
    }

    /** Runs the function, which has been entered, and returns its results. */
    public @Nullable Object run(LuaState state, LuaClosure closure, @Nullable Object[] arguments) {
      state.allocate(state.underRulesOne() ? RulesOneCosts.frameBytes(frameSize) : heldBytes);
      @Nullable Object[] frame = new Object[frameSize];
      frame[SegmentPlan.ARGUMENTS] = arguments;
      Object outcome = segment(0).run(state, closure, frame, 0);
      while (outcome instanceof Exit exit) {
        outcome = segment(exit.segment).run(state, closure, frame, exit.entry);
      }
      return outcome;
    }

    private Segment segment(int index) {
      Segment segment = segments[index];
      if (segment == null) {
        segment = loader.instantiate(classNames.get(index), Segment.class);
        segments[index] = segment;
      }
      return segment;
    }
  }

  /** Gives back the bytes of a table, as rules 1 do only in a function's first segment. */
  public static void refund(LuaState state, long negativeBytes) {
    if (!state.underRulesOne()) {
      state.allocate(negativeBytes);
    }
  }

  /** Runs from an operation until the function returns its results, or leaves by an exit. */
  protected abstract @Nullable Object run(
      LuaState state, LuaClosure closure, @Nullable Object[] frame, int entry);
}
