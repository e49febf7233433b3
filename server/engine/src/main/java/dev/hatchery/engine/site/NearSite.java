package dev.hatchery.engine.site;

import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.Rows;

/** A {@code world.near} whose query and option are constant. The code counts the call itself. */
public final class NearSite extends Site {
  private final PositionSite positions;
  private final String query;
  private final boolean live;
  private final double[] point = new double[3];

  /** Null between runs. */
  @SuppressWarnings("NullAway.Init")
  private WorldAccess.Searches searches;

  public NearSite(PositionSite positions, String query, boolean live) {
    this.positions = positions;
    this.query = query;
    this.live = live;
  }

  @Override
  void begin(WorldAccess access) {
    super.begin(access);
    searches = access.new Searches(query, live);
    point[2] = 0;
  }

  @Override
  @SuppressWarnings("NullAway")
  void end() {
    super.end();
    searches = null;
  }

  public int[] aroundRow(int row, double radius, int guess) {
    Checks.require(radius >= 0, guess);
    int[] found = searches.find(row, point, live && positions.peek(row, point), radius);
    if (live && found.length > 1) {
      positions.borrowCoordinates();
    }
    return found;
  }

  public int[] aroundPoint(double x, double y, double radius, int guess) {
    Checks.require(
        radius >= 0 && Double.isFinite(x) && Double.isFinite(y) && world.geometry().axes() == 2,
        guess);
    point[0] = x;
    point[1] = y;
    return searches.find(Rows.NONE, point, true, radius);
  }
}
