package dev.hatchery.server.host.publish;

import dev.hatchery.server.host.model.Commit;
import dev.hatchery.server.host.model.Ending;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Listening;
import dev.hatchery.server.host.model.WorldListener;
import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.Snapshot;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the outside sees of a world, which is only ever durable state. Thread-safe. */
public final class Audience {
  private static final Logger LOG = LoggerFactory.getLogger(Audience.class);

  private final PrintLog printed = new PrintLog();
  private final List<Seat> seats = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable CompletableFuture<Snapshot>> awaited =
      new AtomicReference<>();
  private volatile Head head;
  private volatile boolean read;

  /** A listener, which hears of commits once it has had its first. */
  public final class Seat implements Listening {
    private final WorldListener listener;
    private boolean started;

    private Seat(WorldListener listener) {
      this.listener = listener;
    }

    public void start(Snapshot snapshot) {
      started = seats.contains(this);
      tell(new Commit(snapshot, List.of(), true));
    }

    private void tell(Commit commit) {
      if (started) {
        safely(() -> listener.committed(commit));
      }
    }

    void end(Ending why) {
      if (seats.remove(this)) {
        safely(() -> listener.closed(why));
      }
    }

    @Override
    public void close() {
      seats.remove(this);
    }
  }

  public Audience(Head head) {
    this.head = head;
  }

  public Head head() {
    return head;
  }

  public void publish(Head newHead) {
    head = newHead;
  }

  public PrintLog printed() {
    return printed;
  }

  /** The latest snapshot, or else a promise of it that the writer must be woken to keep. */
  public CompletableFuture<Snapshot> snapshot() {
    if (!read) {
      read = true;
    }
    Snapshot ready = head.snapshot();
    if (ready != null) {
      return CompletableFuture.completedFuture(ready);
    }
    return requireNonNull(awaited.updateAndGet(it -> it == null ? new CompletableFuture<>() : it))
        .copy();
  }

  public @Nullable CompletableFuture<Snapshot> takeAwaited() {
    return awaited.get() == null ? null : awaited.getAndSet(null);
  }

  /** Whether anyone has read since the last time of asking. */
  public boolean takeInterest() {
    boolean wasRead = read;
    if (wasRead) {
      read = false;
    }
    return wasRead;
  }

  public Seat seat(WorldListener listener) {
    Seat seat = new Seat(listener);
    seats.add(seat);
    return seat;
  }

  public boolean isListening() {
    return !seats.isEmpty();
  }

  /** For the delivery thread, as is {@link #dismiss}. */
  void tell(Commit commit) {
    seats.forEach(seat -> seat.tell(commit));
  }

  public void dismiss(Ending why) {
    seats.forEach(seat -> seat.end(why));
  }

  private static void safely(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.error("A listener failed", e);
    }
  }
}
