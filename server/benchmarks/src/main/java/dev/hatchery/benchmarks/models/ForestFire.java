package dev.hatchery.benchmarks.models;

import dev.hatchery.engine.model.SystemDef;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Trees stand on nine in ten of 500 by 500 plots, and the west edge is alight. In each tick a fire
 * passes to the trees on its four sides, and goes out.
 */
final class ForestFire {
  private static final int SIDE = 500;
  private static final int TICKS = 100;

  private static final String PLANT =
      """
      function()
        for plot = 0, 500 * 500 - 1 do
          local x = plot % 500
          local state = x == 0 and 'fire' or math.random() < 0.9 and 'tree' or 'clearing'
          world.ent(state, {x = x, y = plot // 500})
        end
      end""";
  private static final String BURN =
      """
      local function light(id)
        if world.has(id, 'tree') then
          world.unt(id, 'tree')
          world.tag(id, 'fire')
        end
      end
      return function(e)
        if e.x > 0 then light(e.id - 1) end
        if e.x < 499 then light(e.id + 1) end
        if e.y > 0 then light(e.id - 500) end
        if e.y < 499 then light(e.id + 500) end
        world.unt(e, 'fire')
        world.tag(e, 'ash')
      end""";

  private ForestFire() {}

  static Model model() {
    return new Model(
        "forest fire",
        TICKS,
        List.of(
            SystemDef.builder("plant").stage(SystemDef.STARTUP).script(PLANT),
            SystemDef.builder("burn").query("fire").script(BURN),
            SystemDef.builder("count")
                .script("function() world.res.outcome = world.count('ash') end")),
        ForestFire::run,
        "burnt",
        38_000,
        46_000);
  }

  private static double run(SplittableRandom random) {
    boolean[] trees = new boolean[SIDE * SIDE];
    // Every plot that has caught fire, in order. Those before `burnt` have gone out.
    int[] fires = new int[SIDE * (TICKS + 1)];
    int lit = 0;
    for (int plot = 0; plot < trees.length; plot++) {
      if (plot % SIDE == 0) {
        fires[lit++] = plot;
      } else {
        trees[plot] = random.nextDouble() < 0.9;
      }
    }
    int[] sides = {-1, 1, -SIDE, SIDE};
    int burnt = 0;
    for (int tick = 0; tick < TICKS; tick++) {
      for (int front = lit; burnt < front; burnt++) {
        int plot = fires[burnt];
        for (int side : sides) {
          int next = plot + side;
          boolean wraps = side == -1 && plot % SIDE == 0;
          if (!wraps && next >= 0 && next < trees.length && trees[next]) {
            trees[next] = false;
            fires[lit++] = next;
          }
        }
      }
    }
    return burnt;
  }
}
