package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpaceTest {
  private static final List<Double> RADII = List.of(0.0, 1e-12, 1.0, 3.0, 40.0, 1e7, 1e200);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void everySearchEqualsBruteForce(long seed) {
    Random random = new Random(seed);
    int dimensions = 2 + (int) (seed % 2);
    TestWorld world =
        new TestWorld(dimensions == 2 ? "{}" : "{position: ['pos.x', 'pos.y', 'pos.z']}");
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      double[] point = point(random, dimensions, points);
      points.add(point);
      Map<String, Object> data =
          dimensions == 2
              ? Map.of("x", point[0], "y", point[1])
              : Map.of("pos", Map.of("x", point[0], "y", point[1], "z", point[2]));
      world.world.apply(new Command.Create(Spawn.of(i % 3 == 0 ? "a,b" : "a", data)));
    }
    world.spawn("a,b", "{x: 0, pos: {x: 0, y: 0}}");

    for (double radius : RADII) {
      List<List<Integer>> pairs = new ArrayList<>();
      for (int a = 1; a <= points.size(); a++) {
        for (int b = 1; b <= points.size(); b++) {
          if (a != b && isWithin(points.get(a - 1), points.get(b - 1), radius)) {
            pairs.add(List.of(a, b));
          }
        }
      }
      Object ordered = Values.of(pairs.stream().filter(pair -> pair.get(1) % 3 == 1).toList());
      assertThat(pairsOf(world, "query: 'a', combine: 2, within: " + radius))
          .isEqualTo(Values.of(pairs.stream().filter(pair -> pair.get(0) < pair.get(1)).toList()));
      assertThat(pairsOf(world, "query: 'a', against: 'b', within: " + radius)).isEqualTo(ordered);
      assertThat(
              world.eval(
                  "local t = json.array() for a in world.select('a') do for _, b in ipairs(world.near(a, "
                      + radius
                      + ", 'b')) do t[#t + 1] = {a, b} end end return t"))
          .isEqualTo(ordered);
      assertThat(
              world.eval(
                  "world.tag(2, 'few') world.tag(121, 'few') return #world.near(1, "
                      + radius
                      + ", 'few')"))
          .isEqualTo(pairs.contains(List.of(1, 2)) ? 1.0 : 0.0);
      assertThat(world.world.snapshot().near(points.get(0), radius))
          .containsExactly(
              LongStream.rangeClosed(1, points.size())
                  .filter(id -> isWithin(points.get(0), points.get((int) id - 1), radius))
                  .toArray());
    }
  }

  /** Lattice points, for exact ties; crowds on one point; and outliers far from all. */
  private static double[] point(Random random, int dimensions, List<double[]> earlier) {
    if (!earlier.isEmpty() && random.nextInt(5) == 0) {
      return earlier.get(random.nextInt(Math.min(3, earlier.size())));
    }
    double offset = List.of(0.0, 0.0, 0.0, -1e6, 1e15, -1e300).get(random.nextInt(6));
    return IntStream.range(0, dimensions)
        .mapToDouble(
            axis ->
                offset
                    + (random.nextBoolean() ? random.nextInt(9) - 4 : random.nextGaussian() * 20))
        .toArray();
  }

  private static boolean isWithin(double[] a, double[] b, double radius) {
    if (radius > 1e100) {
      return Math.abs(a[0] - b[0]) <= radius;
    }
    double squared = 0;
    for (int axis = 0; axis < a.length; axis++) {
      squared += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    }
    return squared <= radius * radius;
  }

  private static Object pairsOf(TestWorld world, String members) {
    world.eval("world.res.pairs = json.array()");
    world.system("pairs", members, "function(a, b) table.insert(world.res.pairs, {a, b}) end");
    world.run("pairs");
    return world.resource("pairs");
  }

  @Test
  void positionsAreThoseFromWhenTheSystemStarted() {
    TestWorld world =
        new TestWorld(
            "{entities: [{data: {x: 0, y: 0}}, {data: {x: 1, y: 0}}, {data: {x: 50, y: 0}}]}");
    world.system(
        "s",
        "query: ''",
        "function(e) e.x += 100 e.seen = world.near(e, 2) e.origin = #world.near({x = 0, y = 0}, 2, '') end");
    world.tick();
    assertThat(world.column("seen")).containsExactly(json("[2]"), json("[1]"), json("[]"));
    assertThat(world.column("origin")).containsOnly(2.0);
  }
}
