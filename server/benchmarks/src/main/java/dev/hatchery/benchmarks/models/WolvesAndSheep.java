package dev.hatchery.benchmarks.models;

import dev.hatchery.engine.model.SystemDef;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * 1,000 sheep and 500 wolves wander over 100 by 100 patches, whose grass regrows in ten ticks. A
 * step costs one unit of energy, grass gives 5 and a sheep 13. A parent shares its energy with its
 * young.
 */
final class WolvesAndSheep {
  private static final int SIDE = 100;
  private static final int TICKS = 100;
  private static final int REGROWTH = 10;

  private static final String STOCK =
      """
      function()
        -- The patch at x, y gets the id y * 100 + x + 1.
        for _ = 1, 100 * 100 do
          world.ent('patch', {bare = math.random(2) == 1 and math.random(10) or 0})
        end
        for n = 1, 1500 do
          world.ent(n <= 1000 and 'sheep' or 'wolf', {x = math.random(0, 99), y = math.random(0, 99),
                                                      energy = math.random(n <= 1000 and 10 or 26)})
        end
      end""";
  private static final String ANIMAL =
      """
      local shuffled = require('shuffled')
      local function patchOf(e) return e.y * 100 + e.x + 1 end
      local function wander(e)
        local dx, dy
        repeat
          dx, dy = math.random(-1, 1), math.random(-1, 1)
          local x, y = e.x + dx, e.y + dy
        until (dx ~= 0 or dy ~= 0) and x >= 0 and x < 100 and y >= 0 and y < 100
        e.x, e.y, e.energy = e.x + dx, e.y + dy, e.energy - 1
      end
      local function liveOn(e, needed, fertility)
        if e.energy < needed then
          world.del(e)
        elseif math.random() < fertility then
          e.energy /= 2
          world.spawn{prototype = e}
        end
      end
      """;
  private static final String GRAZE =
      """
      return function()
        for _, sheep in ipairs(shuffled('sheep')) do
          wander(sheep)
          local patch = world.get(patchOf(sheep))
          if patch.bare == 0 then patch.bare, sheep.energy = 10, sheep.energy + 5 end
          liveOn(sheep, 1, 0.4)
        end
      end""";
  private static final String HUNT =
      """
      return function()
        local herds = {}
        for sheep in world.select('sheep') do
          local herd = herds[patchOf(sheep)]
          if herd then herd[#herd + 1] = sheep else herds[patchOf(sheep)] = {sheep} end
        end
        for _, wolf in ipairs(shuffled('wolf')) do
          wander(wolf)
          local herd = herds[patchOf(wolf)]
          if herd and herd[1] then
            world.del(table.remove(herd, math.random(#herd)))
            wolf.energy += 13
          end
          liveOn(wolf, 0, 0.2)
        end
        world.res.outcome = world.count('sheep')
      end""";

  private static final class Animal {
    int x;
    int y;
    double energy;
    boolean alive = true;

    /** The next sheep on the same patch, while the wolves hunt. */
    @Nullable Animal beside;

    Animal(int x, int y, double energy) {
      this.x = x;
      this.y = y;
      this.energy = energy;
    }

    int patch() {
      return y * SIDE + x;
    }
  }

  private final SplittableRandom random;
  private final int[] bare = new int[SIDE * SIDE];
  private final @Nullable Animal[] herds = new Animal[SIDE * SIDE];
  private final List<Animal> sheep = new ArrayList<>();
  private final List<Animal> wolves = new ArrayList<>();

  private WolvesAndSheep(SplittableRandom random) {
    this.random = random;
    Arrays.setAll(bare, patch -> random.nextBoolean() ? random.nextInt(REGROWTH) + 1 : 0);
    for (int n = 0; n < 1500; n++) {
      int energy = random.nextInt(n < 1000 ? 10 : 26) + 1;
      (n < 1000 ? sheep : wolves)
          .add(new Animal(random.nextInt(SIDE), random.nextInt(SIDE), energy));
    }
  }

  static Model model() {
    return new Model(
        "wolves and sheep",
        TICKS,
        List.of(
            SystemDef.builder("stock").stage(SystemDef.STARTUP).script(STOCK),
            SystemDef.builder("graze").script(ANIMAL + GRAZE),
            SystemDef.builder("hunt").script(ANIMAL + HUNT),
            SystemDef.builder("regrow")
                .query("patch")
                .script("function(e) if e.bare > 0 then e.bare -= 1 end end")),
        WolvesAndSheep::run,
        "sheep",
        100,
        6_000);
  }

  private static double run(SplittableRandom random) {
    WolvesAndSheep meadow = new WolvesAndSheep(random);
    for (int tick = 0; tick < TICKS; tick++) {
      meadow.graze();
      meadow.hunt();
      meadow.regrow();
    }
    return meadow.sheep.size();
  }

  private void graze() {
    Shuffle.inPlace(sheep, random);
    for (int turn = 0, adults = sheep.size(); turn < adults; turn++) {
      Animal one = sheep.get(turn);
      wander(one);
      if (bare[one.patch()] == 0) {
        bare[one.patch()] = REGROWTH;
        one.energy += 5;
      }
      liveOn(one, 1, 0.4, sheep);
    }
  }

  private void hunt() {
    Arrays.fill(herds, null);
    for (Animal one : sheep) {
      if (one.alive) {
        one.beside = herds[one.patch()];
        herds[one.patch()] = one;
      }
    }
    Shuffle.inPlace(wolves, random);
    for (int turn = 0, adults = wolves.size(); turn < adults; turn++) {
      Animal wolf = wolves.get(turn);
      wander(wolf);
      Animal prey = pickAlive(herds[wolf.patch()]);
      if (prey != null) {
        prey.alive = false;
        wolf.energy += 13;
      }
      liveOn(wolf, 0, 0.2, wolves);
    }
    sheep.removeIf(one -> !one.alive);
    wolves.removeIf(one -> !one.alive);
  }

  private @Nullable Animal pickAlive(@Nullable Animal herd) {
    Animal picked = null;
    int seen = 0;
    for (Animal one = herd; one != null; one = one.beside) {
      if (one.alive && random.nextInt(++seen) == 0) {
        picked = one;
      }
    }
    return picked;
  }

  private void regrow() {
    for (int patch = 0; patch < bare.length; patch++) {
      bare[patch] = Math.max(bare[patch] - 1, 0);
    }
  }

  private void wander(Animal animal) {
    while (true) {
      int way = random.nextInt(9);
      int x = animal.x + way % 3 - 1;
      int y = animal.y + way / 3 - 1;
      if (way != 4 && x >= 0 && x < SIDE && y >= 0 && y < SIDE) {
        animal.x = x;
        animal.y = y;
        animal.energy--;
        return;
      }
    }
  }

  private void liveOn(Animal animal, double needed, double fertility, List<Animal> kin) {
    if (animal.energy < needed) {
      animal.alive = false;
    } else if (random.nextDouble() < fertility) {
      animal.energy /= 2;
      kin.add(new Animal(animal.x, animal.y, animal.energy));
    }
  }
}
