package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.model.SystemBuilder;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each boid steers by about ten neighbours, then moves; at two sizes with the same density. */
final class Boids {
  private static final double RADIUS = 10;
  private static final double AREA_PER_BOID = 30;

  /** In a sum of positions, the opposite pushes on a pair would all but cancel. */
  private static final String MEASURE = "e.vx * e.vx + e.vy * e.vy";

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
    return new ScriptedWorld(1, MEASURE)
        .populate(count, spawn.formatted(side(count)))
        .system(steer, tier)
        .system(
            SystemDef.builder("fly").query("m").script(FLY.formatted(side(count))),
            SystemStatus.Tier.KERNEL);
  }

  /**
   * A dense grid of known extent. Each tick copies the boids into the order of their cells by a
   * counting sort, so that neighbours lie together in memory, and visits each pair once.
   */
  private static final class HandWritten implements Contender {
    private static final class Flock {
      final double[] x;
      final double[] y;
      final double[] vx;
      final double[] vy;

      Flock(int count, double side) {
        x = Motion.column(count, 1, side, 0);
        y = Motion.column(count, 2, side, 0);
        vx = Motion.column(count, 3, 200, 100);
        vy = Motion.column(count, 4, 200, 100);
      }
    }

    private final int count;
    private final double side;
    private final int cells;
    private final int[] starts;
    private final double[] ax;
    private final double[] ay;
    private final int[] neighbours;
    private Flock flock;
    private Flock spare;

    HandWritten(int count) {
      this.count = count;
      side = side(count);
      cells = (int) (side / RADIUS) + 3;
      starts = new int[cells * cells + 2];
      ax = new double[count];
      ay = new double[count];
      neighbours = new int[count];
      flock = new Flock(count, side);
      spare = new Flock(count, side);
    }

    private int cell(int i) {
      return ((int) (flock.y[i] / RADIUS) + 1) * cells + (int) (flock.x[i] / RADIUS) + 1;
    }

    @Override
    public void tick() {
      sort();
      for (int i = 0; i < count; i++) {
        int cell = cell(i);
        // The rest of its cell and the next, and then the three below.
        steer(i, i + 1, starts[cell + 2]);
        steer(i, starts[cell + cells - 1], starts[cell + cells + 2]);
      }
      for (int i = 0; i < count; i++) {
        fly(i);
      }
    }

    private void sort() {
      Arrays.fill(starts, 0);
      for (int i = 0; i < count; i++) {
        starts[cell(i) + 2]++;
      }
      for (int cell = 2; cell < starts.length; cell++) {
        starts[cell] += starts[cell - 1];
      }
      Flock sorted = spare;
      for (int i = 0; i < count; i++) {
        int place = starts[cell(i) + 1]++;
        sorted.x[place] = flock.x[i];
        sorted.y[place] = flock.y[i];
        sorted.vx[place] = flock.vx[i];
        sorted.vy[place] = flock.vy[i];
      }
      spare = flock;
      flock = sorted;
    }

    private void steer(int i, int from, int to) {
      for (int j = from; j < to; j++) {
        double dx = flock.x[i] - flock.x[j];
        double dy = flock.y[i] - flock.y[j];
        if (dx * dx + dy * dy <= RADIUS * RADIUS) {
          double fx = dx * 4 + (flock.vx[j] - flock.vx[i]) * 0.01;
          double fy = dy * 4 + (flock.vy[j] - flock.vy[i]) * 0.01;
          ax[i] += fx;
          ay[i] += fy;
          neighbours[i]++;
          ax[j] -= fx;
          ay[j] -= fy;
          neighbours[j]++;
        }
      }
    }

    private void fly(int i) {
      if (neighbours[i] > 0) {
        flock.vx[i] += ax[i] / neighbours[i] * ScriptedWorld.DT;
        flock.vy[i] += ay[i] / neighbours[i] * ScriptedWorld.DT;
      }
      flock.x[i] = wrap(flock.x[i] + flock.vx[i] * ScriptedWorld.DT);
      flock.y[i] = wrap(flock.y[i] + flock.vy[i] * ScriptedWorld.DT);
      ax[i] = 0;
      ay[i] = 0;
      neighbours[i] = 0;
    }

    private double wrap(double coordinate) {
      return coordinate - Math.floor(coordinate / side) * side;
    }

    @Override
    public double checksum() {
      return IntStream.range(0, count)
          .mapToDouble(i -> flock.vx[i] * flock.vx[i] + flock.vy[i] * flock.vy[i])
          .sum();
    }
  }
}
