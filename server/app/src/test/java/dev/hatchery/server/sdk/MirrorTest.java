package dev.hatchery.server.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.AccessDeniedException;
import dev.hatchery.client.Batch;
import dev.hatchery.client.BatchResult;
import dev.hatchery.client.ConflictException;
import dev.hatchery.client.ConnectionException;
import dev.hatchery.client.Frame;
import dev.hatchery.client.Grant;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.InvalidRequestException;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.NotFoundException;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.UnavailableException;
import dev.hatchery.client.UnknownOutcomeException;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldStream;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.socket.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Mirrors, streams and retries over an unreliable network. */
@Timeout(120)
class MirrorTest {
  @AutoClose private static final Rig RIG = new Rig();

  @AutoClose private final Relay relay = new Relay(RIG::port);
  @AutoClose private final Hatchery client = clientOf(relay.url()).build();

  private final World direct =
      RIG.world(
          """
          {entities: [{tags: 'a', data: {n: 0}}], views: {play: {query: 'a', fields: ['n'], sends: ['poke']}},
           systems: [{name: 's', query: 'a', script: 'function(e) e.n += 1 world.res.n = e.n world.emit("beat", e.n) end'}]}
          """);
  private final World relayed = client.world(direct.name());

  private static Hatchery.Builder clientOf(String... urls) {
    return Hatchery.builder().address(urls).token(Rig.ADMIN_TOKEN);
  }

  @Test
  void aWaitThatBeginsDuringAnUpdateEndsAfterEarlierListenersAreTold() {
    List<String> heard = new CopyOnWriteArrayList<>();
    Mirror mirror = relayed.mirror(Subscription.to("a"));
    mirror.onFrame(
        frame -> {
          mirror.onEntered(entity -> heard.add("entered"));
          var unused = mirror.when(any -> true).thenRun(() -> heard.add("waited"));
        });
    mirror.awaitTick(0);

    direct.tick();

    await().until(() -> heard.size() == 2);
    assertThat(heard).containsExactly("entered", "waited");
  }

  @Test
  void listenersHearOfAWholeTickInOrderAndMayBlock() {
    List<String> heard = new CopyOnWriteArrayList<>();
    Mirror mirror = relayed.mirror(Subscription.to("a").resources("n"));
    mirror
        .onEntered(entity -> heard.add("entered " + entity.id()))
        .onChanged((before, after) -> heard.add(before.data() + " to " + after.data()))
        .onLeft(entity -> heard.add("left " + entity.data() + " of " + mirror.frame().size()))
        .onEvent(
            event ->
                heard.add(
                    event.name()
                        + " "
                        + event.as(Integer.class)
                        + " at "
                        + relayed.summary().tick()))
        .onFrame(frame -> heard.add("frame " + frame.resource("n", Integer.class).orElseThrow()));

    direct.tick();
    Frame first = mirror.awaitTick(1);
    mirror.awaitSeq(direct.batch(new Batch().spawn("a", Map.of("n", 5)).delete(1)).seq());

    assertThat(heard)
        .containsExactly(
            "entered 1",
            "{\"n\":0} to {\"n\":1}",
            "beat 1 at 1",
            "frame 1",
            "left {\"n\":1} of 1",
            "entered 2",
            "frame 1");
    assertThat(first.get(1).number("n")).isEqualTo(1);
    assertThat(first.find(2)).isEmpty();
  }

