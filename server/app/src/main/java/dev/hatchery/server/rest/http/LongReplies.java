package dev.hatchery.server.rest.http;

import dev.hatchery.server.host.memory.HeapGuard;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The replies that are being sent as they are made. Each keeps alive what it is made from, which
 * may be a whole past state of a world, so they give way when the heap is full. Thread-safe.
 */
public final class LongReplies {
  private final HeapGuard heap;
  private final Set<ReplyStream> inTransit = ConcurrentHashMap.newKeySet();

  public LongReplies(HeapGuard heap) {
    this.heap = heap;
    heap.whenFull(() -> inTransit.forEach(ReplyStream::cutIfStalled));
  }

  /**
   * Refuses one more with {@code unavailable}. The first is always allowed, so that a full server
   * can export.
   */
  public void checkRoom() {
    if (!inTransit.isEmpty() && heap.isFull()) {
      throw HeapGuard.refusal();
    }
  }

  public void add(ReplyStream reply) {
    inTransit.add(reply);
  }

  public void remove(ReplyStream reply) {
    inTransit.remove(reply);
  }
}
