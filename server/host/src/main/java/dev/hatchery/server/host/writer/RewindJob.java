package dev.hatchery.server.host.writer;

import dev.hatchery.server.host.history.Archive;
import dev.hatchery.server.host.idempotency.Ticket;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.engine.Snapshot;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A rewind. The archive does the work and stores it, while the writer stands still. */
final class RewindJob extends Job<Summary> {
  private final Moment to;
  private @Nullable CompletableFuture<Archive.Rewound> stored;

  RewindJob(Moment to, Caller caller, Ticket<Summary> ticket) {
    super(caller, ticket);
    this.to = to;
  }

  @Override
  boolean mayPass() {
    return false;
  }

  @Override
  Step advance(Ledger ledger, Runnable wake) {
    if (stored == null) {
      Snapshot present = ledger.world().snapshot();
      Archive archive = ledger.archive();
      long logBytes = ledger.checkpoints().logBytes();
      CompletableFuture<Snapshot> durable = new CompletableFuture<>();
      ledger.batch().answer(durable, present);
      stored = durable.thenCompose(same -> archive.rewind(to, present, logBytes, ticket));
      Futures.whenDone(stored, wake);
    }
    if (!stored.isDone()) {
      return Step.WAITING;
    }
    Archive.Rewound rewound = outcome(stored);
    ledger.restart(rewound.world(), rewound.summary());
    ledger.batch().answer(result, rewound.summary());
    return Step.DONE;
  }

  /** Anything but a refusal leaves the store in doubt, and so must end the writer. */
  private static Archive.Rewound outcome(CompletableFuture<Archive.Rewound> done) {
    try {
      return done.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
