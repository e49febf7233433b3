package dev.hatchery.server.host.writer;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.WorldObserver;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.InputRates;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.context.WorldTimers;
import dev.hatchery.server.host.history.CheckpointPolicy;
import dev.hatchery.server.host.history.WorldHistory;
import dev.hatchery.server.host.log.CommandLog;
import dev.hatchery.server.host.log.CommitBatch;
import dev.hatchery.server.host.log.LogEntry;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.memory.HeapGuard;
import dev.hatchery.server.host.memory.WorldMemory;
import dev.hatchery.server.host.model.ClockState;
import dev.hatchery.server.host.model.LogPosition;
import dev.hatchery.server.host.model.PrintedLine;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.host.outbox.MessageOutbox;
import dev.hatchery.server.host.presence.Absences;
import dev.hatchery.server.host.presence.PresenceTarget;
import dev.hatchery.server.host.publish.CommitAnnouncer;
import dev.hatchery.server.host.publish.FollowedEvents;
import dev.hatchery.server.host.publish.PrintLog;
import dev.hatchery.server.host.publish.PublishedState;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.store.messages.StoredMessage;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies commands to a world and logs them. Every change goes through here, so replaying the batch
 * gives the same state. For the writer.
 */
final class LoggedWorld implements WorldObserver, PresenceTarget {
  private static final Logger LOG = LoggerFactory.getLogger(LoggedWorld.class);
  private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final HostContext context;
  private final CommandLog commandLog;
  private final PublishedState published;
  private final WorldHistory history;
  private final CheckpointPolicy checkpoints;
  private final MessageOutbox outbox;
  private final WorldMemory.Account memory;
  private final WorldMemory.Account logMemory;
  private final CommitAnnouncer announcer;
  private final FollowedEvents followed = new FollowedEvents();
  private final InputRates rates = new InputRates();
  private final Absences absences = new Absences();
  private final HashSchedule hashes = new HashSchedule(System.nanoTime());

  private final WorldTimers.Handle tickTimes;
  private final OverrunLog overruns;
  private World world;
  private LogPosition position;
  private Summary clock;
  private CommitBatch batch = new CommitBatch();
  private @Nullable PrintLog printed;
  private long lines;
  private long readNanos = System.nanoTime() - SECOND_NANOS;
  private boolean rewound;

  LoggedWorld(
      World world,
      HostContext context,
      CommandLog commandLog,
      PublishedState published,
      WorldHistory history,
      CheckpointPolicy checkpoints,
      MessageOutbox outbox) {
    this.world = world;
    this.context = context;
    this.commandLog = commandLog;
    this.published = published;
    this.history = history;
    this.checkpoints = checkpoints;
    this.outbox = outbox;
    this.memory = context.memory().worlds().open();
    this.logMemory = context.memory().worlds().open();
    this.announcer = new CommitAnnouncer(published);
    this.position = published.head().position();
    this.clock = published.head().summary();
    tickTimes =
        context.metrics().worlds().open(Objects.requireNonNullElse(clock.pattern(), clock.name()));
    overruns =
        new OverrunLog(
            clock.name(), context.metrics().overrunsQuietUntil(), System.nanoTime(), LOG::info);
    adopt(world);
  }

  /** For reading only. */
  @Override
  public World world() {
    return world;
  }

  @Override
  public Absences absences() {
    return absences;
  }

  FollowedEvents followed() {
    return followed;
  }

  /** Applies or ticks by {@code step}, unless the command's events are over their inputs' rates. */
  Outcome withinRates(
      LoggedCommand command, long arrivedNanos, Function<LoggedCommand, Outcome> step) {
    return rates.charge(
        command.command(), world.definitions(), arrivedNanos, () -> step.apply(command));
  }

  CommitBatch batch() {
    return batch;
  }

  WorldHistory history() {
    return history;
  }

  HeapGuard heap() {
    return context.memory().heap();
  }

  CheckpointPolicy checkpoints() {
    return checkpoints;
  }

  boolean outboxIsFull() {
    return outbox.isFull();
  }

  boolean isRunning() {
    return clock.running();
  }

  boolean isHeldBack() {
    return clock.clockHeldBack();
  }

