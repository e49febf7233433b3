package dev.hatchery.server.stream;

import dev.hatchery.server.stream.delta.Lens;
import dev.hatchery.engine.model.ViewDef;
import org.jspecify.annotations.Nullable;

/**
 * What a client asked for in a {@code subscribe} message.
 *
 * @param view the view to look through; null to use {@code lens}
 * @param periodNanos the least time between two deltas
 */
public record Subscription(
    String sub, @Nullable String view, Lens lens, long periodNanos, @Nullable String cursor) {
  Lens lensOf(@Nullable ViewDef definition, String subject) {
    return definition == null ? lens : Lens.of(definition, subject);
  }

  Subscription afresh() {
    return new Subscription(sub, view, lens, periodNanos, null);
  }
}
