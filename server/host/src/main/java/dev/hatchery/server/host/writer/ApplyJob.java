package dev.hatchery.server.host.writer;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CommandResult;

/** One command. */
final class ApplyJob extends Job<CommandResult> {
  private final LoggedCommand loggedCommand;

  ApplyJob(Command command, Caller caller, ReceiptIssuer<CommandResult> issuer) {
    super(caller, issuer);
    this.loggedCommand = LoggedCommand.of(command, caller.subject());
  }

  @Override
  Step advance(LoggedWorld logged, Runnable wake) {
    Command command = loggedCommand.command();
    if (command instanceof Command.Eval || command instanceof Command.Run) {
      // Earlier replies should not wait for a script that may run long.
      logged.flush();
    }
    Snapshot before = CommandResult.before(command, logged.world());
    Outcome outcome = logged.apply(loggedCommand);
    SystemStatus system = CommandResult.system(command, logged.world());
    return finish(logged, new CommandResult(outcome, logged.summary(), system, before));
  }

  @Override
  long bytes() {
    return loggedCommand.encoded().length;
  }
}
