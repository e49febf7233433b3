package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.engine.error.HatcheryException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Something in a world's mailbox. Only the writer advances it. */
abstract class Job<T> {
  /** How a job stands after a go. */
  enum Step {
    DONE,
    /** It has more to do, and short jobs of other lanes may run first. */
    YIELDED,
    /** Nothing may run until it wakes the writer. */
    WAITING
  }

  private static final Caller HOST = Caller.of("");

  final Caller caller;
  final Ticket<T> ticket;
  final CompletableFuture<T> result = new CompletableFuture<>();

  Job(Caller caller, Ticket<T> ticket) {
    this.caller = caller;
    this.ticket = ticket;
  }

  /** A job that is done in one short step. */
  static <T> Job<T> brief(Caller caller, Ticket<T> ticket, Function<Ledger, T> step) {
    return new Job<>(caller, ticket) {
      @Override
      Step advance(Ledger ledger, Runnable wake) {
        return finish(ledger, step.apply(ledger));
      }
    };
  }

  /** A brief job that waits for all before it. */
  static <T> Job<T> last(Function<Ledger, T> step) {
    return new Job<>(HOST, Ticket.none()) {
      @Override
      Step advance(Ledger ledger, Runnable wake) {
        return finish(ledger, step.apply(ledger));
      }

      @Override
      boolean mayPass() {
        return false;
      }
    };
  }

  static <T> Job<T> brief(Function<Ledger, T> step) {
    return brief(HOST, Ticket.none(), step);
  }

  /** Does some of the work. A {@link HatcheryException} refuses the job and ends it. */
  abstract Step advance(Ledger ledger, Runnable wake);

  /** Whether it may run between the ticks of another. */
  boolean mayPass() {
    return true;
  }

  /** What it holds while it waits, beyond a small fixed amount. */
  long bytes() {
    return 0;
  }

  final Step finish(Ledger ledger, T value) {
    ledger.batch().keep(ticket.redeem(value));
    ledger.batch().answer(result, value);
    return Step.DONE;
  }
}
