package dev.hatchery.cli;

import dev.hatchery.server.config.Storage;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that name an existing store, with the defaults and variables of {@code serve}. */
final class StoreOptions {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder (default: ./hatchery-data).")
  private Path data = Path.of("hatchery-data");

  @Option(names = "--database", paramLabel = "JDBC_URL", description = "The PostgreSQL database.")
  private @Nullable String database;

  Storage storage() {
    boolean folderGiven = spec.commandLine().getParseResult().hasMatchedOption("--data");
    if (folderGiven && spec.commandLine().getParseResult().hasMatchedOption("--database")) {
      throw new ParameterException(spec.commandLine(), "give only one of --data and --database");
    }
    return database == null || folderGiven
        ? new Storage.Folder(data)
        : new Storage.Database(database);
  }
}
