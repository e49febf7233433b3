package dev.hatchery.server.socket;

import dev.hatchery.server.host.memory.StreamMemory;

/**
 * Decides when a socket may be read. While too much is unanswered it is not, so a client that
 * pipelines is slowed by TCP instead of refused. Safe for any thread.
 */
final class ReadThrottle {
  static final int MAX_UNANSWERED = 256;

  private final StreamMemory memory;
  private final long maxBytes;
  private int unanswered;
  private long bytes;
  private boolean paused;
  private boolean closed;

  ReadThrottle(StreamMemory memory, long maxBytes) {
    this.memory = memory;
    this.maxBytes = maxBytes;
  }

  /** Counts part of a message, until the message is {@link #answered}. */
  synchronized void hold(long more) {
    if (!closed) {
      bytes += more;
      memory.addBuffered(more);
    }
  }

  synchronized void received() {
    unanswered++;
  }

  /** Tells whether to read on now. If not, {@link #answered} will tell when. */
  synchronized boolean mayRead() {
    paused = !closed && isFull();
    return !paused;
  }

  /** Tells whether to read again. */
  synchronized boolean answered(long messageBytes) {
    unanswered--;
    hold(-messageBytes);
    return paused && mayRead();
  }

  synchronized boolean isPaused() {
    return paused;
  }

  synchronized boolean allAnswered() {
    return unanswered == 0;
  }

  /**
   * Gives back all that it holds, and tells whether to read again, to receive the peer's close
   * frame.
   */
  synchronized boolean close() {
    hold(-bytes);
    closed = true;
    return paused && mayRead();
  }

  private boolean isFull() {
    return unanswered >= MAX_UNANSWERED || (unanswered > 0 && bytes >= maxBytes);
  }
}
