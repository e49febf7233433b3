package dev.hatchery.server.store;

import dev.hatchery.server.config.Storage;

/** Writes a database's values without raising its format, as a node of an older release does. */
public final class UnmigratedValues implements AutoCloseable {
  private final Database database;

  public UnmigratedValues(Storage.Database storage) {
    database = PostgresDatabase.open(storage.jdbcUrl(), Database.Access.WRITE);
  }

  public KeyValues values() {
    return new SqlKeyValues(database);
  }

  @Override
  public void close() {
    database.close();
  }
}