  Summary summary() {
    return clock.at(world, history.oldestTick(world));
  }

  void setRunning(boolean running) {
    // Neither stopping nor starting a clock leaves it looking held back.
    boolean stale =
        running != clock.running() && clock.withClock(true, clock.lastError()).clockHeldBack();
    setClock(running, stale ? null : clock.lastError());
  }

  /** Ends a room's play for good. Its clock stops, and it runs no more scripts. */
  void closeRoom() {
    clock = clock.asClosing();
    batch.noteStatusChange();
  }

  /** Applies a command that is not a tick, and tells listeners. */
  @Override
  public Outcome apply(LoggedCommand loggedCommand) {
    Outcome outcome = commit(loggedCommand);
    announce();
    return outcome;
  }

  /** Runs a tick, of which listeners hear at the next {@link #announce}. */
  Outcome tick(LoggedCommand loggedCommand) {
    try {
      Outcome outcome = commit(loggedCommand);
      setClock(clock.running(), null);
      return outcome;
    } catch (HatcheryException e) {
      if (e.problem().op() != null) {
        // Its ops were refused, so the tick never began.
        throw e;
      }
      context.metrics().tickFailed();
      boolean shed = e.code() == ErrorCode.UNAVAILABLE;
      if (clock.running() && (shed || context.memory().worlds().isRefusal(e))) {
        // Other worlds may be the cause, and it may pass.
        String detail = "the clock is held back, and will try again: " + e.problem().detail();
        setClock(true, new Problem(ErrorCode.UNAVAILABLE, detail));
      } else if (!shed) {
        setClock(false, e.problem());
      }
      throw e;
    }
  }

  void announce() {
    announcer.announce(world, batch);
    followed.announce(batch);
  }

  void announceClock() {
    boolean failed = !clock.running() && clock.lastError() != null;
    announcer.announce(
        new ClockState(clock.running(), world.settings().hz(), failed, world.tick()), batch);
  }

  /** Takes up a rewind that the history has stored. */
  void restart(World past, Summary summary) {
    adopt(past);
    position = new LogPosition(past.seq(), past.tick(), false);
    clock = summary;
    checkpoints.reset();
    announcer.reset(past, batch);
    followed.rewound(past, batch);
    followed.announce(batch);
    rewound = true;
  }

  /** Whether there has been a rewind since the last time of asking. */
  boolean takeRewound() {
    boolean was = rewound;
    rewound = false;
    return was;
  }

  /** Saves a snapshot once the present state is durable. */
  CompletableFuture<?> checkpoint() {
    LogPosition at = position;
    long logBytes = checkpoints.reset();
    CompletableFuture<Snapshot> durable = new CompletableFuture<>();
    batch.answer(durable, world.snapshot());
    return durable.thenCompose(snapshot -> history.save(snapshot, at, logBytes));
  }

  /** Hands the batch to the log, unless there is nothing in it. */
  void flush() {
    CompletableFuture<Snapshot> awaited = published.takeAwaited();
    if (awaited != null) {
      batch.answer(awaited, world.snapshot());
    }
    if (batch.isEmpty()) {
      return;
    }
    if (checkpoints.isDue(world.tick(), context.historyTicks(world.settings()))
        && history.reserveSave()) {
      Futures.whenDone(checkpoint(), history::releaseSave);
    }
    WorldHead head =
        new WorldHead(summary(), world.settings(), position, world.bytes(), snapshotForReaders());
    batch.seal(world);
    CommitBatch full = batch;
    batch = new CommitBatch();
    printed = null;
    commandLog.add(full, head);
  }

  /** For any thread. */
  void close() {
    memory.close();
    logMemory.close();
    tickTimes.close();
  }

  @Override
  public void printed(long tick, @Nullable String system, String line) {
    if (printed == null) {
      PrintLog fresh = new PrintLog();
      batch.onceDurable(() -> keep(fresh));
      printed = fresh;
    }
    printed.add(new PrintedLine(++lines, tick, system, line));
  }

  @Override
  public void ran(String system, long nanos, LongFunction<@Nullable Entity> entities) {
    context.metrics().systemRan(nanos);
    overruns.systemRan(system, nanos);
  }

