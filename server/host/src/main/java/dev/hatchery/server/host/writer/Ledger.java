package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.history.Archive;
import dev.hatchery.server.host.history.Checkpoints;
import dev.hatchery.server.host.log.Batch;
import dev.hatchery.server.host.log.Journal;
import dev.hatchery.server.host.log.LogEntry;
import dev.hatchery.server.host.log.Order;
import dev.hatchery.server.host.memory.Heap;
import dev.hatchery.server.host.memory.MemoryBudget;
import dev.hatchery.server.host.model.Head;
import dev.hatchery.server.host.model.LogLine;
import dev.hatchery.server.host.model.Position;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.presence.PresenceTarget;
import dev.hatchery.server.host.publish.Announcer;
import dev.hatchery.server.host.publish.Audience;
import dev.hatchery.server.host.publish.PrintLog;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.WorldObserver;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Entity;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A world in its writer's hands, which changes only through here, so that the batch always holds
 * what it takes to make the same changes again. For the writer.
 */
final class Ledger implements WorldObserver, PresenceTarget {
  private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Hashing a larger world would stall it; it has fingerprints, and hashed snapshots. */
  private static final long MAX_HASHED_BYTES = 1 << 20;

  /** Hashing takes at most one part in this many of a core. */
  private static final int HASH_PARTS = 5000;

  

  private final Services services;
  private final Journal journal;
  private final Audience audience;
  private final Archive archive;
  private final Checkpoints checkpoints;
  private final MemoryBudget.Account memory;
  private final MemoryBudget.Account logMemory;
  private final Announcer announcer;

  private World world;
  private Position position;
  private Summary clock;
  private Batch batch = new Batch();
  private @Nullable PrintLog printed;
  private long lines;
  private long nextHashNanos = System.nanoTime();
  private long readNanos = System.nanoTime() - SECOND_NANOS;
  private boolean rewound;

  Ledger(
      World world,
      Services services,
      Journal journal,
      Audience audience,
      Archive archive,
      Checkpoints checkpoints) {
    this.world = world;
    this.services = services;
    this.journal = journal;
    this.audience = audience;
    this.archive = archive;
    this.checkpoints = checkpoints;
    this.memory = services.memory().worlds().open();
    this.logMemory = services.memory().worlds().open();
    this.announcer = new Announcer(audience);
    this.position = audience.head().position();
    this.clock = audience.head().summary();
    adopt(world);
  }

  /** For reading only. */
  @Override
  public World world() {
    return world;
  }

  Batch batch() {
    return batch;
  }

  Archive archive() {
    return archive;
  }

  Heap heap() {
    return services.memory().heap();
  }

  Checkpoints checkpoints() {
    return checkpoints;
  }

  boolean isRunning() {
    return clock.running();
  }

  Summary summary() {
    return clock.at(world, archive.oldestTick(world));
  }

  void setRunning(boolean running) {
    setClock(running, clock.lastError());
  }

  /** Applies a command that is not a tick, and tells listeners. */
  @Override
  public Outcome apply(Order order) {
    Outcome outcome = commit(order);
    announce();
    return outcome;
  }

  /** Runs a tick, of which listeners hear at the next {@link #announce}. */
  Outcome tick(Order order) {
    try {
      Outcome outcome = commit(order);
      setClock(clock.running(), null);
      return outcome;
    } catch (HatcheryException e) {
      services.metrics().tickFailed();
      // A tick that was shed is no fault of the world's, and its clock tries again.
      if (e.code() != ErrorCode.UNAVAILABLE) {
        setClock(false, e.problem());
      }
      throw e;
    }
  }

  void announce() {
    announcer.announce(world, batch);
  }

  /** Takes up a rewind that the archive has stored. */
  void restart(World past, Summary summary) {
    adopt(past);
    position = new Position(past.seq(), past.tick(), false);
    clock = summary;
    checkpoints.reset();
    announcer.reset(past, batch);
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
    Position at = position;
    long logBytes = checkpoints.reset();
    CompletableFuture<Snapshot> durable = new CompletableFuture<>();
    batch.answer(durable, world.snapshot());
    return durable.thenCompose(snapshot -> archive.save(snapshot, at, logBytes));
  }

