package dev.hatchery.examples.plugin;

import dev.hatchery.engine.plugin.Columns;
import dev.hatchery.engine.plugin.NativeSystem;
import java.util.List;

/** Carries each moon around the origin, at its own rate in radians a second. */
public final class Orbit implements NativeSystem {
  @Override
  public String name() {
    return "orbit";
  }

  @Override
  public String query() {
    return "moon";
  }

  @Override
  public List<String> reads() {
    return List.of("rate");
  }

  @Override
  public List<String> writes() {
    return List.of("x", "y");
  }

  @Override
  public void run(Columns columns, double dt) {
    double[] rate = columns.read("rate");
    double[] x = columns.write("x");
    double[] y = columns.write("y");
    for (int i = 0; i < columns.size(); i++) {
      // StrictMath gives the same bits on every machine, which replay depends on.
      double cos = StrictMath.cos(rate[i] * dt);
      double sin = StrictMath.sin(rate[i] * dt);
      double turnedX = x[i] * cos - y[i] * sin;
      y[i] = x[i] * sin + y[i] * cos;
      x[i] = turnedX;
    }
  }
}
