package dev.hatchery.benchmarks.steps;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.value.JsonArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The time of a step in a loop over each operation, as a ratio to that in a plain loop. It runs in
 * the general tier, as a runaway does. It ends with the rows past {@link #TARGET}, and fails if a
 * function of a library or of {@code world} has no operation. An argument keeps only the rows that
 * match it.
 */
public final class StepTimes {
  /** At this ratio, the default {@code stepsPerRun} last about five seconds. */
  private static final double TARGET = 15;

  private static final long MIN_NANOS = 10_000_000;

  /** Enough for the JIT to compile a loop, as it soon does a runaway's. */
  private static final long MIN_STEPS = 8_000_000;

  private static final int ROUNDS = 3;

  private static final Scene PLAIN =
      Scene.named("plain loop")
          .locals("local t = {} for k = 1, 64 do t[k] = k end")
          .operations("s = (s + t[i % 64 + 1]) % 1000");

  private static final String FUNCTION_NAMES =
      """
      local names = {}
      for name, value in pairs(_G) do
        if type(value) == 'function' then names[#names + 1] = name end
        if type(value) == 'table' and name ~= '_G' then
          for key, member in pairs(value) do
            if type(member) == 'function' then names[#names + 1] = name .. '.' .. key end
          end
        end
      end
      return names""";

  private static final String SYSTEM =
      """
      function()
        %s
        local s, x = 0
        for i = 1, world.res.turns do %s end
        world.res.sink = x and s == 0 or false
      end""";

  private static final EngineOptions OPTIONS = options();

  /** What runs of a loop took, with their set-up. */
  private record Sample(long nanos, long steps) {}

  private StepTimes() {}

  private static EngineOptions options() {
    Limits limits = EngineOptions.standard().maxima();
    for (Limit bytes : List.of(Limit.BYTES_PER_CALL, Limit.BYTES_PER_RUN, Limit.WORLD_BYTES)) {
      limits = limits.with(bytes, 1L << 40);
    }
    return EngineOptions.standard().withLimits(limits, limits).withKernels(false);
  }

  static World world(String members) {
    return World.create(
        DocumentJson.read(
            () -> new JsonFactory().createParser("{" + members + "}"), "steps", Long.MAX_VALUE),
        OPTIONS);
  }

  private static Snapshot filled(Scene scene) {
    World world = world(scene.members());
    world.apply(new Command.Eval(scene.fill(), JsonArray.EMPTY));
    if (world.settings().lookBack() != null) {
      // Only ticks that have ended are kept, and a fraction lies between two.
      world.apply(new Command.Tick(1.0));
      world.apply(new Command.Tick(1.0));
    }
    return world.snapshot();
  }

  /** Nanoseconds a step: the least of a few rounds, which leaves out the JIT's warming up. */
  private static double measure(Snapshot filled, Scene scene, String operation) {
    World world = World.from(filled, OPTIONS);
    world.apply(
        new Command.Define(
            SystemDef.builder("loop")
                .stage(SystemDef.MANUAL)
                .script(SYSTEM.formatted(scene.locals(), operation))
                .build()));
    Sample setUp = run(world, 0);
    long setUpNanos = Math.min(setUp.nanos(), run(world, 0).nanos());
    long wanted = setUpNanos + Math.max(MIN_NANOS, setUpNanos);
    double least = Double.MAX_VALUE;
    long turns = 1;
    for (int round = 0; round < ROUNDS; ) {
      Sample sample = run(world, turns, scene.turnsPerRun());
      long steps = sample.steps() - setUp.steps();
      if ((sample.nanos() >= wanted && (steps >= MIN_STEPS || sample.nanos() >= 30 * wanted))
          || steps > Limit.STEPS_PER_RUN.standard()) {
        least = Math.min(least, (double) (sample.nanos() - setUpNanos) / steps);
        round++;
      } else {
        // If an earlier round was long enough, it had a pause or was not compiled yet.
        round = 0;
        least = Double.MAX_VALUE;
        turns *= steps < MIN_STEPS / 8 && sample.nanos() < 4 * wanted ? 8 : 2;
      }
    }
    return least;
  }

  private static Sample run(World world, long turns, long turnsPerRun) {
    Sample total = new Sample(0, 0);
    for (long left = turns; left > 0; left -= turnsPerRun) {
      Sample part = run(world, Math.min(left, turnsPerRun));
      total = new Sample(total.nanos() + part.nanos(), total.steps() + part.steps());
    }
    return total;
  }

  private static Sample run(World world, long turns) {
    world.apply(new Command.ClearEvents());
    world.apply(new Command.SetResource("turns", (double) turns));
    long nanos = Stopwatch.nanos(() -> world.apply(new Command.Run("loop", 1.0)));
    return new Sample(nanos, world.system("loop").lastSteps());
  }

  private static List<String> unmeasured(List<Scene> scenes) {
    String all =
        scenes.stream()
            .flatMap(scene -> scene.operations().stream())
            .collect(Collectors.joining("\n"));
    Result names = world("").apply(new Command.Eval(FUNCTION_NAMES, JsonArray.EMPTY)).result();
    return ((JsonArray) requireNonNull(((Result.OfValue) names).value()))
        .items().stream()
            .map(String::valueOf)
            .filter(name -> !Pattern.compile("\\b\\Q" + name + "\\E\\b").matcher(all).find())
            .toList();
  }

  public static void main(String[] arguments) {
    Pattern wanted = Pattern.compile(arguments.length == 0 ? "" : arguments[0]);
    List<Scene> scenes =
        Stream.concat(LuaOperations.scenes().stream(), WorldOperations.scenes().stream()).toList();
    List<String> unmeasured = unmeasured(scenes);
    List<String> slow = new ArrayList<>();
    double plain = Double.MAX_VALUE;
    for (int round = 0; round < 10; round++) {
      plain = Math.min(plain, measure(filled(PLAIN), PLAIN, PLAIN.operations().get(0)));
    }
    System.out.printf(Locale.ROOT, "%nA plain loop takes %.2f ns a step.%n%n", plain);
    System.out.println("| scene | operation | ns a step | over a plain loop |\n|---|---|---|---|");
    for (Scene scene : scenes) {
      List<String> operations =
          scene.operations().stream()
              .filter(operation -> wanted.matcher(scene.name() + ": " + operation).find())
              .toList();
      if (operations.isEmpty()) {
        continue;
      }
      Snapshot filled = filled(scene);
      for (String operation : operations) {
        double nanos = measure(filled, scene, operation);
        String row =
            String.format(
                Locale.ROOT,
                "| %s | `%s` | %.2f | %.1f |",
                scene.name(),
                operation,
                nanos,
                nanos / plain);
        System.out.println(row);
        if (nanos / plain > TARGET) {
          slow.add(row);
        }
      }
    }
    System.out.printf(Locale.ROOT, "%n%d are past the target of %.0f:%n", slow.size(), TARGET);
    slow.forEach(System.out::println);
    if (!unmeasured.isEmpty()) {
      throw new IllegalStateException("add operations that call " + unmeasured);
    }
  }
}
