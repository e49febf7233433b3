package dev.hatchery.lua.compiler;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Body} is cut into JVM methods. A variable whose life crosses a way into a segment
 * cannot stay in a JVM local; it is kept in a <em>frame</em>, an array that the segments share.
 */
final class SegmentPlan {
  /** The frame's first element is the array of arguments. */
  static final int ARGUMENTS = 0;

  /** The index of each segment's first operation, and then the number of operations. */
  private final List<Integer> starts = new ArrayList<>(List.of(0));

  /** The operations at which a segment can be entered. */
  private final TreeSet<Integer> entries = new TreeSet<>();

  private final Map<LoweredOp.Target, Integer> positions = new HashMap<>();
  private final Map<Variable, Integer> frame = new HashMap<>();
  private int frameSize = ARGUMENTS + 1;
  private int largestOperation;

  /** Takes the largest estimated size of a segment. */
  SegmentPlan(Body body, int limit) {
    for (int i = 0; i < body.ops.size(); i++) {
      if (body.ops.get(i) instanceof LoweredOp.Target target) {
        positions.put(target, i);
      }
    }
    cut(body, limit);
    entries.addAll(starts);
    for (int i = 0; i < body.ops.size(); i++) {
      LoweredOp.Target target = destination(body.ops.get(i));
      if (target != null && segmentOf(position(target)) != segmentOf(i)) {
        entries.add(position(target));
      }
    }
    SlotAllocator allocator = new SlotAllocator(frameSize);
    body.lives.forEach(
        (variable, life) -> {
          if (!entries.subSet(life.first, false, life.last, true).isEmpty()) {
            frame.put(variable, allocator.allocate(life, 1));
          }
        });
    frameSize = allocator.end();
  }

  int segments() {
    return starts.size() - 1;
  }

  boolean isSplit() {
    return segments() > 1;
  }

  int start(int segment) {
    return starts.get(segment);
  }

  int segmentOf(int position) {
    int found = Collections.binarySearch(starts, position);
    return found >= 0 ? found : -found - 2;
  }

  int position(LoweredOp.Target target) {
    return requireNonNull(positions.get(target));
  }

  int[] entries(int segment) {
    return entries.subSet(start(segment), start(segment + 1)).stream().mapToInt(at -> at).toArray();
  }

  /** A variable's index in the frame, or null if it is a JVM local. */
  @Nullable Integer frameIndex(Variable variable) {
    return frame.get(variable);
  }

  int frameSize() {
    return frameSize;
  }

  /** The estimated size of the largest operation, which bounds the operand stack. */
  int largestOperation() {
    return largestOperation;
  }

  /** Fills each segment at least half, and then cuts inside as few loops as possible. */
  private void cut(Body body, int limit) {
    int count = body.ops.size();
    int[] loops = new int[count + 1];
    long[] offsets = new long[count + 1];
    for (int i = 0; i < count; i++) {
      int size = CodeSize.of(body.ops.get(i), body);
      largestOperation = Math.max(largestOperation, size);
      offsets[i + 1] = offsets[i] + size;
      LoweredOp.Target target = destination(body.ops.get(i));
      if (target != null && position(target) < i) {
        loops[position(target) + 1]++;
        loops[i + 1]--;
      }
    }
    for (int i = 0; i < count; i++) {
      loops[i + 1] += loops[i];
    }
    int start = 0;
    while (start < count) {
      int best = start + 1;
      for (int end = best; end <= count && offsets[end] - offsets[start] <= limit; end++) {
        if (offsets[best] - offsets[start] < limit / 2 || loops[end] <= loops[best]) {
          best = end;
        }
      }
      starts.add(best);
      start = best;
    }
  }

  private static LoweredOp.@Nullable Target destination(LoweredOp op) {
    if (op instanceof LoweredOp.Jump jump) {
      return jump.target();
    } else if (op instanceof LoweredOp.Branch branch) {
      return branch.target();
    }
    return op instanceof LoweredOp.Advance advance ? advance.target() : null;
  }
}
