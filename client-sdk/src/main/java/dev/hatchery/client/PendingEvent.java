package dev.hatchery.client;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * An event that waits for a tick.
 *
 * @param name what handlers know it by
 * @param data what came with it
 * @param sender the subject that sent it, if a client did
 * @param world the world that sent it, if a script of another did
 * @param call whether it came by {@link WorldStream#call}
 */
public record PendingEvent(
    String name, JsonNode data, @Nullable String sender, @Nullable String world, boolean call) {
  /** Makes data that was left out a JSON null. */
  public PendingEvent {
    data = Json.tree(data);
  }

  /** One that is no call, and that no other world sent. */
  public PendingEvent(String name, JsonNode data, @Nullable String sender) {
    this(name, data, sender, null, false);
  }
}
