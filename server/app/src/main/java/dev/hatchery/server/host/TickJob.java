package dev.hatchery.server.host;

import dev.hatchery.engine.command.Command;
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
    runSlice(ledger);
    if (run.isOver()) {
      return finish(ledger, run.result(ledger.world()));
    }
    ledger.batch().keep(ticket.mark(new Ticket.Underway(firstTick, run.done())));
    return Step.YIELDED;
  }

  private void runSlice(Ledger ledger) {
    long end = System.nanoTime() + Writer.SLICE_NANOS;
    try {
      while (!run.isOver()) {
        run.add(ledger.tick(order), ledger.world());
        if (System.nanoTime() - end >= 0 || ledger.batch().isFull()) {
          break;
        }
      }
    } catch (HatcheryException e) {
      run.fail(e.problem());
    }
    ledger.announce();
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
