package dev.hatchery.server.stream;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Bytes that several outboxes may hold at once. They count toward the server's total only once. */
final class Payload {
  final byte[] bytes;
  private final AtomicInteger holders = new AtomicInteger();

  Payload(byte[] bytes) {
    this.bytes = bytes;
  }

  void hold(AtomicLong total) {
    if (holders.getAndIncrement() == 0) {
      total.addAndGet(bytes.length);
    }
  }

  void release(AtomicLong total) {
    if (holders.decrementAndGet() == 0) {
      total.addAndGet(-bytes.length);
    }
  }
}
