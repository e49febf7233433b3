package dev.hatchery.server.host;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.context.HostMetrics;
import dev.hatchery.server.host.context.StoreHealth;
import dev.hatchery.server.host.history.RemoteWorldReader;
import dev.hatchery.server.host.idempotency.IdempotentRequests;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.GroupCommit;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.memory.ServerMemory;
import dev.hatchery.server.host.memory.WorldMemory;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.ForkRequest;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.StoredReply;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.outbox.Outboxes;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.threads.HostThreads;
import dev.hatchery.server.host.writer.WorldInstance;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import dev.hatchery.server.store.messages.Channel;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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

  private final WorldStore store;
  private final @Nullable Placement placement;
  private final HostContext context;
  private final GroupCommit durable;
  private final GroupCommit scratch;
  private final List<WorldStore> stores;
  private final WorldRegistry registry;
  private final IdempotentRequests receipts;
  private final RemoteWorldReader remoteReader;
  private final Housekeeper housekeeper;

  private Host(
      WorldStore store,
      ServerLimits limits,
      EngineOptions engine,
      int cores,
      MeterRegistry meters,
      @Nullable Placement placement) {
    this.store = store;
    this.placement = placement;
    HostThreads threads = new HostThreads(cores);
    ServerMemory memory = new ServerMemory(limits);
    context =
        new HostContext(
            limits,
            threads.lendTo(engine, memory.heap()),
            threads,
            memory,
            new StoreHealth(),
            new HostMetrics(meters),
            new Outboxes(this::idOf),
            new AtomicBoolean(),
            placement == null ? null : placement.node());
    durable = new GroupCommit(store, context);
    scratch =
        store.isOnHeap() ? durable : new GroupCommit(Stores.open(new Storage.InMemory()), context);
    stores = Stream.of(store, scratch.store()).distinct().toList();
    registry = new WorldRegistry(context, durable, scratch, this::owns);
    receipts = new IdempotentRequests(stores, limits);
    remoteReader = new RemoteWorldReader(durable, context);
    housekeeper = new Housekeeper(registry, stores, context.health(), () -> loadStored().join());
    WorldGauges.register(meters, registry, memory.worlds());
  }

  /**
   * Loads every world in a store, which stays the caller's to close. Clocks wait for {@link #open}.
   *
   * @param engine gives the limits of worlds and the native systems
   * @param cores how many threads run worlds
   * @param placement if given, the host shares the store and serves only its own worlds
   */
  public static Host start(
      WorldStore store,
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
    host.housekeeper.start();
    return host;
  }

  /** Says that players can connect. Until then no clock runs, and no grace begins. */
  public void open() {
    context.opened().set(true);
    registry.all().forEach(world -> world.instance().ifPresent(WorldInstance::wake));
  }

  /**
   * Finds a world, or throws. On a node of a cluster it may block, to load one that is new here.
   */
  public HostedWorld world(String name) {
    HostedWorld world = registry.get(name);
    if (placement != null
        && context.health().isWell()
        && (world == null || world.state().awaitsLoading())) {
      registry.load(name).join();
      world = registry.get(name);
    }
    if (world != null) {
      return world;
    }
    if (registry.isClosed()) {
      throw CloseReason.SHUTDOWN.refusal(name);
    }
    if (!context.health().isWell()) {
      throw StoreHealth.refusal();
    }
    throw livesElsewhere(name)
        ? CloseReason.MOVED.refusal(name)
        : HatcheryException.notFound("world", name, List.of());
  }

  /** Every world by name, those held back included. In a cluster it blocks, to ask the store. */
  public List<Summary> list() {
    SortedMap<String, Summary> byName = new TreeMap<>();
    if (placement != null) {
      try {
        store.worlds().forEach(world -> byName.put(world.name(), SummaryCodec.decode(world)));
      } catch (StoreException e) {
        throw context.health().explain(e);
      }
    }
    for (HostedWorld world : registry.all()) {
      // In a cluster the stored summary is used, except for worlds that are held back.
      if (placement == null || (world.instance().isEmpty() && !world.state().awaitsLoading())) {
        byName.put(world.name(), world.state().summary());
      }
    }
    return List.copyOf(byName.values());
  }

  /** The names of the worlds that are being served here, in no order. */
  public List<String> served() {
    return registry.all().stream()
        .filter(world -> world.instance().isPresent())
        .map(HostedWorld::name)
        .toList();
  }

  /** Reads any world. One that another node serves is replayed from the store. */
  public CompletableFuture<Snapshot> read(String name, Moment moment) {
    return context
        .health()
        .guard(() -> owns(name) ? world(name).read(moment) : remoteReader.read(name, moment));
  }

  /** For {@code host.rooms} alone. */
  public RoomWorlds roomWorlds() {
    return new RoomWorlds(this, registry, context);
  }

  /** For {@code host.messages} alone. */
  public MessageWorlds messageWorlds() {
    return new MessageWorlds(registry, stores, context, this::owns);
  }

  /** For what listeners compute from commits. A long task holds up no other. */
  public Executor streamThreads() {
    return context.threads().streams();
  }

  public ServerMemory memory() {
    return context.memory();
  }

  /** False while the store is failing or the cluster is being joined, and once closing. */
  public boolean ready() {
    return context.health().isWell()
        && !registry.isClosed()
        && (placement == null || placement.isSettled());
  }

  /** Creates a world. The document's entities are read on one of the host's threads. */
  public CompletableFuture<Summary> create(WorldDocument document) {
    return context.health().guard(() -> create(document, ReceiptIssuer.none()));
  }

  public CompletableFuture<StoredReply> create(
      WorldDocument document, Caller caller, Function<Summary, StoredReply> render) {
    return once(document.name(), caller, render, issuer -> create(document, issuer));
  }

  /** Builds a world and drops it. It blocks, and needs a stack fit for scripts. */
  public Summary dryRunCreation(WorldDocument document) {
    WorldRegistry.checkNotRoomName(document.name());
    WorldRegistry.checkPatternName(document.name(), document.settings());
    World world = memory().heap().guard(() -> World.create(document, context.engine()));
    if (!memory().worlds().hasRoomFor(WorldMemory.WORLD_BASE_BYTES + world.bytes())) {
      throw memory().worlds().refusal();
    }
    return Summary.unknown(document.name()).at(world, world.tick());
  }

  public CompletableFuture<Summary> fork(String source, ForkRequest fork) {
    return context.health().guard(() -> fork(source, fork, ReceiptIssuer.none()));
  }

  public CompletableFuture<StoredReply> fork(
      String source, ForkRequest fork, Caller caller, Function<Summary, StoredReply> render) {
    return once(source, caller, render, issuer -> fork(source, fork, issuer));
  }

  /** Deletes a world, even one that is held back, and gives its last summary. */
  public CompletableFuture<Summary> delete(String name) {
    return context.health().guard(() -> registry.delete(world(name), ReceiptIssuer.none()));
  }

  public CompletableFuture<StoredReply> delete(
      String name, Caller caller, Function<Summary, StoredReply> render) {
    return once(name, caller, render, issuer -> registry.delete(world(name), issuer));
  }

  /** Loads the stored worlds that belong here and are not yet served. Blocks to list them. */
  public CompletableFuture<?> loadStored() {
    List<String> names;
    try {
      names = store.names();
    } catch (StoreException e) {
      context.health().failed(e);
      throw e;
    }
    return Futures.all(
        names.stream()
            .filter(this::owns)
            .filter(
                name -> {
                  HostedWorld world = registry.get(name);
                  return world == null || world.state().awaitsLoading();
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
            .map(name -> registry.release(name, CloseReason.MOVED)));
  }

  /** Finishes the writes in hand and snapshots each world. Clocks will run on at the next start. */
  @Override
  public void close() {
    housekeeper.close();
    try {
      registry.close().orTimeout(DRAIN_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      LOG.warn("Not every world was snapshotted in time; the next start will replay their logs");
    } finally {
      durable.close();
      scratch.close();
      context.threads().close();
    }
  }

  /** Placement can change at any instant, so only the store can say that a world does not exist. */
  private boolean livesElsewhere(String name) {
    try {
      return placement != null && store.find(name).isPresent();
    } catch (StoreException e) {
      throw context.health().explain(e);
    }
  }

  /** A lone server may have a world in either store. In a cluster only the store knows. */
  private long idOf(String name) {
    HostedWorld world = placement == null ? registry.get(name) : null;
    return world == null ? Channel.UNKNOWN : world.incarnation();
  }

  private boolean owns(String name) {
    return placement == null || placement.owns(name);
  }

  private CompletableFuture<Summary> create(WorldDocument document, ReceiptIssuer<Summary> issuer) {
    return registry.create(document.name(), () -> World.create(document, context.engine()), issuer);
  }

  private CompletableFuture<Summary> fork(
      String source, ForkRequest fork, ReceiptIssuer<Summary> issuer) {
    return world(source)
        .read(fork.at())
        .thenCompose(
            past ->
                registry.create(
                    fork.name(),
                    () -> World.fork(past, fork.variation(), context.engine()),
                    issuer));
  }

  private CompletableFuture<StoredReply> once(
      String world,
      Caller caller,
      Function<Summary, StoredReply> render,
      Function<ReceiptIssuer<Summary>, CompletableFuture<Summary>> write) {
    CompletableFuture<StoredReply> first =
        context.health().guard(() -> receipts.once(world, caller, render, write));
    if (placement == null || caller.key() == null) {
      return first;
    }
    // The name may have been taken by this same request, which another node was still working on.
    return first.exceptionallyCompose(
        thrown ->
            context.health().explain(thrown).code() == ErrorCode.ALREADY_EXISTS
                ? context
                    .health()
                    .guard(
                        () ->
                            receipts.once(
                                world,
                                caller,
                                render,
                                issuer -> CompletableFuture.<Summary>failedFuture(thrown)))
                : first);
  }
}
