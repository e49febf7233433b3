package dev.hatchery.server.host.log;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.threads.HostThreads;
import dev.hatchery.server.store.Lease;
import dev.hatchery.server.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Commits to one store for all its worlds. While one commit is on its way to the disk the next
 * gathers, so the busier the server, the more each flush of the disk carries. Thread-safe.
 */
public final class GroupCommit implements AutoCloseable {
  private final Store store;
  private final Services services;
  private final ExecutorService thread = HostThreads.single("hatchery-commit");

  /** Holds each journal at most once. */
  private final BlockingQueue<Journal> waiting = new LinkedBlockingQueue<>();

  private final AtomicBoolean requested = new AtomicBoolean();

  public GroupCommit(Store store, Services services) {
    this.store = store;
    this.services = services;
  }

  public Store store() {
    return store;
  }

  /** Whether another server may have taken a world over, so that even a read must ask the store. */
  public boolean isContested() {
    return services.node() != null && !store.isOnHeap();
  }

  void request(Journal journal) {
    waiting.add(journal);
    if (!requested.getAndSet(true)) {
      thread.execute(this::commitWaiting);
    }
  }

  private void commitWaiting() {
    requested.set(false);
    List<Journal> journals = new ArrayList<>();
    waiting.drainTo(journals);
    List<Journal.Share> writes = new ArrayList<>();
    List<Journal.Share> reads = new ArrayList<>();
    for (Journal journal : journals) {
      Journal.Share share = journal.take();
      if (!share.batches().isEmpty()) {
        (share.writes() ? writes : reads).add(share);
      }
    }
    settle(reads, () -> isContested() ? store.lapsed(leases(reads)) : Set.of());
    settle(writes, () -> append(writes));
  }

  private Set<Lease> append(List<Journal.Share> shares) {
    long start = System.nanoTime();
    Set<Lease> fenced =
        store.append(
            shares.stream()
                .map(each -> Batch.merge(each.lease(), each.batches(), each.head().summary()))
                .toList());
    services.metrics().committed(System.nanoTime() - start);
    return fenced;
  }

  private void settle(List<Journal.Share> shares, Supplier<Set<Lease>> fencedOff) {
    if (shares.isEmpty()) {
      return;
    }
    try {
      Set<Lease> fenced = fencedOff.get();
      for (Journal.Share share : shares) {
        if (fenced.contains(share.lease())) {
          share.journal().lose(null);
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      shares.forEach(share -> share.journal().lose(e));
      return;
    }
    services.threads().delivery().execute(() -> shares.forEach(it -> it.journal().deliver(it)));
  }

  private static Set<Lease> leases(List<Journal.Share> shares) {
    return shares.stream().map(Journal.Share::lease).collect(Collectors.toSet());
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
