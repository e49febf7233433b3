package dev.hatchery.server.host;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.TickProfile;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.history.EntityTracer;
import dev.hatchery.server.host.history.LoadedWorld;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.DryRunResult;
import dev.hatchery.server.host.model.EntityHistory;
import dev.hatchery.server.host.model.ListenerRegistration;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.PrintedLine;
import dev.hatchery.server.host.model.Requester;
import dev.hatchery.server.host.model.StoredReply;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.host.model.WorldListener;
import dev.hatchery.server.host.presence.ConnectedPlayers;
import dev.hatchery.server.host.writer.WorldInstance;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.store.rooms.RoomName;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A world on this server. Thread-safe. Nothing it gives could be lost in a crash, and its futures
 * fail only with {@link HatcheryException}. They mostly complete on a thread that all worlds share,
 * so whatever depends on them must be quick or go to another thread.
 */
public final class HostedWorld {
  private final String name;
  private final @Nullable String pattern;
  private final HostContext context;
  private final ConnectedPlayers players = new ConnectedPlayers();
  private volatile ServingState state;
  private volatile long incarnation;
  private volatile boolean heldBack;

  HostedWorld(String name, HostContext context) {
    this.name = name;
    pattern = RoomName.patternOf(name);
    this.context = context;
    String detail = "the world " + Wording.quote(name) + " is being loaded";
    this.state =
        new ServingState.Down(
            Summary.unknown(name), new HatcheryException(ErrorCode.UNAVAILABLE, detail), true);
  }

  public String name() {
    return name;
  }

  /** Null unless it is a room. */
  public @Nullable String pattern() {
    return pattern;
  }

  /** As last committed here. Throws if the world is not being served. */
  public Settings settings() {
    return Objects.requireNonNull(state.instance().published().head().settings());
  }

  /** Differs between worlds that have had the same name, and survives restarts and moves. */
  public long incarnation() {
    return incarnation;
  }

  /** As last known here, whether or not the world is being served. */
  public Summary lastSummary() {
    return state.summary();
  }

  public CompletableFuture<Summary> summary() {
    return current(
        instance -> CompletableFuture.completedFuture(instance.published().head().summary()));
  }

  /** The latest state, which includes every write acknowledged before the call. */
  public CompletableFuture<Snapshot> read() {
    return current(WorldInstance::snapshot);
  }

  /**
   * The state at a moment: {@code not_found} in the future, {@code history_gone} past retention.
   */
  public CompletableFuture<Snapshot> read(Moment moment) {
    return read(moment, Requester.PRESENT);
  }

  /** The same, but it is given up if the requester goes. */
  public CompletableFuture<Snapshot> read(Moment moment, Requester requester) {
    if (moment.equals(Moment.NOW)) {
      return read();
    }
    return current(
        instance -> {
          WorldHead head = instance.published().head();
          return head.snapshot() != null && moment.isAt(head.position())
              ? CompletableFuture.completedFuture(head.snapshot())
              : instance.history().read(moment, requester);
        });
  }

  /** Does a write, with no regard to the caller's key. */
  public <T> CompletableFuture<T> submit(Write<T> write, Caller caller) {
    return serve(instance -> instance.submit(checked(write), caller, ReceiptIssuer.none()));
  }

  /**
   * Does a write, unless the caller's key shows that it has been done: then the first reply is
   * given again. With a key, this call blocks while it asks the store.
   *
   * @param render makes the reply, on one of the host's threads
   */
  public <T> CompletableFuture<StoredReply> submit(
      Write<T> write, Caller caller, Function<T, StoredReply> render) {
    return serve(
        instance ->
            instance
                .receipts()
                .once(
                    name,
                    caller,
                    render,
                    issuer -> instance.submit(checked(write), caller, issuer)));
  }

  public <T> CompletableFuture<DryRunResult<T>> dryRun(Write.DryRunnable<T> write) {
    return dryRun(write, Requester.PRESENT);
  }

  public <T> CompletableFuture<DryRunResult<T>> dryRun(
      Write.DryRunnable<T> write, Requester requester) {
    return serve(instance -> instance.dryRun(checked(write), requester));
  }

  /** Refuses what only this world's name rules out, since the engine does not know that. */
  private <W extends Write<?>> W checked(W write) {
    if (write instanceof Write.Apply apply && apply.command() instanceof Command.Apply document) {
      WorldRegistry.checkPatternName(name, document.settings());
    }
    return write;
  }

