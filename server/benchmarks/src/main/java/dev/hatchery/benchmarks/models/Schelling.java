package dev.hatchery.benchmarks.models;

import dev.hatchery.engine.model.SystemDef;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * 8,000 residents of two kinds live on 100 by 100 lots. One with fewer than eight of its own kind
 * within two lots moves to a random vacant one.
 */
final class Schelling {
  private static final int SIDE = 100;
  private static final int RESIDENTS = 8_000;
  private static final int TICKS = 20;

  private static final String SETTLE =
      """
      function()
        local town = {}
        for lot = 1, 100 * 100 do town[lot] = 0 end
        for n = 1, 8000 do
          local x, y
          repeat x, y = math.random(100), math.random(0, 99) until town[y * 100 + x] == 0
          town[y * 100 + x] = n % 2 + 1
          world.ent('resident', {x = x, y = y, kind = n % 2 + 1, content = false})
        end
        world.res.town = town
      end""";
  private static final String RELOCATE =
      """
      local shuffled = require('shuffled')
      local function alike(town, x, y, kind)
        local count = 0
        for row = math.max(y - 2, 0), math.min(y + 2, 99) do
          for column = math.max(x - 2, 1), math.min(x + 2, 100) do
            if town[row * 100 + column] == kind then count += 1 end
          end
        end
        return count - 1
      end
      return function()
        local town, content = world.res.town, 0
        for _, e in ipairs(shuffled('resident')) do
          e.content = alike(town, e.x, e.y, e.kind) >= 8
          if e.content then
            content += 1
          else
            local x, y
            repeat x, y = math.random(100), math.random(0, 99) until town[y * 100 + x] == 0
            town[e.y * 100 + e.x] = 0
            town[y * 100 + x] = e.kind
            e.x, e.y = x, y
          end
        end
        world.res.outcome = content
      end""";

  private Schelling() {}

  static Model model() {
    return new Model(
        "Schelling",
        TICKS,
        List.of(
            SystemDef.builder("settle").stage(SystemDef.STARTUP).script(SETTLE),
            SystemDef.builder("relocate").script(RELOCATE)),
        Schelling::run,
        "content",
        7_800,
        RESIDENTS);
  }

  private static double run(SplittableRandom random) {
    byte[] town = new byte[SIDE * SIDE];
    int[] homes = new int[RESIDENTS];
    for (int resident = 0; resident < RESIDENTS; resident++) {
      homes[resident] = vacantLot(town, random);
      town[homes[resident]] = (byte) (resident % 2 + 1);
    }
    int[] turns = IntStream.range(0, RESIDENTS).toArray();
    int content = 0;
    for (int tick = 0; tick < TICKS; tick++) {
      Shuffle.inPlace(turns, random);
      content = 0;
      for (int resident : turns) {
        int home = homes[resident];
        if (alike(town, home % SIDE, home / SIDE, town[home]) >= 8) {
          content++;
        } else {
          homes[resident] = vacantLot(town, random);
          town[homes[resident]] = town[home];
          town[home] = 0;
        }
      }
    }
    return content;
  }

  private static int vacantLot(byte[] town, SplittableRandom random) {
    int lot = random.nextInt(town.length);
    while (town[lot] != 0) {
      lot = random.nextInt(town.length);
    }
    return lot;
  }

  private static int alike(byte[] town, int x, int y, byte kind) {
    int count = 0;
    for (int row = Math.max(y - 2, 0); row < Math.min(y + 3, SIDE); row++) {
      for (int column = Math.max(x - 2, 0); column < Math.min(x + 3, SIDE); column++) {
        count += town[row * SIDE + column] == kind ? 1 : 0;
      }
    }
    return count - 1;
  }
}
