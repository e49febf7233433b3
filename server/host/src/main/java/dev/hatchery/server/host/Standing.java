package dev.hatchery.server.host;

import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.writer.Session;
import dev.hatchery.engine.error.HatcheryException;

/** Whether a world is being served. */
sealed interface Standing {
  /** The session, or else a refusal is thrown. */
  Session session();

  /** The world as it is listed. */
  Summary summary();

  default boolean awaitsLoading() {
    return this instanceof Down down && down.reload();
  }

  record Served(Session session) implements Standing {
    @Override
    public Summary summary() {
      return session.audience().head().summary();
    }
  }

  /**
   * Not served.
   *
   * @param reload whether loading it again may help
   */
  record Down(Summary last, HatcheryException refusal, boolean reload) implements Standing {
    @Override
    public Session session() {
      throw refusal;
    }

    @Override
    public Summary summary() {
      return last.withClock(false, refusal.problem());
    }
  }
}