  /** Tries one tick with a system in place. */
  public CompletableFuture<DryRunResult<TickResult>> trySystem(
      SystemDef system, Requester requester) {
    return serve(instance -> instance.trySystem(system, requester));
  }

  /** Runs a past tick again, or with null tries the next, and commits nothing. */
  public CompletableFuture<TickProfile> profile(@Nullable Long tick, Requester requester) {
    if (tick == null) {
      return serve(instance -> instance.profileNextTick(requester));
    }
    return current(
        instance -> {
          if (tick < 1) {
            throw HatcheryException.invalid("there is no tick 0 to profile: the first is tick 1");
          }
          return instance.history().profile(tick, requester);
        });
  }

  /** The systems in run order. */
  public CompletableFuture<List<SystemStatus>> systems() {
    return serve(WorldInstance::systems);
  }

  public CompletableFuture<Schedule> schedule() {
    return serve(WorldInstance::schedule);
  }

  /**
   * Who changed an entity's fields between the ends of two ticks.
   *
   * @param field null for all fields
   * @param from null for the start of history
   * @param to null for now
   */
  public CompletableFuture<EntityHistory> history(
      long id, @Nullable String field, @Nullable Long from, @Nullable Long to) {
    return history(id, field, from, to, Requester.PRESENT);
  }

  public CompletableFuture<EntityHistory> history(
      long id,
      @Nullable String field,
      @Nullable Long from,
      @Nullable Long to,
      Requester requester) {
    long maxBytes = context.limits().get(Limit.MAX_ROW_BYTES);
    return current(
        instance -> {
          if (from != null && to != null && from > to) {
            throw HatcheryException.invalid("'from' must not be after 'to'");
          }
          return instance
              .history()
              .replay(
                  from == null ? null : Moment.tick(from),
                  to == null ? Moment.NOW : Moment.tick(to),
                  requester,
                  (replay, end) -> new EntityTracer(id, field).trace(replay, end, maxBytes));
        });
  }

  /** The latest printed lines that come after an id, oldest first. */
  public List<PrintedLine> log(long afterId) {
    return state.instance().published().printed().after(afterId);
  }

  /** Tells a listener of the present state, and then of every commit. */
  public ListenerRegistration listen(WorldListener listener) {
    return state.instance().listen(listener);
  }

  /** Notes that a player's first socket has opened, or its last has closed. */
  public synchronized void setPresent(String subject, boolean present) {
    players.set(subject, present);
    if (state instanceof ServingState.Served served) {
      served.instance().updatePresence(subject, present);
    }
  }

  /** Who has joined and not left, after every {@link #setPresent} that came before the call. */
  public CompletableFuture<Set<String>> players() {
    return serve(WorldInstance::players);
  }

  /** Completes once all that it has sent to other worlds is delivered or refused. */
  public CompletableFuture<Boolean> messagesOut() {
    return serve(WorldInstance::messagesOut);
  }

  /**
   * Stops waiting for a player who is away. If the world cannot be told, the grace runs its course.
   */
  public void endGrace(String subject) {
    var unused = serve(instance -> instance.endGrace(subject));
  }

  boolean isHeldBack() {
    return heldBack;
  }

  ServingState state() {
    return state;
  }

  Optional<WorldInstance> instance() {
    return state instanceof ServingState.Served served
        ? Optional.of(served.instance())
        : Optional.empty();
  }

  /** Starts serving. When that ends, {@code onEnd} hears the last summary and the reason. */
  synchronized void serve(LoadedWorld loaded, BiConsumer<Summary, CloseReason> onEnd) {
    WorldInstance instance = new WorldInstance(loaded, context, players, onEnd);
    incarnation = loaded.storage().lease().worldId();
    state = new ServingState.Served(instance);
    players.doubt();
    instance.wake();
  }

  synchronized void takeDown(Summary last, HatcheryException refusal, boolean reload) {
    state = new ServingState.Down(last, refusal, reload);
  }

  /** Takes down a world that loading again would not help. */
  synchronized void holdBack(Summary last, HatcheryException refusal) {
    takeDown(last, refusal, false);
    heldBack = true;
  }

  private <T> CompletableFuture<T> serve(Function<WorldInstance, CompletableFuture<T>> request) {
    return context.health().guard(() -> request.apply(state.instance()));
  }

  private <T> CompletableFuture<T> current(Function<WorldInstance, CompletableFuture<T>> read) {
    return serve(instance -> instance.whenCurrent(() -> read.apply(instance)));
  }
}
