package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.ANN;
import static dev.hatchery.server.host.TestHost.COUNTER;
import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.define;
import static dev.hatchery.server.host.TestHost.document;
import static dev.hatchery.server.host.TestHost.evalOf;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.keyed;
import static dev.hatchery.server.host.TestHost.reply;
import static dev.hatchery.server.host.TestHost.spawnOf;
import static dev.hatchery.server.host.TestHost.summary;
import static dev.hatchery.server.host.TestHost.system;
import static dev.hatchery.server.host.TestHost.text;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.ticksOf;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hatchery.engine.Variation;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.ForkRequest;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.StoredReply;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.store.WorldStore;
import dev.hatchery.server.store.messages.Channel;
import dev.hatchery.server.store.messages.StoredMessage;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IdempotencyTest {
  private final TestHost test = new TestHost(Limit.MAX_REQUEST_TICKS, Long.MAX_VALUE);

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void aRepeatGetsTheFirstReplyWhileInFlightAndAfterACrash() {
    test.create("a", "");
    test.faults.holdCommits();
    CompletableFuture<StoredReply> first = spawn(keyed("k"));
    CompletableFuture<StoredReply> inFlight = spawn(keyed("k"));
    assertRefused(spawn(ANN.withKey("k", new byte[] {2})), ErrorCode.CONFLICT, "different request");
    test.faults.mend();

    assertThat(text(first)).isEqualTo("1").isEqualTo(text(inFlight));
    test.crashAndRestart();
    assertThat(text(spawn(keyed("k")))).isEqualTo("1");
    assertRefused(spawn(ANN.withKey("k", new byte[] {2})), ErrorCode.CONFLICT, "different request");
    assertThat(text(spawn(Caller.of("bob").withKey("k", new byte[] {1})))).isEqualTo("2");
  }

  @Test
  void aKeyExpires() {
    try (TestHost brief = new TestHost(Limit.KEY_SECONDS, 1)) {
      HostedWorld world = brief.create("a", "");

      eventually(
          () -> text(world.submit(ticksOf(1), keyed("k"), it -> reply(it.tick()))).equals("2"));
    }
  }

  @Test
  void aRefusedWriteDoesNotUseUpItsKey() {
    HostedWorld world = test.create("a", "");
    Write.Apply touch = evalOf("world.get(1).x = 1");
    assertRefused(world.submit(touch, keyed("k"), TestHost::reply), ErrorCode.SCRIPT_ERROR, "");
    write(world, spawnOf(""));

    assertThat(get(world.submit(touch, keyed("k"), TestHost::reply)).status()).isEqualTo(200);
  }

  @Test
  void aRunCutShortByACrashIsFinishedAndReportedWhole() {
    HostedWorld world = test.create("a", COUNTER);
    define(world, system("slow").script("function() for i = 1, 2000 do tostring(i) end end"));
    test.faults.fail("append"::equals, FaultyStore.Timing.AFTER);
    Function<TickResult, StoredReply> rows =
        ticked -> reply(ticked.rows().stream().map(row -> row.get("n")).toList());

    assertRefused(world.submit(ticksOf(1000, "n"), keyed("k"), rows), ErrorCode.UNAVAILABLE, "");
    test.crash();
    test.faults.mend();
    test.start();
    world = test.host.world("a");
    assertThat(summary(world).tick()).isBetween(1L, 999L);

    assertThat(text(world.submit(ticksOf(1000, "n"), keyed("k"), rows)))
        .isEqualTo(IntStream.rangeClosed(1, 1000).asDoubleStream().boxed().toList().toString());
    assertThat(summary(world).tick()).isEqualTo(1000);
  }

  @Test
  void aRunThatOthersHaveTickedIntoDoesNotReportTheirTicks() {
    try (TestHost small = new TestHost(Limit.MAX_OUTBOX, 2)) {
      define(
          small.create("a", COUNTER), system("tell").script("function() world.send('b', 'n') end"));
      Function<TickResult, StoredReply> render =
          ticked ->
              reply(
                  ticked.rows().stream().map(row -> row.get("n")).toList()
                      + " "
                      + ticked.truncated().contains("rows"));
      Supplier<CompletableFuture<StoredReply>> run =
          () -> small.host.world("a").submit(ticksOf(4, "n"), keyed("k"), render);

      cutShortAt(2, small, run.get());
      tick(small.host.world("a"), 1);
      cutShortAt(4, small, run.get());

      assertThat(text(run.get())).isEqualTo("[5.0] true");
    }
  }

  /** Restarts the host while a run waits for its full outbox, and empties that meanwhile. */
  private static void cutShortAt(long tick, TestHost small, CompletableFuture<StoredReply> run) {
    eventually(() -> summary(small.host.world("a")).tick() == tick);
    small.host.close();
    assertRefused(run, ErrorCode.UNAVAILABLE, "");
    WorldStore store = small.store();
    Channel channel = store.backlogs().get(0).channel();
    store.settle(store.messages(channel, false).stream().map(StoredMessage::removed).toList());
    small.start();
  }

  @Test
  void creatingForkingRewindingAndDeletingAreEachDoneOnce() {
    ForkRequest fork = new ForkRequest("b", Moment.NOW, Variation.NONE);
    for (int attempt = 0; attempt < 2; attempt++) {
      get(test.host.create(document("a", ""), keyed("create"), TestHost::reply));
      HostedWorld world = test.host.world("a");
      get(test.host.fork("a", fork, keyed("fork"), TestHost::reply));
      get(world.submit(new Write.Rewind(0), keyed("rewind"), TestHost::reply));
      get(test.host.delete("b", keyed("delete"), TestHost::reply));
      tick(world, 1);
    }

    assertThat(test.host.list())
        .extracting(Summary::name, Summary::tick)
        .containsExactly(tuple("a", 2L));
  }

  private CompletableFuture<StoredReply> spawn(Caller caller) {
    return test.host.world("a").submit(spawnOf(""), caller, done -> reply(done.outcome().seq()));
  }
}
