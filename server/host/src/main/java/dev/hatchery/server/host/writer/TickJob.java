package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.history.Archive;
import dev.hatchery.server.host.history.Replay;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.Order;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Ticked;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A run of ticks, a slice at a time. Each slice commits with a receipt that says how far it got.
 */
final class TickJob extends Job<Ticked> {
  private final TickRun run;
  private final Order order;
  private long firstTick = -1;
  private @Nullable CompletableFuture<?> retracing;

  TickJob(TickRun run, Caller caller, Ticket<Ticked> ticket) {
    super(caller, ticket);
    this.run = run;
    this.order = Order.of(run.command(), caller.subject());
  }

  @Override
  boolean mayPass() {
    return false;
  }

  @Override
  Step advance(Ledger ledger, Runnable wake) {
    Ticket.Underway resumed = ticket.resumed();
    if (resumed != null) {
      if (retracing == null) {
        retracing = retrace(ledger.archive(), resumed);
        Futures.whenDone(retracing, wake);
      }
      if (!retracing.isDone()) {
        return Step.WAITING;
      }
      run.skipTo(resumed.ticks());
    }
    if (firstTick < 0) {
      firstTick = resumed == null ? ledger.world().tick() + 1 : resumed.firstTick();
    }
    ledger.flush();
    HatcheryException shed = runSlice(ledger);
    if (run.isOver()) {
      return finish(ledger, run.result(ledger.world()));
    }
    ledger.batch().keep(ticket.mark(new Ticket.Underway(firstTick, run.done())));
    if (shed != null) {
      // Not kept as the reply, so the same key takes the run up where it stands.
      throw shed.with(problem -> problem.withTick(ledger.world().tick()));
    }
    return Step.YIELDED;
  }

  /** Returns the refusal if the server, not the world, cut the run short. */
  private @Nullable HatcheryException runSlice(Ledger ledger) {
    HatcheryException shed = null;
    long end = System.nanoTime() + Writer.SLICE_NANOS;
    try {
      ledger.heap().checkHolder(run.rowBytes());
      while (!run.isOver()) {
        run.add(ledger.tick(order), ledger.world());
        if (System.nanoTime() - end >= 0 || ledger.batch().isFull()) {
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
    ledger.announce();
    return shed;
  }

  /** Replays the ticks of the attempt that was cut short, so that the reply covers them too. */
  private CompletableFuture<?> retrace(Archive archive, Ticket.Underway resumed) {
    return archive.replay(
        Moment.tick(resumed.firstTick() - 1),
        Moment.tick(resumed.firstTick() - 1 + resumed.ticks()),
        (replay, end) -> {
          while (!replay.hasReached(end)) {
            Replay.Step step = replay.step();
            if (step.order().command() instanceof Command.Tick) {
              run.add(step.outcome(), replay.world());
            }
          }
          return run;
        });
  }
}