  /**
   * A snapshot makes the next tick copy the buffers that it would have reused. So after a tick one
   * is taken only if there have been readers of late; after a write it costs next to nothing.
   */
  private @Nullable Snapshot snapshotForReaders() {
    long now = System.nanoTime();
    if (published.takeInterest()) {
      readNanos = now;
    }
    if (!position.endsTick()) {
      return world.snapshot();
    }
    return now - readNanos < SECOND_NANOS || published.isListening() ? world.snapshot() : null;
  }

  private Outcome commit(LoggedCommand loggedCommand) {
    if (clock.closing() && runsScripts(loggedCommand.command())) {
      throw new HatcheryException(ErrorCode.CONFLICT, "the room has closed");
    }
    if (loggedCommand.command() instanceof Command.Tick && outbox.isFull()) {
      throw outbox.refusal();
    }
    overruns.beginTick();
    long start = System.nanoTime();
    Outcome outcome = applyWithinLimits(loggedCommand.command());
    long end = System.nanoTime();
    if (loggedCommand.command() instanceof Command.Tick) {
      context.metrics().ticked(end - start);
      tickTimes.ticked(end - start);
      if (clock.running()) {
        overruns.clockTicked(world.tick(), end - start, world.settings().hz(), end);
      }
    }
    if (world.seq() != position.seq()) {
      position = position.advancedTo(world);
      checkpoints.logged(end - start, batch.log(new LogEntry(loggedCommand, hashIfDue(end))));
      followed.note(loggedCommand.command(), outcome, world, batch);
      announcer.note(outcome, world, batch);
    }
    if (!world.sent().isEmpty()) {
      List<StoredMessage> messages = outbox.add(world.seq(), world.sent());
      batch.send(messages);
      batch.onceDurable(() -> outbox.noteStored(messages));
    }
    if (world.askedToClose() && clock.pattern() != null) {
      closeRoom();
      return outcome.stopped();
    }
    if (outcome.stop()) {
      setRunning(false);
    }
    return outcome;
  }

  private static boolean runsScripts(Command command) {
    return command instanceof Command.Tick
        || command instanceof Command.Run
        || command instanceof Command.Eval;
  }

  /**
   * Where a command could overfill the server's memory or the outbox, keeps a state to go back to.
   */
  private Outcome applyWithinLimits(Command command) {
    WorldMemory budget = context.memory().worlds();
    long bytesBefore = world.bytes();
    boolean outboxFull = outbox.isFull();
    boolean checked =
        outboxFull || command instanceof Command.Eval || budget.mayBeExceededBy(command, world);
    Snapshot before = checked ? world.snapshot() : null;
    Outcome outcome = context.memory().heap().guard(() -> world.apply(command));
    long growth = world.bytes() - bytesBefore;
    if (before != null) {
      try {
        context.checkSizeOf(outcome);
        if (outboxFull && !world.sent().isEmpty()) {
          throw outbox.refusal();
        }
        if (growth > 0 && !budget.hasRoomFor(growth)) {
          throw budget.refusal();
        }
      } catch (HatcheryException refusal) {
        adopt(World.from(before, context.engine()));
        throw refusal;
      }
    }
    memory.set(WorldMemory.WORLD_BASE_BYTES + world.bytes());
    return outcome;
  }

  /** On the delivery thread. */
  private void keep(PrintLog fresh) {
    PrintLog log = published.printed();
    fresh.after(0).forEach(log::add);
    log.trimTo(context.memory().worlds().logAllowance());
    logMemory.set(log.bytes());
  }

  private String hashIfDue(long now) {
    if (!hashes.isDue(world.bytes(), now)) {
      return "";
    }
    String hash = world.snapshot().hash();
    hashes.hashed(now, System.nanoTime());
    return hash;
  }

  private void setClock(boolean running, @Nullable Problem lastError) {
    if (running != clock.running() || !Objects.equals(lastError, clock.lastError())) {
      clock = clock.withClock(running, lastError);
      batch.noteStatusChange();
    }
  }

  private void adopt(World next) {
    world = next;
    next.observe(this);
    memory.set(WorldMemory.WORLD_BASE_BYTES + next.bytes());
  }
}
