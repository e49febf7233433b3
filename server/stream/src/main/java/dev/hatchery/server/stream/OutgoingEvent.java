package dev.hatchery.server.stream;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Event;
import org.jspecify.annotations.Nullable;

/** An event on its way to subscribers. After it is made, its feed owns it. */
final class OutgoingEvent {
  final Event event;

  /** The commit that it came with. */
  final long seq;

  /**
   * For an event about an entity, the state that decides who can see that entity: the one after the
   * commit, or the one before if the commit deleted it.
   */
  final @Nullable Snapshot decidingState;

  final long bytes;
  final EncodedEvent encoded;

  OutgoingEvent(Event event, Snapshot before, Snapshot after) {
    Long about = event.about();
    this.event = event;
    this.seq = after.seq();
    this.decidingState = about == null ? null : after.tags(about) == null ? before : after;
    this.bytes = event.bytes();
    this.encoded = new EncodedEvent(event);
  }
}
