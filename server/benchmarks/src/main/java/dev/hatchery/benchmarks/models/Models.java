package dev.hatchery.benchmarks.models;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.Amount;
import dev.hatchery.engine.value.JsonObject;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.regex.Pattern;

/**
 * Times whole runs of each model on one thread, and prints a Markdown table. Hatchery's run is a
 * fork with a new seed, its set-up and all its ticks. As in a sweep, it takes over the last run's
 * loaded scripts. An argument keeps only the models whose names match it.
 */
public final class Models {
  private static final Duration WARM_UP = Duration.ofSeconds(5);
  private static final int RUNS = 15;
  private static final EngineOptions OPTIONS = EngineOptions.standard();
  private static final Command TICK = new Command.Tick(1.0);

  /** Chance alone all but never puts two means this many standard errors apart. */
  private static final int MAX_STANDARD_ERRORS = 4;

  private record Measured(double medianMillis, double meanOutcome, double standardError) {}

  private Models() {}

  public static void main(String[] arguments) {
    Pattern wanted = Pattern.compile(arguments.length == 0 ? "" : arguments[0]);
    System.out.println(
        "\n| model, ms a run | Hatchery | plain Java | time over Java's | mean outcomes |\n"
            + "|---|---|---|---|---|");
    for (Model model :
        List.of(WolvesAndSheep.model(), Flocking.model(), Schelling.model(), ForestFire.model())) {
      if (wanted.matcher(model.name()).find()) {
        Snapshot start = define(model);
        Measured ours = measure(model, seed -> run(start, seed, model.ticks()));
        Measured plain =
            measure(model, seed -> model.plainJava().applyAsDouble(new SplittableRandom(seed)));
        checkAlike(model, ours, plain);
        System.out.printf(
            Locale.ROOT,
            "| %s | %.1f | %.1f | %.1f | %,.0f and %,.0f %s |%n",
            model.name(),
            ours.medianMillis,
            plain.medianMillis,
            ours.medianMillis / plain.medianMillis,
            ours.meanOutcome,
            plain.meanOutcome,
            model.outcome());
      }
    }
  }

  private static Snapshot define(Model model) {
    Amount side = new Amount.Fixed(model.torus());
    Settings settings = Settings.builder().wrap(Settings.Wrap.of(List.of(side, side))).build();
    World world = World.create(WorldDocument.named("model").withSettings(settings), OPTIONS);
    world.apply(new Command.SetResource("p", JsonObject.of(model.parameters())));
    model.definitions().forEach(definition -> world.apply(new Command.Define(definition)));
    return world.snapshot();
  }

  private static double run(Snapshot start, long seed, int ticks) {
    World world = World.fork(start, seed, JsonObject.EMPTY, OPTIONS);
    for (int tick = 0; tick < ticks; tick++) {
      world.apply(TICK);
    }
    world.retire();
    return (Double) requireNonNull(world.resource("outcome"));
  }

  /** The warm-up goes over the seeds that are then timed, so no outcome depends on the clock. */
  private static Measured measure(Model model, LongToDoubleFunction run) {
    long warmUntil = System.nanoTime() + WARM_UP.toNanos();
    for (int i = 0; System.nanoTime() < warmUntil; i++) {
      check(model, run.applyAsDouble(i % RUNS));
    }
    long[] nanos = new long[RUNS];
    double[] outcomes = new double[RUNS];
    for (int seed = 0; seed < RUNS; seed++) {
      long started = System.nanoTime();
      double outcome = run.applyAsDouble(seed);
      nanos[seed] = System.nanoTime() - started;
      check(model, outcome);
      outcomes[seed] = outcome;
    }
    Arrays.sort(nanos);
    double mean = Arrays.stream(outcomes).sum() / RUNS;
    double squares = Arrays.stream(outcomes).map(each -> (each - mean) * (each - mean)).sum();
    return new Measured(nanos[RUNS / 2] / 1e6, mean, Math.sqrt(squares / (RUNS - 1) / RUNS));
  }

  /** One run's range is so wide that even birds that never steer would end within it. */
  private static void checkAlike(Model model, Measured ours, Measured plain) {
    double allowed = MAX_STANDARD_ERRORS * Math.hypot(ours.standardError, plain.standardError);
    if (Math.abs(ours.meanOutcome - plain.meanOutcome) > allowed) {
      throw new IllegalStateException(
          model.name() + " differs between Hatchery, " + ours + ", and plain Java, " + plain);
    }
  }

  private static void check(Model model, double outcome) {
    if (!(outcome >= model.least() && outcome <= model.most())) {
      throw new IllegalStateException(
          model.name() + " ended with " + outcome + " " + model.outcome());
    }
  }
}
