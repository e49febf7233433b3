package dev.hatchery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.model.Names;
import dev.hatchery.server.Plugins;
import dev.hatchery.server.StartupException;
import dev.hatchery.server.host.history.Verifier;
import dev.hatchery.server.metrics.Logs;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "verify",
    description =
        "Replay the history in a store, and check its checksums and hashes. Changes nothing.",
    defaultValueProvider = Environment.class)
final class VerifyCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Mixin private final StoreOptions source = new StoreOptions();

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "Load native systems from the jars here.")
  private @Nullable Path plugins;

  @Option(names = "--json", description = "Print a line of JSON for each world.")
  private boolean json;

  @Parameters(paramLabel = "WORLD", description = "The worlds to check (default: all).")
  private List<String> worlds = List.of();

  @Override
  public Integer call() throws IOException {
    Logs.use(Logs.Format.PLAIN, Logs.Threshold.ERROR);
    try (Plugins natives = new Plugins(plugins);
        WorldStore store = Stores.inspect(source.storage())) {
      EngineOptions options = EngineOptions.standard().withNatives(natives.systems());
      boolean sound = true;
      for (String name : worlds.isEmpty() ? store.names() : worlds) {
        Optional<Verifier.Verdict> found =
            Verifier.verify(store, Names.check("world", name), options);
        if (found.isEmpty() && !worlds.isEmpty()) {
          throw HatcheryException.notFound("world", name, store.names());
        }
        found.ifPresent(this::print);
        sound &= found.map(Verifier.Verdict::fault).isEmpty();
      }
      return sound ? ExitCode.OK : ExitCode.FAILED;
    } catch (StoreException | StartupException | HatcheryException e) {
      Terminal.line(spec.commandLine().getErr(), "hatchery: " + e.getMessage());
      return ExitCode.FAILED;
    }
  }

  private void print(Verifier.Verdict verdict) {
    Terminal.line(spec.commandLine().getOut(), json ? asJson(verdict) : asText(verdict));
  }

  private static String asText(Verifier.Verdict verdict) {
    return verdict.fault() == null
        ? "%s: ok (commits %d, snapshots %d, hash %s)"
            .formatted(verdict.world(), verdict.commits(), verdict.snapshots(), verdict.hash())
        : "%s: DAMAGED: %s".formatted(verdict.world(), verdict.fault());
  }

  private static String asJson(Verifier.Verdict verdict) {
    byte[] line =
        JsonOutput.json(
            out ->
                out.begin()
                    .put("world", verdict.world())
                    .put("commits", verdict.commits())
                    .put("snapshots", (long) verdict.snapshots())
                    .put("hash", verdict.hash())
                    .put("fault", verdict.fault())
                    .end());
    return new String(line, UTF_8);
  }
}
