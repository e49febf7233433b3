package dev.hatchery.server.store;

import static dev.hatchery.server.store.FormatOneStore.WORLD;
import static dev.hatchery.server.store.FormatOneStore.formatOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.history.Verifier;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MigrationTest {
  private static final String UNCOMMITTED = "migrated, but not committed";

  enum Kind {
    SQLITE,
    POSTGRES
  }

  /** Runs the real steps on a folder or a URL, and then waits inside their transaction. */
  static final class Stalled {
    private Stalled() {}

    public static void main(String[] arguments) {
      String place = arguments[0];
      Database database =
          place.startsWith("jdbc:")
              ? PostgresDatabase.open(place, Database.Access.WRITE)
              : SqliteDatabase.open(Path.of(place), Database.Access.WRITE);
      List<Migrations.Step> steps = new ArrayList<>(Migrations.ALL);
      steps.add(
          (same, sql) -> {
            // More than SQLite's cache holds, so that uncommitted pages reach the disk.
            for (int part = 0; part < 40; part++) {
              sql.update(
                  "INSERT INTO hatchery_chunks VALUES (0, ?, 0, ?)", part, new byte[1 << 20]);
            }
            sql.update("DELETE FROM hatchery_log");
            System.out.println(UNCOMMITTED);
            try {
              System.in.readAllBytes();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            throw new IllegalStateException("the test has gone");
          });
      Migrations.run(database, steps, () -> {});
    }
  }

  @TempDir Path folder;

  @Test
  void thereIsAStepToEachFormat() {
    assertThat(Migrations.ALL).hasSize(WorldStore.FORMAT);
  }

  @ParameterizedTest
  @EnumSource
  void openingRaisesTheFormatOnceAndEndsEveryLease(Kind kind) {
    Storage storage = formatOne(kind);
    Verifier.Verdict before = verify(storage);
    Lease old;
    try (WorldStore store = Stores.inspect(storage)) {
      old = store.find(WORLD).orElseThrow().lease();
    }
    AtomicInteger upgrades = new AtomicInteger();

    for (int start = 0; start < 2; start++) {
      try (WorldStore store = Stores.open(storage, values -> upgrades.incrementAndGet())) {
        assertThat(store.lapsed(Set.of(old))).containsExactly(old);
      }
    }

    assertThat(upgrades).hasValue(1);
    assertThat(formatOf(storage)).isEqualTo(WorldStore.FORMAT);
    assertThat(verify(storage)).isEqualTo(before);
    assertThatThrownBy(() -> RawSql.update(storage, "UPDATE hatchery_worlds SET epoch = epoch + 1"))
        .as("a claim by a server of format 1")
        .hasMessageContaining("epoch");
  }

  @ParameterizedTest
  @EnumSource
  void aKillInTheMiddleLeavesTheOldFormatWhole(Kind kind) throws IOException {
    Storage storage = formatOne(kind);
    Verifier.Verdict before = verify(storage);
    Process migrating =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dorg.sqlite.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Stalled.class.getName(),
                storage instanceof Storage.Folder data
                    ? data.path().toString()
                    : ((Storage.Database) storage).jdbcUrl())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = migrating.inputReader(UTF_8)) {
      assertThat(output.lines().anyMatch(UNCOMMITTED::equals)).isTrue();
    } finally {
      migrating.toHandle().destroyForcibly();
      migrating.onExit().join();
    }

    assertThat(verify(storage)).isEqualTo(before);
    assertThat(formatOf(storage)).isEqualTo(1);
    assertThat(RawSql.number(storage, "SELECT count(epoch) FROM hatchery_worlds")).isEqualTo(1);

    Stores.open(storage).close();

    assertThat(formatOf(storage)).isEqualTo(WorldStore.FORMAT);
    assertThat(verify(storage)).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void aStepThatFailsSaysWhyAndChangesNothing(Kind kind) {
    Storage storage = formatOne(kind);
    RawSql.update(storage, "ALTER TABLE hatchery_worlds ADD COLUMN owner_epoch INTEGER");

    assertThatThrownBy(() -> Stores.open(storage))
        .hasMessageContainingAll("could not be raised from format 1", "owner_epoch");

    assertThat(formatOf(storage)).isEqualTo(1);
  }

  @Test
  void serversThatStartTogetherMigrateOnce() {
    Storage storage = formatOne(Kind.POSTGRES);
    AtomicInteger upgrades = new AtomicInteger();
    Executor ownThread = task -> new Thread(task).start();
    Runnable start = () -> Stores.open(storage, values -> upgrades.incrementAndGet()).close();

    Stream.generate(() -> CompletableFuture.runAsync(start, ownThread))
        .limit(3)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(upgrades).hasValue(1);
    assertThat(formatOf(storage)).isEqualTo(WorldStore.FORMAT);
  }

  @ParameterizedTest
  @EnumSource
  void verifyingAndCopyingLeaveBothSidesInTheOldFormat(Kind kind) throws IOException {
    Storage source = FormatOneStore.in(folder.resolve("source"));
    Path file = folder.resolve("source/hatchery.db");
    byte[] bytes = Files.readAllBytes(file);
    Storage copy = empty(kind);

    Stores.copy(source, copy);

    assertThat(verify(copy)).isEqualTo(verify(source));
    assertThat(formatOf(copy)).isEqualTo(1);
    assertThat(file).hasBinaryContent(bytes);
  }

  @ParameterizedTest
  @EnumSource
  void aCopyOntoAnOlderStoreDoesNotMigrateIt(Kind kind) {
    Storage target = formatOne(kind);
    Storage source = new Storage.Folder(folder.resolve("new"));
    Stores.open(source).close();

    assertThatThrownBy(() -> Stores.copy(source, target)).hasMessageContaining("already holds");

    assertThat(formatOf(target)).isEqualTo(1);
  }

  @Test
  void aNewerFolderIsLeftByteForByte() throws IOException {
    Storage storage = formatOne(Kind.SQLITE);
    RawSql.update(storage, "UPDATE hatchery_format SET version = 99");
    Path file = folder.resolve("data/hatchery.db");
    byte[] bytes = Files.readAllBytes(file);

    assertThatThrownBy(() -> Stores.open(storage))
        .hasMessageContaining("format 99, which needs a newer Hatchery");

    assertThat(file).hasBinaryContent(bytes);
  }

  @Test
  void aServerThatIsRunningWhenANewerOneMigratesWritesNoMore() {
    Storage storage = formatOne(Kind.POSTGRES);
    List<Migrations.Step> later = new ArrayList<>(Migrations.ALL);
    later.add((database, sql) -> {});
    try (WorldStore store = Stores.open(storage);
        Database newer =
            PostgresDatabase.open(((Storage.Database) storage).jdbcUrl(), Database.Access.WRITE)) {
      Lease lease = store.claim(WORLD, "older").orElseThrow().lease();

      Migrations.run(newer, later, () -> {});

      assertThat(store.append(List.of(StoreCases.append(lease, 900, 900)))).containsExactly(lease);
      for (Runnable call :
          List.<Runnable>of(
              () -> store.claim(WORLD, "older"),
              () -> store.reclaim(WORLD, "older"),
              () -> store.delete(WORLD, null),
              () -> store.putChunk(1, 0, new byte[1]),
              () -> store.keyValues().put("a", "b"),
              () -> store.sweep(Long.MAX_VALUE),
              () -> store.probe(false))) {
        assertThatThrownBy(call::run).hasMessageContaining("format " + later.size());
      }
    }
  }

  private Storage formatOne(Kind kind) {
    if (kind == Kind.SQLITE) {
      return FormatOneStore.in(folder.resolve("data"));
    }
    Storage database = empty(kind);
    Stores.copy(FormatOneStore.in(folder.resolve("data")), database);
    return database;
  }

  private Storage empty(Kind kind) {
    return kind == Kind.SQLITE
        ? new Storage.Folder(folder.resolve("empty"))
        : new Storage.Database(TestPostgres.emptySchema());
  }

  private static Verifier.Verdict verify(Storage storage) {
    try (WorldStore store = Stores.inspect(storage)) {
      Verifier.Verdict verdict =
          Verifier.verify(store, WORLD, EngineOptions.standard()).orElseThrow();
      assertThat(verdict.fault()).isNull();
      return verdict;
    }
  }
}
