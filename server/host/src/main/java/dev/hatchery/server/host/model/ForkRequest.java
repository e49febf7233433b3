package dev.hatchery.server.host.model;

import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.value.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * A new world that starts as a copy of another.
 *
 * @param seed null keeps the original's
 * @param resources these replace the original's of the same names
 */
public record ForkRequest(String name, Moment at, @Nullable Long seed, JsonObject resources) {
  public ForkRequest {
    name = Names.check("world", name);
  }
}
