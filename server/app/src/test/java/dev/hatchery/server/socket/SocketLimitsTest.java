package dev.hatchery.server.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.client.Batch;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.PendingEvent;
import dev.hatchery.client.Spawn;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.World;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Slow readers, dead peers, and each limit at and past its edge. */
@Tag("small-heap")
class SocketLimitsTest {
  /** Enough deltas of the loud world to fill any loopback buffers several times. */
  private static final int FLOOD_TICKS = 50;

  private static final String LOUD =
      """
      {entities: [{tags: 'a', count: 4}], views: {play: {query: 'none', sends: ['move']}},
       systems: [{name: 'fill', query: 'a', script: 'function(e) e.text = ("t"):rep(100000) .. world.tick end'},
                 {name: 'beat', script: 'function() world.emit("beat") end'}]}
      """;

  @AutoClose private Rig rig;

  private World start(Limit limit, long value) {
    rig = new Rig(patient().limit(limit, value));
    return rig.world(LOUD);
  }

  /** A wire that is not being read answers no pings, however long a slow machine takes. */
  private static ServerConfig.Builder patient() {
    return ServerConfig.builder().limit(Limit.MAX_SILENT_SECONDS, 3600);
  }

  /** Ticks while a bystander reads along, and must miss nothing. */
  private void flood(World world) {
    Wire bystander = rig.watching(world, "query=none");
    for (int tick = 1; tick <= FLOOD_TICKS; tick++) {
      assertThat(bystander.next(world::tick).path("tick").asInt()).isEqualTo(tick);
    }
  }

  private static void assertClosed(Wire wire, int code, Limit limit) {
    Wire.Closed closed = wire.closed();
    assertThat(closed.code()).isEqualTo(code);
    assertThat(closed.reason()).contains(limit.flag());
  }

  @Test
  void aSlowReaderGetsMergedDeltasInBoundedMemoryAndSlowsNoOne() {
    World world = start(Limit.MAX_SOCKET_BUFFER_BYTES, 1_000_000);
    Wire slow = rig.watching(world, "query=a");

    flood(world);

    assertThat(slow.untilTick(FLOOD_TICKS).at("/changed/3/set/text").asText())
        .endsWith("t" + FLOOD_TICKS);
    assertThat(slow.heard).hasSizeLessThan(FLOOD_TICKS);
    assertThat(slow.eventNames()).hasSize(FLOOD_TICKS);
  }

  @Test
  void aDeletedWorldsSocketsGetAllThatItCommittedBeforeTheyClose() {
    World world = start(Limit.MAX_SOCKET_BUFFER_BYTES, 100_000_000);
    List<Wire> behind =
        Stream.concat(
                Stream.of("query=a"), Stream.generate(() -> "query=none&maxHz=0.001").limit(40))
            .map(parameters -> rig.watching(world, parameters))
            .toList();
    flood(world);

    world.deleteWorld();

    for (Wire wire : behind) {
      assertThat(wire.closed().code()).isEqualTo(4004);
      assertThat(wire.heard).hasSizeLessThan(FLOOD_TICKS);
      assertThat(wire.eventNames()).hasSize(FLOOD_TICKS);
    }
  }

  @Test
  void aReaderIsClosedOnceItsEventsPassTheLimit() {
    World world = start(Limit.MAX_UNSENT_EVENT_BYTES, 1000);
    Wire slow = rig.watching(world, "query=a");

    flood(world);

    assertClosed(slow, 4008, Limit.MAX_UNSENT_EVENT_BYTES);
  }

  @Test
  void aReaderIsClosedIfItHoldsBuffersThatHaveRunOut() {
    World world = start(Limit.MAX_SOCKET_BUFFER_BYTES, 200_000);
    Wire slow = rig.watching(world, "query=a");

    flood(world);

    assertClosed(slow, 4008, Limit.MAX_SOCKET_BUFFER_BYTES);
  }

  @Test
  void ofReadersThatHoldTooManyOldStatesTheOldestIsClosed() {
    World world = start(Limit.MAX_STREAM_MEMORY_BYTES, 1_000_000);
    List<Wire> lazy =
        Stream.generate(
                () -> {
                  Wire wire = rig.watching(world, "query=none&maxHz=0.0001");
                  wire.next(world::tick);
                  return wire;
                })
            .limit(4)
            .toList();

    assertClosed(lazy.get(0), 4008, Limit.MAX_STREAM_MEMORY_BYTES);
    lazy.get(2).assertQuiet();
  }

  /** The states of all the ticks together would not fit in this test's heap. */
  @Test
  void eventsThatWaitForAReaderKeepNoOldStates() {
    int ticks = 400;
    rig = new Rig(patient());
    World world =
        rig.world(
            """
            {entities: [{tags: 'a', data: {x: 0}, count: 100000}],
             systems: [{name: 'move', query: 'a', script: 'function(e) e.x += e.id end'},
                       {name: 'beat', script: 'function() world.emit("beat", {}, {about = 1}) end'}]}
            """);
    Wire lazy = rig.watching(world, "query=none&maxHz=0.0001");
    Wire eager = rig.watching(world, "query=none");

    for (int tick = 1; tick <= ticks; tick++) {
      eager.next(world::tick);
    }

    assertThat(eager.eventNames()).hasSize(ticks);
    assertThat(lazy.next().path("tick").asInt()).isEqualTo(1);
    lazy.assertQuiet();
  }

