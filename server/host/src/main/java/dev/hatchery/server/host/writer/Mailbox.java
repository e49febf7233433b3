package dev.hatchery.server.host.writer;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jobs that wait for a world's writer, the one it is on included. Thread-safe. */
final class Mailbox {
  /** Bounds the delay that others can put between two slices of a long job. */
  private static final int MAX_PASSING = 256;

  private final ServerLimits limits;
  private final long maxJobs;
  private final long maxBytes;
  private final Deque<Job<?>> jobs = new ArrayDeque<>(0);
  private long bytes;
  private @Nullable HatcheryException closed;

  Mailbox(ServerLimits limits) {
    this.limits = limits;
    this.maxJobs = limits.get(Limit.MAX_MAILBOX);
    this.maxBytes = limits.get(Limit.MAX_MAILBOX_BYTES);
  }

  synchronized void add(Job<?> job) {
    if (closed != null) {
      throw closed;
    }
    if (jobs.size() >= maxJobs) {
      throw full(Limit.MAX_MAILBOX);
    }
    if (bytes > 0 && job.bytes() > 0 && bytes + job.bytes() > maxBytes) {
      throw full(Limit.MAX_MAILBOX_BYTES);
    }
    jobs.add(job);
    bytes += job.bytes();
  }

  synchronized @Nullable Job<?> first() {
    return jobs.peek();
  }

  synchronized void remove(Job<?> job) {
    if (jobs.removeFirstOccurrence(job)) {
      bytes -= job.bytes();
    }
  }

  synchronized int size() {
    return jobs.size();
  }

  /** Moves to the front those jobs that may pass, and that have none of their lane before them. */
  synchronized void letOthersPass() {
    Deque<Job<?>> passing = new ArrayDeque<>();
    Set<Object> heldLanes = new HashSet<>();
    for (int left = jobs.size(); left > 0; left--) {
      Job<?> job = jobs.remove();
      Object lane = Objects.requireNonNullElse(job.caller.lane(), job);
      if (job.mayPass() && !heldLanes.contains(lane) && passing.size() < MAX_PASSING) {
        passing.add(job);
      } else {
        heldLanes.add(lane);
        jobs.add(job);
      }
    }
    passing.descendingIterator().forEachRemaining(jobs::addFirst);
  }

  /** Takes one more job, however full, and refuses all later ones. */
  synchronized void closeAfter(Job<?> last, HatcheryException refusal) {
    if (closed == null) {
      jobs.add(last);
      closed = refusal;
    }
  }

  /** Refuses all later jobs, and gives up those it holds. */
  synchronized List<Job<?>> abandon(HatcheryException refusal) {
    closed = refusal;
    List<Job<?>> all = List.copyOf(jobs);
    jobs.clear();
    bytes = 0;
    return all;
  }

  private HatcheryException full(Limit limit) {
    return new HatcheryException(ErrorCode.RATE_LIMITED, limits.exceeded(limit));
  }
}
