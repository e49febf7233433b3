package dev.hatchery.server.auth;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import java.util.Locale;

/** What a token may do in its worlds. Each role may do all that the ones before it may. */
public enum Role {
  /** Subscribes to its token's views, and sends the events that they list. */
  PLAYER,
  /** Reads everything. */
  READER,
  /** Changes entities, resources and events, and runs ticks. */
  WRITER,
  /** Also changes definitions, runs scripts, creates, forks, rewinds and deletes. */
  ADMIN;

  public static Role parse(String word) {
    for (Role role : values()) {
      if (role.word().equals(word)) {
        return role;
      }
    }
    throw HatcheryException.invalid(
        "'role' must be admin, writer, reader or player, not " + Wording.quote(word));
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }
}