  @Test
  void equalSubscriptionsShareTheirMemoryAndOthersAreCounted() {
    World world = start(Limit.MAX_STREAM_MEMORY_BYTES, 40_000);
    world.batch(new Batch().spawn(Spawn.tagged("many"), 1000));
    Wire wire = rig.open(world, "");
    String subscribe = "{type: 'subscribe', sub: '%s', query: 'many', where: '%d'}";

    assertThat(IntStream.range(0, 10).mapToObj(n -> wire.verdictOn(subscribe.formatted(n, 0))))
        .containsOnly("snapshot");
    assertThat(wire.verdictOn(subscribe.formatted("second", 1))).isEqualTo("snapshot");
    assertThat(wire.verdictOn(subscribe.formatted("third", 2))).isEqualTo("too_large");
    wire.verdictOn("{type: 'unsubscribe', sub: 'second'}");
    assertThat(wire.verdictOn(subscribe.formatted("third", 2))).isEqualTo("snapshot");
  }

  @Test
  void aSilentPeerIsDroppedAndOneThatAnswersPingsIsNot() {
    World world = start(Limit.MAX_SILENT_SECONDS, 3);
    try (Hatchery client =
        Hatchery.builder()
            .address(rig.url())
            .token(rig.playerToken(world, "alive", "play"))
            .build()) {
      client.world(world.name()).mirror(Subscription.view("play"));
      rig.playing(world, "dead", "play");

      await().atMost(Duration.ofMinutes(1)).until(() -> world.pendingEvents().size() > 2);

      assertThat(world.pendingEvents())
          .extracting(PendingEvent::sender)
          .containsExactly("alive", "dead", "dead");
    }
  }

  @Test
  void socketsAreCountedAndGivenBack() {
    World world = start(Limit.MAX_SOCKETS, 2);
    Wire first = rig.open(world, "");
    rig.open(world, "");

    assertThatThrownBy(() -> rig.open(world, "")).satisfies(Wire.refusedWith(503));

    first.sendClose();
    await().ignoreExceptions().untilAsserted(() -> rig.open(world, "").assertQuiet());
  }

  @Test
  void onePlayerCannotTakeAllSockets() {
    World world = start(Limit.MAX_PLAYER_SOCKETS, 1);
    rig.playing(world, "ada", "play");

    assertThatThrownBy(() -> rig.playing(world, "ada", "play")).satisfies(Wire.refusedWith(429));
    rig.playing(world, "bob", "play");
  }

  @Test
  void subscriptionsAreCountedButReplacementsAreFree() {
    Wire wire = socketUnder(Limit.MAX_SUBSCRIPTIONS, 2);

    assertThat(
            Stream.of("a", "b", "b", "c")
                .map(sub -> wire.verdictOn("{type: 'subscribe', sub: '" + sub + "'}")))
        .containsExactly("snapshot", "snapshot", "snapshot", "too_large");
  }

  private Wire socketUnder(Limit limit, long value) {
    World world = start(limit, value);
    return rig.open(world, "");
  }

  @Test
  void aMessageMayBeAsLargeAsItsSendersLimit() {
    World world = start(Limit.MAX_BODY_BYTES, 300_000);
    String emit = "{\"type\": \"emit\", \"name\": \"move\"}";
    record Sender(Wire wire, Limit limit, long size) {}

    for (Sender sender :
        List.of(
            new Sender(rig.open(world, ""), Limit.MAX_BODY_BYTES, 300_000),
            new Sender(
                rig.playing(world, "ada", "play"),
                Limit.MAX_PLAYER_MESSAGE_BYTES,
                Limit.MAX_PLAYER_MESSAGE_BYTES.defaultValue()))) {
      String largest = emit + " ".repeat((int) sender.size() - emit.length());
      assertThat(sender.wire().sendText(largest).next().path("type").asText()).isEqualTo("result");
      assertClosed(sender.wire().offerText(largest + " "), 1009, sender.limit());
    }
    assertThat(world.pendingEvents()).filteredOn(event -> event.name().equals("move")).hasSize(2);
  }

  @Test
  void aLongMessageIsTurnedAwayWhenBuffersHaveRunOut() {
    Wire wire = socketUnder(Limit.MAX_SOCKET_BUFFER_BYTES, 100_000);

    assertClosed(wire.offerText(" ".repeat(400_000)), 1013, Limit.MAX_SOCKET_BUFFER_BYTES);
  }

  @Test
  void aPlayerThatSendsTooFastIsRefusedAndStaysConnected() {
    World world = start(Limit.MAX_PLAYER_RATE, 2);
    Wire ada = rig.playing(world, "ada", "play");
    for (int ref = 0; ref < 100; ref++) {
      ada.send("{type: 'emit', name: 'move', ref: " + ref + "}");
    }

    List<JsonNode> answers = Stream.generate(ada::next).limit(100).toList();

    long refused =
        answers.stream()
            .filter(answer -> answer.path("code").asText().equals("rate_limited"))
            .count();
    assertThat(refused).isPositive();
    assertThat(world.pendingEvents()).hasSize(1 + 100 - (int) refused);
  }

  @Test
  void aSocketThatIsNotBeingReadHearsThatTheServerIsAlive() {
    rig = new Rig(patient());
    World world =
        rig.world("{systems: [{name: 's', script: 'function() for i = 1, 1e7 do end end'}]}");
    Wire pipelining = rig.open(world, "");
    IntStream.range(0, 256).forEach(i -> pipelining.send("{type: 'tick', count: 1000000}"));

    pipelining.pingAndAwaitPong();
    world.deleteWorld();
  }
}