  @Test
  void aListenerThatWaitsForItsOwnMirrorIsToldSo() {
    Mirror mirror = relayed.mirror("a");
    CompletableFuture<Throwable> failure = new CompletableFuture<>();

    mirror.onEntered(entity -> failure.complete(catchThrowable(() -> mirror.awaitTick(5))));

    assertThat(failure.join()).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void cutSocketsLoseAndRepeatNoEvent() {
    List<Long> beats = new CopyOnWriteArrayList<>();
    Mirror mirror = relayed.mirror("a").onEvent(event -> beats.add(event.tick()));
    for (int round = 1; round <= 10; round++) {
      relay.loseNextReply();
      direct.tick();
      direct.tick(2);
      mirror.awaitTick(3L * round);
    }

    assertThat(beats).isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
  }

  @Test
  void aWriteWhoseReplyIsLostIsAppliedOnce() {
    relay.loseNextReply();
    assertThat(relayed.spawn("b", Map.of())).isEqualTo(2);
    relay.loseNextReply();
    assertThat(relayed.tick(5).tick()).isEqualTo(5);
    relay.loseNextReply();
    relayed.emit("once", Map.of());
    relay.loseNextReply();
    World fork = relayed.fork(direct.name() + "-fork");
    relay.loseNextReply();
    fork.deleteWorld();
    relay.loseNextReply();
    client.createWorld(fork.name());

    assertThat(direct.count("b")).isEqualTo(1);
    assertThat(direct.summary().tick()).isEqualTo(5);
    assertThat(direct.pendingEvents()).filteredOn(event -> event.name().equals("once")).hasSize(1);
  }

  @Test
  void pipelinedWritesKeepTheirOrderAndALostOneSaysSo() {
    WorldStream stream = relayed.stream();
    List<CompletableFuture<BatchResult>> writes =
        Stream.generate(() -> stream.batch(new Batch().spawn("b", Map.of()))).limit(500).toList();

    assertThat(writes.stream().flatMap(write -> write.join().ids().stream()))
        .isEqualTo(LongStream.range(2, 502).boxed().toList());
    assertThatThrownBy(stream.batch(new Batch().expect(1, "false"))::join)
        .hasCauseInstanceOf(ConflictException.class);

    relay.loseNextReply();
    assertThatThrownBy(stream.tick(1)::join).hasCauseInstanceOf(UnknownOutcomeException.class);
    await().until(stream::isConnected);
    assertThat(stream.tick(1).join().tick()).isEqualTo(2);
  }

  @Test
  void writesPastTheLimitAreNotSent() {
    WorldStream stream = relayed.stream();
    relay.freeze();

    List<CompletableFuture<Void>> writes =
        Stream.generate(() -> stream.emit("e", 1)).limit(10_001).toList();

    assertThatThrownBy(writes.get(10_000)::join).hasCauseInstanceOf(ConnectionException.class);
    stream.close();
    assertThatThrownBy(writes.get(0)::join).hasCauseInstanceOf(UnknownOutcomeException.class);
  }

  @Test
  void callsAndMirrorsMoveToTheNextAddress() throws IOException {
    try (Relay second = new Relay(RIG::port);
        Hatchery cluster =
            clientOf(relay.url(), second.url(), RIG.url()).timeout(Duration.ofSeconds(2)).build()) {
      World world = cluster.world(direct.name());
      // On a busy machine the short timeout can pass before the first snapshot.
      Mirror mirror =
          await()
              .atMost(Duration.ofMinutes(1))
              .ignoreException(ConnectionException.class)
              .until(() -> world.mirror("a"), Objects::nonNull);

      relay.close();
      world.tick();
      await().atMost(Duration.ofMinutes(1)).until(() -> mirror.frame().tick() == 1);

      second.freeze();
      world.tick();
      await().atMost(Duration.ofMinutes(1)).until(() -> mirror.frame().tick() == 2);
      assertThat(direct.summary().tick()).isEqualTo(2);
    }
  }

  @Test
  void aMirrorOutlivesItsTokenIfItCanGetAnother() {
    AtomicInteger minted = new AtomicInteger();
    AtomicInteger firstLife = new AtomicInteger();
    Supplier<String> tokens =
        () ->
            RIG.admin()
                .mintToken(
                    Grant.player("ada", direct.name())
                        .views("play")
                        .lasting(
                            Duration.ofSeconds(
                                minted.incrementAndGet() == 1 ? firstLife.get() : 600)));
    try (Hatchery player = Hatchery.builder().address(RIG.url()).token(tokens).build()) {
      // On a busy machine a token can expire before its socket opens. The next one lasts longer.
      Mirror mirror =
          await()
              .ignoreException(AccessDeniedException.class)
              .until(
                  () -> {
                    minted.set(0);
                    firstLife.addAndGet(2);
                    return player.world(direct.name()).mirror(Subscription.view("play"));
                  },
                  Objects::nonNull);

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> minted.get() > 1 && mirror.stream().isConnected());
      mirror.stream().emit("poke", Map.of()).join();

      direct.disconnect("ada");
      assertThatThrownBy(mirror.ended()::join).hasCauseInstanceOf(AccessDeniedException.class);
    }
  }

  @Test
  void aMirrorCanSwitchToSomethingElse() {
    direct.spawn("b", Map.of());
    Mirror mirror = relayed.mirror("a");

    mirror.switchTo(Subscription.to("b"));

    assertThat(mirror.await(frame -> frame.find(2).isPresent()).size()).isEqualTo(1);
  }

