package dev.hatchery.server.host;

import dev.hatchery.server.host.context.StoreHealth;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.threads.HostThreads;
import dev.hatchery.server.host.writer.WorldInstance;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.WorldStore;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A host's housekeeping, on a thread of its own: watches the store, brings worlds back once it
 * works again, and sweeps it.
 */
final class Housekeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
  private static final long CHECK_MILLIS = 500;
  private static final long SWEEP_MILLIS = 5000;

  private final WorldRegistry registry;
  private final List<WorldStore> stores;
  private final StoreHealth health;
  private final Runnable loadAll;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(HostThreads.plain("hatchery-housekeeping"));

  /**
   * Prepares the tasks.
   *
   * @param stores the server's own store first
   * @param loadAll loads every world that belongs here, and returns when it has
   */
  Housekeeper(
      WorldRegistry registry, List<WorldStore> stores, StoreHealth health, Runnable loadAll) {
    this.registry = registry;
    this.stores = stores;
    this.health = health;
    this.loadAll = loadAll;
  }

  void start() {
    every(CHECK_MILLIS, this::check);
    for (WorldStore store : stores) {
      every(SWEEP_MILLIS, () -> store.sweep(System.currentTimeMillis()));
    }
  }

  private void check() {
    if (!health.isWell()) {
      health.repair(
          () -> {
            stores.get(0).probe(true);
            // A world whose creation seemed to fail may be in the store all the same.
            loadAll.run();
          });
      return;
    }
    stores.get(0).probe(false);
    registry.all().forEach(world -> world.instance().ifPresent(WorldInstance::confirmForListeners));
    Futures.all(
            registry.all().stream()
                .filter(world -> world.state().awaitsLoading())
                .map(world -> registry.load(world.name())))
        .join();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task never throws, and ends with the thread.
  private void every(long millis, Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (StoreException e) {
            if (!registry.isClosed()) {
              health.failed(e);
            }
          } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("Housekeeping failed", e);
          }
        };
    thread.scheduleWithFixedDelay(guarded, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
