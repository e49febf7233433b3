package dev.hatchery.server.store;

import dev.hatchery.server.config.Storage;

/** Opens stores. A failure is a {@link StoreException} that says what to do about it. */
public final class Stores {
  private Stores() {}

  /** Opens a store to serve from, and sets it up if it is new. */
  public static Store open(Storage storage) {
    if (storage instanceof Storage.InMemory) {
      return new MemoryStore();
    }
    return new SqlStore(connect(storage, Database.Access.WRITE));
  }

  /** Opens an existing store for reading, whether or not a server is using it. */
  public static Store inspect(Storage storage) {
    return new SqlStore(connect(storage, Database.Access.READ));
  }

  /** Copies one instant of a store, which may be in use, into an empty one of either kind. */
  public static void copy(Storage source, Storage target) {
    try (Database from = connect(source, Database.Access.READ);
        Database to = connect(target, Database.Access.WRITE)) {
      Schema.copy(from, to);
    }
  }

  private static Database connect(Storage storage, Database.Access access) {
    Database database;
    if (storage instanceof Storage.Folder folder) {
      database = SqliteDatabase.open(folder.path(), access);
    } else if (storage instanceof Storage.Database postgres) {
      database = PostgresDatabase.open(postgres.jdbcUrl(), access);
    } else {
      throw new StoreException("an in-memory store cannot be opened from outside its server");
    }
    try {
      Schema.prepare(database, access);
      return database;
    } catch (StoreException e) {
      database.close();
      throw e;
    }
  }
}