  @Test
  void whatCannotBeMirroredSaysWhy() {
    assertThatThrownBy(() -> relayed.mirror("a:what")).isInstanceOf(InvalidRequestException.class);
    assertThatThrownBy(() -> client.world("nowhere").mirror(""))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("nowhere");

    Mirror mirror = relayed.mirror("a");
    direct.deleteWorld();
    assertThatThrownBy(() -> mirror.awaitTick(1)).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aStreamThatHasEndedSaysWhyToLaterWrites() {
    WorldStream stream = relayed.stream();
    Mirror mirror = stream.mirror(Subscription.to("a"));
    direct.deleteWorld();
    assertThatThrownBy(mirror.ended()::join).hasCauseInstanceOf(NotFoundException.class);
    stream.close();

    assertThatThrownBy(stream.emit("poke", 1)::join)
        .hasCauseInstanceOf(ConnectionException.class)
        .hasRootCauseInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> stream.mirror(Subscription.to("a")))
        .hasCauseInstanceOf(NotFoundException.class);
  }

  @Test
  void closingEndsWaitsAndLeavesNoThread() {
    Hatchery brief = clientOf(RIG.url()).build();
    Mirror mirror = brief.world(direct.name()).mirror("a");
    CompletableFuture<Thread> listening = new CompletableFuture<>();
    mirror.onEntered(entity -> listening.complete(Thread.currentThread()));
    CompletableFuture<Frame> waiting = mirror.when(frame -> frame.tick() > 0);
    Thread listener = listening.join();

    brief.close();

    assertThatThrownBy(waiting::join).hasMessageContaining("closed");
    assertThat(mirror.ended()).isCompleted();
    assertThat(listener.isAlive()).isFalse();
    assertThat(mirror.frame().size()).isEqualTo(1);
  }

  @Test
  void aListenerThatThrowsAnErrorDoesNotStopTheMirror() {
    Mirror mirror = relayed.mirror("a");
    CompletableFuture<Throwable> reported = new CompletableFuture<>();
    mirror.onEvent(
        event -> {
          Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> reported.complete(e));
          throw new NoClassDefFoundError();
        });

    direct.tick();

    assertThat(mirror.awaitTick(1).size()).isEqualTo(1);
    assertThat(reported.join()).isInstanceOf(NoClassDefFoundError.class);
  }

  @Test
  void aVeryLongFieldNameIsMirrored() {
    Mirror mirror = relayed.mirror("a");
    String name = "f".repeat(60_000);

    long seq = direct.batch(new Batch().update(1, Map.of(name, 1))).seq();

    assertThat(mirror.awaitSeq(seq).get(1).number(name)).isEqualTo(1);
  }

  @Test
  void aSubscriptionThatWasRefusedAndThenSwitchedRepeatsNoEvent() {
    try (Rig rig = new Rig(ServerConfig.builder().limit(Limit.MAX_PLAYER_RATE, 50))) {
      World world =
          rig.world(
              """
              {views: {play: {query: 'a', events: ['beat']}},
               systems: [{name: 's', script: 'function() world.emit("beat") end'}]}
              """);
      String token = rig.playerToken(world, "ann", "play");
      try (Hatchery player = Hatchery.builder().address(rig.url()).token(token).build()) {
        Subscription play = Subscription.view("play");
        List<Long> beats = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        Mirror mirror = player.world(world.name()).mirror(play);
        WorldStream stream = mirror.stream();
        Supplier<Boolean> limited =
            () ->
                catchThrowable(() -> stream.emit("none", 1).join()).getCause()
                    instanceof UnavailableException;
        IntStream.range(0, 250).forEach(i -> mirror.switchTo(play));
        await()
            .until(
                () -> {
                  mirror.switchTo(play);
                  return !limited.get();
                });

        // The refusals' retries fall due while deltas wait behind the listener.
        mirror.onEvent(
            event -> {
              beats.add(event.tick());
              released.join();
            });
        world.start(100);
        await().atMost(Duration.ofMinutes(1)).until(() -> world.summary().tick() > 130);
        world.stop();
        released.complete(true);
        long last = mirror.awaitTick(world.tick().tick()).tick();

        assertThat(beats).isEqualTo(LongStream.rangeClosed(1, last).boxed().toList());
      }
    }
  }

  @Test
  void aMirrorThatIsGivenUpOnWhileItLoadsLeavesNoSocket() {
    String token = RIG.playerToken(direct, "ann", "play");
    try (Hatchery player = Hatchery.builder().address(RIG.url()).token(token).build()) {
      World world = player.world(direct.name());
      CompletableFuture<Mirror> loading = world.async().mirror(Subscription.view("play"));

      if (!loading.cancel(false)) {
        loading.join().close();
      }

      await().until(() -> direct.pendingEvents().size() == 2);
      assertThat(direct.pendingEvents().get(1).name()).isEqualTo("player.left");
    }
  }
}
