package dev.hatchery.benchmarks.engine;

import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.SystemStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** MOVE and BOUNCE: the plainest numeric systems, in every contender's own best form. */
final class Motion {
  static final String SPAWN_DATA =
      "{x = noise(i, 1) * 1000, y = noise(i, 2) * 1000, vx = noise(i, 3) * 200 - 100, vy = noise(i, 4) * 200 - 100}";
  static final String MEASURE = "e.x + e.y";
  static final String MOVE =
      "return function(e, dt) e.x = e.x + e.vx * dt e.y = e.y + e.vy * dt end";
  static final String BOUNCE =
      """
      return function(e, dt)
        e.x = e.x + e.vx * dt
        e.y = e.y + e.vy * dt
        if e.x < 0 or e.x > 1000 then e.vx = -e.vx end
        if e.y < 0 or e.y > 1000 then e.vy = -e.vy end
        local speed = math.sqrt(e.vx * e.vx + e.vy * e.vy)
        if speed > 120 then
          e.vx = e.vx * 119 / speed
          e.vy = e.vy * 119 / speed
        end
      end""";

  private Motion() {}

  static List<Comparison> comparisons() {
    List<Comparison> rows = new ArrayList<>();
    for (boolean bounces : List.of(false, true)) {
      for (int count : List.of(100_000, 1_000_000)) {
        for (int archetypes : List.of(1, 64)) {
          String spawn = "world.ent('m,k' .. i % " + archetypes + ", " + SPAWN_DATA + ")";
          String script = bounces ? BOUNCE : MOVE;
          rows.add(
              new Comparison(
                      "motion",
                      (bounces ? "BOUNCE " : "MOVE ") + count + " in " + archetypes,
                      count,
                      new OutsideLua("luajit", count, spawn, OutsideLua.onEach(script), MEASURE))
                  .with("Hatchery", () -> hatchery(1, count, spawn, script))
                  .with("Hatchery on 2 threads", () -> hatchery(2, count, spawn, script))
                  .with("hand-written", () -> new HandWritten(count, bounces))
                  .with(
                      "Artemis-odb",
                      () ->
                          new ArtemisWorld(
                              count, archetypes, bounces ? Peer.Work.BOUNCE : Peer.Work.MOVE))
                  .with(
                      "Dominion",
                      () ->
                          new DominionWorld(
                              count, archetypes, bounces ? Peer.Work.BOUNCE : Peer.Work.MOVE)));
        }
      }
    }
    return rows;
  }

  static ScriptedWorld hatchery(int threads, int count, String spawn, String script) {
    return new ScriptedWorld(threads, MEASURE)
        .populate(count, spawn)
        .system(SystemDef.builder("motion").query("m").script(script), SystemStatus.Tier.KERNEL);
  }

  /** Four arrays, changed in place, with no budget and no undo. */
  private static final class HandWritten implements Contender {
    private final double[] x;
    private final double[] y;
    private final double[] vx;
    private final double[] vy;
    private final boolean bounces;

    HandWritten(int count, boolean bounces) {
      this.bounces = bounces;
      x = column(count, 1, 1000, 0);
      y = column(count, 2, 1000, 0);
      vx = column(count, 3, 200, 100);
      vy = column(count, 4, 200, 100);
    }

    @Override
    public void tick() {
      if (bounces) {
        bounce();
        return;
      }
      for (int i = 0; i < x.length; i++) {
        x[i] += vx[i] * ScriptedWorld.DT;
        y[i] += vy[i] * ScriptedWorld.DT;
      }
    }

    private void bounce() {
      for (int i = 0; i < x.length; i++) {
        x[i] += vx[i] * ScriptedWorld.DT;
        y[i] += vy[i] * ScriptedWorld.DT;
        if (x[i] < 0 || x[i] > 1000) {
          vx[i] = -vx[i];
        }
        if (y[i] < 0 || y[i] > 1000) {
          vy[i] = -vy[i];
        }
        double speed = Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]);
        if (speed > 120) {
          vx[i] = vx[i] * 119 / speed;
          vy[i] = vy[i] * 119 / speed;
        }
      }
    }

    @Override
    public double checksum() {
      return IntStream.range(0, x.length).mapToDouble(i -> x[i] + y[i]).sum();
    }
  }

  static double[] column(int count, int purpose, double scale, double shift) {
    return IntStream.rangeClosed(1, count)
        .mapToDouble(i -> Noise.at(i, purpose) * scale - shift)
        .toArray();
  }
}
