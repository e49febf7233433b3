package dev.hatchery.server.host.writer;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.host.history.Replay;
import dev.hatchery.server.host.history.WorldHistory;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Requester;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.threads.Futures;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A run of ticks, a slice at a time. Each slice commits with a receipt that says how far it got.
 */
final class TickJob extends Job<TickResult> {
  /** How long it waits for a full outbox to make any room. */
  private static final long MAX_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /**
   * Stands for the first tick once others lie between a run's own, which no replay can pick out.
   */
  private static final long INTERLEAVED = 0;

  private final TickRun run;
  private final LoggedCommand first;
  private final LoggedCommand later;
  private long firstTick = -1;
  private @Nullable Long pausedNanos;
  private @Nullable CompletableFuture<?> retracing;

  TickJob(TickRun run, Caller caller, ReceiptIssuer<TickResult> issuer) {
    super(caller, issuer);
    this.run = run;
    Command.Tick tick = run.command();
    first = LoggedCommand.of(tick, caller.subject());
    later =
        tick.ops().isEmpty() ? first : LoggedCommand.of(tick.withOps(List.of()), caller.subject());
  }

  @Override
  long bytes() {
    return (long) first.encoded().length - later.encoded().length;
  }

  @Override
  boolean mayPass() {
    return false;
  }

  @Override
  Step advance(LoggedWorld logged, Runnable wake) {
    ReceiptIssuer.RunProgress resumed = issuer.resumed();
    if (resumed != null) {
      if (retracing == null) {
        retracing = retrace(logged.history(), resumed);
        Futures.whenDone(retracing, wake);
      }
      if (!retracing.isDone()) {
        return Step.WAITING;
      }
      run.skipTo(resumed.ticks());
    }
    if (pauses(logged)) {
      return Step.PAUSED;
    }
    if (firstTick < 0) {
      long unbroken = logged.world().tick() + 1 - run.done();
      boolean interleaved =
          resumed != null && resumed.ticks() > 0 && resumed.firstTick() != unbroken;
      firstTick = interleaved ? INTERLEAVED : unbroken;
    }
    logged.flush();
    HatcheryException shed = runSlice(logged);
    if (run.isOver()) {
      return finish(logged, run.result(logged.world()));
    }
    logged.batch().keep(issuer.mark(new ReceiptIssuer.RunProgress(firstTick, run.done())));
    if (shed != null) {
      // Not kept as the reply, so the same key takes the run up where it stands.
      throw shed.with(problem -> problem.withTick(logged.world().tick()));
    }
    return Step.YIELDED;
  }

  /** Once it has waited too long it goes on, and the next tick is refused. */
  private boolean pauses(LoggedWorld logged) {
    if (run.isOver() || !logged.outboxIsFull()) {
      pausedNanos = null;
      return false;
    }
    long now = System.nanoTime();
    pausedNanos = Objects.requireNonNullElse(pausedNanos, now);
    return now - pausedNanos < MAX_PAUSE_NANOS;
  }

  /** Returns the refusal if the server, not the world, cut the run short. */
  private @Nullable HatcheryException runSlice(LoggedWorld logged) {
    HatcheryException shed = null;
    long end = System.nanoTime() + WorldWriter.SLICE_NANOS;
    try {
      logged.heap().checkHolder(run.rowBytes());
      while (!run.isOver()) {
        run.add(
            run.done() == 0
                ? logged.withinRates(first, arrivedNanos, logged::tick)
                : logged.tick(later),
            logged.world());
        if (System.nanoTime() - end >= 0 || logged.batch().isFull() || logged.outboxIsFull()) {
          break;
        }
      }
    } catch (HatcheryException e) {
      if (e.code() == ErrorCode.UNAVAILABLE) {
        shed = e;
      } else {
        run.fail(e.problem());
      }
    }
    logged.announce();
    return shed;
  }

  /** Replays the ticks of the attempt that was cut short, so that the reply covers them too. */
  private CompletableFuture<?> retrace(WorldHistory history, ReceiptIssuer.RunProgress resumed) {
    if (resumed.firstTick() == INTERLEAVED) {
      return CompletableFuture.completedFuture(run);
    }
    return history.replay(
        Moment.tick(resumed.firstTick() - 1),
        Moment.tick(resumed.firstTick() - 1 + resumed.ticks()),
        Requester.PRESENT,
        (replay, end) -> {
          while (!replay.hasReached(end)) {
            Replay.Step step = replay.step();
            if (step.loggedCommand().command() instanceof Command.Tick) {
              run.add(step.outcome(), replay.world());
            }
          }
          return run;
        });
  }
}
