package dev.hatchery.server.host.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;

/** Why a world is no longer served as it was. */
public enum CloseReason {
  DELETED("has been deleted"),
  RELOADING("is being reloaded from the store after a failure"),
  MOVED("has moved to another server"),
  SHUTDOWN("is not served, because the server is shutting down");

  private final String phrase;

  CloseReason(String phrase) {
    this.phrase = phrase;
  }

  public HatcheryException refusal(String world) {
    return new HatcheryException(
        this == DELETED ? ErrorCode.NOT_FOUND : ErrorCode.UNAVAILABLE,
        "the world " + Wording.quote(world) + " " + phrase);
  }
}
