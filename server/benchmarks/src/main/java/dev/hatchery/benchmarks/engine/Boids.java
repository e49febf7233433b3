package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.model.SystemBuilder;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Each boid steers by about ten neighbours, then moves; at two sizes with the same density. */
final class Boids {
  private static final double RADIUS = 10;
  private static final double AREA_PER_BOID = 30;
  private static final String FLY =
      """
      function(e, dt)
        if e.n > 0 then e.vx += e.ax / e.n * dt e.vy += e.ay / e.n * dt end
        e.x = (e.x + e.vx * dt) %% %1$s e.y = (e.y + e.vy * dt) %% %1$s
        e.ax, e.ay, e.n = 0, 0, 0
      end""";
  private static final String PAIR =
      """
      function(a, b)
        local fx, fy = (a.x - b.x) * 4 + (b.vx - a.vx) * 0.01, (a.y - b.y) * 4 + (b.vy - a.vy) * 0.01
        a.ax += fx a.ay += fy a.n += 1
        b.ax -= fx b.ay -= fy b.n += 1
      end""";
  private static final String NEAR =
      """
      function(a)
        local x, y, vx, vy, ax, ay = a.x, a.y, a.vx, a.vy, 0, 0
        local flock = world.near(a, 10, 'm')
        for _, b in ipairs(flock) do
          ax += (x - b.x) * 4 + (b.vx - vx) * 0.01
          ay += (y - b.y) * 4 + (b.vy - vy) * 0.01
        end
        a.ax, a.ay, a.n = ax, ay, #flock
      end""";

  private Boids() {}

  static List<Comparison> comparisons() {
    return Stream.of(10_000, 100_000)
        .map(
            count ->
                new Comparison("boids", count + " boids", count, null)
                    .with(
                        "within",
                        () ->
                            hatchery(
                                count,
                                SystemDef.builder("steer")
                                    .query("m")
                                    .combine(2)
                                    .within(RADIUS)
                                    .script(PAIR),
                                SystemStatus.Tier.KERNEL))
                    .with(
                        "world.near",
                        () ->
                            hatchery(
                                count,
                                SystemDef.builder("steer").query("m").script(NEAR),
                                SystemStatus.Tier.GENERAL))
                    .with("hand-written grid", () -> new HandWritten(count)))
        .toList();
  }

  private static double side(int count) {
    return Math.rint(Math.sqrt(count * AREA_PER_BOID));
  }

  private static Contender hatchery(int count, SystemBuilder steer, SystemStatus.Tier tier) {
    String spawn =
        "world.ent('m', {x = noise(i, 1) * %1$s, y = noise(i, 2) * %1$s, vx = noise(i, 3) * 200 - 100, vy = noise(i, 4) * 200 - 100, ax = 0, ay = 0, n = 0})";
    return new ScriptedWorld(1, Motion.MEASURE)
        .populate(count, spawn.formatted(side(count)))
        .system(steer, tier)
        .system(
            SystemDef.builder("fly").query("m").script(FLY.formatted(side(count))),
            SystemStatus.Tier.KERNEL);
  }

  /**
   * A dense grid of known extent, rebuilt each tick by counting sort. Neighbours come in any order.
   */
  private static final class HandWritten implements Contender {
    private final double side;
    private final int cells;
    private final double[] x;
    private final double[] y;
    private final double[] vx;
    private final double[] vy;
    private final double[] ax;
    private final double[] ay;
    private final int[] starts;
    private final int[] sorted;

    HandWritten(int count) {
      side = side(count);
      cells = (int) (side / RADIUS) + 3;
      x = Motion.column(count, 1, side, 0);
      y = Motion.column(count, 2, side, 0);
      vx = Motion.column(count, 3, 200, 100);
      vy = Motion.column(count, 4, 200, 100);
      ax = new double[count];
      ay = new double[count];
      starts = new int[cells * cells + 2];
      sorted = new int[count];
    }

    private int cell(int i) {
      return ((int) (y[i] / RADIUS) + 1) * cells + (int) (x[i] / RADIUS) + 1;
    }

    @Override
    public void tick() {
      Arrays.fill(starts, 0);
      for (int i = 0; i < x.length; i++) {
        starts[cell(i) + 2]++;
      }
      for (int cell = 2; cell < starts.length; cell++) {
        starts[cell] += starts[cell - 1];
      }
      for (int i = 0; i < x.length; i++) {
        sorted[starts[cell(i) + 1]++] = i;
      }
      for (int i = 0; i < x.length; i++) {
        steer(i);
      }
      for (int i = 0; i < x.length; i++) {
        vx[i] += ax[i] * ScriptedWorld.DT;
        vy[i] += ay[i] * ScriptedWorld.DT;
        x[i] = wrap(x[i] + vx[i] * ScriptedWorld.DT);
        y[i] = wrap(y[i] + vy[i] * ScriptedWorld.DT);
      }
    }

    private double wrap(double coordinate) {
      return coordinate - Math.floor(coordinate / side) * side;
    }

    private void steer(int i) {
      double sumX = 0;
      double sumY = 0;
      int neighbours = 0;
      for (int line = cell(i) - cells, last = line + 2 * cells; line <= last; line += cells) {
        for (int place = starts[line - 1]; place < starts[line + 2]; place++) {
          int j = sorted[place];
          double dx = x[i] - x[j];
          double dy = y[i] - y[j];
          if (dx * dx + dy * dy <= RADIUS * RADIUS && j != i) {
            sumX += dx * 4 + (vx[j] - vx[i]) * 0.01;
            sumY += dy * 4 + (vy[j] - vy[i]) * 0.01;
            neighbours++;
          }
        }
      }
      ax[i] = neighbours == 0 ? 0 : sumX / neighbours;
      ay[i] = neighbours == 0 ? 0 : sumY / neighbours;
    }

    @Override
    public double checksum() {
      return Arrays.stream(x).sum() + Arrays.stream(y).sum();
    }
  }
}
