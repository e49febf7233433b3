package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.context.Services;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.log.Order;
import dev.hatchery.server.host.model.Applied;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.Ticked;
import dev.hatchery.engine.command.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something to do to a world, whose result is a {@code T}. */
public abstract sealed class Write<T> {
  abstract Job<T> toJob(Caller caller, Ticket<T> ticket, Services services);

  /** A write that can be tried on a copy. */
  public abstract static sealed class Rehearsable<T> extends Write<T> {
    abstract T rehearse(Rehearsal rehearsal);
  }

  /** Applies any command but a tick. */
  public static final class Apply extends Rehearsable<Applied> {
    private final Command command;

    public Apply(Command command) {
      if (command instanceof Command.Tick) {
        throw new IllegalArgumentException("ticks go through Write.Ticks, which minds the clock");
      }
      this.command = command;
    }

    @Override
    Job<Applied> toJob(Caller caller, Ticket<Applied> ticket, Services services) {
      services.checkLimitsOf(command);
      return new ApplyJob(command, caller, ticket);
    }

    @Override
    Applied rehearse(Rehearsal rehearsal) {
      return rehearsal.apply(command);
    }
  }

  /** Runs ticks, each a commit of its own, until one fails or a script stops the world. */
  public static final class Ticks extends Rehearsable<Ticked> {
    private final TickPlan plan;

    /**
     * Plans a run.
     *
     * @param dt null for 1/hz
     * @param collect the resources to report after each tick
     */
    public Ticks(long count, @Nullable Double dt, List<String> collect) {
      this.plan = new TickPlan(count, new Command.Tick(dt), collect);
    }

    @Override
    Job<Ticked> toJob(Caller caller, Ticket<Ticked> ticket, Services services) {
      return new TickJob(new TickRun(plan, services.limits()), caller, ticket);
    }

    @Override
    Ticked rehearse(Rehearsal rehearsal) {
      return rehearsal.tick(plan);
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
    Job<Summary> toJob(Caller caller, Ticket<Summary> ticket, Services services) {
      return Job.brief(caller, ticket, ledger -> set(ledger, caller.subject()));
    }

    private Summary set(Ledger ledger, String subject) {
      if (hz != null && hz != ledger.world().settings().hz()) {
        ledger.apply(Order.of(new Command.SetHz(hz), subject));
      }
      if (running != null) {
        ledger.setRunning(running);
      }
      return ledger.summary();
    }
  }

  /** Goes back to the end of a tick, and stops the clock. */
  public static final class Rewind extends Write<Summary> {
    private final long tick;

    public Rewind(long tick) {
      this.tick = tick;
    }

    @Override
    Job<Summary> toJob(Caller caller, Ticket<Summary> ticket, Services services) {
      return new RewindJob(Moment.tick(tick), caller, ticket);
    }
  }
}
