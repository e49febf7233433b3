package dev.hatchery.server.stream.wire;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Makes one feed's writes to the network, in order. Each is a system call, so in a round of many
 * subscribers a second thread makes them while the feed works out the next deltas. A round ends
 * with all its writes made, and outboxes bound how many wait. Its feed owns it.
 */
public final class WriteBatcher {
  /** Enough to be worth waking a thread. */
  private static final int WRITES_PER_HANDOFF = 32;

  private final Executor helpers;
  private final Queue<Runnable> writes = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean helperCalled = new AtomicBoolean();
  private boolean inRound;
  private int writesInRound;

  public WriteBatcher(Executor helpers) {
    this.helpers = helpers;
  }

  public void round(Runnable work) {
    inRound = true;
    writesInRound = 0;
    try {
      work.run();
    } finally {
      inRound = false;
      flush();
    }
  }

  void send(Runnable write) {
    if (!inRound) {
      write.run();
      return;
    }
    writes.add(write);
    if (++writesInRound % WRITES_PER_HANDOFF == 0 && helperCalled.compareAndSet(false, true)) {
      helpers.execute(this::help);
    }
  }

  /** Returns once every write so far has been made. */
  synchronized void flush() {
    for (Runnable write = writes.poll(); write != null; write = writes.poll()) {
      write.run();
    }
  }

  private void help() {
    try {
      flush();
    } finally {
      helperCalled.set(false);
    }
  }
}
