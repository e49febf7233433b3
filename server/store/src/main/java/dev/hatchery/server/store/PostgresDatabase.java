package dev.hatchery.server.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;

/** PostgreSQL, which several servers may share. */
final class PostgresDatabase implements Database {
  private static final int CONNECTIONS = 8;
  private static final int CONNECT_MILLIS = 2000;
  private static final String SOCKET_SECONDS = "30";
  private static final String LOCKED = "55P03";
  private static final long SCHEMA_LOCK = 0x4861746368657279L;

  /** An acknowledgement promises durability, whatever the database's own default. */
  private static final String INSIST_ON_DURABILITY =
      """
      SELECT set_config('synchronous_commit', 'on', false)
      WHERE current_setting('synchronous_commit') = 'off'""";

  /** A row's xmax is the transaction that holds it, which can have acknowledged nothing yet. */
  private static final String END_HOLDER =
      """
      SELECT pg_terminate_backend(a.pid) FROM pg_stat_activity a, hatchery_worlds w
      WHERE w.name = ? AND a.backend_xid = w.xmax""";

  private final HikariDataSource pool;

  private PostgresDatabase(HikariDataSource pool) {
    this.pool = pool;
  }

  static PostgresDatabase open(String jdbcUrl, Access access) {
    // The messages leave the URL out, since it may hold a password.
    if (!jdbcUrl.startsWith("jdbc:postgresql:") || !isWellFormed(jdbcUrl)) {
      throw new StoreException(
          "the database URL must look like jdbc:postgresql://HOST:5432/NAME?user=USER&password=PASSWORD");
    }
    HikariConfig config = new HikariConfig();
    config.setPoolName("hatchery-database");
    config.setJdbcUrl(jdbcUrl);
    config.setReadOnly(access == Access.READ);
    config.setMaximumPoolSize(CONNECTIONS);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setValidationTimeout(CONNECT_MILLIS / 2);
    config.setConnectionInitSql(INSIST_ON_DURABILITY);
    config.addDataSourceProperty("ApplicationName", "hatchery");
    config.addDataSourceProperty("socketTimeout", SOCKET_SECONDS);
    config.addDataSourceProperty("tcpKeepAlive", "true");
    config.addDataSourceProperty("logServerErrorDetail", "false");
    try {
      return new PostgresDatabase(new HikariDataSource(config));
    } catch (HikariPool.PoolInitializationException e) {
      throw failure(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public <T> T read(Work<T> work) {
    try (Sql sql = new Sql(pool.getConnection())) {
      return work.run(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public <T> T readOneInstant(Work<T> work) {
    return write(
        sql -> {
          sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
          return work.run(sql);
        });
  }

  @Override
  public <T> T write(Work<T> work) {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      T result = work.run(new Sql(connection));
      connection.commit();
      return result;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void lockSchema(Sql sql) throws SQLException {
    sql.execute("SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
  }

  @Override
  public void lockFormat(Sql sql) throws SQLException {
    // A frozen server or a long backup must fail the migration before the socket times out.
    sql.execute("SET LOCAL lock_timeout = '10s'");
    sql.execute("LOCK TABLE hatchery_format IN ACCESS EXCLUSIVE MODE");
  }

  @Override
  public boolean hasTable(Sql sql, String table) throws SQLException {
    return sql.first("SELECT 1 WHERE to_regclass(?) IS NOT NULL", row -> true, table).isPresent();
  }

  @Override
  public String tableDefinition(String statement, boolean smallRows) {
    return statement;
  }

  @Override
  public <T> T seize(String world, Work<T> work) {
    Work<T> impatient =
        sql -> {
          sql.execute("SET LOCAL lock_timeout = '1s'");
          return work.run(sql);
        };
    try {
      return write(impatient);
    } catch (StoreException e) {
      if (!(e.getCause() instanceof SQLException cause && LOCKED.equals(cause.getSQLState()))) {
        throw e;
      }
      read(sql -> sql.list(END_HOLDER, row -> true, world));
      return write(impatient);
    }
  }

  @Override
  public void shrink() {
    // Autovacuum does this.
  }

  @Override
  public void close() {
    pool.close();
  }

  private static boolean isWellFormed(String jdbcUrl) {
    try {
      return DriverManager.getDriver(jdbcUrl).acceptsURL(jdbcUrl);
    } catch (SQLException e) {
      return false;
    }
  }

  private static StoreException failure(Throwable cause) {
    String firstLine = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new StoreException("the database failed: " + firstLine, cause);
  }
}
