package dev.hatchery.server.host;

import dev.hatchery.engine.plugin.Columns;
import dev.hatchery.engine.plugin.NativeSystem;
import java.util.List;

/** A system that changes nothing, through which a test can slow or hold a tick. */
final class Hook implements NativeSystem {
  /** The members of a world that runs it once a tick. */
  static final String WORLD =
      """
      "entities": [{"tags": "a", "data": {"x": 0}}], "systems": [{"name": "hook", "native": "hook"}]""";

  volatile Runnable action = () -> {};

  @Override
  public String name() {
    return "hook";
  }

  @Override
  public String query() {
    return "a";
  }

  @Override
  public List<String> reads() {
    return List.of();
  }

  @Override
  public List<String> writes() {
    return List.of("x");
  }

  @Override
  public void run(Columns columns, double dt) {
    action.run();
  }
}
