package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.ANN;
import static dev.hatchery.server.host.TestHost.COUNTER;
import static dev.hatchery.server.host.TestHost.WALK;
import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.define;
import static dev.hatchery.server.host.TestHost.document;
import static dev.hatchery.server.host.TestHost.eval;
import static dev.hatchery.server.host.TestHost.evalOf;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.hash;
import static dev.hatchery.server.host.TestHost.spawnOf;
import static dev.hatchery.server.host.TestHost.summary;
import static dev.hatchery.server.host.TestHost.system;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.ticksOf;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.model.Event;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.CommandResult;
import dev.hatchery.server.host.model.Commit;
import dev.hatchery.server.host.model.DryRunResult;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.PrintedLine;
import dev.hatchery.server.host.model.Requester;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.publish.PrintLog;
import dev.hatchery.server.host.writer.Write;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HostTest {
  @Test
  void createsListsAndDeletesWorlds() {
    try (TestHost test = new TestHost()) {
      HostedWorld first = test.create("b", WALK);
      test.create("a", "");
      Recorder recorder = Recorder.on(first);

      assertThat(test.host.list())
          .extracting(Summary::name, Summary::entityCount)
          .containsExactly(tuple("a", 0L), tuple("b", 50L));
      assertRefused(test.host.create(document("a", "")), ErrorCode.ALREADY_EXISTS, "'a'");

      get(test.host.delete("b"));

      assertThat(get(recorder.ending)).isEqualTo(CloseReason.DELETED);
      assertRefused(first.submit(ticksOf(1), ANN), ErrorCode.NOT_FOUND, "deleted");
      assertRefused(test.host.delete("b"), ErrorCode.NOT_FOUND, "'b'");
      assertThat(test.create("b", "").incarnation()).isNotEqualTo(first.incarnation());
    }
  }

  @Test
  void aRefusedDocumentLeavesItsNameFree() {
    try (TestHost test = new TestHost(Limit.MAX_WORLDS, 1)) {
      String broken = "\"systems\": [{\"name\": \"s\", \"script\": \"function(\"}]";
      assertRefused(test.host.create(document("a", broken)), ErrorCode.SCRIPT_SYNTAX, "");

      test.create("a", "");

      assertRefused(test.host.create(document("b", "")), ErrorCode.TOO_LARGE, "--max-worlds");
      assertThat(test.store().names()).containsExactly("a");
    }
  }

  @Test
  void pastTheTotalMemoryOnlyGrowthIsRefused() {
    try (TestHost test = new TestHost(Limit.MAX_TOTAL_BYTES, 1 << 20)) {
      HostedWorld world = test.create("a", WALK);
      String grow = "for i = 1, 100000 do world.ent('x', {n = i}) end";
      String before = hash(world);

      assertRefused(world.submit(evalOf(grow), ANN), ErrorCode.TOO_LARGE, "--max-total-bytes");
      assertRefused(
          test.host.create(
              document("b", "\"entities\": [{\"data\": {\"n\": 1}, \"count\": 100000}]")),
          ErrorCode.TOO_LARGE,
          "--max-total-bytes");

      assertThat(hash(world)).isEqualTo(before);
      tick(world, 3);
      String after = hash(world);
      test.crashAndRestart();
      assertThat(hash(test.host.world("a"))).isEqualTo(after);
      get(test.host.delete("a"));
      assertThat(test.meters.get("hatchery.worlds").gauge().value()).isZero();
    }
  }

  @Test
  void aRunCollectsRowsUntilAScriptStopsIt() {
    try (TestHost test = new TestHost()) {
      HostedWorld world = test.create("a", COUNTER);
      define(
          world,
          system("halt")
              .script("function() print(world.tick) if world.tick == 3 then world.stop() end end"));

      TickResult ticked = write(world, ticksOf(10, "n"));

      assertThat(ticked.tick()).isEqualTo(3);
      assertThat(ticked.rows()).extracting(row -> row.get("n")).containsExactly(1.0, 2.0, 3.0);
      assertThat(ticked.logs()).containsExactly("1", "2", "3");
      assertThat(world.log(2)).containsExactly(new PrintedLine(3, 3, "halt", "3"));
    }
  }

  @Test
  void aFailedTickStopsTheClockAndIsRememberedUntilOneSucceeds() {
    try (TestHost test = new TestHost()) {
      HostedWorld world = test.create("a", COUNTER + ", \"hz\": 0.01");
      define(world, system("bad").script("function() assert(world.res.n ~= 4, 'four') end"));
      write(world, new Write.Clock(true, null));

      TickResult ticked = write(world, ticksOf(10));
      test.crashAndRestart();
      world = test.host.world("a");

      assertThat(ticked.tick()).isEqualTo(3);
      assertThat(ticked.failure().detail()).contains("four");
      assertThat(summary(world).running()).isFalse();
      assertThat(summary(world).lastError()).isEqualTo(ticked.failure());
      eval(world, "world.res.n = 10");
      tick(world, 1);
      assertThat(summary(world).lastError()).isNull();
    }
  }

  @Test
  void whatARunReportsIsBounded() {
    try (TestHost test = new TestHost(Limit.MAX_ROW_BYTES, 10_000)) {
      HostedWorld world = test.create("a", COUNTER);
      define(world, system("talk").script("function() print('hello') end"));

      TickResult chatty = tick(world, 1500);
      TickResult collected = write(world, ticksOf(1000, "n"));

      assertThat(chatty.logs()).hasSize(Outcome.MAX_LINES);
      assertThat(chatty.truncated()).containsExactly("logs");
      assertThat(world.log(0)).hasSize(PrintLog.MAX_LINES);
      assertThat(collected.failure().detail()).contains("--max-row-bytes");
      assertThat(collected.tick()).isEqualTo(1500L + collected.rows().size()).isLessThan(2500);
      assertRefused(
          world.submit(ticksOf(1_000_001), ANN), ErrorCode.TOO_LARGE, "--max-request-ticks");
    }
  }

  @Test
  void aDryRunShowsItsDiffAndChangesNothing() {
    try (TestHost test = new TestHost()) {
      HostedWorld world = test.create("a", WALK);
      String before = hash(world);

      DryRunResult<TickResult> ticks = get(world.dryRun(ticksOf(20)));
      DryRunResult<CommandResult> eval = get(world.dryRun(evalOf("world.del(2)")));
      DryRunResult<TickResult> swap =
          get(
              world.trySystem(
                  system("walk").query("walker").script("function(e) e.x = 9 end").build(),
                  Requester.PRESENT));

      assertThat(ticks.after().diffFrom(ticks.before()).entered()).hasSize(1);
      assertThat(eval.after().diffFrom(eval.before()).left()).containsExactly(2L);
      assertThat(swap.after().entity(1).data().get("x")).isEqualTo(9.0);
      assertThat(hash(world)).isEqualTo(before);
      assertThat(summary(world).seq()).isZero();
      tick(world, 20);
      assertThat(hash(world)).isEqualTo(ticks.after().hash());
    }
  }

  @Test
  void listenersHearOfEachCommitBeforeItsWriterAndOfEveryEvent() {
    try (TestHost test = new TestHost()) {
      HostedWorld world = test.create("a", "\"entities\": [{}]");
      define(
          world,
          system("bang")
              .script(
                  "function() world.emit('bang', world.tick, {about = world.tick == 40 and 1 or nil}) end"));
      Recorder recorder = Recorder.on(world);

      CompletableFuture<List<Long>> heard =
          world.submit(spawnOf("x"), ANN).thenApply(done -> recorder.seqs());
      assertThat(get(heard)).containsExactly(1L, 2L);
      tick(world, 100);
      write(world, new Write.Rewind(50));

      assertThat(recorder.seqs())
          .isSorted()
          .doesNotHaveDuplicates()
          .contains(42L)
          .endsWith(102L, 103L);
      assertThat(recorder.commits).filteredOn(Commit::reset).hasSize(2);
      assertThat(recorder.commits).flatExtracting(Commit::events).hasSize(100);
    }
  }

  @Test
  void theWorldsPlayersFollowTheOpenSockets() {
    try (TestHost test = new TestHost()) {
      HostedWorld world = test.create("a", "");
      world.setPresent("bob", true);
      tick(world, 1);
      world.setPresent("bob", false);
      world.setPresent("cat", true);
      tick(world, 1);
      assertThat(get(world.read()).players()).containsExactly("cat");

      write(world, new Write.Rewind(1));
      assertThat(get(world.read()).events())
          .extracting(Event::name, Event::sender)
          .containsExactly(tuple("player.left", "bob"), tuple("player.joined", "cat"));

      HostedWorld fork = test.fork("a", "b", Moment.NOW);
      eventually(() -> get(fork.read()).players().isEmpty());
      test.restart();
      eventually(() -> get(test.host.world("a").read()).players().isEmpty());
    }
  }

  /** A deleted fork leaves its loaded scripts to the next, but only once it has stopped. */
  @Test
  void aForkIsUntouchedByASiblingThatIsDeletedInTheMiddleOfARun() {
    try (TestHost test = new TestHost()) {
      HostedWorld model = test.create("model", "");
      define(
          model,
          system("count")
              .script(
                  "local n = 0 return function() for i = 1, 20000 do n += math.random() end world.res.n = n end"));
      HostedWorld first = test.fork("model", "first", Moment.NOW);
      tick(first, 5);

      for (int round = 0; round < 5; round++) {
        HostedWorld fork = test.fork("model", "fork", Moment.NOW);
        tick(fork, 5);
        assertThat(hash(fork)).isEqualTo(hash(first));
        var run = fork.submit(ticksOf(100_000), ANN);
        eventually(() -> summary(fork).tick() > 5);
        get(test.host.delete("fork"));
        assertRefused(run, ErrorCode.NOT_FOUND, "deleted");
      }
    }
  }
}
