package dev.hatchery.server.host.writer;

import dev.hatchery.engine.Variation;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Op;
import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.idempotency.ReceiptIssuer;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.CommandResult;
import dev.hatchery.server.host.model.EventTicket;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.RewindRequest;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.TickResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something to do to a world, whose result is a {@code T}. */
public abstract sealed class Write<T> {
  abstract Job<T> toJob(Caller caller, ReceiptIssuer<T> issuer, HostContext context);

  /** A write that can be tried on a copy. */
  public abstract static sealed class DryRunnable<T> extends Write<T> {
    abstract T dryRun(DryRun copy);
  }

  /** Applies any command but a tick. */
  public static final class Apply extends DryRunnable<CommandResult> {
    private final Command command;
    private final @Nullable EventTicket ticket;

    public Apply(Command command) {
      if (command instanceof Command.Tick) {
        throw new IllegalArgumentException("ticks go through Write.Ticks, which minds the clock");
      }
      this.command = command;
      this.ticket = null;
    }

    /** Posts an event, and settles the ticket when it is handled or dropped. */
    public Apply(Command.PostEvent event, @Nullable EventTicket ticket) {
      this.command = event;
      this.ticket = ticket;
    }

    public Command command() {
      return command;
    }

    @Override
    Job<CommandResult> toJob(
        Caller caller, ReceiptIssuer<CommandResult> issuer, HostContext context) {
      context.checkLimitsOf(command);
      return new ApplyJob(command, ticket, caller, issuer);
    }

    @Override
    CommandResult dryRun(DryRun copy) {
      return copy.apply(command);
    }
  }

  /** Runs ticks, each a commit of its own, until one fails or a script stops the world. */
  public static final class Ticks extends DryRunnable<TickResult> {
    private final TickPlan plan;

    /**
     * Plans a run.
     *
     * @param dt null for 1/hz
     * @param ops a batch that commits with the first tick or not at all
     * @param collect the paths into resources to report after each tick
     */
    public Ticks(long count, @Nullable Double dt, List<Op> ops, List<String> collect) {
      this.plan = new TickPlan(count, new Command.Tick(dt, ops), collect);
    }

    public Ticks(long count, @Nullable Double dt, List<String> collect) {
      this(count, dt, List.of(), collect);
    }

    @Override
    Job<TickResult> toJob(Caller caller, ReceiptIssuer<TickResult> issuer, HostContext context) {
      return new TickJob(new TickRun(plan, context.limits()), caller, issuer);
    }

    @Override
    TickResult dryRun(DryRun copy) {
      return copy.tick(plan);
    }
  }

  /** Starts or stops the clock, or sets its rate; null leaves either as it is. */
  public static final class Clock extends Write<Summary> {
    private final @Nullable Boolean running;
    private final @Nullable Double hz;

    public Clock(@Nullable Boolean running, @Nullable Double hz) {
      this.running = running;
      this.hz = hz;
    }

    @Override
    Job<Summary> toJob(Caller caller, ReceiptIssuer<Summary> issuer, HostContext context) {
      return Job.brief(caller, issuer, logged -> set(logged, caller.subject()));
    }

    private Summary set(LoggedWorld logged, String subject) {
      if (hz != null && hz != logged.world().settings().hz()) {
        logged.apply(LoggedCommand.of(new Command.SetHz(hz), subject));
      }
      if (running != null) {
        logged.setRunning(running);
      }
      return logged.summary();
    }
  }

  /** Does to a room what {@code world.close()} does. */
  public static final class CloseRoom extends Write<Summary> {
    @Override
    Job<Summary> toJob(Caller caller, ReceiptIssuer<Summary> issuer, HostContext context) {
      return Job.brief(
          caller,
          issuer,
          logged -> {
            logged.closeRoom();
            return logged.summary();
          });
    }
  }

  /** Goes back to the end of a tick, and stops the clock. */
  public static final class Rewind extends Write<Summary> {
    private final RewindRequest request;

    public Rewind(RewindRequest request) {
      this.request = request;
    }

    public Rewind(long tick) {
      this(new RewindRequest(Moment.tick(tick), Variation.NONE, false));
    }

    @Override
    Job<Summary> toJob(Caller caller, ReceiptIssuer<Summary> issuer, HostContext context) {
      return new RewindJob(request, caller, issuer);
    }
  }
}
