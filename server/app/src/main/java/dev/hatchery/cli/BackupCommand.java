package dev.hatchery.cli;

import dev.hatchery.server.config.Storage;
import dev.hatchery.server.metrics.Logs;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "backup",
    description =
        "Copy a store as it is at one instant, while its server runs or not. The copy can be served as it is.",
    defaultValueProvider = Environment.class)
final class BackupCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Mixin private final StoreOptions source = new StoreOptions();

  @Parameters(
      paramLabel = "TARGET",
      description = "A new data folder, or the JDBC URL of an empty PostgreSQL database.")
  private String target = "";

  @Override
  public Integer call() {
    Logs.use(Logs.Format.PLAIN, Logs.Threshold.ERROR);
    // A mistyped URL must not become a folder that is named after a password.
    boolean isUrl = target.startsWith("jdbc:") || target.contains("://");
    Storage copy = isUrl ? new Storage.Database(target) : new Storage.Folder(Path.of(target));
    try {
      Stores.copy(source.storage(), copy);
      try (WorldStore copied = Stores.inspect(copy)) {
        int worlds = copied.names().size();
        Terminal.line(
            spec.commandLine().getOut(),
            "Copied %d %s to %s"
                .formatted(
                    worlds, worlds == 1 ? "world" : "worlds", isUrl ? "the database" : target));
      }
      return ExitCode.OK;
    } catch (StoreException e) {
      Terminal.line(spec.commandLine().getErr(), "hatchery: " + e.getMessage());
      return ExitCode.FAILED;
    }
  }
}
