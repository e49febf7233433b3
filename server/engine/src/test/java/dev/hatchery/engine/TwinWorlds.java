package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One world with the fast tiers and one without, which must answer everything alike. */
final class TwinWorlds {
  /** Leaves a world of a few pages with a short one before a full one, so that rows have gaps. */
  static final String SHORTEN_FIRST_PAGE = " for id = 101, 1024 do world.del(id) end";

  /**
   * A generated script may use all its steps, and the default would last minutes in a test's JVM.
   */
  private static final Limits FEW_STEPS = Limits.UNSET.with(Limit.STEPS_PER_RUN, 20_000_000);

  TestWorld fast;
  private TestWorld plain;
  private final String label;
  private final List<Snapshot> fastSnapshots = new ArrayList<>();
  private final List<Snapshot> plainSnapshots = new ArrayList<>();

  /** The label is shown if they differ. */
  TwinWorlds(String document, String label) {
    fast = new TestWorld(document);
    plain = new TestWorld(document, EngineOptions.standard().withKernels(false));
    this.label = label;
  }

  /**
   * Takes a top level, a bar, and the body of a function of {@code e}. The script's first statement
   * keeps it out of the kernel tier.
   */
  static String scriptOfCase(String line) {
    return line.replace("|", "return function(e) e.seen = 'yes'") + " end";
  }

  /** Does the same to both, and gives the answer or the problem. */
  Object both(Function<TestWorld, Object> action) {
    Object expected = attempt(plain, action);
    assertThat(attempt(fast, action)).as(label).isEqualTo(expected);
    return expected;
  }

  Object limit(Limit limit, long value) {
    return both(
        twin -> {
          Settings settings = twin.world.settings().withLimits(FEW_STEPS.with(limit, value));
          return twin.world.apply(
              new Command.Apply(settings, twin.world.definitions(), JsonObject.EMPTY));
        });
  }

  Object tick() {
    Object outcome = both(TestWorld::tick);
    both(twin -> twin.world.systems().stream().map(TwinWorlds::record).toList());
    both(twin -> twin.world.bytes());
    return outcome;
  }

  /** Compares so many ticks, and then the states. */
  void compareOver(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
      tick();
    }
    compareStates();
  }

  /** Goes on with worlds that start from snapshots of these. */
  void fork() {
    EngineOptions options = EngineOptions.standard();
    fast = new TestWorld(World.from(fast.world.snapshot(), options));
    plain = new TestWorld(World.from(plain.world.snapshot(), options.withKernels(false)));
  }

  /** Takes snapshots, which later ticks must leave alone. */
  void snapshot() {
    fastSnapshots.add(fast.world.snapshot());
    plainSnapshots.add(plain.world.snapshot());
  }

  void compareStates() {
    both(TestWorld::entities);
    snapshot();
    assertThat(fastSnapshots.stream().map(Snapshot::hash).toList())
        .as(label)
        .isEqualTo(plainSnapshots.stream().map(Snapshot::hash).toList());
    fast.checkStorage();
  }

  /** All but times, and advice on the kernel tier. */
  private static List<Object> record(SystemStatus status) {
    return Arrays.asList(
        status.lastSteps(),
        status.runs(),
        status.lastError(),
        status.warnings().stream().filter(text -> !text.contains("general tier")).toList());
  }

  private static Object attempt(TestWorld world, Function<TestWorld, Object> action) {
    try {
      return action.apply(world);
    } catch (HatcheryException e) {
      return e.problem();
    }
  }
}
