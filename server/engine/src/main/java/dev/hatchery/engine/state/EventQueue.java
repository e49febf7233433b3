package dev.hatchery.engine.state;

import dev.hatchery.engine.model.Event;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pending events by tick, then id: a persistent leftist heap, so undo and snapshots cost nothing.
 */
public final class EventQueue {
  static final EventQueue EMPTY = new EventQueue(null);
  private static final Comparator<Event> ORDER =
      Comparator.comparingLong(Event::tick).thenComparingLong(Event::id);

  private static final class Node {
    final Event event;
    final @Nullable Node left;
    final @Nullable Node right;
    final int rank;
    final long bytes;
    final long ticks;

    Node(Event event, long eventBytes, @Nullable Node a, @Nullable Node b) {
      this.event = event;
      left = rank(a) >= rank(b) ? a : b;
      right = rank(a) >= rank(b) ? b : a;
      rank = rank(right) + 1;
      bytes = eventBytes + bytes(a) + bytes(b);
      ticks = event.tick() + (a == null ? 0 : a.ticks) + (b == null ? 0 : b.ticks);
    }
  }

  private final @Nullable Node root;

  private EventQueue(@Nullable Node root) {
    this.root = root;
  }

  long bytes() {
    return bytes(root);
  }

  /** Does not depend on the shape of the heap. */
  long checksum() {
    return root == null ? 0 : root.ticks * 1_000_003 + root.bytes;
  }

  EventQueue with(Event event) {
    return new EventQueue(merge(root, new Node(event, event.bytes(), null, null)));
  }

  /** Without the events that happened up to that tick. */
  EventQueue after(long tick) {
    Node rest = root;
    while (rest != null && rest.event.tick() <= tick) {
      rest = merge(rest.left, rest.right);
    }
    return rest == root ? this : new EventQueue(rest);
  }

  /** The events that happen up to that tick, in order. */
  public List<Event> upTo(long tick) {
    if (root == null || root.event.tick() > tick) {
      return List.of();
    }
    List<Event> events = new ArrayList<>();
    Deque<Node> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      Node node = open.pop();
      if (node.event.tick() <= tick) {
        events.add(node.event);
        Stream.of(node.left, node.right).filter(Objects::nonNull).forEach(open::push);
      }
    }
    events.sort(ORDER);
    return Collections.unmodifiableList(events);
  }

  private static @Nullable Node merge(@Nullable Node a, @Nullable Node b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    if (ORDER.compare(b.event, a.event) < 0) {
      return merge(b, a);
    }
    return new Node(a.event, a.bytes - bytes(a.left) - bytes(a.right), a.left, merge(a.right, b));
  }

  private static int rank(@Nullable Node node) {
    return node == null ? 0 : node.rank;
  }

  private static long bytes(@Nullable Node node) {
    return node == null ? 0 : node.bytes;
  }
}
