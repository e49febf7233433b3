package dev.hatchery.server.stream;

import org.jspecify.annotations.Nullable;

/**
 * A snapshot on its way to one client. Once begun it is finished, even if it is out of date by
 * then, so that a client can never mix the parts of two. Its feed owns it.
 */
final class Transfer {
  final Sight sight;
  private final Watch watch;
  private final byte[] heading;
  private @Nullable SnapshotPart lastSent;

  Transfer(Watch watch, Sight sight, byte[] heading) {
    this.watch = watch;
    this.sight = sight;
    this.heading = heading;
  }

  boolean hasBegun() {
    return lastSent != null;
  }

  /** Sends the next part, and tells whether that was the last. */
  boolean sendPart(Steps steps, Outbox outbox) {
    lastSent = steps.part(watch, sight, lastSent);
    outbox.send(heading, lastSent.tail());
    return lastSent.isLast();
  }
}
