package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.Order;
import dev.hatchery.server.host.model.Applied;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.SystemStatus;

/** One command. */
final class ApplyJob extends Job<Applied> {
  private final Order order;

  ApplyJob(Command command, Caller caller, Ticket<Applied> ticket) {
    super(caller, ticket);
    this.order = Order.of(command, caller.subject());
  }

  @Override
  Step advance(Ledger ledger, Runnable wake) {
    Command command = order.command();
    if (command instanceof Command.Eval || command instanceof Command.Run) {
      // Earlier replies should not wait for a script that may run long.
      ledger.flush();
    }
    Snapshot before = Applied.before(command, ledger.world());
    Outcome outcome = ledger.apply(order);
    SystemStatus system = Applied.system(command, ledger.world());
    return finish(ledger, new Applied(outcome, ledger.summary(), system, before));
  }

  @Override
  long bytes() {
    return order.encoded().length;
  }
}
