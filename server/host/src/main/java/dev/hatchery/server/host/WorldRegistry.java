package dev.hatchery.server.host;

import dev.hatchery.engine.World;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.history.LoadedWorld;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.GroupCommit;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.memory.WorldMemory;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.writer.WorldInstance;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.FencedException;
import dev.hatchery.server.store.Receipt;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.StoredWorld;
import dev.hatchery.server.store.WorldStore;
import dev.hatchery.server.store.rooms.RoomName;
import dev.hatchery.server.store.rooms.RoomTable;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worlds that this server holds, by name. Thread-safe. Creating, loading, releasing and
 * deleting run on the host's threads, one at a time for each name.
 */
final class WorldRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(WorldRegistry.class);

  private final HostContext context;
  private final GroupCommit durable;
  private final GroupCommit scratch;
  private final Predicate<String> owned;
  private final String owner = UUID.randomUUID().toString();
  private final Map<String, HostedWorld> worlds = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<?>> lastTasks = new ConcurrentHashMap<>();
  private final AtomicInteger beingCreated = new AtomicInteger();
  private volatile boolean closed;

  WorldRegistry(
      HostContext context, GroupCommit durable, GroupCommit scratch, Predicate<String> owned) {
    this.context = context;
    this.durable = durable;
    this.scratch = scratch;
    this.owned = owned;
  }

  @Nullable HostedWorld get(String name) {
    return worlds.get(name);
  }

  Collection<HostedWorld> all() {
    return worlds.values();
  }

  boolean isClosed() {
    return closed;
  }

  /** Builds a world, stores it, and serves it if it belongs here. */
  CompletableFuture<Summary> create(
      String name, Supplier<World> build, ReceiptIssuer<Summary> issuer) {
    checkNotRoomName(name);
    return create(name, build, issuer, null);
  }

  static void checkNotRoomName(String name) {
    if (RoomName.patternOf(name) != null) {
      throw HatcheryException.invalid(
              Wording.quote(name)
                  + " is the name of a room, and is never used again; choose another")
          .with(problem -> problem.withField("name"));
    }
  }

  /** A pattern's name must leave space for the rest of its rooms' names. */
  static void checkPatternName(String name, Settings settings) {
    if (settings.rooms() != null
        && name.codePointCount(0, name.length()) > RoomName.MAX_PATTERN_CHARS) {
      throw HatcheryException.invalid(
              "a pattern's name may have at most "
                  + RoomName.MAX_PATTERN_CHARS
                  + " characters, since its rooms' names start with it")
          .with(problem -> problem.withField("name"));
    }
  }

  /** Creates a world, which is a room if there is an entry to write in its pattern's table. */
  CompletableFuture<Summary> create(
      String name,
      Supplier<World> build,
      ReceiptIssuer<Summary> issuer,
      @Nullable Consumer<RoomTable> roomEntry) {
    return inTurn(
        name,
        () -> {
          try (WorldMemory.Account reserved = context.memory().worlds().open()) {
            admit(name, beingCreated.incrementAndGet());
            World world = context.memory().heap().guard(build);
            checkPatternName(name, world.settings());
            reserved.set(WorldMemory.WORLD_BASE_BYTES + world.bytes());
            if (!context.memory().worlds().hasRoomFor(0)) {
              throw context.memory().worlds().refusal();
            }
            LoadedWorld loaded =
                LoadedWorld.create(
                        name, world, owner, issuer, roomEntry, commitsFor(name, world), context)
                    .orElseThrow(() -> nameTaken(name));
            if (belongsHere(name)) {
              HostedWorld hosted = new HostedWorld(name, context);
              serve(hosted, loaded);
              worlds.put(name, hosted);
            }
            return loaded.head().summary();
          } finally {
            beingCreated.decrementAndGet();
          }
        });
  }

  CompletableFuture<Summary> delete(HostedWorld world, ReceiptIssuer<Summary> issuer) {
    String name = world.name();
    return inTurn(
        name,
        context.threads().deletions(),
        () -> {
          if (!world.equals(worlds.get(name))) {
            boolean deleted = !closed && commitsOf(name).store().find(name).isEmpty();
            throw (deleted ? CloseReason.DELETED : CloseReason.MOVED).refusal(name);
          }
          Summary last = world.state().summary();
          Receipt receipt = issuer.receiptFor(last);
          world.instance().ifPresent(WorldInstance::expectDeletion);
          try {
            commitsOf(name).store().delete(name, receipt);
          } catch (StoreException inDoubt) {
            world.instance().ifPresent(instance -> instance.lost(inDoubt));
            throw inDoubt;
          }
          world.instance().ifPresent(instance -> instance.end(CloseReason.DELETED));
          forget(world, CloseReason.DELETED);
          return last;
        });
  }

  /** Loads a world from the store, unless it is served, held back, or belongs elsewhere. */
  CompletableFuture<?> load(String name) {
    return inTurn(
        name,
        () -> {
          if (belongsHere(name)) {
            HostedWorld world = worlds.computeIfAbsent(name, it -> new HostedWorld(it, context));
            if (world.state().awaitsLoading()) {
              loadNow(world);
            }
          } else {
            worlds.computeIfPresent(
                name, (it, world) -> world.state().awaitsLoading() ? null : world);
          }
          return name;
        });
  }

  /** Stops serving a world and leaves it in the store, with a fresh snapshot. */
  CompletableFuture<?> release(String name, CloseReason why) {
    return inTurn(
            name, () -> Optional.ofNullable(worlds.remove(name)).flatMap(HostedWorld::instance))
        .thenCompose(
            instance ->
                instance
                    .map(served -> served.release(why))
                    .orElseGet(() -> CompletableFuture.completedFuture(why)));
  }

  /** Releases every world, and takes on no more. */
  CompletableFuture<?> close() {
    closed = true;
    Stream<String> names = Stream.concat(lastTasks.keySet().stream(), worlds.keySet().stream());
    return Futures.all(
        names.distinct().toList().stream().map(it -> release(it, CloseReason.SHUTDOWN)));
  }

  private boolean belongsHere(String name) {
    return !closed && owned.test(name);
  }

  private void admit(String name, int beingCreatedNow) {
    if (closed) {
      throw CloseReason.SHUTDOWN.refusal(name);
    }
    if (worlds.containsKey(name)) {
      throw nameTaken(name);
    }
    ServerLimits limits = context.limits();
    if (worlds.size() + beingCreatedNow > limits.get(Limit.MAX_WORLDS)) {
      throw new HatcheryException(ErrorCode.TOO_LARGE, limits.exceeded(Limit.MAX_WORLDS));
    }
    if (!context.memory().worlds().hasRoomFor(WorldMemory.WORLD_BASE_BYTES)) {
      throw context.memory().worlds().refusal();
    }
  }

  private GroupCommit commitsFor(String name, World world) {
    if (world.settings().durable()) {
      return durable;
    }
    if (durable.isContested()) {
      throw HatcheryException.invalid(
              "a cluster moves worlds through its database, so it cannot keep one out of it; leave 'durable' out")
          .with(problem -> problem.withField("durable"));
    }
    if (durable.store().find(name).isPresent()) {
      throw nameTaken(name);
    }
    return scratch;
  }

  GroupCommit commitsOf(String name) {
    return scratch.store().find(name).isPresent() ? scratch : durable;
  }

  private void loadNow(HostedWorld world) {
    String name = world.name();
    GroupCommit commits = commitsOf(name);
    Summary last = world.state().summary();
    try {
      // Outside a cluster, a server that another has displaced must not snatch its worlds back.
      WorldStore store = commits.store();
      Optional<StoredWorld> stored =
          world.incarnation() == 0 || commits.isContested()
              ? store.claim(name, owner)
              : store.reclaim(name, owner);
      if (stored.isEmpty()) {
        forget(world, CloseReason.DELETED);
        return;
      }
      last = SummaryCodec.decode(stored.get());
      serve(world, LoadedWorld.recover(stored.get(), commits, context));
    } catch (FencedException e) {
      moved(world, last);
    } catch (DamagedException e) {
      holdBack(world, last, String.valueOf(e.getMessage()));
    } catch (StoreException e) {
      world.takeDown(last, context.health().explain(e), true);
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("Loading world '{}' failed", name, e);
      holdBack(world, last, "it could not be loaded; the server's log says why");
    }
  }

  private void serve(HostedWorld world, LoadedWorld loaded) {
    world.serve(
        loaded,
        (last, why) -> {
          switch (why) {
            case RELOADING -> world.takeDown(last, why.refusal(world.name()), true);
            case MOVED -> moved(world, last);
            case DELETED, SHUTDOWN -> forget(world, why);
          }
        });
  }

  private void moved(HostedWorld world, Summary last) {
    // If a cluster still places the world here, it will be claimed afresh.
    world.takeDown(last, CloseReason.MOVED.refusal(world.name()), durable.isContested());
    if (!durable.isContested()) {
      LOG.error("World '{}' has been taken over by another server on this store", world.name());
    }
  }

  private void forget(HostedWorld world, CloseReason why) {
    world.takeDown(Summary.unknown(world.name()), why.refusal(world.name()), false);
    worlds.remove(world.name(), world);
  }

  private static void holdBack(HostedWorld world, Summary last, String reason) {
    String detail =
        "the world %s is held back, with its data untouched: %s"
            .formatted(Wording.quote(world.name()), reason);
    LOG.error("{}", detail);
    world.holdBack(last, new HatcheryException(ErrorCode.UNAVAILABLE, detail));
  }

  private <T> CompletableFuture<T> inTurn(String name, Supplier<T> task) {
    return inTurn(name, context.threads().lifecycle(), task);
  }

  private <T> CompletableFuture<T> inTurn(String name, Executor threads, Supplier<T> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<?> earlier = lastTasks.put(name, result);
    Runnable start = () -> Futures.pipe(CompletableFuture.supplyAsync(task, threads), result);
    Futures.whenDone(earlier == null ? CompletableFuture.completedFuture(name) : earlier, start);
    Futures.whenDone(result, () -> lastTasks.remove(name, result));
    return result.copy();
  }

  private static HatcheryException nameTaken(String name) {
    return new HatcheryException(
        ErrorCode.ALREADY_EXISTS, "there is already a world " + Wording.quote(name));
  }
}
