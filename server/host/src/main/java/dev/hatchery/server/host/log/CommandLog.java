package dev.hatchery.server.host.log;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.store.Lease;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A world's batches on their way to being durable. It lets the writer run ahead of the store,
 * within a bound. After one batch fails no later one is stored, so the log never has a hole.
 * Thread-safe.
 */
public final class CommandLog {
  private static final int MAX_BATCHES = 1024;
  private static final long MAX_BYTES = 16 << 20;

  /** Two may always be under way, however large, so that computing and storing overlap. */
  private static final int MIN_BATCHES = 2;

  /** Is told when batches are durable, or lost. */
  public interface Owner {
    /** The state is durable. Called on the delivery thread, before the batches' own effects. */
    void publish(WorldHead head);

    /** The writer may go on. */
    void hasRoom();

    /** The log has ended: by a failure, or with null by losing its lease. */
    void lost(@Nullable Throwable failure);
  }

  /** The batches that go into one commit, and the state after them. */
  record Share(CommandLog commandLog, List<CommitBatch> batches, WorldHead head) {
    boolean writes() {
      return batches.stream().anyMatch(CommitBatch::writes);
    }

    Lease lease() {
      return commandLog.storage.lease();
    }
  }

  private final WorldStorage storage;
  private final Owner owner;
  private final Deque<CommitBatch> undelivered = new ArrayDeque<>(0);
  private List<CommitBatch> untaken = new ArrayList<>();
  private WorldHead head;
  private long bytes;
  private @Nullable HatcheryException closed;
  private boolean failed;
  private volatile boolean full;

  public CommandLog(WorldStorage storage, WorldHead head, Owner owner) {
    this.storage = storage;
    this.head = head;
    this.owner = owner;
  }

  public boolean isFull() {
    return full;
  }

  /** Adds a batch, with the state after it or null if that is unchanged. */
  public void add(CommitBatch batch, @Nullable WorldHead after) {
    HatcheryException refusal;
    synchronized (this) {
      refusal = closed;
      if (refusal == null) {
        head = after == null ? head : after.after(head);
        undelivered.add(batch);
        untaken.add(batch);
        resize(batch.bytes());
        if (untaken.size() == 1) {
          storage.commits().request(this);
        }
        return;
      }
    }
    batch.fail(refusal);
  }

  public synchronized WorldHead head() {
    return head;
  }

  synchronized Share take() {
    Share share = new Share(this, failed ? List.of() : untaken, head);
    untaken = new ArrayList<>();
    return share;
  }

  void deliver(Share share) {
    boolean wasFull;
    synchronized (this) {
      if (closed != null) {
        return;
      }
      wasFull = full;
      share.batches().forEach(batch -> resize(-undelivered.remove().bytes()));
    }
    try {
      owner.publish(share.head());
      if (wasFull) {
        owner.hasRoom();
      }
      share.batches().forEach(CommitBatch::deliver);
    } catch (RuntimeException | OutOfMemoryError e) {
      // Listeners may have missed a commit. The other worlds of this one must still hear of it.
      lose(e);
      HatcheryException refusal = CloseReason.RELOADING.refusal(storage.name());
      share.batches().forEach(batch -> batch.fail(refusal));
    }
  }

  void lose(@Nullable Throwable failure) {
    synchronized (this) {
      // Another thread may be ending the owner, and not have closed this yet.
      failed = true;
    }
    owner.lost(failure);
  }

  /** Takes no more, and gives up the batches that have not been delivered. */
  public synchronized List<CommitBatch> close(HatcheryException refusal) {
    closed = refusal;
    untaken = new ArrayList<>();
    List<CommitBatch> abandoned = List.copyOf(undelivered);
    undelivered.clear();
    return abandoned;
  }

  private void resize(long change) {
    bytes += change;
    int batches = undelivered.size();
    full = batches >= MAX_BATCHES || (batches >= MIN_BATCHES && bytes > MAX_BYTES);
  }
}
