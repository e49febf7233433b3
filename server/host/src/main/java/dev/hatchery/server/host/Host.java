package dev.hatchery.server.host;

import dev.hatchery.server.host.context.HostMetrics;
import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.context.StoreHealth;
import dev.hatchery.server.host.history.Visitor;
import dev.hatchery.server.host.idempotency.Receipts;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.GroupCommit;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.memory.ServerMemory;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Ending;
import dev.hatchery.server.host.model.Fork;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Reply;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.threads.HostThreads;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.store.Store;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.Stores;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All the worlds of one server. Thread-safe. Its futures behave as those of {@link HostedWorld} do,
 * and the methods that take a {@link Caller} honour its key as {@link HostedWorld#submit(Write,
 * Caller, Function)} does.
 */
public final class Host implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Host.class);
  private static final long DRAIN_SECONDS = 25;

  private final Store store;
  private final @Nullable Placement placement;
  private final Services services;
  private final GroupCommit durable;
  private final GroupCommit scratch;
  private final Registry registry;
  private final Receipts receipts;
  private final Visitor visitor;
  private final Upkeep upkeep;

  private Host(
      Store store,
      ServerLimits limits,
      EngineOptions engine,
      int cores,
      MeterRegistry meters,
      @Nullable Placement placement) {
    this.store = store;
    this.placement = placement;
    HostThreads threads = new HostThreads(cores);
    ServerMemory memory = new ServerMemory(limits);
    services =
        new Services(
            limits,
            threads.lendTo(engine, memory.heap()),
            threads,
            memory,
            new StoreHealth(),
            new HostMetrics(meters),
            placement == null ? null : placement.node());
    durable = new GroupCommit(store, services);
    scratch =
        store.isOnHeap() ? durable : new GroupCommit(Stores.open(new Storage.InMemory()), services);
    List<Store> stores = Stream.of(store, scratch.store()).distinct().toList();
    registry = new Registry(services, durable, scratch, this::owns);
    receipts = new Receipts(stores, limits);
    visitor = new Visitor(durable, services);
    upkeep = new Upkeep(registry, stores, services.health(), () -> loadStored().join());
    WorldGauges.register(meters, registry, memory.worlds());
  }

  /**
   * Loads every world in a store, which stays the caller's to close.
   *
   * @param engine gives the limits of worlds and the native systems
   * @param cores how many threads run worlds
   * @param placement if given, the host shares the store and serves only its own worlds
   */
  public static Host start(
      Store store,
      ServerLimits limits,
      EngineOptions engine,
      int cores,
      MeterRegistry meters,
      @Nullable Placement placement) {
    Host host = new Host(store, limits, engine, cores, meters, placement);
    try {
      host.loadStored().join();
    } catch (RuntimeException e) {
      host.close();
      throw e;
    }
    host.upkeep.start();
    return host;
  }

  /**
   * Finds a world, or throws. On a node of a cluster it may block, to load one that is new here.
   */
  public HostedWorld world(String name) {
    HostedWorld world = registry.get(name);
    if (placement != null
        && services.health().isWell()
        && (world == null || world.standing().awaitsLoading())) {
      registry.load(name).join();
      world = registry.get(name);
    }
    if (world != null) {
      return world;
    }
    if (registry.isClosed()) {
      throw Ending.SHUTDOWN.refusal(name);
    }
    if (!services.health().isWell()) {
      throw StoreHealth.refusal();
    }
    throw livesElsewhere(name)
        ? Ending.MOVED.refusal(name)
        : HatcheryException.notFound("world", name, List.of());
  }

  /** Every world by name, those held back included. In a cluster it blocks, to ask the store. */
  public List<Summary> list() {
    SortedMap<String, Summary> byName = new TreeMap<>();
    if (placement != null) {
      try {
        store.worlds().forEach(world -> byName.put(world.name(), SummaryCodec.decode(world)));
      } catch (StoreException e) {
        throw services.health().explain(e);
      }
    }
    for (HostedWorld world : registry.all()) {
      // In a cluster the store knows best, except of worlds that are held back.
      if (placement == null || (world.session().isEmpty() && !world.standing().awaitsLoading())) {
        byName.put(world.name(), world.standing().summary());
      }
    }
    return List.copyOf(byName.values());
  }

  /** The names of the worlds that are being served here, in no order. */
  public List<String> served() {
    return registry.all().stream()
        .filter(world -> world.session().isPresent())
        .map(HostedWorld::name)
        .toList();
  }

  /** Reads any world. One that another node serves is replayed from the store. */
  public CompletableFuture<Snapshot> read(String name, Moment moment) {
    return services
        .health()
        .guard(() -> owns(name) ? world(name).read(moment) : visitor.read(name, moment));
  }

  public ServerMemory memory() {
 return services.memory();
}

  /** False while the store is failing or the cluster is being joined, and once closing. */
  public boolean ready() {
    return services.health().isWell()
        && !registry.isClosed()
        && (placement == null || placement.isSettled());
  }

  /** Creates a world. The document's entities are read on one of the host's threads. */
  public CompletableFuture<Summary> create(WorldDocument document) {
    return services.health().guard(() -> create(document, Ticket.none()));
  }

  public CompletableFuture<Reply> create(
      WorldDocument document, Caller caller, Function<Summary, Reply> render) {
    return once(document.name(), caller, render, ticket -> create(document, ticket));
  }

  public CompletableFuture<Summary> fork(String source, Fork fork) {
    return services.health().guard(() -> fork(source, fork, Ticket.none()));
  }

  public CompletableFuture<Reply> fork(
      String source, Fork fork, Caller caller, Function<Summary, Reply> render) {
    return once(source, caller, render, ticket -> fork(source, fork, ticket));
  }

  /** Deletes a world, even one that is held back, and gives its last summary. */
  public CompletableFuture<Summary> delete(String name) {
    return services.health().guard(() -> registry.delete(world(name), Ticket.none()));
  }

  public CompletableFuture<Reply> delete(
      String name, Caller caller, Function<Summary, Reply> render) {
    return once(name, caller, render, ticket -> registry.delete(world(name), ticket));
  }

  /** Loads the stored worlds that belong here and are not yet served. Blocks to list them. */
  public CompletableFuture<?> loadStored() {
    List<String> names;
    try {
      names = store.names();
    } catch (StoreException e) {
      services.health().failed(e);
      throw e;
    }
    return Futures.all(
        names.stream()
            .filter(this::owns)
            .filter(
                name -> {
                  HostedWorld world = registry.get(name);
                  return world == null || world.standing().awaitsLoading();
                })
            .map(registry::load));
  }

  /**
   * Lets go of those worlds, among some, that no longer belong here, so that others can load them.
   */
  public CompletableFuture<?> handOver(Predicate<String> among) {
    return Futures.all(
        registry.all().stream()
            .map(HostedWorld::name)
            .filter(name -> among.test(name) && !owns(name))
            .map(name -> registry.release(name, Ending.MOVED)));
  }

  /** Finishes the writes in hand and snapshots each world. Clocks will run on at the next start. */
  @Override
  public void close() {
    upkeep.close();
    try {
      registry.close().orTimeout(DRAIN_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      LOG.warn("Not every world was snapshotted in time; the next start will replay their logs");
    } finally {
      durable.close();
      scratch.close();
      services.threads().close();
    }
  }

  /** Placement can change at any instant, so only the store can say that a world does not exist. */
  private boolean livesElsewhere(String name) {
    try {
      return placement != null && store.find(name).isPresent();
    } catch (StoreException e) {
      throw services.health().explain(e);
    }
  }

  private boolean owns(String name) {
    return placement == null || placement.owns(name);
  }

  private CompletableFuture<Summary> create(WorldDocument document, Ticket<Summary> ticket) {
    return registry.create(
        document.name(), () -> World.create(document, services.engine()), ticket);
  }

  private CompletableFuture<Summary> fork(String source, Fork fork, Ticket<Summary> ticket) {
    return world(source)
        .read(fork.at())
        .thenCompose(
            past ->
                registry.create(
                    fork.name(),
                    () -> World.fork(past, fork.seed(), fork.resources(), services.engine()),
                    ticket));
  }

  private CompletableFuture<Reply> once(
      String world,
      Caller caller,
      Function<Summary, Reply> render,
      Function<Ticket<Summary>, CompletableFuture<Summary>> write) {
    CompletableFuture<Reply> first =
        services.health().guard(() -> receipts.once(world, caller, render, write));
    if (placement == null || caller.key() == null) {
      return first;
    }
    // The name may have been taken by this same request, which another node was still working on.
    return first.exceptionallyCompose(
        thrown ->
            services.health().explain(thrown).code() == ErrorCode.ALREADY_EXISTS
                ? services
                    .health()
                    .guard(
                        () ->
                            receipts.once(
                                world,
                                caller,
                                render,
                                ticket -> CompletableFuture.<Summary>failedFuture(thrown)))
                : first);
  }
}
