package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.log.Journal;
import dev.hatchery.server.host.log.Order;
import dev.hatchery.server.host.presence.Players;
import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a world. It has no thread: when woken it queues a turn, in which it works
 * through its mailbox for a slice, runs a tick if the clock says so, and flushes. Only one turn
 * runs at a time, and turns own everything here that is not marked otherwise.
 */
final class Writer {
  static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private enum State {
    IDLE,
    WOKEN,
    RUNNING
  }

  private final Ledger ledger;
  private final Mailbox mailbox;
  private final Journal journal;
  private final Services services;
  private final Players players;
  private final Consumer<Throwable> onCrash;
  private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);
  private volatile boolean draining;
  private volatile boolean stopped;
  private volatile @Nullable ScheduledFuture<?> alarm;

  private @Nullable Metronome metronome;

  /** A job that has begun and not ended. The clock waits for it. */
  private @Nullable Job<?> unfinished;

  private boolean waiting;

  Writer(
      Ledger ledger,
      Mailbox mailbox,
      Journal journal,
      Services services,
      Players players,
      Consumer<Throwable> onCrash) {
    this.ledger = ledger;
    this.mailbox = mailbox;
    this.journal = journal;
    this.services = services;
    this.players = players;
    this.onCrash = onCrash;
  }

  /** Makes sure that a turn starts after this call. For any thread. */
  void wake() {
    if (state.get() != State.WOKEN && state.getAndSet(State.WOKEN) == State.IDLE) {
      services.threads().writers().execute(this::turn);
    }
  }

  /** Holds the clock and cuts long runs short, so that the mailbox empties. For any thread. */
  void drain() {
    draining = true;
  }

  /** Starts nothing more. For any thread. */
  void stop() {
    stopped = true;
    cancelAlarm();
  }

  private void turn() {
    state.set(State.RUNNING);
    boolean more = false;
    try {
      more = !stopped && work();
    } catch (RuntimeException | Error e) {
      stop();
      onCrash.accept(e);
    }
    if (more || !state.compareAndSet(State.RUNNING, State.IDLE)) {
      state.set(State.WOKEN);
      services.threads().writers().execute(this::turn);
    }
  }

  /**
   * Returns whether there is more to do at once. A full journal wakes the writer when it is not.
   */
  private boolean work() {
    runJobs();
    if (unfinished == null && !journal.isFull() && nanosUntilTick() <= 0) {
      runClockTick();
    }
    ledger.flush();
    if (waiting || journal.isFull()) {
      return false;
    }
    long nanos = nanosUntilTick();
    if (nanos <= 0 || mailbox.first() != null) {
      return true;
    }
    setAlarm(nanos);
    return false;
  }

  private void runJobs() {
    long end = System.nanoTime() + SLICE_NANOS;
    while (!stopped && !journal.isFull() && !ledger.batch().isFull()) {
      reconcilePlayers();
      Job<?> job = mailbox.first();
      if (job == null || !run(job) || System.nanoTime() - end >= 0) {
        return;
      }
    }
  }

  /** Returns whether the job has ended. */
  private boolean run(Job<?> job) {
    Job.Step step = Job.Step.DONE;
    try {
      step = job.advance(ledger, this::wake);
    } catch (HatcheryException refusal) {
      ledger.batch().refuse(job.result, refusal);
    }
    waiting = step == Job.Step.WAITING;
    if (step == Job.Step.YIELDED && draining) {
      String detail = "the world stopped being served here at tick " + ledger.world().tick();
      ledger.batch().refuse(job.result, new HatcheryException(ErrorCode.UNAVAILABLE, detail));
    } else if (step != Job.Step.DONE) {
      unfinished = job;
      if (!waiting) {
        mailbox.letOthersPass();
      }
      return false;
    }
    mailbox.remove(job);
    if (job.equals(unfinished)) {
      unfinished = null;
    }
    if (ledger.takeRewound()) {
      players.doubt();
    }
    reconcilePlayers();
    return true;
  }

  private void reconcilePlayers() {
    if (!waiting && !draining) {
      players.reconcile(ledger);
    }
  }

  private long nanosUntilTick() {
    if (!ledger.isRunning() || draining || stopped) {
      metronome = null;
      return Long.MAX_VALUE;
    }
    long now = System.nanoTime();
    double hz = ledger.world().settings().hz();
    if (metronome == null || metronome.hz() != hz) {
      metronome = new Metronome(hz, now);
      cancelAlarm();
    }
    return metronome.nanosUntilDue(now);
  }

  private void runClockTick() {
    if (requireNonNull(metronome).take(System.nanoTime()) > 0) {
      services.metrics().overran();
    }
    ledger.flush();
    try {
      ledger.tick(Order.CLOCK_TICK);
      ledger.announce();
    } catch (HatcheryException failure) {
      // The ledger has stopped the clock and kept the error; no caller waits to hear of it.
    }
  }

  private void setAlarm(long nanos) {
    if (nanos == Long.MAX_VALUE) {
      cancelAlarm();
      return;
    }
    ScheduledFuture<?> set = alarm;
    if (set == null || set.getDelay(TimeUnit.NANOSECONDS) <= 0) {
      alarm = services.threads().alarms().schedule(this::wake, nanos, TimeUnit.NANOSECONDS);
    }
  }

  private void cancelAlarm() {
    ScheduledFuture<?> set = alarm;
    if (set != null) {
      set.cancel(false);
      alarm = null;
    }
  }
}
