package dev.hatchery.server.host.log;

import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.threads.HostThreads;
import dev.hatchery.server.store.Lease;
import dev.hatchery.server.store.WorldStore;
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
  private final WorldStore store;
  private final HostContext context;
  private final ExecutorService thread = HostThreads.single("hatchery-commit");

  /** Holds each log at most once. */
  private final BlockingQueue<CommandLog> waiting = new LinkedBlockingQueue<>();

  private final AtomicBoolean requested = new AtomicBoolean();

  public GroupCommit(WorldStore store, HostContext context) {
    this.store = store;
    this.context = context;
  }

  public WorldStore store() {
    return store;
  }

  /** Whether another server may have taken a world over, so that even a read must ask the store. */
  public boolean isContested() {
    return context.node() != null && !store.isOnHeap();
  }

  void request(CommandLog commandLog) {
    waiting.add(commandLog);
    if (!requested.getAndSet(true)) {
      thread.execute(this::commitWaiting);
    }
  }

  private void commitWaiting() {
    requested.set(false);
    List<CommandLog> logs = new ArrayList<>();
    waiting.drainTo(logs);
    List<CommandLog.Share> writes = new ArrayList<>();
    List<CommandLog.Share> reads = new ArrayList<>();
    for (CommandLog commandLog : logs) {
      CommandLog.Share share = commandLog.take();
      if (!share.batches().isEmpty()) {
        (share.writes() ? writes : reads).add(share);
      }
    }
    settle(reads, () -> isContested() ? store.lapsed(leases(reads)) : Set.of());
    settle(writes, () -> append(writes));
  }

  private Set<Lease> append(List<CommandLog.Share> shares) {
    long start = System.nanoTime();
    Set<Lease> fenced =
        store.append(
            shares.stream()
                .map(each -> CommitBatch.merge(each.lease(), each.batches(), each.head().summary()))
                .toList());
    context.metrics().committed(System.nanoTime() - start);
    return fenced;
  }

  private void settle(List<CommandLog.Share> shares, Supplier<Set<Lease>> fencedOff) {
    if (shares.isEmpty()) {
      return;
    }
    List<CommandLog.Share> durable = new ArrayList<>(shares.size());
    try {
      Set<Lease> fenced = fencedOff.get();
      for (CommandLog.Share share : shares) {
        if (fenced.contains(share.lease())) {
          share.commandLog().lose(null);
        } else {
          durable.add(share);
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      shares.forEach(share -> share.commandLog().lose(e));
      return;
    }
    context.threads().delivery().execute(() -> durable.forEach(it -> it.commandLog().deliver(it)));
  }

  private static Set<Lease> leases(List<CommandLog.Share> shares) {
    return shares.stream().map(CommandLog.Share::lease).collect(Collectors.toSet());
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
