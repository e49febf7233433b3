package dev.hatchery.server.host.writer;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.TickProfile;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.context.StoreHealth;
import dev.hatchery.server.host.history.CheckpointPolicy;
import dev.hatchery.server.host.history.LoadedWorld;
import dev.hatchery.server.host.history.WorldHistory;
import dev.hatchery.server.host.idempotency.IdempotentRequests;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.CommandLog;
import dev.hatchery.server.host.log.CommitBatch;
import dev.hatchery.server.host.log.WorldStorage;
import dev.hatchery.server.host.memory.WorldMemory;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.DryRunResult;
import dev.hatchery.server.host.model.ListenerRegistration;
import dev.hatchery.server.host.model.Requester;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.host.model.WorldListener;
import dev.hatchery.server.host.outbox.MessageOutbox;
import dev.hatchery.server.host.presence.ConnectedPlayers;
import dev.hatchery.server.host.publish.PublishedState;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.threads.SerialExecutor;
import dev.hatchery.server.store.FencedException;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.messages.Settlement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One world being served, from its loading until it is released or anything goes wrong. An instance
 * is never repaired: it ends, all that was under way in it fails, and a new one is loaded from what
 * the store holds. Thread-safe.
 */
public final class WorldInstance implements CommandLog.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(WorldInstance.class);

  private final WorldStorage storage;
  private final HostContext context;
  private final PublishedState published;
  private final CommandLog commandLog;
  private final WorldHistory history;
  private final Mailbox mailbox;
  private final MessageOutbox outbox;
  private final LoggedWorld logged;
  private final WorldWriter writer;
  private final ConnectedPlayers players;
  private final IdempotentRequests receipts;
  private final SerialExecutor dryRuns;
  private final BiConsumer<Summary, CloseReason> onEnd;
  private final CompletableFuture<CloseReason> ended = new CompletableFuture<>();
  private final AtomicReference<@Nullable HatcheryException> refusal = new AtomicReference<>();

  /** What losing the lease means: that the world has moved, unless it is being deleted here. */
  private volatile CloseReason whenFenced = CloseReason.MOVED;

  public WorldInstance(
      LoadedWorld loaded,
      HostContext context,
      ConnectedPlayers players,
      BiConsumer<Summary, CloseReason> onEnd) {
    this.onEnd = onEnd;
    this.storage = loaded.storage();
    this.context = context;
    this.players = players;
    published = new PublishedState(loaded.head());
    commandLog = new CommandLog(storage, loaded.head(), this);
    history =
        new WorldHistory(storage, context, loaded.timeline(), loaded.saveNanos(), published::head);
    mailbox = new Mailbox(context.limits());
    outbox =
        new MessageOutbox(
            storage.name(),
            storage.lease().worldId(),
            context.outboxes(),
            context.limits(),
            storage.onHeap() ? context.memory().worlds().open() : null,
            this::wake);
    CheckpointPolicy checkpoints =
        new CheckpointPolicy(history, loaded.replayNanos(), loaded.logBytes());
    logged =
        new LoggedWorld(
            loaded.world(), context, commandLog, published, history, checkpoints, outbox);
    writer = new WorldWriter(logged, mailbox, commandLog, context, players, this::crashed);
    receipts = new IdempotentRequests(List.of(storage.store()), context.limits());
    dryRuns = new SerialExecutor(context.threads().writers(), context.limits());
    outbox.resume(loaded.undelivered());
    if (storage.commits().isContested()) {
      // Other nodes list worlds from the store, so it must say where this one lives now.
      logged.batch().noteStatusChange();
    }
  }

  public PublishedState published() {
    return published;
  }

  public WorldStorage storage() {
    return storage;
  }

  public WorldHistory history() {
    return history;
  }

  public IdempotentRequests receipts() {
    return receipts;
  }

  public int mailboxDepth() {
    return mailbox.size();
  }

  public void wake() {
    writer.wake();
  }

  public <T> CompletableFuture<T> submit(Write<T> write, Caller caller, ReceiptIssuer<T> issuer) {
    return submit(write.toJob(caller, issuer, context));
  }

  public CompletableFuture<List<SystemStatus>> systems() {
    return submit(Job.brief(logged -> logged.world().systems()));
  }

  public CompletableFuture<Schedule> schedule() {
    return submit(Job.brief(logged -> logged.world().schedule()));
  }

  /** Who has joined and not left, once the world has been told all that came before the call. */
  public CompletableFuture<Set<String>> players() {
    return submit(Job.brief(logged -> logged.world().players()));
  }

  /**
   * Takes events from another world, and gives what became of those that found room.
   *
   * @param record adds that to the commit that takes them, unless there are none
   */
  public CompletableFuture<List<Settlement>> deliver(
      Delivery delivery, BiConsumer<CommitBatch, List<Settlement>> record) {
    return submit(
        Job.brief(
            logged -> {
              List<Settlement> settled = delivery.applyTo(logged, context.memory().worlds());
              if (!settled.isEmpty()) {
                record.accept(logged.batch(), settled);
              }
              return settled;
            }));
  }

  /** Adds the server's own lines to what scripts have printed. */
  public CompletableFuture<Boolean> print(List<String> lines) {
    return submit(
        Job.brief(
            logged -> {
              lines.forEach(line -> logged.printed(logged.world().tick(), null, line));
              return true;
            }));
  }

  public CompletableFuture<Boolean> messagesOut() {
    return outbox.whenEmpty();
  }

  /** Tells the world of a player. If the mailbox refuses that, the writer reconciles later. */
  public void updatePresence(String subject, boolean present) {
    try {
      post(Job.brief(players.update(subject, present)::test));
    } catch (HatcheryException mailboxIsFullOrClosed) {
      players.noteLostUpdate();
      wake();
    }
  }

  public CompletableFuture<Boolean> endGrace(String subject) {
    return submit(Job.brief(logged -> players.endGrace(logged, subject)));
  }

  private <T> CompletableFuture<T> submit(Job<T> job) {
    post(job);
    return job.result;
  }

  private void post(Job<?> job) {
    mailbox.add(job);
    writer.wake();
  }

  /** Reads only once this server is known to have been the owner at some time after the call. */
  public <T> CompletableFuture<T> whenCurrent(Supplier<CompletableFuture<T>> read) {
    if (!storage.commits().isContested()) {
      return read.get();
    }
    CompletableFuture<WorldInstance> confirmed = new CompletableFuture<>();
    CommitBatch question = new CommitBatch();
    question.answer(confirmed, this);
    commandLog.add(question, null);
    return confirmed.thenCompose(self -> read.get());
  }

  /** Listeners of an idle world would otherwise never learn that it has been taken over. */
  public void confirmForListeners() {
    if (storage.commits().isContested() && published.isListening()) {
      commandLog.add(new CommitBatch(), null);
    }
  }

  public CompletableFuture<Snapshot> snapshot() {
    CompletableFuture<Snapshot> snapshot = published.snapshot();
    if (!snapshot.isDone()) {
      writer.wake();
      failReaders();
    }
    return snapshot;
  }

  public ListenerRegistration listen(WorldListener listener) {
    PublishedState.Registration registration = published.registration(listener);
    try {
      post(Job.brief(logged -> start(registration, logged)));
    } catch (HatcheryException e) {
      registration.close();
      throw e;
    }
    return registration;
  }

  private static Snapshot start(PublishedState.Registration registration, LoggedWorld logged) {
    Snapshot snapshot = logged.world().snapshot();
    logged.batch().onceDurable(() -> registration.start(snapshot));
    return snapshot;
  }

  public <T> CompletableFuture<DryRunResult<T>> dryRun(
      Write.DryRunnable<T> write, Requester requester) {
    return onCopy(requester, write::dryRun);
  }

  /** Tries one tick with a system in place. */
  public CompletableFuture<DryRunResult<TickResult>> trySystem(
      SystemDef system, Requester requester) {
    return onCopy(
        requester,
        copy -> {
          copy.apply(new Command.Define(system));
          return copy.tick(new TickPlan(1, new Command.Tick(null), List.of()));
        });
  }

  public CompletableFuture<TickProfile> profileNextTick(Requester requester) {
    return onCopy(requester, DryRun::profileNextTick).thenApply(DryRunResult::result);
  }

  private <T> CompletableFuture<DryRunResult<T>> onCopy(
      Requester requester, Function<DryRun, T> work) {
    return whenCurrent(this::snapshot)
        .thenCompose(before -> dryRuns.submit(() -> onCopy(before, requester, work)));
  }

  private <T> DryRunResult<T> onCopy(
      Snapshot before, Requester requester, Function<DryRun, T> work) {
    requester.checkPresent();
    try (WorldMemory.Account reserved = context.memory().worlds().lend(before.bytes())) {
      Summary summary = published.head().summary();
      DryRun copy =
          new DryRun(before, summary, context, () -> refusal.get() == null && !requester.isGone());
      T result = context.memory().heap().guard(() -> work.apply(copy));
      HatcheryException over = refusal.get();
      if (over != null) {
        throw over;
      }
      requester.checkPresent();
      return copy.result(result);
    }
  }

  /** Finishes what is in the mailbox, saves a snapshot so that no replay is needed, and ends. */
  public CompletableFuture<CloseReason> release(CloseReason why) {
    writer.drain();
    history.refuseReplays(why.refusal(storage.name()));
    Job<CompletableFuture<?>> last =
        Job.last(
            logged ->
                storage.onHeap() ? CompletableFuture.completedFuture(why) : logged.checkpoint());
    mailbox.closeAfter(last, why.refusal(storage.name()));
    writer.wake();
    Futures.whenDone(last.result.thenCompose(saved -> saved), () -> end(why));
    return ended;
  }

  public void expectDeletion() {
    whenFenced = CloseReason.DELETED;
    history.refuseReplays(CloseReason.DELETED.refusal(storage.name()));
  }

  public void end(CloseReason why) {
    end(why, why.refusal(storage.name()));
  }

  private void end(CloseReason why, HatcheryException told) {
    if (!refusal.compareAndSet(null, told)) {
      return;
    }
    if (why == CloseReason.DELETED) {
      writer.retire();
    } else {
      writer.stop();
    }
    List<CommitBatch> batches = commandLog.close(told);
    List<Job<?>> jobs = mailbox.abandon(told);
    logged.close();
    outbox.close(told);
    history.refuseReplays(told);
    history.close();
    onEnd.accept(published.head().summary(), why);
    context
        .threads()
        .delivery()
        .execute(
            () -> {
              published.closeListeners(why);
              batches.forEach(batch -> batch.fail(told));
              jobs.forEach(job -> job.result.completeExceptionally(told));
              failReaders();
              ended.complete(why);
            });
  }

  private void failReaders() {
    HatcheryException told = refusal.get();
    CompletableFuture<Snapshot> awaited = told == null ? null : published.takeAwaited();
    if (told != null && awaited != null) {
      awaited.completeExceptionally(told);
    }
  }

  @Override
  public void publish(WorldHead head) {
    published.publish(head);
  }

  @Override
  public void hasRoom() {
    writer.wake();
  }

  @Override
  public void lost(@Nullable Throwable failure) {
    if (failure == null || failure instanceof FencedException) {
      end(whenFenced);
    } else {
      end(CloseReason.RELOADING, context.health().explain(failure));
    }
  }

  /** The world's state is in doubt, so what was not yet flushed is dropped. On the writer. */
  private void crashed(Throwable failure) {
    if (failure instanceof StoreException) {
      lost(failure);
      logged.batch().fail(StoreHealth.refusal());
      return;
    }
    LOG.error("World '{}' failed unexpectedly, and will be reloaded", storage.name(), failure);
    HatcheryException told = CloseReason.RELOADING.refusal(storage.name());
    logged.batch().fail(told);
    // A running clock would only lead to the same failure again.
    WorldHead last = commandLog.head();
    Problem error = new Problem(ErrorCode.UNAVAILABLE, "the server failed; its log says why");
    Summary stopped = last.summary().withClock(false, error);
    CommitBatch stop = new CommitBatch();
    stop.noteStatusChange();
    stop.onceDurable(() -> end(CloseReason.RELOADING));
    commandLog.add(
        stop,
        last.summary().running()
            ? new WorldHead(stopped, last.settings(), last.position(), last.bytes(), null)
            : null);
  }
}
