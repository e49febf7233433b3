package dev.hatchery.benchmarks.hosting;

import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.metrics.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary data folder, on the disk that {@code java.io.tmpdir} names. */
public final class Scratch implements AutoCloseable {
  private final Path folder;

  public Scratch() throws IOException {
    folder = Files.createTempDirectory("hatchery-load");
  }

  public Path folder() {
    return folder;
  }

  public Storage storage() {
    return new Storage.Folder(folder);
  }

  /** This folder, or the database whose URL is the first argument. */
  public Storage storageUnless(String[] arguments) {
    return arguments.length > 0 ? new Storage.Database(arguments[0]) : storage();
  }

  public static HatcheryServer serve(Storage storage) {
    Logs.use(Logs.Format.PLAIN, Logs.Threshold.WARN);
    return HatcheryServer.start(ServerConfig.builder().storage(storage).build());
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
