package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Operators;
import org.jspecify.annotations.Nullable;

/**
 * The stable sort behind {@code table.sort}. It is not the JDK's, whose sequence of comparisons may
 * change between releases and which throws on an inconsistent order; scripts can see both.
 */
final class MergeSort {

  private final @Nullable LuaFunction before;
  private final LuaState state;

  /** Sorts by {@code <} if there is no function. */
  MergeSort(@Nullable LuaFunction before, LuaState state) {
    this.before = before;
    this.state = state;
  }

  /** Returns the sorted elements, using the given array as scratch. */
  @Nullable Object[] sort(@Nullable Object[] elements) {
    @Nullable Object[] from = elements;
    @Nullable Object[] to = new Object[elements.length];
    for (int width = 1; width < elements.length; width *= 2) {
      for (int start = 0; start < elements.length; start += 2 * width) {
        int middle = Math.min(start + width, elements.length);
        merge(from, to, start, middle, Math.min(middle + width, elements.length));
      }
      @Nullable Object[] merged = to;
      to = from;
      from = merged;
    }
    return from;
  }

  private void merge(
      @Nullable Object[] from, @Nullable Object[] to, int start, int middle, int end) {
    int left = start;
    int right = middle;
    for (int next = start; next < end; next++) {
      boolean takeRight = left == middle || (right < end && less(from[right], from[left]));
      to[next] = from[takeRight ? right++ : left++];
    }
  }

  private boolean less(@Nullable Object a, @Nullable Object b) {
    state.charge(before == null ? Costs.SORT_COMPARISON_STEPS : Costs.SORT_CALL_STEPS);
    return before == null
        ? Operators.less(a, b, state)
        : LuaValues.isTruthy(LuaFunction.first(before.call(state, a, b)));
  }
}
