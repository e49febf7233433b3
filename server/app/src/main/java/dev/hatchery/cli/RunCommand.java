package dev.hatchery.cli;

import dev.hatchery.cli.sweep.LocalRuns;
import dev.hatchery.cli.sweep.RemoteRuns;
import dev.hatchery.cli.sweep.Runs;
import dev.hatchery.cli.sweep.Sampling;
import dev.hatchery.cli.sweep.SweepReport;
import dev.hatchery.cli.sweep.SweepRunner;
import dev.hatchery.cli.sweep.Trials;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.ProblemException;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.Plugins;
import dev.hatchery.server.StartupException;
import dev.hatchery.server.worldfile.WorldFile;
import dev.hatchery.server.worldfile.WorldFileException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description =
        "Run a world file with no server, and print its final export; or sweep its parameters, and print a table.")
final class RunCommand implements Callable<Integer> {
  /** Enough to keep a few nodes busy, whose cores are not known here. */
  private static final int DEFAULT_REMOTE_JOBS = 16;

  private static final int MAX_JOBS = 1024;

  /** Outlasts a cluster's failover, since hours of work may be at stake. */
  private static final Duration RETRY_WINDOW = Duration.ofSeconds(45);

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "A world document or an export, in JSON or YAML.")
  private Path file = Path.of("");

  @Option(
      names = "--ticks",
      required = true,
      paramLabel = "N",
      description = "How many ticks to run, unless a script stops the world first.")
  private long ticks;

  @Option(names = "--seed", paramLabel = "N", description = "Replaces the file's seed.")
  private @Nullable Long seed;

  @Option(
      names = "--collect",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "PATH",
      description =
          "Record these resources after each tick, as CSV. Without --csv, print that in place of the export.")
  private List<String> collect = List.of();

  @Option(
      names = "--csv",
      paramLabel = "FILE",
      description = "Write what is collected to this file.")
  private @Nullable Path csv;

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "Load native systems from the jars here.")
  private @Nullable Path pluginFolder;

  @Mixin private final SweepOptions sweep = new SweepOptions();

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "How many runs at a time (default: one a core, or 16 with --url).")
  private @Nullable Integer jobs;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "Run as forks on this server or cluster, and delete them afterwards. HATCHERY_URL is not read.")
  private @Nullable String url;

  @Mixin private final ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    checkFlags();
    collect = collect.stream().distinct().toList();
    PrintWriter out = spec.commandLine().getOut();
    ProgressLine progress = new ProgressLine(spec.commandLine().getErr());
    try (Plugins plugins = new Plugins(pluginFolder)) {
      EngineOptions engine = EngineOptions.standard().withNatives(plugins.systems());
      WorldFile source = WorldFile.read(file, this::checkNotOverwritten);
      source.warnings().forEach(warning -> progress.note("warning: " + warning));
      boolean done = true;
      if (sweep.anyGiven() || url != null) {
        done = runSweep(source, engine, out, progress);
      } else {
        new SingleRun(source, ticks, collect, progress).run(seed, withCores(engine, 1), csv, out);
      }
      if (out.checkError()) {
        throw new IOException("cannot write to standard output");
      }
      return done ? ExitCode.OK : ExitCode.FAILED;
    } catch (WorldFileException e) {
      progress.note(String.valueOf(e.getMessage()));
      return ExitCode.FAILED;
    } catch (StartupException | HatcheryException e) {
      progress.note("hatchery: " + e.getMessage());
      return ExitCode.FAILED;
    } catch (dev.hatchery.client.HatcheryException e) {
      progress.note(
          "hatchery: "
              + (e instanceof ProblemException refusal
                  ? ClientCommand.describe(refusal.problem())
                  : e.getMessage()));
      return ClientCommand.exitCodeOf(e);
    }
  }

  private void checkFlags() {
    require(ticks >= 0, "--ticks must be 0 or more");
    require(csv == null || !collect.isEmpty() || sweep.anyGiven(), "--csv needs --collect");
    require(
        jobs == null || (jobs >= 1 && jobs <= MAX_JOBS), "--jobs must be from 1 to " + MAX_JOBS);
    require(
        url == null || pluginFolder == null, "with --url, it is the server that needs --plugins");
    require(!isSame(csv, sweep.entitiesCsv), "--csv and --entities-csv must be different files");
  }

  private void checkNotOverwritten(Path source) {
    require(
        !isSame(source, csv) && !isSame(source, sweep.entitiesCsv),
        "the world is read from " + source + "; write the table to another file");
  }

  private static boolean isSame(@Nullable Path one, @Nullable Path other) {
    try {
      return one != null
          && other != null
          && Files.isSameFile(one.toAbsolutePath().normalize(), other.toAbsolutePath().normalize());
    } catch (IOException absent) {
      return false;
    }
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  private <T> T fromFlags(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
  }

  /** The cores that whole runs leave idle help with their kernels. */
  private static EngineOptions withCores(EngineOptions engine, int runsAtOnce) {
    int cores = Runtime.getRuntime().availableProcessors();
    return engine.withHelpers(ForkJoinPool.commonPool(), Math.max(1, cores / runsAtOnce));
  }

  private boolean runSweep(
      WorldFile source, EngineOptions engine, PrintWriter out, ProgressLine progress)
      throws IOException {
    Trials trials = fromFlags(() -> sweep.trials(source.document(), seed));
    Sampling sampling = fromFlags(() -> sweep.sampling(ticks, collect));
    int usual = url == null ? Runtime.getRuntime().availableProcessors() : DEFAULT_REMOTE_JOBS;
    int atOnce = Math.min(trials.size(), jobs == null ? usual : jobs);
    SweepReport.Outputs outputs =
        new SweepReport.Outputs(out, csv, sweep.entitiesCsv, !sweep.anyGiven());
    try (Hatchery hatchery = url == null ? null : connect(url)) {
      Runs runs =
          hatchery == null
              ? new LocalRuns(source.document(), withCores(engine, atOnce))
              : new RemoteRuns(
                  hatchery, source.document(), warning -> progress.note("warning: " + warning));
      return new SweepRunner(source, trials, sampling, runs).run(atOnce, outputs, progress);
    }
  }

  /** Asks once without patience first, so that a wrong address is told at once. */
  private Hatchery connect(String server) {
    try (Hatchery first = fromFlags(() -> connection.connect(server, Duration.ofSeconds(1)))) {
      first.worlds();
    }
    return connection.connect(server, RETRY_WINDOW);
  }
}
