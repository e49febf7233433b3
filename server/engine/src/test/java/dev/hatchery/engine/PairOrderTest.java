package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.space.Geometry;
import dev.hatchery.engine.space.Pairs;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A kernel lists its pairs all at once, where the general tier searches around each entity. */
class PairOrderTest {
  /** Its results depend on the order of the calls, and on which entity is the first. */
  private static final String MEET =
      "function(a, b) a.met, b.met = (a.met * 3 + b.met + b.id) % 1009, (b.met * 5 + a.id) % 1009 end";

  /** Halves give exact ties, and some lie on one spot, far away or nowhere. */
  private static final String POPULATE =
      """
      local function place() return %1$s + (math.random() < 0.5 and math.random(-%2$d, %2$d) / 2 or (math.random() - 0.5) * %2$d) end
      for i = 1, %3$d do
        local e = world.ent(i %% 9 == 0 and 'idle' or 'm', {x = place(), y = place(), z = place(), met = 0})
        if i %% 17 == 0 then e.x, e.y, e.z = 1, 1, 1 elseif i %% 23 == 0 then e.x += %4$s elseif i %% 29 == 0 then e.y = nil end
      end""";

  static IntStream seeds() {
    return IntStream.range(0, 150);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aKernelMeetsPairsInTheSameOrderAndAtTheSameCost(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    boolean flat = random.nextBoolean();
    TwinWorlds twins =
        new TwinWorlds(
            "{seed: %d, position: ['x', 'y'%s], wrap: [%s]}"
                .formatted(
                    seed,
                    flat ? "" : ", 'z'",
                    pick(random, List.of("", "", "20, 12.5", "0, 16", flat ? "5, 5" : "9, 9, 5"))),
            "seed " + seed);
    String populate =
        POPULATE.formatted(
            pick(random, List.of("0", "0", "-1e6", "1e15")),
            pick(random, List.of(8, 20, 60)),
            pick(random, List.of(3, 40, 300)),
            pick(random, List.of("1e3", "1e3", "1e17", "1e300")));
    String members = "query: 'm', combine: 2, within: " + pick(random, List.of(0, 0.3, 1, 2.5, 3));
    twins.both(world -> world.eval(populate));
    twins.both(world -> world.system("meet", members, MEET));

    twins.compareOver(2);

    assertThat(twins.fast.world.systems().get(0))
        .extracting(SystemStatus::tier, SystemStatus::runs, SystemStatus::warnings)
        .containsExactly(SystemStatus.Tier.KERNEL, 2L, List.of());
  }

  /** On so large a torus, rounding makes a search across the edge test every point. */
  @ParameterizedTest
  @CsvSource({"1e4, true", "1e15, false"})
  void pairsAreNotListedWhereEachSearchWouldTestAllPoints(String side, boolean listed) {
    TestWorld world = new TestWorld("{wrap: [%1$s, %1$s]}".formatted(side));
    world.eval("for i = 1, 2000 do world.ent('m', {x = i * 0.37, y = 0}) end");
    Snapshot now = world.world.snapshot();
    int[] rows = IntStream.range(0, 2000).toArray();
    Pairs pairs =
        new Pairs(
            now.rows(),
            new Pairs.Side(rows, rows),
            null,
            0.05,
            new Geometry(now.settings()),
            RulesVersion.newest());

    assertThat(pairs.list() != null).isEqualTo(listed);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
