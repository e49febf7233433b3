package dev.hatchery.server.store;

import dev.hatchery.server.config.Storage;
import java.util.function.Consumer;

/** Opens stores. A failure is a {@link StoreException} that says what to do about it. */
public final class Stores {
  private Stores() {}

  /** Opens a store to serve from. Sets it up if it is new, and migrates it if it is older. */
  public static WorldStore open(Storage storage) {
    return open(storage, values -> {});
  }

  /**
   * As {@link #open(Storage)}.
   *
   * @param beforeUpgrade may read an older store's values, and throw to leave it as it is
   */
  public static WorldStore open(Storage storage, Consumer<KeyValues> beforeUpgrade) {
    if (storage instanceof Storage.InMemory) {
      return new MemoryStore();
    }
    return new SqlStore(
        connect(
            storage,
            Database.Access.WRITE,
            database -> {
              refuseNewer(database);
              Migrations.run(
                  database, Migrations.ALL, () -> beforeUpgrade.accept(new SqlKeyValues(database)));
            }));
  }

  /** Opens an existing store for reading, in its own format, whether or not it is in use. */
  public static WorldStore inspect(Storage storage) {
    return new SqlStore(connect(storage, Database.Access.READ, Stores::requireStore));
  }

  /** Copies one instant of a store, which may be in use, into an empty one of either kind. */
  public static void copy(Storage source, Storage target) {
    try (Database from = connect(source, Database.Access.READ, Stores::requireStore);
        Database to = connect(target, Database.Access.WRITE, Stores::refuseNewer)) {
      Schema.copy(from, to);
    }
  }

  private static void requireStore(Database database) {
    database.read(sql -> Format.of(database, sql));
  }

  /** Looks before anything connects to write, since in SQLite that alone changes the file. */
  private static void refuseNewer(Database database) {
    try {
      database.read(sql -> Format.orZero(database, sql));
    } catch (Format.TooNewException e) {
      throw e;
    } catch (StoreException e) {
      // After a crash it may take a writer to recover the file. If not, the writer says so.
    }
  }

  private static Database connect(
      Storage storage, Database.Access access, Consumer<Database> prepare) {
    Database database;
    if (storage instanceof Storage.Folder folder) {
      database = SqliteDatabase.open(folder.path(), access);
    } else if (storage instanceof Storage.Database postgres) {
      database = PostgresDatabase.open(postgres.jdbcUrl(), access);
    } else {
      throw new StoreException("an in-memory store cannot be opened from outside its server");
    }
    try {
      prepare.accept(database);
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }
}
