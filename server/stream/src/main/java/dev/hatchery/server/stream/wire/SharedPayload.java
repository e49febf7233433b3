package dev.hatchery.server.stream.wire;

import dev.hatchery.server.host.memory.StreamMemory;
import java.util.concurrent.atomic.AtomicInteger;

/** Bytes that several outboxes may hold at once. They count toward the server's total only once. */
public final class SharedPayload {
  public final byte[] bytes;
  private final AtomicInteger holders = new AtomicInteger();

  public SharedPayload(byte[] bytes) {
    this.bytes = bytes;
  }

  void hold(StreamMemory memory) {
    if (holders.getAndIncrement() == 0) {
      memory.addBuffered(bytes.length);
    }
  }

  void release(StreamMemory memory) {
    if (holders.decrementAndGet() == 0) {
      memory.addBuffered(-bytes.length);
    }
  }
}
