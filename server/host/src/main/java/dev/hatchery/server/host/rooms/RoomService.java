package dev.hatchery.server.host.rooms;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.Host;
import dev.hatchery.server.host.HostedWorld;
import dev.hatchery.server.host.RoomWorlds;
import dev.hatchery.server.host.context.StoreHealth;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.model.JoinRequest;
import dev.hatchery.server.host.model.RoomAddress;
import dev.hatchery.server.host.model.RoomListing;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.threads.HostThreads;
import dev.hatchery.server.store.Receipt;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.rooms.RoomTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Seats players in the rooms of patterns. Thread-safe. Its futures fail only with {@link
 * HatcheryException}, and mostly complete on the one thread that all patterns share, so whatever
 * depends on them must be quick.
 */
public final class RoomService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RoomService.class);
  private static final long SWEEP_MILLIS = 500;

  /** How long a key is remembered. It also keeps its room's name for as long as the room lasts. */
  private static final Duration KEY_LIFETIME = Duration.ofDays(1);

  private final RoomWorlds worlds;
  private final StoreHealth health;
  private final ScheduledExecutorService thread =
      new ScheduledThreadPoolExecutor(
          1, HostThreads.plain("hatchery-rooms"), new ThreadPoolExecutor.DiscardPolicy());

  /** How many callers wait for each pattern. */
  private final Map<String, Integer> waiting = new ConcurrentHashMap<>();

  private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  // Owned by the thread.
  private final Map<PatternKey, SeatQueue> queues = new HashMap<>();
  private final RoomKeeper keeper;

  public RoomService(Host host) {
    worlds = host.roomWorlds();
    health = worlds.context().health();
    keeper = new RoomKeeper(worlds, thread, this::queue);
  }

  /** Starts to free seats and close rooms. Call it once players can connect. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task never throws, and ends with the thread.
  public void start() {
    thread.scheduleWithFixedDelay(this::sweep, 0, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Seats a subject in one of a pattern's rooms, which is made if need be. */
  public CompletableFuture<RoomAddress> join(HostedWorld pattern, JoinRequest request) {
    return ask(pattern, key -> queue(key).join(pattern, request));
  }

  /** Seats a subject in just this room. */
  public CompletableFuture<RoomAddress> enter(HostedWorld room, String subject) {
    return ask(
        room,
        key ->
            queue(key)
                .change(seating -> seating.enter(room.name(), subject, /* claimed= */ false)));
  }

  /**
   * Claims a subject's seat for a socket, or takes a free one. It blocks. The caller must release
   * it.
   */
  public SeatHold admit(HostedWorld room, String subject) {
    SeatHold hold = new SeatHold(subject);
    try {
      return ask(room, key -> keeper.admit(room, hold)).join();
    } catch (CompletionException e) {
      hold.release(/* used= */ false);
      throw health.explain(e);
    }
  }

  /** Refuses as {@link #admit} would, and takes no seat. It blocks, to ask the store. */
  public void checkAdmits(HostedWorld room, String subject) {
    PatternKey key = PatternKey.of(room, worlds);
    try {
      key.store()
          .readRooms(
              key.pattern(),
              table -> {
                new Seating(table, new HashSet<>()).checkAdmits(room.name(), subject);
                return true;
              });
    } catch (StoreException e) {
      throw health.explain(e);
    }
  }

  /**
   * Makes a room from any node, once for a key however often it is asked, and gives its name. After
   * {@code unavailable} or {@code rate_limited}, ask again with the same key. It blocks.
   *
   * @param subjects the only ones that it will seat, who give up other seats and have these at
   *     once; with none, the room is public
   * @param resources these replace the pattern's
   */
  public CompletableFuture<String> open(
      String pattern, String key, List<String> subjects, JsonObject resources) {
    return health.guard(
        () -> {
          RoomPlan plan =
              RoomPlan.under(
                  pattern, key, subjects.stream().map(Names::subject).distinct().toList());
          PatternKey table = new PatternKey(worlds.storeOf(pattern), pattern);
          // No caller has the empty subject, so no request's key is mistaken for this.
          Receipt.Id id = new Receipt.Id(pattern, "", plan.name());
          // Counted before the receipt is sought, so that a room is never refused for itself.
          int rooms = table.store().readRooms(pattern, RoomTable::count);
          if (table.store().receipt(id).isPresent()) {
            return CompletableFuture.completedFuture(plan.name());
          }
          // A refusal by the transaction would leave a snapshot staged, for minutes.
          ServerLimits limits = worlds.context().limits();
          if (rooms >= limits.get(Limit.MAX_ROOMS)) {
            throw RoomPlan.tooMany(limits);
          }
          return worlds
              .read(pattern)
              .thenCompose(state -> makeOnce(plan, table, id, state, resources));
        });
  }

  private CompletableFuture<String> makeOnce(
      RoomPlan plan, PatternKey table, Receipt.Id id, Snapshot pattern, JsonObject resources) {
    ReceiptIssuer<Summary> issuer =
        new ReceiptIssuer<>() {
          @Override
          public Receipt receiptFor(Summary room) {
            return new Receipt(
                id, System.currentTimeMillis() + KEY_LIFETIME.toMillis(), new byte[0]);
          }
        };
    Set<String> former = ConcurrentHashMap.newKeySet();
    return plan.make(worlds, pattern, resources, issuer, former::add)
        .handle(
            (room, failure) -> {
              thread.execute(() -> keeper.changed(table, former));
              HatcheryException refusal = failure == null ? null : health.explain(failure);
              if (refusal != null && refusal.code() != ErrorCode.ALREADY_EXISTS) {
                throw refusal;
              }
              return plan.name();
            });
  }

  /** A pattern's rooms by name, but for those that are closing. It blocks, to ask the store. */
  public List<RoomListing> list(HostedWorld pattern) {
    try {
      return worlds.storeOf(pattern.name()).readRooms(pattern.name(), Seating::list);
    } catch (StoreException e) {
      throw health.explain(e);
    }
  }

  /**
   * Completes once every room that is being made from an earlier state of the pattern is listed.
   */
  public CompletableFuture<Boolean> settled(HostedWorld pattern) {
    return ask(pattern, key -> queue(key).made().thenApply(done -> true));
  }

  /** Gives some of a pattern's rooms other limits. */
  public CompletableFuture<Boolean> setTerms(
      HostedWorld pattern, List<String> rooms, Settings.Rooms terms) {
    return ask(
        pattern,
        key ->
            queue(key)
                .change(
                    seating -> {
                      rooms.forEach(room -> seating.setTerms(room, terms));
                      return true;
                    }));
  }

  @Override
  public void close() {
    closed = true;
    thread.shutdownNow();
    unanswered.forEach(answer -> answer.completeExceptionally(shuttingDown()));
  }

  /** Hands a request to the thread, unless too many wait for the same pattern. */
  @SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
  private <T> CompletableFuture<T> ask(
      HostedWorld world, Function<PatternKey, CompletableFuture<T>> request) {
    PatternKey key = PatternKey.of(world, worlds);
    ServerLimits limits = worlds.context().limits();
    CompletableFuture<T> answer = new CompletableFuture<>();
    unanswered.add(answer);
    if (waiting.merge(key.pattern(), 1, Integer::sum) > limits.get(Limit.MAX_JOINS)) {
      answer.completeExceptionally(
          new HatcheryException(ErrorCode.RATE_LIMITED, limits.exceeded(Limit.MAX_JOINS)));
    } else if (closed) {
      answer.completeExceptionally(shuttingDown());
    } else {
      thread.execute(() -> Futures.pipe(health.guard(() -> request.apply(key)), answer));
    }
    return answer.whenComplete(
        (result, failure) -> {
          unanswered.remove(answer);
          waiting.computeIfPresent(
              key.pattern(), (pattern, count) -> count == 1 ? null : count - 1);
        });
  }

  private SeatQueue queue(PatternKey key) {
    return queues.computeIfAbsent(
        key,
        it ->
            new SeatQueue(
                key,
                worlds,
                thread,
                rooms -> keeper.changed(key, rooms),
                () -> queues.remove(key)));
  }

  private void sweep() {
    try {
      keeper.sweep();
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("Looking after rooms failed", e);
    }
  }

  private static HatcheryException shuttingDown() {
    return new HatcheryException(ErrorCode.UNAVAILABLE, "the server is shutting down");
  }
}
