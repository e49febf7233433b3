package dev.hatchery.cli.sweep;

import java.util.concurrent.CancellationException;

/** Where a sweep's runs take place. Thread-safe. */
public abstract sealed class Runs implements AutoCloseable permits LocalRuns, RemoteRuns {
  private volatile boolean cancelled;

  /** Creates the world that all runs are copies of. Call it once, before any run. */
  abstract void prepare();

  abstract Run start(int index, Trials.Trial trial);

  /** Makes the runs that are under way end soon, with a {@link CancellationException}. */
  final void cancel() {
    cancelled = true;
  }

  final void checkWanted() {
    if (cancelled) {
      throw new CancellationException();
    }
  }

  @Override
  public void close() {}
}
