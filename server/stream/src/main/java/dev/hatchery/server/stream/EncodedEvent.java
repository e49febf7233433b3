package dev.hatchery.server.stream;

import dev.hatchery.engine.model.Event;
import dev.hatchery.server.stream.wire.Encoding;
import java.util.HashMap;
import java.util.Map;

/**
 * An event's bytes, made once for all subscribers. It holds no snapshot, so a subscriber that is
 * held back can keep many. Its feed owns it.
 */
final class EncodedEvent {
  private final Event event;
  private final Map<Encoding, byte[]> encoded = new HashMap<>(2);

  EncodedEvent(Event event) {
    this.event = event;
  }

  byte[] encode(Encoding encoding) {
    return encoded.computeIfAbsent(
        encoding,
        unused ->
            encoding.encode(
                out ->
                    out.begin()
                        .put("id", event.id())
                        .put("tick", event.tick())
                        .put("name", event.name())
                        .name("data")
                        .value(event.data())
                        .end()));
  }
}
