package dev.hatchery.server.stream;

import dev.hatchery.server.stream.delta.Sight;
import dev.hatchery.server.stream.delta.SnapshotPart;
import dev.hatchery.server.stream.delta.Steps;
import dev.hatchery.server.stream.delta.Watch;
import dev.hatchery.server.stream.wire.Outbox;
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
