package dev.hatchery.server.host.writer;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.log.CommandLog;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.presence.ConnectedPlayers;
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
final class WorldWriter {
  static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /**
   * A tick that the server had no room for is wasted work, so it is not tried at the clock's rate.
   */
  private static final long MIN_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final int RETRY_TICK_TIMES = 4;

  /** An alarm that is at most this much later than needed is left as it is. */
  private static final long ALARM_SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /**
   * For this long, a turn goes on to further ticks that are due. Most of a small world's tick is
   * spent fetching it into the processor's cache and sealing its batch, so late clocks catch up at
   * a fraction of the cost.
   */
  private static final long CATCH_UP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private enum State {
    IDLE,
    WOKEN,
    RUNNING
  }

  private final LoggedWorld logged;
  private final Mailbox mailbox;
  private final CommandLog commandLog;
  private final HostContext context;
  private final ConnectedPlayers players;
  private final Consumer<Throwable> onCrash;
  private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);
  private volatile boolean draining;
  private volatile boolean stopped;
  private volatile boolean retiring;
  private volatile @Nullable ScheduledFuture<?> alarm;

  private @Nullable TickClock tickClock;

  /** A job that has begun and not ended. The clock waits for it. */
  private @Nullable Job<?> unfinished;

  private boolean waiting;
  private @Nullable Job<?> paused;

  private long retryNanos = System.nanoTime();

  WorldWriter(
      LoggedWorld logged,
      Mailbox mailbox,
      CommandLog commandLog,
      HostContext context,
      ConnectedPlayers players,
      Consumer<Throwable> onCrash) {
    this.logged = logged;
    this.mailbox = mailbox;
    this.commandLog = commandLog;
    this.context = context;
    this.players = players;
    this.onCrash = onCrash;
  }

  /** Makes sure that a turn starts after this call. For any thread. */
  void wake() {
    if (state.get() != State.WOKEN && state.getAndSet(State.WOKEN) == State.IDLE) {
      context.threads().writers().execute(this::turn);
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

  /** Stops, and then leaves the world's loaded scripts to its siblings. For any thread. */
  void retire() {
    stop();
    retiring = true;
    wake();
  }

  private void turn() {
    state.set(State.RUNNING);
    boolean more = false;
    try {
      more = !stopped && work();
      if (retiring) {
        logged.world().retire();
      }
    } catch (RuntimeException | Error e) {
      stop();
      onCrash.accept(e);
    }
    if (more || !state.compareAndSet(State.RUNNING, State.IDLE)) {
      state.set(State.WOKEN);
      context.threads().writers().execute(this::turn);
    }
  }

  /** Returns whether there is more to do at once. A full log wakes the writer when it is not. */
  private boolean work() {
    runJobs();
    if (mayTick()) {
      logged.flush();
      long end = System.nanoTime() + CATCH_UP_NANOS;
      do {
        runClockTick();
        logged.announceClock();
      } while (System.nanoTime() - end < 0 && mailbox.first() == null && mayTick());
    }
    logged.flush();
    if (waiting || commandLog.isFull()) {
      return false;
    }
    if (paused != null && paused.equals(mailbox.first())) {
      setAlarm(MIN_RETRY_NANOS);
      return false;
    }
    long nanos = Math.min(nanosUntilTick(), nanosUntilGraceIsOver());
    if (nanos <= 0 || mailbox.first() != null) {
      return true;
    }
    setAlarm(nanos);
    return false;
  }

  private boolean mayTick() {
    return unfinished == null && !commandLog.isFull() && nanosUntilTick() <= 0;
  }

  private void runJobs() {
    long end = System.nanoTime() + SLICE_NANOS;
    while (!stopped && !commandLog.isFull() && !logged.batch().isFull()) {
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
      step = job.advance(logged, this::wake);
    } catch (HatcheryException refusal) {
      logged.batch().refuse(job.result, refusal);
    }
    logged.announceClock();
    waiting = step == Job.Step.WAITING;
    paused = step == Job.Step.PAUSED ? job : null;
    if ((step == Job.Step.YIELDED || step == Job.Step.PAUSED) && draining) {
      String detail = "the world stopped being served here at tick " + logged.world().tick();
      logged.batch().refuse(job.result, new HatcheryException(ErrorCode.UNAVAILABLE, detail));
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
    if (logged.takeRewound()) {
      players.doubt();
    }
    reconcilePlayers();
    return true;
  }

  private void reconcilePlayers() {
    boolean hasGrace = logged.world().settings().graceSeconds() > 0;
    if (!waiting && (hasGrace ? keepsTime() : !draining)) {
      players.reconcile(logged);
    }
  }

  /** No time passes for a world while its players could not connect. */
  private boolean keepsTime() {
    return context.opened().get() && !draining && !stopped;
  }

  private long nanosUntilGraceIsOver() {
    return keepsTime()
        ? logged.absences().nanosUntilOver(logged.world().settings().graceSeconds())
        : Long.MAX_VALUE;
  }

  private long nanosUntilTick() {
    if (!logged.isRunning() || !keepsTime()) {
      tickClock = null;
      return Long.MAX_VALUE;
    }
    long now = System.nanoTime();
    double hz = logged.world().settings().hz();
    if (tickClock == null || tickClock.hz() != hz) {
      tickClock = new TickClock(hz, now);
      cancelAlarm();
    }
    long due = tickClock.nanosUntilDue(now);
    return logged.isHeldBack() ? Math.max(due, retryNanos - now) : due;
  }

  private void runClockTick() {
    if (requireNonNull(tickClock).take(System.nanoTime()) > 0) {
      context.metrics().overran();
    }
    long start = System.nanoTime();
    try {
      logged.tick(LoggedCommand.CLOCK_TICK);
      logged.announce();
    } catch (HatcheryException failure) {
      // LoggedWorld has stopped or held back the clock, and kept the error; no caller waits for it.
      long now = System.nanoTime();
      retryNanos = now + Math.max(MIN_RETRY_NANOS, RETRY_TICK_TIMES * (now - start));
    }
  }

  private void setAlarm(long nanos) {
    if (nanos == Long.MAX_VALUE) {
      cancelAlarm();
      return;
    }
    ScheduledFuture<?> set = alarm;
    long left = set == null ? 0 : set.getDelay(TimeUnit.NANOSECONDS);
    if (left <= 0 || left > nanos + ALARM_SLACK_NANOS) {
      cancelAlarm();
      alarm = context.threads().alarms().schedule(this::wake, nanos, TimeUnit.NANOSECONDS);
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
