package dev.hatchery.server.store;

import dev.hatchery.server.config.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies of the data folder that format 1 left when its server was killed. */
public final class FormatOneStore {
  public static final String WORLD = "fixture";

  private static final Path FILE = Path.of("../app/src/test/resources/format-1/hatchery.db");

  private FormatOneStore() {}

  public static Storage in(Path folder) {
    try {
      Files.copy(FILE, Files.createDirectories(folder).resolve("hatchery.db"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Storage.Folder(folder);
  }

  public static long formatOf(Storage storage) {
    return RawSql.number(storage, "SELECT version FROM hatchery_format");
  }
}
