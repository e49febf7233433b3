package dev.hatchery.server.host;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.writer.WorldInstance;

/** Whether a world is being served. */
sealed interface ServingState {
  /** The running instance. Throws the refusal if there is none. */
  WorldInstance instance();

  /** The world as it is listed. */
  Summary summary();

  default boolean awaitsLoading() {
    return this instanceof Down down && down.reload();
  }

  record Served(WorldInstance instance) implements ServingState {
    @Override
    public Summary summary() {
      return instance.published().head().summary();
    }
  }

  /**
   * Not served.
   *
   * @param reload whether loading it again may help
   */
  record Down(Summary last, HatcheryException refusal, boolean reload) implements ServingState {
    @Override
    public WorldInstance instance() {
      throw refusal;
    }

    @Override
    public Summary summary() {
      return last.withClock(false, refusal.problem());
    }
  }
}
