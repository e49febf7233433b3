package dev.hatchery.server.config;

import java.nio.file.Path;

/** Where worlds are kept. */
public sealed interface Storage {
  /** Nothing outlives the process. */
  record InMemory() implements Storage {}

  /** SQLite, in a data folder that one server uses at a time. */
  record Folder(Path path) implements Storage {}

  /** PostgreSQL, which the nodes of a cluster share. */
  record Database(String jdbcUrl) implements Storage {
    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
      return "Database";
    }
  }
}