  /** Hands the batch to the journal, unless there is nothing in it. */
  void flush() {
    CompletableFuture<Snapshot> awaited = audience.takeAwaited();
    if (awaited != null) {
      batch.answer(awaited, world.snapshot());
    }
    if (batch.isEmpty()) {
      return;
    }
    if (checkpoints.isDue(world.tick(), services.historyTicks(world.settings()))
        && archive.reserveSave()) {
      Futures.whenDone(checkpoint(), archive::releaseSave);
    }
    Head head = new Head(summary(), position, world.bytes(), snapshotForReaders());
    batch.seal(world);
    Batch full = batch;
    batch = new Batch();
    printed = null;
    journal.add(full, head);
  }

  /** For any thread. */
  void close() {
    memory.close();
    logMemory.close();
  }

  @Override
  public void printed(long tick, @Nullable String system, String line) {
    if (printed == null) {
      PrintLog fresh = new PrintLog();
      batch.onceDurable(() -> keep(fresh));
      printed = fresh;
    }
    printed.add(new LogLine(++lines, tick, system, line));
  }

  @Override
  public void ran(String system, long nanos, LongFunction<@Nullable Entity> entities) {
    services.metrics().systemRan(nanos);
  }

  /**
   * A snapshot makes the next tick copy the buffers that it would have reused. So after a tick one
   * is taken only if there have been readers of late; after a write it costs next to nothing.
   */
  private @Nullable Snapshot snapshotForReaders() {
    long now = System.nanoTime();
    if (audience.takeInterest()) {
      readNanos = now;
    }
    if (!position.endsTick()) {
      return world.snapshot();
    }
    return now - readNanos < SECOND_NANOS || audience.isListening() ? world.snapshot() : null;
  }

  private Outcome commit(Order order) {
    long start = System.nanoTime();
    Outcome outcome = applyWithinMemory(order.command());
    long end = System.nanoTime();
    if (order.command() instanceof Command.Tick) {
      services.metrics().ticked(end - start);
    }
    if (world.seq() != position.seq()) {
      position = position.advancedTo(world);
      checkpoints.logged(end - start, batch.log(new LogEntry(order, hashIfDue(end))));
      announcer.note(outcome, world, batch);
    }
    if (outcome.stop()) {
      setRunning(false);
    }
    return outcome;
  }

  /** Where a command could take the server past its memory, keeps a state to go back to. */
  private Outcome applyWithinMemory(Command command) {
    MemoryBudget budget = services.memory().worlds();
    long bytesBefore = world.bytes();
    boolean checked = command instanceof Command.Eval || budget.mayBeExceededBy(command, world);
    Snapshot before = checked ? world.snapshot() : null;
    Outcome outcome = services.memory().heap().guard(() -> world.apply(command));
    long growth = world.bytes() - bytesBefore;
    if (before != null) {
      try {
        services.checkSizeOf(outcome);
        if (growth > 0 && !budget.hasRoomFor(growth)) {
          throw budget.refusal();
        }
      } catch (HatcheryException refusal) {
        adopt(World.from(before, services.engine()));
        throw refusal;
      }
    }
    memory.set(MemoryBudget.WORLD_BASE_BYTES + world.bytes());
    return outcome;
  }

  /** On the delivery thread. */
  private void keep(PrintLog fresh) {
    PrintLog log = audience.printed();
    fresh.after(0).forEach(log::add);
    log.trimTo(services.memory().worlds().logAllowance());
    logMemory.set(log.bytes());
  }

  private String hashIfDue(long now) {
    if (now - nextHashNanos < 0 || world.bytes() > MAX_HASHED_BYTES) {
      return "";
    }
    String hash = world.snapshot().hash();
    nextHashNanos = now + Math.max(SECOND_NANOS, HASH_PARTS * (System.nanoTime() - now));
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
    memory.set(MemoryBudget.WORLD_BASE_BYTES + next.bytes());
  }
}
