package dev.hatchery.engine.state;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.value.ValueInternals;
import it.unimi.dsi.fastutil.objects.ObjectArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Pending events, in a persistent tree, so undo and snapshots cost nothing. New ones come in order
 * of id, and are only put on a list until there are enough to join the tree together.
 */
public final class EventQueue {
  static final EventQueue EMPTY = new EventQueue(null, null, Sums.NONE, SenderTotals.NONE);
  private static final int MAX_LISTED = 64;

  /**
   * The latest events, from the highest id down.
   *
   * @param inRun how many of them make one run of the tree with this one
   */
  private record Listed(Event event, @Nullable Listed earlier, int count, int inRun) {
    Listed followedBy(Event next) {
      boolean sameRun = next.id() == event.id() + 1 && next.tick() == event.tick();
      return new Listed(next, this, count + 1, sameRun ? inRun + 1 : 1);
    }
  }

  /** Over all the events; no id is above {@code lastId}. */
  private record Sums(
      long count, long bytes, long overhead, long ticks, long fromWorlds, long lastId) {
    static final Sums NONE = new Sums(0, 0, 0, 0, 0, Long.MIN_VALUE);

    Sums plus(Event event, int sign) {
      return new Sums(
          count + sign,
          bytes + sign * event.bytes(),
          overhead + sign * ValueInternals.overhead(event.data()),
          ticks + sign * event.tick(),
          fromWorlds + (event.world() == null ? 0 : sign * event.bytes()),
          Math.max(lastId, event.id()));
    }
  }

  private final @Nullable EventTree tree;
  private final @Nullable Listed latest;
  private final Sums sums;

  private final SenderTotals senders;

  private EventQueue(
      @Nullable EventTree tree, @Nullable Listed latest, Sums sums, SenderTotals senders) {
    this.tree = tree;
    this.latest = latest;
    this.sums = sums;
    this.senders = senders;
  }

  long bytesOf(String sender) {
    return senders.bytesOf(sender);
  }

  long countOf(String sender, String name) {
    return senders.countOf(sender, name);
  }

  public long count() {
    return sums.count;
  }

  long bytes() {
    return sums.bytes;
  }

  long bytesFromWorlds() {
    return sums.fromWorlds;
  }

  long overhead() {
    return sums.overhead;
  }

  /** Depends on the events alone. */
  long checksum() {
    return sums.ticks * 1_000_003 + bytes();
  }

  EventQueue with(Event event) {
    Sums more = sums.plus(event, 1);
    SenderTotals totals = senders.plus(event, 1);
    if (event.id() <= sums.lastId) {
      return new EventQueue(EventTree.with(all(), event), null, more, totals);
    }
    return latest == null || latest.count == MAX_LISTED
        ? new EventQueue(all(), new Listed(event, null, 1, 1), more, totals)
        : new EventQueue(tree, latest.followedBy(event), more, totals);
  }

  /** The event of that id, if it is here. */
  public @Nullable Event find(long id) {
    for (Listed next = latest; next != null && next.event.id() >= id; next = next.earlier) {
      if (next.event.id() == id) {
        return next.event;
      }
    }
    return EventTree.find(tree, id);
  }

  /** Without the event of that id; null if there is none. */
  @Nullable EventQueue without(long id) {
    Event event = find(id);
    if (event == null) {
      return null;
    }
    boolean listed = EventTree.find(tree, id) == null;
    return new EventQueue(
        EventTree.without(listed ? all() : tree, id),
        listed ? null : latest,
        sums.plus(event, -1),
        senders.plus(event, -1));
  }

  /** Without the events that happened up to that tick, which {@link #upTo} gave. */
  EventQueue after(long tick, List<Event> due) {
    if (due.isEmpty()) {
      return this;
    }
    EventTree rest =
        EventTree.withLast(EventTree.after(tree, tick), listed(happens -> happens > tick));
    if (rest == null) {
      return EMPTY;
    }
    Sums fewer = sums;
    for (Event event : due) {
      fewer = fewer.plus(event, -1);
    }
    return new EventQueue(rest, null, fewer, senders.minus(due));
  }

  /** The events that happen up to that tick, by tick and then by id. */
  public List<Event> upTo(long tick) {
    if (tree == null && latest == null) {
      return List.of();
    }
    List<Event[]> runs = new ArrayList<>();
    EventTree.collect(tree, tick, runs);
    runs.addAll(listed(happens -> happens <= tick));
    runs.sort(Comparator.comparingLong(run -> run[0].tick()));
    ObjectArrayList<Event> events = new ObjectArrayList<>();
    for (Event[] run : runs) {
      events.addElements(events.size(), run);
    }
    return Collections.unmodifiableList(events);
  }

  private @Nullable EventTree all() {
    return latest == null ? tree : EventTree.withLast(tree, listed(happens -> true));
  }

  /** The runs on the list whose ticks are wanted, by id. */
  private List<Event[]> listed(LongPredicate wanted) {
    List<Event[]> runs = new ArrayList<>();
    for (Listed next = latest; next != null; ) {
      Event[] run = new Event[next.inRun];
      for (int i = run.length - 1; i >= 0; i--) {
        run[i] = requireNonNull(next).event;
        next = next.earlier;
      }
      if (wanted.test(run[0].tick())) {
        runs.add(run);
      }
    }
    Collections.reverse(runs);
    return runs;
  }
}
