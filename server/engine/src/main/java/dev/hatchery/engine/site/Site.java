package dev.hatchery.engine.site;

import dev.hatchery.engine.script.WorldAccess;

/**
 * A part of one system's specialized code that uses the world, during that system's runs. Its next
 * run may be in a copy of the world, so it must check or forget whatever it learns of one.
 */
public abstract class Site {
  /** Null between runs, so that no run context is kept alive. */
  @SuppressWarnings("NullAway.Init")
  WorldAccess world;

  /** Called as a run begins, and again whenever one of its calls has been undone. */
  void begin(WorldAccess access) {
    world = access;
  }

  @SuppressWarnings("NullAway")
  void end() {
    world = null;
  }
}
