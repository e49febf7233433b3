package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.ANN;
import static dev.hatchery.server.host.TestHost.COUNTER;
import static dev.hatchery.server.host.TestHost.WALK;
import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.define;
import static dev.hatchery.server.host.TestHost.document;
import static dev.hatchery.server.host.TestHost.evalOf;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.keyed;
import static dev.hatchery.server.host.TestHost.spawnOf;
import static dev.hatchery.server.host.TestHost.summary;
import static dev.hatchery.server.host.TestHost.system;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.ticksOf;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.history.Verifier;
import dev.hatchery.server.host.log.LogEntry;
import dev.hatchery.server.host.log.LoggedCommand;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.CommandResult;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.StoredReply;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.store.Append;
import dev.hatchery.server.store.LogSegment;
import dev.hatchery.server.store.RawSql;
import dev.hatchery.server.store.StoredWorld;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurabilityTest {
  @TempDir Path folder;
  private Storage storage;
  private TestHost test;

  @BeforeEach
  void open() {
    storage = new Storage.Folder(folder);
    test = new TestHost(storage, ServerLimits.DEFAULTS);
  }

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void nothingIsShownBeforeItIsDurable() {
    HostedWorld world = test.create("a", "");
    Recorder recorder = Recorder.on(world);
    test.faults.holdCommits();

    CompletableFuture<?> write = world.submit(evalOf("print('hi') world.ent('x')"), ANN);
    CompletableFuture<?> refusal = world.submit(evalOf("error(world.count('x'))"), ANN);
    eventually(() -> test.faults.commits().size() == 1);

    assertThat(List.of(write, refusal)).noneMatch(CompletableFuture::isDone);
    assertThat(get(world.read()).seq()).isZero();
    assertThat(summary(world).entityCount()).isZero();
    assertThat(world.log(0)).isEmpty();
    assertThat(recorder.seqs()).containsExactly(0L);
    test.faults.mend();
    get(write);
    assertThat(get(world.read()).entityCount()).isEqualTo(1);
  }

  @Test
  void writesThatWaitTogetherShareOneCommit() {
    List<HostedWorld> worlds = Stream.of("a", "b", "c").map(name -> test.create(name, "")).toList();
    test.faults.holdCommits();
    CompletableFuture<?> first = worlds.get(0).submit(ticksOf(1), ANN);
    eventually(() -> test.faults.commits().size() == 1);

    List<CompletableFuture<TickResult>> waiting = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      waiting.add(worlds.get(i % 3).submit(ticksOf(1), ANN));
    }
    eventually(() -> test.meters.get("hatchery.tick").timer().count() == 31);
    test.faults.mend();

    get(first);
    waiting.forEach(TestHost::get);
    assertThat(test.faults.commits().get(1)).hasSize(3);
    assertThat(test.meters.get("hatchery.commit").timer().count()).isLessThanOrEqualTo(5);
  }

  @Test
  void afterACrashAWorldComesBackWithItsSystemsEventsAndClock() {
    HostedWorld world = test.create("a", WALK);
    tick(world, 10);
    write(world, new Write.Clock(true, 200.0));

    test.crashAndRestart();

    HostedWorld again = test.host.world("a");
    assertThat(again.incarnation()).isEqualTo(world.incarnation());
    eventually(() -> summary(again).entityCount() == 51);
    assertThat(get(again.read()).entity(51).data().get("at")).isEqualTo(17.0);
  }

  @Test
  void aCleanStopFinishesItsWritesAndLeavesNothingToReplay() {
    HostedWorld world = test.create("a", WALK);
    Recorder recorder = Recorder.on(world);
    CompletableFuture<CommandResult> last = world.submit(spawnOf("last"), ANN);

    test.host.close();

    assertThat(get(last).outcome().seq()).isEqualTo(1);
    assertThat(get(recorder.ending)).isEqualTo(CloseReason.SHUTDOWN);
    assertRefused(world.submit(ticksOf(1), ANN), ErrorCode.UNAVAILABLE, "shutting down");
    RawSql.update(storage, "DELETE FROM hatchery_log");
    test.start();
    assertThat(summary(test.host.world("a")).entityCount()).isEqualTo(51);
  }

  @Test
  void aCostlyLogGetsASnapshotWhileTheClockRunsOn() {
    HostedWorld world = test.create("a", "");
    define(world, system("slow").script("function() for i = 1, 50000 do tostring(i) end end"));
    CountDownLatch saving = new CountDownLatch(1);
    CompletableFuture<Void> disk = new CompletableFuture<>();
    test.faults.fail(
        call -> {
          if (call.equals("putChunk")) {
            saving.countDown();
            disk.join();
          }
          return false;
        },
        FaultyStore.Timing.BEFORE);

    write(world, new Write.Clock(true, 1000.0));
    eventually(() -> saving.getCount() == 0);
    long tick = summary(world).tick();
    eventually(() -> summary(world).tick() > tick + 5);
    disk.complete(null);

    eventually(() -> test.store().snapshots(world.incarnation()).size() > 1);
  }

  /** A slow top level stands for the class loading of a new process: neither slows a save. */
  @Test
  void aSmallWorldThatWasSlowToLoadGetsItsSnapshotAllTheSame() {
    test.create(
        "a",
        """
        "systems": [{"name": "s", "script": "for i = 1, 5e6 do math.sin(i) end return function() end"}]""");
    test.crashAndRestart();
    HostedWorld world = test.recovered("a");

    // By its size alone, this entry counts as a replay that is worth a snapshot.
    JsonArray arguments = JsonArray.of(List.of("x".repeat(5_100_000)));
    write(world, new Write.Apply(new Command.Eval("return 1", arguments)));

    eventually(() -> test.store().snapshots(world.incarnation()).size() > 1);
  }

  @Test
  void aScratchWorldNeverReachesTheStore() {
    HostedWorld world = test.create("scratch", COUNTER + ", \"durable\": false");
    test.create("kept", "");
    get(world.submit(ticksOf(5), keyed("k"), TestHost::reply));
    get(world.submit(ticksOf(5), keyed("k"), TestHost::reply));

    assertThat(summary(world).tick()).isEqualTo(5);
    assertThat(get(world.read(Moment.tick(2))).resources().get("n")).isEqualTo(2.0);
    assertRefused(
        test.host.create(document("kept", "\"durable\": false")), ErrorCode.ALREADY_EXISTS, "kept");
    assertThat(RawSql.number(storage, "SELECT count(*) FROM hatchery_receipts")).isZero();
    test.restart();
    assertThat(test.host.list()).extracting(Summary::name).containsExactly("kept");
  }

  @Test
  void aFailingStoreGivesRefusalsAndThenRecoversByItself() {
    HostedWorld world = test.create("a", COUNTER);
    tick(world, 3);
    Recorder recorder = Recorder.on(world);
    test.faults.fail(call -> true, FaultyStore.Timing.BEFORE);

    assertRefused(world.submit(ticksOf(1), ANN), ErrorCode.UNAVAILABLE, "store");
    assertThat(test.host.ready()).isFalse();
    assertThat(get(recorder.ending)).isEqualTo(CloseReason.RELOADING);
    assertRefused(world.read(), ErrorCode.UNAVAILABLE, "reloaded");

    test.faults.mend();
    assertThat(tick(test.recovered("a"), 1).tick()).isEqualTo(4);
  }

  @Test
  void aFormerOwnerCannotCommitAndDoesNotTakeTheWorldBack() {
    HostedWorld world = test.create("a", "");
    test.store().claim("a", "another server");

    assertRefused(world.submit(ticksOf(1), ANN), ErrorCode.UNAVAILABLE, "another server");

    assertRefused(world.read(), ErrorCode.UNAVAILABLE, "another server");
    assertThat(test.store().find("a").orElseThrow().seq()).isZero();
  }

  @Test
  void anUnexpectedFailureReloadsTheWorldWithItsClockStopped() {
    HostedWorld world = test.create("a", "\"hz\": 0.01");
    write(world, new Write.Clock(true, null));
    Function<CommandResult, StoredReply> broken =
        applied -> {
          throw new IllegalStateException("a fault for this test");
        };

    assertRefused(
        world.submit(spawnOf("x"), keyed("k"), broken), ErrorCode.UNAVAILABLE, "reloaded");

    Summary after = summary(test.recovered("a"));
    assertThat(after.entityCount()).isZero();
    assertThat(after.running()).isFalse();
  }

  @Test
  void aDamagedRecordHoldsBackItsWorldAlone() {
    assertHeldBack(
        "UPDATE hatchery_log SET content = x'00' WHERE world = ? AND last_seq = 2",
        "the log record of seq 2 to 2 fails its checksum");
  }

  @Test
  void aMissingRecordHoldsBackItsWorld() {
    assertHeldBack(
        "DELETE FROM hatchery_log WHERE world = ? AND last_seq = 3",
        "the log record of seq 3 is missing");
  }

  @Test
  void aDamagedSnapshotHoldsBackItsWorld() {
    assertHeldBack(
        "UPDATE hatchery_chunks SET content = x'00' WHERE blob_id IN (SELECT blob_id FROM hatchery_snapshots WHERE world = ?)",
        "the snapshot at seq 0 cannot be loaded: chunk 0 fails its checksum");
  }

  @Test
  void aReplayThatDisagreesWithALoggedHashHoldsBackItsWorld() {
    HostedWorld world = test.create("a", COUNTER);
    test.crash();
    StoredWorld stored = test.store().find("a").orElseThrow();
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    new LogEntry(LoggedCommand.CLOCK_TICK, "from another engine").writeTo(entry);
    LogSegment segment = new LogSegment(1, 1, entry.toByteArray());
    test.store()
        .append(
            List.of(new Append(stored.lease(), 1, stored.status(), List.of(segment), List.of())));

    test.start();

    assertRefused(
        test.host.world(world.name()).read(),
        ErrorCode.UNAVAILABLE,
        "the replay disagrees with the log at seq 1");
  }

  private void assertHeldBack(String damage, String named) {
    HostedWorld world = test.create("a", COUNTER);
    tick(test.create("b", COUNTER), 1);
    IntStream.range(0, 3).forEach(i -> tick(world, 1));
    test.crash();
    assertThat(RawSql.update(storage, damage, world.incarnation())).isEqualTo(1);
    String size =
        "SELECT (SELECT sum(length(content)) FROM hatchery_log WHERE world = %d)"
            .formatted(world.incarnation());
    long logBytes = RawSql.number(storage, size);

    test.start();
    test.restart();

    assertRefused(test.host.world("a").submit(ticksOf(1), ANN), ErrorCode.UNAVAILABLE, named);
    assertThat(test.host.list().get(0).lastError().detail()).contains(named);
    assertThat(Verifier.verify(test.store(), "a", EngineOptions.standard()).orElseThrow().fault())
        .isEqualTo(named);
    assertThat(test.host.ready()).isTrue();
    assertThat(tick(test.host.world("b"), 1).tick()).isEqualTo(2);
    assertThat(RawSql.number(storage, size)).isEqualTo(logBytes);
    get(test.host.delete("a"));
    assertThat(test.store().names()).containsExactly("b");
  }
}
