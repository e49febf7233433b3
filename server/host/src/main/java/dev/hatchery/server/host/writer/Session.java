package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.context.StoreHealth;
import dev.hatchery.server.host.history.Archive;
import dev.hatchery.server.host.history.Checkpoints;
import dev.hatchery.server.host.history.Loaded;
import dev.hatchery.server.host.idempotency.Receipts;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.Batch;
import dev.hatchery.server.host.log.Home;
import dev.hatchery.server.host.log.Journal;
import dev.hatchery.server.host.memory.MemoryBudget;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Ending;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.Listening;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.Ticked;
import dev.hatchery.server.host.model.Trial;
import dev.hatchery.server.host.model.WorldListener;
import dev.hatchery.server.host.presence.Players;
import dev.hatchery.server.host.publish.Audience;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.host.threads.SerialExecutor;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.server.store.FencedException;
import dev.hatchery.server.store.StoreException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One world being served, from its loading until it is released or anything goes wrong. A session
 * is never repaired: it ends, all that was under way in it fails, and a new one is loaded from what
 * the store holds. Thread-safe.
 */
public final class Session implements Journal.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Home home;
  private final Services services;
  private final Audience audience;
  private final Journal journal;
  private final Archive archive;
  private final Mailbox mailbox;
  private final Ledger ledger;
  private final Writer writer;
  private final Players players;
  private final Receipts receipts;
  private final SerialExecutor rehearsals;
  private final BiConsumer<Summary, Ending> onEnd;
  private final CompletableFuture<Ending> ended = new CompletableFuture<>();
  private final AtomicReference<@Nullable HatcheryException> refusal = new AtomicReference<>();

  /** What losing the lease means: that the world has moved, unless it is being deleted here. */
  private volatile Ending whenFenced = Ending.MOVED;

  public Session(Loaded loaded, Services services, Players players, BiConsumer<Summary, Ending> onEnd) {
    this.onEnd = onEnd;
    this.home = loaded.home();
    this.services = services;
    this.players = players;
    audience = new Audience(loaded.head());
    journal = new Journal(home, loaded.head(), this);
    archive = new Archive(home, services, loaded.timeline(), loaded.saveNanos(), audience::head);
    mailbox = new Mailbox(services.limits());
    Checkpoints checkpoints = new Checkpoints(archive, loaded.replayNanos(), loaded.logBytes());
    ledger = new Ledger(loaded.world(), services, journal, audience, archive, checkpoints);
    writer = new Writer(ledger, mailbox, journal, services, players, this::crashed);
    receipts = new Receipts(List.of(home.store()), services.limits());
    rehearsals = new SerialExecutor(services.threads().writers(), services.limits());
    if (home.commits().isContested()) {
      // Other nodes list worlds from the store, so it must say where this one lives now.
      ledger.batch().noteStatusChange();
    }
  }

  public Audience audience() {
    return audience;
  }

  public Archive archive() {
    return archive;
  }

  public Receipts receipts() {
    return receipts;
  }

  public int mailboxDepth() {
    return mailbox.size();
  }

  public void wake() {
    writer.wake();
  }

  public <T> CompletableFuture<T> submit(Write<T> write, Caller caller, Ticket<T> ticket) {
    return submit(write.toJob(caller, ticket, services));
  }

  public CompletableFuture<List<SystemStatus>> systems() {
    return submit(Job.brief(held -> held.world().systems()));
  }

  public CompletableFuture<Schedule> schedule() {
    return submit(Job.brief(held -> held.world().schedule()));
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
    if (!home.commits().isContested()) {
      return read.get();
    }
    CompletableFuture<Session> confirmed = new CompletableFuture<>();
    Batch question = new Batch();
    question.answer(confirmed, this);
    journal.add(question, null);
    return confirmed.thenCompose(self -> read.get());
  }

  /** Listeners of an idle world would otherwise never learn that it has been taken over. */
  public void confirmForListeners() {
    if (home.commits().isContested() && audience.isListening()) {
      journal.add(new Batch(), null);
    }
  }

  public CompletableFuture<Snapshot> snapshot() {
    CompletableFuture<Snapshot> snapshot = audience.snapshot();
    if (!snapshot.isDone()) {
      writer.wake();
      failReaders();
    }
    return snapshot;
  }

  public Listening listen(WorldListener listener) {
    Audience.Seat seat = audience.seat(listener);
    try {
      post(Job.brief(held -> start(seat, held)));
    } catch (HatcheryException e) {
      seat.close();
      throw e;
    }
    return seat;
  }

  private static Snapshot start(Audience.Seat seat, Ledger held) {
    Snapshot snapshot = held.world().snapshot();
    held.batch().onceDurable(() -> seat.start(snapshot));
    return snapshot;
  }

  public <T> CompletableFuture<Trial<T>> dryRun(Write.Rehearsable<T> write) {
    return rehearse(write::rehearse);
  }

  /** Tries one tick with a system in place. */
  public CompletableFuture<Trial<Ticked>> trySystem(SystemDef system) {
    return rehearse(
        rehearsal -> {
          rehearsal.apply(new Command.Define(system));
          return rehearsal.tick(new TickPlan(1, new Command.Tick(null), List.of()));
        });
  }

  private <T> CompletableFuture<Trial<T>> rehearse(Function<Rehearsal, T> work) {
    return whenCurrent(this::snapshot)
        .thenCompose(before -> rehearsals.submit(() -> rehearse(before, work)));
  }

  private <T> Trial<T> rehearse(Snapshot before, Function<Rehearsal, T> work) {
    try (MemoryBudget.Account copy = services.memory().worlds().lend(before.bytes())) {
      Summary summary = audience.head().summary();
      Rehearsal rehearsal = new Rehearsal(before, summary, services, () -> refusal.get() == null);
      T result = services.memory().heap().guard(() -> work.apply(rehearsal));
      HatcheryException over = refusal.get();
      if (over != null) {
        throw over;
      }
      return rehearsal.trial(result);
    }
  }

  /** Finishes what is in the mailbox, saves a snapshot so that no replay is needed, and ends. */
  public CompletableFuture<Ending> release(Ending why) {
    writer.drain();
    archive.refuseReplays(why.refusal(home.name()));
    Job<CompletableFuture<?>> last =
        Job.last(
            held -> home.onHeap() ? CompletableFuture.completedFuture(why) : held.checkpoint());
    mailbox.closeAfter(last, why.refusal(home.name()));
    writer.wake();
    Futures.whenDone(last.result.thenCompose(saved -> saved), () -> end(why));
    return ended;
  }

  public void expectDeletion() {
    whenFenced = Ending.DELETED;
    archive.refuseReplays(Ending.DELETED.refusal(home.name()));
  }

  public void end(Ending why) {
    end(why, why.refusal(home.name()));
  }

  private void end(Ending why, HatcheryException told) {
    if (!refusal.compareAndSet(null, told)) {
      return;
    }
    writer.stop();
    List<Batch> batches = journal.close(told);
    List<Job<?>> jobs = mailbox.abandon(told);
    ledger.close();
    archive.refuseReplays(told);
    archive.close();
    onEnd.accept(audience.head().summary(), why);
    services
        .threads()
        .delivery()
        .execute(
            () -> {
              audience.dismiss(why);
              batches.forEach(batch -> batch.fail(told));
              jobs.forEach(job -> job.result.completeExceptionally(told));
              failReaders();
              ended.complete(why);
            });
  }

  private void failReaders() {
    HatcheryException told = refusal.get();
    CompletableFuture<Snapshot> awaited = told == null ? null : audience.takeAwaited();
    if (told != null && awaited != null) {
      awaited.completeExceptionally(told);
    }
  }

  @Override
  public void publish(Head head) {
    audience.publish(head);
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
      end(Ending.RELOADING, services.health().explain(failure));
    }
  }

  /** The world's state is in doubt, so what was not yet flushed is dropped. On the writer. */
  private void crashed(Throwable failure) {
    if (failure instanceof StoreException) {
      lost(failure);
      ledger.batch().fail(StoreHealth.refusal());
      return;
    }
    LOG.error("World '{}' failed unexpectedly, and will be reloaded", home.name(), failure);
    HatcheryException told = Ending.RELOADING.refusal(home.name());
    ledger.batch().fail(told);
    // A running clock would only lead to the same failure again.
    Head last = journal.head();
    Problem error = new Problem(ErrorCode.UNAVAILABLE, "the server failed; its log says why");
    Summary stopped = last.summary().withClock(false, error);
    Batch stop = new Batch();
    stop.noteStatusChange();
    stop.onceDurable(() -> end(Ending.RELOADING));
    journal.add(
        stop,
        last.summary().running() ? new Head(stopped, last.position(), last.bytes(), null) : null);
  }
}
