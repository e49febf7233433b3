package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.hash;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.model.EntityHistory;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.writer.Write;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Histories that take minutes to replay, and what must not wait for them. */
class LongReplayTest {
  private static final int TICKS = 2000;
  private static final Duration COST_OF_A_TICK = Duration.ofMillis(50);

  private final Hook hook = new Hook();
  @AutoClose private final TestHost test = new TestHost(hook, ServerLimits.DEFAULTS);

  private List<CompletableFuture<EntityHistory>> startLongReplays(int count) {
    List<HostedWorld> worlds =
        IntStream.range(0, count).mapToObj(i -> test.create("old" + i, Hook.WORLD)).toList();
    worlds.forEach(world -> tick(world, TICKS));
    AtomicInteger replayed = new AtomicInteger();
    hook.action =
        () -> {
          replayed.incrementAndGet();
          LockSupport.parkNanos(COST_OF_A_TICK.toNanos());
        };
    var replays = worlds.stream().map(world -> world.history(1, null, null, null)).toList();
    eventually(() -> replayed.get() > 0);
    return replays;
  }

  @Test
  void otherWorldsAreCreatedReadAndRewoundMeanwhile() {
    var replays = startLongReplays(8);

    HostedWorld young = test.create("young", "");
    tick(young, 2);
    String past = hash(young, Moment.tick(1));
    write(young, new Write.Rewind(1));

    assertThat(hash(young)).isEqualTo(past);
    assertThat(replays).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aRewindOfTheSameWorldGoesFirstAndTheReplayThenSeesWhatIsLeft() {
    var replay = startLongReplays(1).get(0);

    write(test.host.world("old0"), new Write.Rewind(1));

    assertThat(get(replay).changes()).isEmpty();
  }

  @Test
  void deletingTheWorldEndsTheReplay() {
    var replay = startLongReplays(1).get(0);

    get(test.host.delete("old0"));

    assertRefused(replay, ErrorCode.NOT_FOUND, "deleted");
  }

  @Test
  void stoppingEndsTheReplayAndSavesTheWorld() {
    var replay = startLongReplays(1).get(0);
    write(test.host.world("old0"), TestHost.spawnOf("late"));
    long id = test.host.world("old0").incarnation();

    test.host.close();

    assertThat(test.store().snapshots(id)).anyMatch(snapshot -> snapshot.seq() == TICKS + 1);
    assertRefused(replay, ErrorCode.UNAVAILABLE, "shutting down");
  }
}
