package dev.hatchery.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.hatchery.cli.sweep.RemoteRuns;
import dev.hatchery.client.ConnectionException;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.HatcheryException;
import dev.hatchery.client.Problem;
import dev.hatchery.client.ProblemException;
import dev.hatchery.client.UnavailableException;
import dev.hatchery.client.UnknownOutcomeException;
import dev.hatchery.server.worldfile.TextFiles;
import dev.hatchery.server.worldfile.WorldFileException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * A command that talks to a running server. Results go to standard output, and all else to error.
 */
abstract class ClientCommand implements Callable<Integer> {
  static final ObjectMapper JSON =
      JsonMapper.builder().defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL).build();

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server (HATCHERY_URL; default: ${DEFAULT-VALUE}).",
      defaultValue = "${env:HATCHERY_URL:-http://127.0.0.1:8420}")
  private String url = "";

  @Mixin private final ConnectionOptions connection = new ConnectionOptions();

  @Option(names = "--json", description = "Print results and errors as JSON.")
  boolean json;

  abstract void run(Hatchery hatchery) throws IOException, InterruptedException;

  @Override
  public final Integer call() {
    try (Hatchery hatchery = connection.connect(url, Duration.ofSeconds(1))) {
      run(hatchery);
      return ExitCode.OK;
    } catch (HatcheryException | WorldFileException e) {
      return report(e);
    } catch (IOException e) {
      return report(e);
    } catch (UncheckedIOException e) {
      return report(Objects.requireNonNull(e.getCause()));
    } catch (IllegalArgumentException e) {
      // The SDK refuses an address, a name or a setting that it cannot use.
      throw misuse(String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return ExitCode.OK;
    }
  }

  /** Prints a failure, and returns the exit code that it calls for. */
  final int report(RuntimeException failure) {
    if (failure instanceof ProblemException refusal) {
      Problem problem = refusal.problem();
      printNotes(refusal.logs(), refusal.warnings());
      printSkipped(refusal.errors(), refusal.truncated());
      note(json ? toJson(withNotes(refusal)) : "hatchery: " + describe(problem));
    } else {
      String prefix = failure instanceof WorldFileException ? "" : "hatchery: ";
      noteFailure(prefix, String.valueOf(failure.getMessage()));
    }
    return exitCodeOf(failure);
  }

  /** The problem, with what the ticks before it reported. */
  private static ObjectNode withNotes(ProblemException refusal) {
    ObjectNode all = JSON.valueToTree(refusal.problem());
    BiConsumer<String, List<?>> add =
        (name, list) -> {
          if (!list.isEmpty()) {
            all.set(name, JSON.valueToTree(list));
          }
        };
    add.accept("logs", refusal.logs());
    add.accept("errors", refusal.errors());
    add.accept("warnings", refusal.warnings());
    add.accept("truncated", refusal.truncated());
    return all;
  }

  private int report(IOException trouble) {
    noteFailure("hatchery: ", TextFiles.describeWithName(trouble));
    return ExitCode.FAILED;
  }

  private void noteFailure(String prefix, String detail) {
    note(json ? toJson(Map.of("detail", detail)) : prefix + detail);
  }

  static int exitCodeOf(RuntimeException failure) {
    boolean unreachable =
        failure instanceof ConnectionException
            || failure instanceof UnavailableException
            || failure instanceof UnknownOutcomeException;
    return unreachable ? ExitCode.UNREACHABLE : ExitCode.FAILED;
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  /** Prints {@code value} under {@code --json}, and {@code text} otherwise. */
  final void print(Object value, String text) {
    Terminal.line(out(), json ? toJson(value) : text);
  }

  /** Prints what scripts printed and were warned of. Under {@code --json} the result holds it. */
  final void printNotes(List<String> logs, List<String> warnings) {
    if (!json) {
      logs.stream().flatMap(String::lines).forEach(this::note);
      warn(warnings);
    }
  }

  /** Prints the errors that ticks skipped, and which of their lists were cut. */
  final void printSkipped(List<Problem> errors, List<String> truncated) {
    if (!json) {
      errors.forEach(problem -> note("skipped: " + describe(problem)));
      truncated.forEach(list -> note("There were more " + list + " than are shown."));
    }
  }

  final void warn(List<String> warnings) {
    warnings.forEach(warning -> note("warning: " + warning));
  }

  final void note(String text) {
    Terminal.line(spec.commandLine().getErr(), text);
  }

  final ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  static String toJson(Object value) {
    return JSON.valueToTree(value).toString();
  }

  static String describe(Problem problem) {
    String remedy = problem.status() == 401 ? "; pass --token or set HATCHERY_TOKEN" : "";
    return RemoteRuns.faultOf(problem).describe() + remedy;
  }
}
