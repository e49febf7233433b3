package dev.hatchery.server.stream;

import dev.hatchery.server.stream.delta.Steps;
import dev.hatchery.server.stream.delta.Watches;
import dev.hatchery.server.stream.wire.Courier;
import dev.hatchery.server.host.memory.StreamMemory.Use;
import dev.hatchery.server.host.memory.Budget;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.model.Commit;
import dev.hatchery.server.host.HostedWorld;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one world's commits into its subscribers' messages. It runs on one of the hub's threads at
 * a time, which then owns its watches, its backlog and its sockets' subscriptions. Other threads
 * reach them through {@link #execute}.
 */
public final class Feed implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
  private static final long LONGEST_LAG_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long SHORTEST_LAG_NANOS = Duration.ofMillis(20).toNanos();

  /** So that a world too large for the budget can still have a slow reader. */
  private static final int POSITIONS_ALWAYS_KEPT = 2;

  public final Hub hub;
  public final HostedWorld world;
  final Backlog backlog;
  final Steps steps;
  final Watches watches;
  public final Courier courier;
  private final Inbox inbox;
  private final Set<Subscriptions> sockets = new LinkedHashSet<>();
  private final Budget.Share heldForLaggards;
  private final Runnable onFault;
  private @Nullable Snapshot head;
  private @Nullable Snapshot published;
  private boolean hasNews;

  public Feed(Hub hub, HostedWorld world, Runnable onFault) {
    this.hub = hub;
    this.world = world;
    this.onFault = onFault;
    this.backlog = new Backlog(hub.memory.budget(Use.RESUME), hub.resumeWindow());
    this.steps = new Steps(hub.memory.budget(Use.ENCODED));
    this.watches = new Watches(steps, hub.memory.budget(Use.VISIBLE_IDS), hub.limits);
    this.courier = new Courier(hub);
    this.inbox = new Inbox(hub.memory.budget(Use.QUEUED_SNAPSHOTS), hub.memory.budget(Use.QUEUED_EVENTS));
    this.heldForLaggards = hub.memory.budget(Use.SLOW_READERS).open();
  }

  /** Any thread. */
  public void accept(Commit commit) {
    startIf(inbox.add(commit));
  }

  /** Any thread. The task runs after every commit that came before it. */
  @Override
  public void execute(Runnable task) {
    startIf(inbox.add(task));
  }

  /** Any thread, once. */
  public void close() {
    startIf(
        inbox.close(
            () -> {
              sockets.forEach(Subscriptions::close);
              watches.close();
              steps.close();
              backlog.close();
              heldForLaggards.close();
            }));
  }

  /** Any thread, once a task has run. */
  public Snapshot latest() {
    return inbox.latest();
  }

  /** The newest state that this feed has taken in. */
  Snapshot head() {
    return Objects.requireNonNull(head);
  }

  public void attach(Subscriptions socket) {
    sockets.add(socket);
  }

  public void detach(Subscriptions socket) {
    sockets.remove(socket);
    socket.close();
  }

  private void startIf(boolean idle) {
    if (idle) {
      hub.execute(this::takeTurn);
    }
  }

  private void takeTurn() {
    try {
      work(inbox.takeAll());
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("The stream of world {} has failed", world.name(), e);
      onFault.run();
    } finally {
      startIf(inbox.finishTurn());
    }
  }

  /** Publishes each commit by itself, unless the feed has fallen behind: then only the last. */
  private void work(List<Inbox.Item> items) {
    long toCome = items.stream().filter(Inbox.Arrival.class::isInstance).count();
    boolean behind = false;
    for (Inbox.Item item : items) {
      if (item instanceof Inbox.Arrival arrival) {
        absorb(arrival);
        behind |= System.nanoTime() - arrival.nanos > patienceNanos();
        if (--toCome == 0 || !behind) {
          publish();
        }
        backlog.trim();
      } else if (item instanceof Inbox.Task task) {
        task.action().run();
      }
    }
  }

  /** The more sockets wait on each round, the sooner it pays to merge. */
  private long patienceNanos() {
    return Math.max(SHORTEST_LAG_NANOS, LONGEST_LAG_NANOS / Math.max(1, sockets.size()));
  }

  private void absorb(Inbox.Arrival arrival) {
    Snapshot before = head;
    head = arrival.snapshot;
    steps.clear();
    if (arrival.reset || arrival.lostNotices) {
      backlog.clear();
      backlog.mark(arrival.snapshot);
    } else {
      arrival.notices.forEach(backlog::add);
    }
    if (arrival.lostNotices) {
      sockets.stream()
          .filter(socket -> !socket.all().isEmpty())
          .forEach(socket -> socket.dropAsSlow(Limit.MAX_STREAM_MEMORY_BYTES));
    }
    if (arrival.reset || before == null || !steps.between(before, arrival.snapshot).keepsRules()) {
      sockets.forEach(socket -> socket.restart(arrival.reset));
      hasNews = true;
    }
    if (!arrival.notices.isEmpty()) {
      sockets.forEach(socket -> socket.offer(arrival.notices));
      hasNews = true;
    }
  }

  /**
   * Visits the sockets, unless nothing has happened that any could see, as after a player's input.
   */
  private void publish() {
    if (!sockets.isEmpty()
        && (hasNews || published == null || steps.between(published, head()).isVisible())) {
      courier.round(() -> sockets.forEach(Subscriptions::pump));
      dropLaggards();
    }
    published = head();
    hasNews = false;
  }

  /**
   * A subscriber that is behind keeps an old snapshot alive. Past the budget, the oldest must go.
   */
  private void dropLaggards() {
    NavigableMap<Long, Snapshot> positions = new TreeMap<>();
    for (Subscriptions socket : sockets) {
      for (Subscriber subscriber : socket.all()) {
        positions.put(subscriber.position().seq(), subscriber.position());
      }
    }
    heldForLaggards.reset();
    Snapshot newer = head();
    int kept = 0;
    for (Snapshot position : positions.headMap(newer.seq(), false).descendingMap().values()) {
      long bytes = position.bytesNotIn(newer);
      heldForLaggards.add(bytes);
      if (++kept > POSITIONS_ALWAYS_KEPT && heldForLaggards.isOverdrawn()) {
        heldForLaggards.add(-bytes);
        dropUpTo(position.seq());
        return;
      }
      newer = position;
    }
  }

  private void dropUpTo(long seq) {
    for (Subscriptions socket : sockets) {
      if (socket.all().stream().anyMatch(subscriber -> subscriber.position().seq() <= seq)) {
        socket.dropAsSlow(Limit.MAX_STREAM_MEMORY_BYTES);
      }
    }
  }
}
