package dev.hatchery.cli;

import dev.hatchery.cli.luatest.JunitReport;
import dev.hatchery.cli.luatest.TestFiles;
import dev.hatchery.cli.luatest.TestResult;
import dev.hatchery.cli.luatest.TestRunner;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.SourceWarnings;
import dev.hatchery.server.Plugins;
import dev.hatchery.server.StartupException;
import dev.hatchery.server.worldfile.WorldFile;
import dev.hatchery.server.worldfile.WorldFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "test", description = "Run a world's Lua tests, with no server.")
final class TestCommand implements Callable<Integer> {
  private static final int SHOWN_SKIPS = 5;

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "FILE", description = "A world document, in JSON or YAML.")
  private Path file = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "TEST",
      description = "Test files, or folders of *_test.lua (default: the world file's folder).")
  private List<Path> tests = List.of();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results here, as JUnit XML.")
  private @Nullable Path junit;

  @Option(names = "--watch", description = "Run again whenever the world or a test is saved.")
  private boolean watch;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail a test that takes longer (default: ${DEFAULT-VALUE}).")
  private int timeoutSeconds = 60;

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "Load native systems from the jars here.")
  private @Nullable Path pluginFolder;

  @Override
  public Integer call() throws IOException {
    if (timeoutSeconds < 1) {
      throw new ParameterException(spec.commandLine(), "--timeout must be 1 or more");
    }
    // Since TEST and this are both paths, a slip would write the report over a source.
    if (junit != null && junit.toString().matches("(?is).*\\.(lua|ya?ml|json)")) {
      throw new ParameterException(
          spec.commandLine(), "--junit names the XML file to write, not " + junit);
    }
    try (Plugins plugins = new Plugins(pluginFolder)) {
      EngineOptions engine = EngineOptions.standard().withNatives(plugins.systems());
      while (true) {
        FileWatch files = new FileWatch();
        boolean passed = runAll(engine, files);
        if (!watch) {
          return passed ? ExitCode.OK : ExitCode.FAILED;
        }
        note("Waiting for a change.");
        files.awaitChange();
      }
    } catch (StartupException e) {
      note("hatchery: " + e.getMessage());
      return ExitCode.FAILED;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return ExitCode.OK;
    }
  }

  private boolean runAll(EngineOptions engine, FileWatch files) throws IOException {
    List<TestResult> results = new ArrayList<>();
    try {
      runFiles(
          engine,
          files,
          result -> {
            results.add(result);
            print(result);
          });
      long failed = results.stream().filter(result -> result.failure() != null).count();
      Terminal.line(
          spec.commandLine().getOut(),
          (results.size() - failed) + " passed, " + failed + " failed");
    } catch (WorldFileException e) {
      String failure = String.valueOf(e.getMessage());
      note(failure);
      results.add(TestResult.unloadable(file.toString(), failure));
    }
    if (junit != null) {
      JunitReport.write(junit, results);
    }
    return results.stream().allMatch(result -> result.failure() == null);
  }

  private void runFiles(EngineOptions engine, FileWatch files, Consumer<TestResult> results)
      throws IOException {
    WorldFile source = WorldFile.read(file, files::add);
    TestRunner runner = new TestRunner(source, engine, Duration.ofSeconds(timeoutSeconds));
    Stream.concat(source.warnings().stream(), SourceWarnings.of(source.document()).stream())
        .forEach(warning -> note("warning: " + warning));
    List<Path> places = tests.isEmpty() ? List.of(file.resolveSibling(".")) : tests;
    places.forEach(place -> files.add(place, () -> TestFiles.find(List.of(place))));
    List<Path> found = TestFiles.find(places);
    found.forEach(files::add);
    if (found.isEmpty()) {
      String folder = places.get(0).toAbsolutePath().normalize().toString();
      results.accept(
          TestResult.unloadable(folder, "there is no *" + TestFiles.SUFFIX + " file here"));
    }
    found.forEach(test -> runner.run(test, results));
  }

  private void print(TestResult result) {
    String failure = result.failure();
    Terminal.line(
        spec.commandLine().getOut(),
        (failure == null ? "ok    " : "FAIL  ") + result.file() + ": " + result.name());
    Stream.of(
            Stream.ofNullable(failure),
            result.skipped().stream().limit(SHOWN_SKIPS).map(skip -> "skipped: " + skip),
            result.printed().stream()
                .filter(line -> failure != null)
                .map(line -> "printed: " + line))
        .flatMap(texts -> texts.flatMap(String::lines))
        .forEach(line -> Terminal.line(spec.commandLine().getOut(), "      " + line));
  }

  private void note(String text) {
    Terminal.line(spec.commandLine().getErr(), text);
  }
}
