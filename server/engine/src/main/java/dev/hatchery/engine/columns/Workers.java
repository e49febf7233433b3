package dev.hatchery.engine.columns;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Computes passes on the caller's thread and any helpers that turn up. Blocks are claimed as they
 * go, so nothing waits for a helper that has not started. Only its world's writer calls it.
 */
public final class Workers {
  /** A thread is woken for more than this many blocks, or it would cost more than it saves. */
  private static final int LEAST_SHARE = 8;

  /**
   * Waking a thread takes about this long, so a helper waits as long for a job that is expected.
   */
  private static final long LINGER_NANOS = 100_000;

  /**
   * After this long a helper takes no new job, so that its executor can give the core to others.
   */
  private static final long STAY_NANOS = 5_000_000;

  private static final int CLAIMS_PER_THREAD = 16;
  private static final int BLOCKS_BETWEEN_PAUSES = 64;
  private static final int SPINS_BEFORE_YIELD = 2000;

  private final Executor helpers;
  private final int threads;
  private final Runnable pacer;

  /** The job that helpers may join. */
  private volatile @Nullable Job offered;

  private final JobRhythm rhythm = new JobRhythm(LINGER_NANOS);

  /** Whether a job is likely to follow the last one before a helper could be woken for it. */
  private volatile boolean expectsMore;

  /** The helpers that are at work or lingering, and so need no invitation. */
  private final AtomicInteger present = new AtomicInteger();

  public Workers(Executor helpers, int threads, Runnable pacer) {
    this.helpers = helpers;
    this.threads = threads;
    this.pacer = pacer;
  }

  /** Computes one of some numbered blocks, on any thread. */
  interface Task {
    void compute(int block, Frame frame);

    /** Hears that this thread is soon to compute the block. */
    default void prefetch(int block, Frame frame) {}
  }

  private record Blocks(List<Block> all) implements Task {
    @Override
    public void compute(int block, Frame frame) {
      all.get(block).pass.compute(all.get(block), frame);
    }

    @Override
    public void prefetch(int block, Frame frame) {
      all.get(block).prefetch(frame);
    }
  }

  /** Some blocks, and how far the threads have got. */
  private static final class Job {
    final int blocks;
    final Task task;
    final int claim;
    final AtomicInteger next = new AtomicInteger();
    final AtomicInteger helping = new AtomicInteger();
    volatile @Nullable Throwable failure;

    Job(int blocks, Task task, int threads) {
      this.task = task;
      this.blocks = blocks;
      claim =
          Math.max(1, Math.min(BLOCKS_BETWEEN_PAUSES / 4, blocks / (threads * CLAIMS_PER_THREAD)));
    }

    void work(Runnable pacer) {
      Frame frame = new Frame();
      int done = 0;
      for (int first = next.getAndAdd(claim); first < blocks; first = next.getAndAdd(claim)) {
        int end = Math.min(first + claim, blocks);
        for (int i = first; i < end; i++) {
          task.prefetch(i, frame);
        }
        for (int i = first; i < end; i++) {
          task.compute(i, frame);
          if (++done % BLOCKS_BETWEEN_PAUSES == 0 || frame.steps + frame.wastedSteps > 100_000) {
            pacer.run();
          }
        }
      }
    }

    void help() {
      helping.incrementAndGet();
      try {
        work(() -> {});
      } catch (RuntimeException | Error e) {
        failure = e;
      } finally {
        helping.decrementAndGet();
      }
    }

    /** Stops further claims, and waits for the blocks that helpers hold. */
    @SuppressWarnings(
        "ThreadPriorityCheck") // The wait is microseconds, unless a helper lost its core.
    void finish() {
      next.set(blocks);
      for (int spins = 0; helping.get() > 0; spins++) {
        if (spins < SPINS_BEFORE_YIELD) {
          Thread.onSpinWait();
        } else {
          Thread.yield();
        }
      }
    }
  }

  /** Computes passes whose columns do not conflict. No thread is at work on them afterwards. */
  public void compute(List<Pass> passes) {
    List<Block> blocks =
        passes.size() == 1
            ? passes.get(0).blocks
            : passes.stream().flatMap(pass -> pass.blocks.stream()).toList();
    compute(blocks.size(), new Blocks(blocks));
  }

  void compute(int blocks, Task task) {
    int sharers = Math.max(1, Math.min(threads, (blocks - 1) / LEAST_SHARE));
    Job job = new Job(blocks, task, sharers);
    if (sharers == 1) {
      job.work(pacer);
      return;
    }
    try {
      invite(job, sharers);
      job.work(pacer);
    } finally {
      offered = null;
      job.finish();
      rhythm.end(System.nanoTime());
    }
    if (job.failure != null) {
      throw new IllegalStateException("a helper thread failed", job.failure);
    }
  }

  private void invite(Job job, int sharers) {
    expectsMore = rhythm.start(System.nanoTime());
    offered = job;
    try {
      for (int i = 1 + present.get(); i < sharers; i++) {
        helpers.execute(this::visit);
      }
    } catch (RejectedExecutionException busy) {
      // The caller's thread does the work.
    }
  }

  private void visit() {
    // Each job invites anew until helpers arrive, so a slow executor sends too many.
    if (present.incrementAndGet() < threads) {
      helpWhileOffered();
    }
    present.decrementAndGet();
  }

  @SuppressWarnings("ThreadPriorityCheck") // The next job may come from a thread on this core.
  private void helpWhileOffered() {
    long arrived = System.nanoTime();
    long lastBusy = arrived;
    for (long now = arrived;
        now - lastBusy < LINGER_NANOS && now - arrived < STAY_NANOS;
        now = System.nanoTime()) {
      Job job = offered;
      if (job != null && job.next.get() < job.blocks) {
        job.help();
        lastBusy = System.nanoTime();
      } else if (expectsMore) {
        Thread.yield();
      } else {
        return;
      }
    }
  }
}
