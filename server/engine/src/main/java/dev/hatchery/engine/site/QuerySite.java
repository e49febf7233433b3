package dev.hatchery.engine.site;

import dev.hatchery.engine.script.WorldAccess;

/**
 * A {@code world.count} or {@code world.first} whose query is constant. The code counts the call.
 */
public final class QuerySite extends Site {
  private final String query;

  /** Null between runs. */
  @SuppressWarnings("NullAway.Init")
  private WorldAccess.Matches matches;

  public QuerySite(String query) {
    this.query = query;
  }

  @Override
  void begin(WorldAccess access) {
    super.begin(access);
    matches = access.new Matches(query);
  }

  @Override
  @SuppressWarnings("NullAway")
  void end() {
    super.end();
    matches = null;
  }

  public double count() {
    return matches.count();
  }

  public int first() {
    return matches.first();
  }
}
