package dev.hatchery.benchmarks.models;

import dev.hatchery.engine.model.SystemDef;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * 400 birds fly at speed 1 on a torus of side 150. In turn each steers towards those within 15 and
 * along with them, and away from those within 1.
 */
final class Flocking {
  private static final int BIRDS = 400;
  private static final int TICKS = 100;
  private static final double SIDE = 150;
  private static final double SIGHT = 15;
  private static final int CELLS = 10;
  private static final int NONE = -1;

  private static final String HATCH =
      """
      function()
        for _ = 1, 400 do
          local heading = 2 * math.pi * math.random()
          world.ent('bird', {x = 150 * math.random(), y = 150 * math.random(),
                             vx = math.cos(heading), vy = math.sin(heading)})
        end
      end""";
  private static final String FLY =
      """
      local shuffled = require('shuffled')
      -- A search sees where birds were when the system began, which is up to 1 from where they are.
      local SIDE, SIGHT, REACH = 150, 15, 16
      local function shortest(d) return d > SIDE / 2 and d - SIDE or d < -SIDE / 2 and d + SIDE or d end
      -- Searches do not wrap, so near an edge there is another from beyond the opposite one.
      local function beyond(v) return v < REACH and SIDE or v > SIDE - REACH and -SIDE or 0 end
      local function steer(e)
        local x, y, ax, ay, seen = e.x, e.y, 0, 0, 0
        local overX, overY = beyond(x), beyond(y)
        for i = 0, overX == 0 and 0 or 1 do
          for j = 0, overY == 0 and 0 or 1 do
            for _, other in ipairs(world.near({x + i * overX, y + j * overY}, REACH, 'bird')) do
              local dx, dy = shortest(other.x - x), shortest(other.y - y)
              local squared = dx * dx + dy * dy
              if squared <= SIGHT * SIGHT and other ~= e then
                local attraction = squared < 1 and 0.015 or 0.03
                ax += attraction * dx + 0.05 * other.vx
                ay += attraction * dy + 0.05 * other.vy
                seen += 1
              end
            end
          end
        end
        return e.vx + ax / math.max(seen, 1), e.vy + ay / math.max(seen, 1)
      end
      return function()
        local sumX, sumY = 0, 0
        for _, e in ipairs(shuffled('bird')) do
          local vx, vy = steer(e)
          local speed = math.sqrt(vx * vx + vy * vy)
          e.vx, e.vy = vx / speed, vy / speed
          e.x, e.y = (e.x + e.vx) % SIDE, (e.y + e.vy) % SIDE
          sumX, sumY = sumX + e.vx, sumY + e.vy
        end
        world.res.outcome = 100 * math.sqrt(sumX * sumX + sumY * sumY) / 400
      end""";

  private final double[] x = new double[BIRDS];
  private final double[] y = new double[BIRDS];
  private final double[] vx = new double[BIRDS];
  private final double[] vy = new double[BIRDS];

  // Each cell's birds, as a linked list.
  private final int[] firstIn = new int[CELLS * CELLS];
  private final int[] next = new int[BIRDS];

  private Flocking(SplittableRandom random) {
    Arrays.fill(firstIn, NONE);
    for (int bird = 0; bird < BIRDS; bird++) {
      double heading = 2 * Math.PI * random.nextDouble();
      x[bird] = SIDE * random.nextDouble();
      y[bird] = SIDE * random.nextDouble();
      vx[bird] = Math.cos(heading);
      vy[bird] = Math.sin(heading);
      enter(bird, cellOf(bird));
    }
  }

  static Model model() {
    return new Model(
        "flocking",
        TICKS,
        List.of(
            SystemDef.builder("hatch").stage(SystemDef.STARTUP).script(HATCH),
            SystemDef.builder("fly").script(FLY)),
        Flocking::run,
        "percent aligned",
        0,
        90);
  }

  private static double run(SplittableRandom random) {
    Flocking flock = new Flocking(random);
    int[] turns = IntStream.range(0, BIRDS).toArray();
    for (int tick = 0; tick < TICKS; tick++) {
      Shuffle.inPlace(turns, random);
      for (int bird : turns) {
        int from = flock.cellOf(bird);
        flock.steer(bird, from % CELLS, from / CELLS);
        flock.move(bird, from);
      }
    }
    return 100 * Math.hypot(Arrays.stream(flock.vx).sum(), Arrays.stream(flock.vy).sum()) / BIRDS;
  }

  private int cellOf(int bird) {
    return (int) (y[bird] / SIGHT) % CELLS * CELLS + (int) (x[bird] / SIGHT) % CELLS;
  }

  private void steer(int bird, int column, int row) {
    double ax = 0;
    double ay = 0;
    int seen = 0;
    for (int around = 0; around < 9; around++) {
      int cell =
          (row + around / 3 + CELLS - 1) % CELLS * CELLS
              + (column + around % 3 + CELLS - 1) % CELLS;
      for (int other = firstIn[cell]; other != NONE; other = next[other]) {
        double dx = shortest(x[other] - x[bird]);
        double dy = shortest(y[other] - y[bird]);
        double squared = dx * dx + dy * dy;
        if (squared <= SIGHT * SIGHT && other != bird) {
          double attraction = squared < 1 ? 0.015 : 0.03;
          ax += attraction * dx + 0.05 * vx[other];
          ay += attraction * dy + 0.05 * vy[other];
          seen++;
        }
      }
    }
    double newX = vx[bird] + ax / Math.max(seen, 1);
    double newY = vy[bird] + ay / Math.max(seen, 1);
    double speed = Math.sqrt(newX * newX + newY * newY);
    vx[bird] = newX / speed;
    vy[bird] = newY / speed;
  }

  private static double shortest(double offset) {
    return Math.abs(offset) > SIDE / 2 ? offset - Math.copySign(SIDE, offset) : offset;
  }

  private void move(int bird, int from) {
    x[bird] = onTorus(x[bird] + vx[bird]);
    y[bird] = onTorus(y[bird] + vy[bird]);
    int to = cellOf(bird);
    if (to != from) {
      leave(bird, from);
      enter(bird, to);
    }
  }

  private static double onTorus(double coordinate) {
    return coordinate - Math.floor(coordinate / SIDE) * SIDE;
  }

  private void enter(int bird, int cell) {
    next[bird] = firstIn[cell];
    firstIn[cell] = bird;
  }

  private void leave(int bird, int cell) {
    if (firstIn[cell] == bird) {
      firstIn[cell] = next[bird];
      return;
    }
    int before = firstIn[cell];
    while (next[before] != bird) {
      before = next[before];
    }
    next[before] = next[bird];
  }
}
