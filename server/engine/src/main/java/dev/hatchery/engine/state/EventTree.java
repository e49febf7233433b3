package dev.hatchery.engine.state;

import dev.hatchery.engine.model.Event;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events by id: a persistent AVL tree, in which null is the empty one. A node holds a <em>run</em>:
 * a few events of one tick with consecutive ids, in an array that never changes. Each node knows
 * the earliest tick below it, so those that are due are found without visiting the rest.
 */
final class EventTree {
  private final Event[] run;
  private final @Nullable EventTree left;
  private final @Nullable EventTree right;
  private final int height;
  private final long firstTick;

  private EventTree(@Nullable EventTree left, Event[] run, @Nullable EventTree right) {
    this.run = run;
    this.left = left;
    this.right = right;
    height = Math.max(height(left), height(right)) + 1;
    firstTick = Math.min(run[0].tick(), Math.min(firstTick(left), firstTick(right)));
  }

  private static int height(@Nullable EventTree tree) {
    return tree == null ? 0 : tree.height;
  }

  private static long firstTick(@Nullable EventTree tree) {
    return tree == null ? Long.MAX_VALUE : tree.firstTick;
  }

  static @Nullable Event find(@Nullable EventTree tree, long id) {
    EventTree node = tree;
    while (node != null && !node.holds(id)) {
      node = id < node.firstId() ? node.left : node.right;
    }
    return node == null ? null : node.run[(int) (id - node.firstId())];
  }

  private long firstId() {
    return run[0].id();
  }

  private boolean holds(long id) {
    return id >= firstId() && id <= run[run.length - 1].id();
  }

  /** Lists the runs that happen up to that tick, by id. */
  static void collect(@Nullable EventTree tree, long tick, List<Event[]> into) {
    if (tree != null && tree.firstTick <= tick) {
      collect(tree.left, tick, into);
      if (tree.run[0].tick() <= tick) {
        into.add(tree.run);
      }
      collect(tree.right, tick, into);
    }
  }

  /** Adds a single event. One whose id is taken comes after the other. */
  static EventTree with(@Nullable EventTree tree, Event added) {
    if (tree == null) {
      return new EventTree(null, new Event[] {added}, null);
    }
    if (added.id() < tree.firstId()) {
      return join(with(tree.left, added), tree.run, tree.right);
    }
    int end = tree.holds(added.id()) ? (int) (added.id() - tree.firstId()) + 1 : tree.run.length;
    return join(tree.left, Arrays.copyOf(tree.run, end), with(tree.from(end), added));
  }

  /** Adds runs whose ids ascend from above all that it has. */
  static @Nullable EventTree withLast(@Nullable EventTree tree, List<Event[]> runs) {
    return runs.isEmpty() ? tree : join(tree, runs.get(0), balanced(runs, 1, runs.size()));
  }

  private static @Nullable EventTree balanced(List<Event[]> runs, int from, int to) {
    int middle = (from + to) >>> 1;
    return from == to
        ? null
        : new EventTree(
            balanced(runs, from, middle), runs.get(middle), balanced(runs, middle + 1, to));
  }

  /** Without the event that {@link #find} gives. */
  static @Nullable EventTree without(@Nullable EventTree tree, long id) {
    if (tree == null) {
      return null;
    }
    if (!tree.holds(id)) {
      return id < tree.firstId()
          ? join(without(tree.left, id), tree.run, tree.right)
          : join(tree.left, tree.run, without(tree.right, id));
    }
    int index = (int) (id - tree.firstId());
    EventTree high = tree.from(index + 1);
    return index == 0
        ? join(tree.left, high)
        : join(tree.left, Arrays.copyOf(tree.run, index), high);
  }

  /** The events from that index of its run on. */
  private @Nullable EventTree from(int index) {
    return index == run.length
        ? right
        : join(null, Arrays.copyOfRange(run, index, run.length), right);
  }

  /** Without those that happen up to that tick. */
  static @Nullable EventTree after(@Nullable EventTree tree, long tick) {
    if (tree == null || tree.firstTick > tick) {
      return tree;
    }
    EventTree low = after(tree.left, tick);
    EventTree high = after(tree.right, tick);
    return tree.run[0].tick() > tick ? join(low, tree.run, high) : join(low, high);
  }

  private static @Nullable EventTree join(@Nullable EventTree low, @Nullable EventTree high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    EventTree first = high;
    while (first.left != null) {
      first = first.left;
    }
    return join(low, first.run, withoutFirst(high));
  }

  private static @Nullable EventTree withoutFirst(EventTree tree) {
    return tree.left == null ? tree.right : join(withoutFirst(tree.left), tree.run, tree.right);
  }

  /** Two trees of any heights, and a run that goes between them. */
  private static EventTree join(@Nullable EventTree low, Event[] run, @Nullable EventTree high) {
    if (low != null && low.height > height(high) + 1) {
      return rotated(low.left, low.run, join(low.right, run, high));
    }
    if (high != null && high.height > height(low) + 1) {
      return rotated(join(low, run, high.left), high.run, high.right);
    }
    return new EventTree(low, run, high);
  }

  /** The same for heights that differ by at most two. */
  private static EventTree rotated(@Nullable EventTree low, Event[] run, @Nullable EventTree high) {
    if (low != null && low.height > height(high) + 1) {
      EventTree inner = low.right;
      return inner != null && inner.height > height(low.left)
          ? new EventTree(
              new EventTree(low.left, low.run, inner.left),
              inner.run,
              new EventTree(inner.right, run, high))
          : new EventTree(low.left, low.run, new EventTree(inner, run, high));
    }
    if (high != null && high.height > height(low) + 1) {
      EventTree inner = high.left;
      return inner != null && inner.height > height(high.right)
          ? new EventTree(
              new EventTree(low, run, inner.left),
              inner.run,
              new EventTree(inner.right, high.run, high.right))
          : new EventTree(new EventTree(low, run, inner), high.run, high.right);
    }
    return new EventTree(low, run, high);
  }
}
